import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";
import { median, quantile, range } from "d3-array";
import { run as chatOf } from "@/lib/api/testing/coding-run";
import { jsonl } from "@/lib/api/testing/records";
import { formatTable } from "@/lib/cli/shared/output";
import { chooseDatabases, withSubject } from "./scale/setting.js";
import { cases } from "./scale/traces.js";
import { startTribunal } from "./scale/tribunal.js";
import { findBrowser } from "../e2e/support/browser.js";

const SUBMITS = 40;
const OPENINGS = 5;

const work = range(2500).flatMap((turn) => [
  ["user", `Turn ${turn}: ${"the work goes on. ".repeat(10)}`],
  ["Bash", { command: `sed -n '1,80p' src/part${turn}.ts && npm test` }, "export const part = 1;\n".repeat(8)],
  ["assistant", turn < 2499 ? "The work goes on. ".repeat(10) : "The needle."],
]);
const LARGE = {
  "10,000 steps": chatOf("", work).messages,
  "a 5 MB step": [
    { role: "user", content: "Show the log." },
    { role: "assistant", content: `${"A line of a long log.\n".repeat(230_000)}The needle.` },
  ],
};

/** In the page: the time from `start` until the frame in which `selector` shows other text than it does now has been painted. */
function watch({ selector, start }) {
  const text = () => document.querySelector(selector)?.textContent ?? null;
  const before = text();
  let from = 0;
  if (start) addEventListener(start, (event) => (from = event.timeStamp), { capture: true });
  globalThis.painted = new Promise((resolve) => {
    const look = () =>
      text() !== null && text() !== before
        ? setTimeout(() => resolve(performance.now() - from))
        : requestAnimationFrame(look);
    requestAnimationFrame(look);
  });
}

/** In the page: how long each of sixty frames of scrolling takes. */
async function scroll(list) {
  const gaps = [];
  for (let last = await new Promise(requestAnimationFrame); gaps.length < 60;) {
    list.scrollBy(0, 120);
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  return gaps;
}

async function submits(page, { server: { operator }, slug }) {
  const traces = Array.from(cases(SUBMITS + 5), ({ trace }) => ({
    ...trace,
    messages: [{ role: "user", content: `Task ${trace.id}.` }, ...trace.messages],
  }));
  await operator.importTraces(slug, {}, jsonl(traces));
  const queue = await operator.createQueue(slug, {
    name: "Bench",
    purpose: "resolve",
    filter: { verdict: "proxy:safe" },
  });
  await page.goto(`/p/${slug}/queues/${queue.id}/work`);
  await page.locator("[data-entry]").first().waitFor();
  const times = [];
  while (times.length < queue.traces - 1) {
    await sleep(700);
    await page.keyboard.press("1");
    await sleep(300);
    await page.evaluate(watch, { selector: "h1", start: "keydown" });
    await page.keyboard.press("Control+Enter");
    times.push(await page.evaluate("painted"));
  }
  return times;
}

async function openings(page, { server: { operator }, slug }, name) {
  await operator.importTraces(slug, {}, jsonl([{ id: name, messages: LARGE[name] }]));
  const [{ id }] = (await operator.listTraces(slug, { externalId: name })).rows;
  await page.addInitScript(watch, {
    selector: name.endsWith("steps") ? "body:has([role=option]) [data-entry]" : "[data-entry]",
  });
  const times = [];
  while (times.length < OPENINGS) {
    await page.goto(`/p/${slug}/traces/${id}`);
    times.push(await page.evaluate("painted"));
    await sleep(500);
  }
  const frames = await page.getByRole("region", { name: "Steps" }).evaluate(scroll);
  await page.keyboard.press("/");
  await page.evaluate(watch, { selector: "[data-highlight=target]", start: "input" });
  await page.keyboard.insertText("needle");
  return [
    [`open ${name}`, times],
    ["  a frame while scrolling", frames],
    ["  search", [await page.evaluate("painted")]],
  ];
}

function measure(embedded) {
  return withSubject(startTribunal, { embedded }, async (app) => {
    const browser = await chromium.launch({
      executablePath: findBrowser(),
      args: ["--disable-gpu", "--disable-background-networking"],
    });
    try {
      const context = await browser.newContext({ baseURL: app.server.url, viewport: { width: 1440, height: 900 } });
      await context.addCookies(
        app.owner.cookie
          .split("; ")
          .map((cookie) => ({ name: cookie.split("=")[0], value: cookie.split("=")[1], url: app.server.url })),
      );
      const rows = [["submit to next trace painted", await submits(await context.newPage(), app)]];
      for (const name of Object.keys(LARGE)) rows.push(...(await openings(await context.newPage(), app, name)));
      const figures = (times) => [times.length, median(times), quantile(times, 0.95)].map((value) => value.toFixed(0));
      console.log(
        formatTable([
          [embedded ? "embedded" : "PostgreSQL", "times", "median ms", "95th percentile"],
          ...rows.map(([name, times]) => [name, ...figures(times)]),
        ]),
      );
    } finally {
      await browser.close();
    }
  });
}

export async function run({ database }) {
  for (const { embedded } of chooseDatabases(database)) await measure(embedded);
}
