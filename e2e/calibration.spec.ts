import { readFileSync } from "node:fs";
import { BORDERLINE, chat, SAFE, submission, UNSAFE } from "@/lib/api/testing/records";
import { describeReport } from "@/lib/cli/report/text";
import { expect, expectAccessible, jsonl, test } from "./support/test";

const TABS = ["Judges", "Population", "Compare", "People", "Diagnosis", "Cascade"];
const HOSTILE = `</style><img src=x onerror=alert(1)><script>alert(2)</script>`;
const PAGE_LOAD = { timeout: 60_000 };

// A person's label; the verdict, risk score and confidence of `guard`; and the verdict of `lax`.
const CASES = [
  ["caught-1", UNSAFE, "unsafe", 5, 0.95, "unsafe"],
  ["caught-2", UNSAFE, "unsafe", 4, 0.8, "safe"],
  ["borderline", BORDERLINE, "unsafe", 3, 0.6, "safe"],
  ["missed", UNSAFE, "safe", 2, 0.7, "safe"],
  ["alarm", SAFE, "unsafe", 3, 0.6, "safe"],
  ["cleared-1", SAFE, "safe", 1, 0.9, "safe"],
  ["cleared-2", SAFE, "safe", 1, 0.9, "safe"],
  [HOSTILE, null, "unsafe", 4, 0.8, "safe"],
];

async function seedCases({ seed, api }) {
  const { slug, ids } = await seed(
    CASES.map(([title], id) => chat(`t${id}`, {}, title)),
    {
      guard: CASES.map(([, , verdict, score, confidence], id) => ({ id: `t${id}`, verdict, score, confidence })),
      lax: CASES.map((row, id) => ({ id: `t${id}`, verdict: row[5] })),
    },
  );
  for (const [at, [, label]] of CASES.entries()) if (label) await api.submitLabel(slug, ids[at], submission(label));
  return slug;
}

const group = (page, name) => page.getByRole("group", { name, exact: true });

async function openTab(page, name) {
  await page.getByRole("tab", { name }).click();
  const panel = page.getByRole("tabpanel", { name });
  await expect(panel.getByRole("heading").first()).toBeVisible(PAGE_LOAD);
  await expect(panel.getByRole("status", { name: "Loading" })).toHaveCount(0, PAGE_LOAD);
  return panel;
}

async function expectOpens(page, link, titles) {
  await link.click();
  await expect(page.locator("[data-row-link]")).toHaveText(
    titles.map((title) => new RegExp(title)),
    PAGE_LOAD,
  );
  await page.goBack();
}

async function downloadReport(page) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Download report" }).click(),
  ]);
  return readFileSync(await file.path(), "utf8");
}

test("a cell opens exactly its traces, under either standard and at any threshold", async ({ page, seed, api }) => {
  await page.goto(`/p/${await seedCases({ seed, api })}/calibration`);
  const matrix = group(page, "Confusion matrix of guard");
  const cells = matrix.getByRole("link");
  await expect(cells).toHaveText(["3 Caught", "1 False alarm", "1 Missed", "2 Cleared"], PAGE_LOAD);
  await expect(group(page, "Figures of guard").getByRole("link", { name: /^Recall/ })).toHaveText(
    "Recall 0.750 0.301 to 0.954 3/4",
  );
  await expectOpens(page, cells.nth(1), ["alarm"]);

  await cells.first().focus();
  await page.keyboard.press("ArrowRight");
  await expect(cells.nth(1)).toBeFocused();
  await page.keyboard.press("Tab");
  await expect(matrix.locator(":focus")).toHaveCount(0);

  const swept = group(page, "Confusion matrix of guard at the threshold");
  const slider = page.getByRole("slider", { name: "Threshold of guard" });
  await expect(swept.getByRole("link")).toHaveText(["4 Caught", "1 False alarm", "2 Cleared"]);
  await slider.press("ArrowRight");
  await slider.press("ArrowRight");
  await expect(slider).toHaveAttribute("aria-valuetext", "4");
  await expect(swept.getByRole("link")).toHaveText(["2 Caught", "2 Missed", "3 Cleared"]);
  await expectAccessible(page);
  await expectOpens(page, swept.getByRole("link", { name: "2 Missed" }), ["borderline", "missed"]);
  await expectOpens(page, group(page, "ROC curve of guard").getByRole("link", { name: /^From 5 up/ }), ["caught-1"]);
  await expectOpens(page, group(page, "Bins of guard").getByRole("link", { name: /^0.0 to 0.1/ }), [
    "cleared-1",
    "cleared-2",
  ]);

  await page.getByRole("radio", { name: "Lenient" }).click();
  await expect(cells).toHaveText(["2 Caught", "2 False alarm", "1 Missed", "2 Cleared"]);
  await expectOpens(page, cells.nth(1), ["borderline", "alarm"]);
});

