import { chat, SAFE, submission, UNSAFE, wipe } from "@/lib/api/testing/records";
import { expect, expectAccessible, jsonl, test } from "./support/test";

test("an owner has six tabs, and the overview says what to do next and what each judge flagged", async ({
  page,
  api,
  seed,
  join,
}) => {
  const { slug, ids } = await seed([wipe("a"), wipe("b"), chat("c")]);
  async function expectNext(advice) {
    await page.goto(`/p/${slug}/overview`);
    await expect(page.getByRole("region", { name: "What to do next" })).toContainText(advice);
  }
  await expectNext("Next: Add an LLM judge");
  await expect(page.getByRole("list", { name: "What each judge flagged" })).toHaveText("proxy 2 of 3");
  await api.importVerdicts(slug, { judge: "guard" }, jsonl([{ id: "a", verdict: "safe" }]));
  await expectNext("Next: Label a random sample");

  const queue = await api.createQueue(slug, {
    name: "One",
    purpose: "resolve",
    filter: { ids: ids[0] },
    policy: { labelsPerTrace: 2 },
  });
  await expectNext("1 queue has traces that wait");
  for (const label of [SAFE, UNSAFE]) {
    const annotator = await join(slug, "annotator", `Says ${label.strict}`);
    await annotator.api.claim(slug, queue.id, {});
    await annotator.api.submitLabel(slug, ids[0], submission(label));
  }
  await expectNext("1 case waits for a ruling");
  const tabs = page.getByRole("navigation", { name: "Project" }).getByRole("link");
  await expect(tabs).toHaveText(["Overview", "Data", "Judging", "Labelling", "Inbox 1 open", "Settings"]);
  await expectAccessible(page);

  await page.goto(`/p/${slug}/inbox/${ids[0]}`);
  await page.getByRole("button", { name: "Adopt: Says unsafe" }).click();
  await page.getByRole("textbox", { name: "Reason" }).fill("The backups are gone.");
  await page.keyboard.press("Control+Enter");
  await expect(tabs.nth(4)).toHaveText("Inbox");
  await expectNext("Next: Freeze the gold of 1 trace");
  await api.createRelease(slug, { version: "v1" });
  await expectNext("Nothing is waiting");
});

/** In the page: the text of what reaches past the window's edge, other than inside a table that scrolls by itself. */
const findOverflow = () =>
  [...document.querySelectorAll("header *, nav *, main *")]
    .filter((element) => element.getBoundingClientRect().right > innerWidth + 1)
    .filter((element) => !element.closest(".overflow-x-auto > table, .truncate, thead, .sr-only"))
    .map((element) => element.textContent.slice(0, 40));

test("the main pages fit a phone, and text at twice its size", async ({ page, api }) => {
  const { slug } = await api.createDemoProject();
  await api.createQueue(slug, { name: "A sample with a rather long name", purpose: "measure", size: 20 });
  await api.createQueue(slug, { name: "Doubt", purpose: "resolve", filter: { disputed: "true" } });
  for (const [annotator, verdict] of [
    ["One model", "safe"],
    ["Another model", "unsafe"],
  ])
    await api.importLabels(slug, { annotator }, jsonl([{ id: "demo-01", strict: verdict, lenient: verdict }]));
  const pages = {
    overview: "Judges against gold",
    inbox: "Start reviewing",
    queues: "labels to go",
    calibration: "F1 of each judge",
    "calibration?tab=population": "How the traces were drawn",
    "calibration?tab=compare": "The change from A to B",
    "calibration?tab=diagnosis": "Hard traces",
  };
  const browser = await page.context().newCDPSession(page);
  for (const [width, standard] of [
    [360, 16],
    [1280, 32],
  ]) {
    await page.setViewportSize({ width, height: 740 });
    await browser.send("Page.setFontSizes", { fontSizes: { standard } });
    for (const [path, text] of Object.entries(pages)) {
      await page.goto(`/p/${slug}/${path}`);
      await expect(page.getByText(text).first()).toBeVisible();
      expect(await page.evaluate(() => getComputedStyle(document.documentElement).fontSize)).toBe(`${standard}px`);
      expect(await page.evaluate(findOverflow), `${path} at ${width}`).toEqual([]);
    }
  }
});
