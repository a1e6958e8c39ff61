import { defineConfig } from "@playwright/test";
import { findOnPath } from "../support/browser.js";

const executablePath = process.env.TRIBUNAL_FIREFOX || findOnPath(["firefox-esr", "firefox"]);
if (!executablePath)
  throw new Error(
    "This needs Firefox. Install it (on Debian, firefox-esr), and put it on PATH or in TRIBUNAL_FIREFOX.",
  );

export default defineConfig({
  globalSetup: "../support/global-setup.ts",
  outputDir: "../../test-results",
  timeout: 180_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  // This channel drives an unmodified Firefox through WebDriver BiDi.
  use: {
    browserName: "firefox",
    channel: "moz-firefox",
    viewport: { width: 1366, height: 650 },
    launchOptions: { executablePath },
  },
});