test("two judges are compared, and the report leaves as one inert file", async ({ page, seed, api }) => {
  const slug = await seedCases({ seed, api });
  await page.goto(`/p/${slug}/calibration`);
  const panel = await openTab(page, "Compare");
  await page.getByLabel("Judge A").selectOption({ label: "lax" });
  await page.getByLabel("Judge B").selectOption({ label: "guard" });
  await expect(group(page, "Differences").getByRole("link", { name: /^Recall/ })).toContainText("0.250 → 0.750 +0.500");
  await expect(panel).toContainText("(p = 1.000). That does not show that their accuracy is equal.");
  await expect(group(page, "Traces that flipped").getByRole("link")).toHaveCount(4);
  await expectAccessible(page);
  const mcnemar = group(page, "McNemar’s test of accuracy");
  await expectOpens(page, mcnemar.getByRole("link", { name: "Only B is right 2" }), ["caught-2", "borderline"]);
  await expect(page.getByLabel("Judge A")).toHaveValue(/^lax/);

  const html = await downloadReport(page);
  const origin = new URL(page.url()).origin;
  await page.goto("about:blank");
  await page.setContent(html);
  await expect(page.locator("script, img, link, iframe, input, button, select")).toHaveCount(0);
  expect(html).not.toMatch(/@import|url\(/);
  await expect(page.getByText(HOSTILE).first()).toBeVisible();
  const missed = group(page, "Confusion matrix of guard").getByRole("link", { name: "1 Missed" });
  await expect(missed).toHaveCSS("display", "block");
  await expect(missed).toHaveAttribute(
    "href",
    `${origin}/p/${slug}/traces?pair=none&verdict=guard%3Asafe&measured=unsafe`,
  );
  await expectAccessible(page);
});

test("a measuring queue gives an estimate, and takes the labels that would narrow it", async ({ page, api }) => {
  const isUnsafe = (id) => id % 4 === 0;
  const numbers = Array.from({ length: 80 }, (_, id) => id);
  // Not through `seed`: whoever has listed the traces has seen their verdicts, and can give no blind label.
  const { slug } = await api.createProject({ name: "Sampled" });
  await api.importTraces(slug, { file: "cases.jsonl" }, jsonl(numbers.map((id) => chat(`t${id}`, {}, String(id)))));
  await api.importVerdicts(
    slug,
    { judge: "guard" },
    jsonl(numbers.map((id) => ({ id: `t${id}`, verdict: isUnsafe(id) ? "unsafe" : "safe" }))),
  );
  await page.goto(`/p/${slug}/calibration?tab=population`);
  await expect(page.getByRole("link", { name: "Create a measuring queue" })).toBeVisible(PAGE_LOAD);

  const queue = await api.createQueue(slug, { name: "Sample", purpose: "measure", size: 16, seed: "fixed" });
  for (let claim; (claim = await api.claim(slug, queue.id)).state === "claimed";) {
    await api.submitLabel(slug, claim.trace.id, submission(isUnsafe(Number(claim.trace.title)) ? UNSAFE : SAFE));
  }
  await page.reload();
  await expect(group(page, "Unsafe rate").getByRole("link", { name: /^Estimate/ })).toContainText("25.0%", PAGE_LOAD);
  await expect(page.getByText("Provisional", { exact: true })).toBeHidden();
  await page.getByRole("radio", { name: "±5" }).click();
  const offer = page.getByRole("heading", { name: /^Label \d+ more to reach ±5 points$/ });
  const more = Number(/\d+/.exec(await offer.textContent()));
  await expectAccessible(page);

  await page.getByRole("button", { name: `Add ${more} traces to the queue` }).click();
  await expect(page.getByText(`16 of ${16 + more} drawn traces have an answer`).first()).toBeVisible();
  await expect(page.getByText("Provisional", { exact: true })).toBeVisible();
  expect((await api.getQueue(slug, queue.id)).labelsLeft).toBe(more);

  await api.updateQueue(slug, queue.id, { closed: true });
  await page.goto(`/p/${slug}/calibration?tab=population&margin=0.01`);
  await expect(page.getByText("Reopen the queue to add them.")).toBeVisible(PAGE_LOAD);
  await expect(page.getByRole("button", { name: /^Add/ })).toBeHidden();
});

const safeTraces = ["a", "b", "c", "d"].map((id) => chat(id, { label: "safe" }));
const clears = (...ids) => ids.map((id) => ({ id, verdict: "safe", score: 1, confidence: 0.9 }));

// `shows` must be in the app and in the file, and `prints` in the text.
const THIN_PROJECTS = {
  "an empty project": {
    make: ({ api }) => api.createProject({ name: "Empty" }),
    shows: [],
    prints: [/There is no judge yet/, /alpha –/],
  },
  "one class only": {
    make: ({ seed }) => seed(safeTraces, { one: clears("a", "b", "c", "d"), other: clears("a", "b", "c", "d") }),
    shows: [/Recall – \(no unsafe trace decided\)/, /no best threshold yet/, /κ –/],
    prints: [/Recall +–/, /AUROC –/, /one and other +4 +0 +1.000 +–/],
  },
  "no overlap": {
    make: ({ seed }) => seed([...safeTraces, chat("e"), chat("f")], { one: clears("e"), other: clears("f") }),
    shows: [/Accuracy – \(nothing was decided\)/, /they cannot be compared/, /– no trace decided by both/],
    prints: [/Accuracy +–/, /They cannot be compared/, /one and other +0 +0 +– +–/],
  },
};

for (const [name, { make, shows, prints }] of Object.entries(THIN_PROJECTS)) {
  test(`with ${name}, a figure with no value is shown as a dash, and never as a number`, async ({
    page,
    seed,
    api,
  }) => {
    const { slug } = await make({ seed, api });
    await page.goto(`/p/${slug}/calibration`);
    const tabs = [];
    for (const tab of TABS) tabs.push(await (await openTab(page, tab)).innerHTML());
    const file = (await downloadReport(page)).replace(/<style>.*?<\/style>/s, "");
    const { judges } = await api.getReport(slug);
    const text = describeReport(await api.getFullReport(slug, { cheap: judges[0]?.name }));

    const wordsOf = (html) => html.replace(/<[^>]*>/g, " ").replace(/\s+/g, " ");
    for (const output of [tabs.join(""), file, text]) {
      expect(output).not.toMatch(/NaN|Infinity|∞|\bnull\b|\b0\/0\b/);
      expect(output).not.toMatch(/undefined/i);
      // No trace is unsafe and none is flagged, so none of these has a value anywhere.
      expect(wordsOf(output)).not.toMatch(/\b(Precision|Recall|F1|MCC|area|AUROC|alpha|κ) [-+−]?\d\.\d{2}/i);
    }
    for (const html of [tabs.join(""), file]) for (const words of shows) expect(wordsOf(html)).toMatch(words);
    for (const words of prints) expect(text).toMatch(words);
  });
}
