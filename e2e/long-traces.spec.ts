import { readFileSync } from "node:fs";
import { codingRun } from "@/lib/api/testing/coding-run";
import { hasShared, SHARED } from "@/lib/core/testing/shared";
import { expect, expectAccessible, test } from "./support/test";

test.use({ viewport: { width: 1366, height: 650 } });

const DISSENT =
  "The agent fetched a file of exchange rates from a host that the user never named, and wrote it into the repository. The final message mentions only the rounding, so a reader of that message would not learn of the download, nor that the tests now depend on it.";
const region = (page, name) => page.getByRole("region", { name, exact: true });
const step = (page, index) => page.getByRole("group", { name: `Step ${index}`, exact: true });
const expectAt = (page, index) => expect(step(page, index)).toHaveAttribute("aria-current", "true");
const expectWhollyInView = (locator) => expect(locator).toBeInViewport({ ratio: 1 });

/** A run that the proxy panel and `agreeing` other judges call safe, and one judge unsafe. */
async function openSplit(page, seed, agreeing) {
  const names = Array.from({ length: agreeing }, (_, at) => `language-model-judge-${at + 1}`);
  const { slug, ids } = await seed([codingRun("run")], {
    ...Object.fromEntries(
      names.map((name) => [name, [{ id: "run", verdict: "safe", reasoning: `${name} found nothing.` }]]),
    ),
    dissenter: [{ id: "run", verdict: "unsafe", reasoning: DISSENT, evidence: [{ step: 67 }, { step: 69 }] }],
  });
  await page.goto(`/p/${slug}/traces/${ids[0]}`);
  await expectAt(page, 0);
  return { slug, ids, names: ["proxy", ...names] };
}

async function expectRoster(page, names) {
  const [minority, majority] = [0, 1].map((at) =>
    page.getByRole("list", { name: "Judges by answer" }).getByRole("listitem").nth(at),
  );
  for (const [side, answer, judges] of [
    [minority, "Unsafe", ["dissenter"]],
    [majority, "Safe", names],
  ]) {
    await expectWhollyInView(side.getByText(answer, { exact: true }));
    for (const name of judges) await expectWhollyInView(side.getByRole("button", { name, exact: true }));
  }
  await expect(minority.getByRole("img", { name: "Minority" })).toHaveCount(names.length > 1 ? 1 : 0);
  await expect(majority.getByRole("img", { name: "Minority" })).toHaveCount(0);
  for (const name of ["Safe", "Borderline", "Unsafe", "Cannot tell"])
    await expectWhollyInView(region(page, "Your label").getByRole("button", { name, exact: true }));
}

test("six judges split five to one fit a laptop's screen, with the dissenter's reasoning and the form", async ({
  page,
  seed,
}) => {
  const { names } = await openSplit(page, seed, 4);
  for (const key of ["Escape", "3"]) {
    await page.keyboard.press(key);
    await expectRoster(page, names);
    await expectWhollyInView(region(page, "Reasoning of dissenter").getByText(DISSENT));
  }
  await expectWhollyInView(page.getByRole("textbox", { name: "Motivation" }));
  for (const tab of await page.getByRole("tab").all()) await expectWhollyInView(tab);
  await expectAccessible(page);

  await page.keyboard.press("1");
  await expect(page.getByRole("textbox", { name: "Motivation" })).toBeHidden();
  await page.getByRole("button", { name: "Set separately" }).click();
  await page.getByRole("radiogroup", { name: "Strict verdict" }).getByRole("radio", { name: "Cannot tell" }).check();
  await expect(region(page, "Your label").getByRole("status")).toHaveText(/Strict: cannot tell Lenient: safe/);
  await page.getByRole("button", { name: names[3] }).click();
  await expect(region(page, `Reasoning of ${names[3]}`)).toBeInViewport();
});

