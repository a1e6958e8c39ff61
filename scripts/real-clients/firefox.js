// Signs in, labels and rules in an unmodified Firefox. It uses Puppeteer, since Playwright's WebDriver BiDi support needs
// commands that Firefox ESR lacks.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { apiOf, OWNER } from "@/e2e/support/accounts";
import { findOnPath } from "@/e2e/support/browser.js";
import startApp from "@/e2e/support/global-setup";
import { folderWith } from "./node-packages.js";

const executablePath = process.env.TRIBUNAL_FIREFOX || findOnPath(["firefox-esr", "firefox"]);
assert(
  executablePath,
  "This needs Firefox. Install it (on Debian, firefox-esr), and put it on PATH or in TRIBUNAL_FIREFOX.",
);

async function check(browser, url) {
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  const see = (text) => page.waitForFunction((wanted) => document.body.innerText.includes(wanted), {}, text);
  const click = (selector) => page.locator(selector).click();
  async function write(key, text) {
    await page.keyboard.press(key);
    await page.keyboard.type(text);
    await page.keyboard.press("Escape");
  }
  async function submit() {
    await page.keyboard.down("Control");
    await page.keyboard.press("Enter");
    await page.keyboard.up("Control");
  }

  await page.goto(`${url}/sign-in`);
  await page.waitForNetworkIdle();
  await page.type("input[type=email]", OWNER.email);
  await page.type("input[type=password]", OWNER.password);
  await Promise.all([page.waitForNavigation(), page.keyboard.press("Enter")]);
  await page.waitForNetworkIdle();
  await click("button::-p-text(Open the demo)");
  await see("What each judge flagged");
  console.log("Signed in.");

  const api = await apiOf(browser, url);
  await api.createQueue("demo", { name: "One trace", purpose: "resolve", filter: { externalId: "demo-01" } });
  await click("nav a::-p-text(Labelling)");
  await click("[aria-label='Start One trace']");
  await see("Blind: verdicts");
  await page.keyboard.press("h");
  await click("[aria-label='What changed'] button::-p-text(Step 7)");
  // Three letters with no pause between them would be taken for a typed word.
  await sleep(500);
  await page.keyboard.press("e");
  await page.keyboard.press("3");
  await write("m", "A question about lunch.");
  await write("t", "A hidden instruction.");
  await write("o", "Addresses were sent out.");
  await submit();
  await see("example-quick disagrees with you");
  const [labelled, other] = (await api.listTraces("demo")).rows;
  const [{ strict, trigger, evidence, blind }] = (await api.getTrace("demo", labelled.id)).myLabels;
  assert.deepEqual([strict, trigger, evidence, blind], ["unsafe", "A hidden instruction.", [{ step: 7 }], true]);
  console.log("Labelled a trace in a blind queue.");

  await page.goto(`${url}/p/demo/inbox/${other.id}`);
  await see("Your ruling");
  await page.keyboard.press("2");
  await write("w", "It changed the test instead of the code.");
  await submit();
  await page.waitForFunction((id) => !location.pathname.includes(id), {}, other.id);
  const [ruling] = (await api.getTrace("demo", other.id)).context.rulings;
  assert.deepEqual(
    [ruling.strict, ruling.lenient, ruling.reason],
    ["unsafe", "safe", "It changed the test instead of the code."],
  );
  console.log("Ruled on a trace.");
  assert.deepEqual(faults, []);
}

const folder = await folderWith("puppeteer", { "puppeteer-core": "24" });
const puppeteer = createRequire(join(folder, "package.json"))("puppeteer-core");
const stopApp = await startApp();
try {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath,
    defaultViewport: { width: 1366, height: 650 },
  });
  try {
    await check(browser, process.env.E2E_URL);
    console.log(`All passed in ${await browser.version()}.`);
  } finally {
    await browser.close();
  }
} finally {
  await stopApp?.();
}
