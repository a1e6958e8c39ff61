import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { chromium } from "@playwright/test";

const NAMES = ["chromium", "google-chrome", "google-chrome-stable", "chromium-browser", "microsoft-edge", "chrome.exe"];

export const findOnPath = (names) =>
  names
    .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));

/** The browser that TRIBUNAL_BROWSER names; else one on PATH; else Playwright's own. */
export function findBrowser() {
  const named = process.env.TRIBUNAL_BROWSER;
  if (named && !existsSync(named)) throw new Error(`TRIBUNAL_BROWSER names ${named}, which does not exist.`);
  return named || (findOnPath(NAMES) ?? [chromium.executablePath()].find((path) => existsSync(path)));
}

const run = (command, ...args) =>
  spawnSync(command, args, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });

export function ensureBrowser() {
  // Apt first where it can be used: it brings the libraries that a downloaded browser would lack.
  if (!findBrowser() && process.getuid?.() === 0 && existsSync("/etc/debian_version")) {
    run("apt-get", "update", "-qq");
    run("apt-get", "install", "-y", "-qq", "--no-install-recommends", "chromium");
  }
  if (!findBrowser())
    run(
      process.execPath,
      createRequire(import.meta.url).resolve("@playwright/test/cli"),
      "install",
      "--no-shell",
      "chromium",
    );
  if (!findBrowser())
    throw new Error(
      "The browser tests need Chromium or Chrome. Install one, and put it on PATH or in TRIBUNAL_BROWSER.",
    );
}