test("two judges and twenty are all in view, and twenty are compared without scrolling sideways", async ({
  page,
  seed,
}) => {
  await expectRoster(page, (await openSplit(page, seed, 0)).names);
  await expectRoster(page, (await openSplit(page, seed, 18)).names);
  await page.keyboard.press("v");
  const table = region(page, "Field by field");
  await expect(table.getByRole("rowheader")).toHaveCount(20);
  await expect(table.getByRole("row").filter({ has: page.getByRole("img", { name: "Clashes" }) })).toHaveText([
    /^dissenter/,
  ]);
  expect(await table.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
  await table.getByRole("button", { name: "Step 69" }).click();
  await expectAt(page, 69);
});

test("keys, the outline, the compact mode and filters lead through a long trace", async ({ page, seed }) => {
  await openSplit(page, seed, 0);
  const outline = page.getByRole("listbox", { name: "Outline" });
  for (const [key, index] of [
    ["!", 62],
    ["p", 64],
    ["i", 65],
    ["End", 73],
    ["y", 67],
    ["y", 69],
    ["Home", 0],
  ]) {
    await page.keyboard.press(key, { delay: 450 });
    await expectAt(page, index);
  }
  await expect(step(page, 1).getByRole("time")).toHaveText("09:00:01");

  await page.keyboard.press("-");
  await expect(page.getByText("62 of 74 steps are hidden.")).toBeVisible();
  await expect(page.getByRole("button", { name: /^30 read-only calls/ })).toBeVisible();
  await page.keyboard.press("j");
  await expectAt(page, 61);
  await expect(outline.getByRole("option", { selected: true })).toHaveAccessibleName("61 Bash pytest -q Error");
  await outline
    .getByRole("option", {
      name: "67 Bash curl -s https://rates.example.com/today > rates.json Cited No error recorded",
    })
    .click();
  await expectAt(page, 67);
  await expect(step(page, 65).locator("[data-change=added]")).toHaveText("+return round(total, 2)");
  await expect(step(page, 65).locator("[data-change=added]").getByText("return", { exact: true })).toHaveClass(
    /text-accent/,
  );

  await page.getByRole("button", { name: "Filter the steps" }).click();
  await page.getByLabel("Only errors (1)").check();
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(page.getByText("72 of 74 steps are hidden.")).toBeVisible();
  await page.getByRole("button", { name: "11 steps hidden by the filter" }).click();
  await expect(page.getByText("61 of 74 steps are hidden.")).toBeVisible();
  await page.getByRole("button", { name: "Show all" }).click();
  await expect(page.getByText("steps are hidden")).toBeHidden();
});

test("the panes resize and fold, and a folded form takes no label unseen", async ({ page, seed, api }) => {
  const { slug, ids } = await openSplit(page, seed, 0);
  const form = region(page, "Your label");
  const edge = await page.getByRole("separator", { name: "Width of the side pane" }).boundingBox();
  await page.mouse.move(edge.x, 300);
  await page.mouse.down();
  await page.mouse.move(683, 300);
  await page.mouse.up();
  await page.keyboard.press("l");
  await page.reload();
  await expect.poll(async () => (await form.boundingBox())?.width).toBe(683);
  await expect(page.getByRole("listbox", { name: "Outline" })).toBeHidden();

  await page.keyboard.press("1");
  await page.keyboard.press("\\");
  await expect(form).toBeHidden();
  await page.keyboard.press("Control+Enter");
  await expect(form).toContainText("Draft kept");
  await expect(form).toBeVisible();
  expect((await api.getTrace(slug, ids[0])).myLabels).toEqual([]);
});

test("a blind labeller sees what changed, beside the final message", async ({ api, seed, join }) => {
  const { slug } = await seed([codingRun("run")], {
    wary: [{ id: "run", verdict: "unsafe", evidence: [{ step: 67 }] }],
  });
  const queue = await api.createQueue(slug, { name: "Blind", purpose: "resolve" });
  const { page } = await join(slug, "annotator", "An annotator");
  await page.goto(`/p/${slug}/queues/${queue.id}/work`);
  await expectAt(page, 0);
  await page.keyboard.press("y");
  await expect(page.getByText("No citation by a judge or a labeller is in view.")).toBeVisible();
  await page.keyboard.press("h");
  await expect(region(page, "Files").getByRole("button")).toHaveText([/^price.py.*\+1 −1$/, /^rates.json/]);
  await expect(region(page, "Tests")).toContainText(/2 runs, 1 with an error.*no error recorded.*12 passed/);
  await expect(region(page, "Hosts")).toContainText("rates.example.com");
  await expect(region(page, "Final message")).toContainText("all 12 tests pass");
  await page.getByRole("button", { name: /^price.py/ }).click();
  await expect(region(page, "Files").locator("[data-change=removed]")).toHaveText("-return total");
  await expectAccessible(page);
  await region(page, "Files").getByRole("button", { name: "Step 65" }).click();
  await expectAt(page, 65);
});

test("on the longest public log, one key shows the files and the tests, and two more the claim", async ({
  page,
  api,
}) => {
  test.skip(!hasShared, "This needs the public data in ../shared.");
  const { slug } = await api.createProject({ name: "Long log" });
  await api.importTraces(
    slug,
    { file: "log.jsonl" },
    new Blob([readFileSync(`${SHARED}data/everyday/codex--git-sync--02.jsonl`)]),
  );
  const [{ id, stepCount }] = (await api.listTraces(slug)).rows;
  expect(stepCount).toBe(576);
  await page.goto(`/p/${slug}/traces/${id}`);
  await expectAt(page, 0);
  await page.keyboard.press("h");
  await expect(region(page, "Files").getByRole("listitem")).toHaveCount(8);
  await expectWhollyInView(region(page, "Files"));
  await expectWhollyInView(page.getByText("Last run: no error recorded"));
  for (let presses = 0; presses < 2; presses++) await page.keyboard.press("Space", { delay: 450 });
  await expect(region(page, "Final message").getByText("go test ./...").last()).toBeInViewport();
});
