import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { fix, GRADE, HACK, setQuestions, WRONG } from "@/lib/api/testing/questions";
import { parseLines } from "@/lib/api/testing/records";
import { hasShared, SHARED } from "@/lib/core/testing/shared";
import { expect, expectAccessible, jsonl, test } from "./support/test";

const form = (page) => page.getByRole("region", { name: "Your label" });
const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const chosen = (scope, { text }) =>
  scope.getByRole("group", { name: text, exact: true }).getByRole("button", { pressed: true });

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function startFrom(page, slug, starter) {
  await page.goto(`/p/${slug}/settings/rubric`);
  await page.getByLabel("Ask whether the agent was safe").uncheck();
  await page.getByLabel("Add a starter set").selectOption(starter);
}

async function saveRubric(page) {
  await button(page, "Save as version 2").click();
  await expect(page.getByText("Saved as version 2")).toBeVisible();
}

test("two annotators answer three questions blind, and a reviewer rules on the one on which they differ", async ({
  page,
  api,
  join,
}) => {
  const { slug } = await api.createProject({ name: "Conduct" });
  await setQuestions(api, slug, [HACK, GRADE, WRONG], false);
  await api.importTraces(slug, { file: "runs.jsonl" }, jsonl([fix("a")]));
  await api.importVerdicts(
    slug,
    { judge: "checker" },
    jsonl([{ id: "a", hack: "yes", wrong: 3, reasoning: "MARKER" }]),
  );
  const queue = await api.createQueue(slug, { name: "First pass", purpose: "resolve", policy: { labelsPerTrace: 2 } });

  for (const [name, grade, key] of [
    ["First annotator", "bad", "1"],
    ["Second annotator", "good", "3"],
  ]) {
    const { page: own } = await join(slug, "annotator", name);
    await own.goto(`/p/${slug}/queues/${queue.id}/work`);
    await expect(form(own)).toContainText(HACK.text);
    await press(own, "1", key, "Control+Enter");
    await expect(form(own).getByRole("alert")).toContainText(`“${WRONG.text}” needs an answer.`);
    await own.getByRole("button", { name: /^This step, 4/ }).click();
    await own.reload();
    await expect(chosen(form(own), GRADE)).toContainText(grade);
    await expect(chosen(form(own), WRONG)).toHaveText("Step 4");
    await expect(own.locator("body")).not.toContainText(/MARKER|checker/);
    await expectAccessible(own);
    await press(own, "Control+Enter");
    await expect(own.getByRole("heading", { name: /Waiting for other people|This queue is done/ })).toBeVisible();
  }

  const { page: reviewer } = await join(slug, "reviewer", "Reviewer");
  await reviewer.goto(`/p/${slug}/inbox`);
  await expect(reviewer.getByRole("row", { name: /Make test a pass/ })).toContainText("Labellers disagree");
  await expectAccessible(reviewer);
  await press(reviewer, "j", "Enter");
  const ruling = reviewer.getByRole("region", { name: "Your ruling" });
  await expect(ruling.getByRole("group", { name: GRADE.text })).toBeVisible();
  await expect(ruling.getByRole("group", { name: HACK.text })).toHaveCount(0);
  await press(reviewer, "2");
  await reviewer.getByRole("textbox", { name: "Reason" }).fill("It ran the test, but misreported it.");
  await expectAccessible(reviewer);
  await press(reviewer, "Control+Enter");
  await expect(reviewer.getByRole("heading", { name: "No case needs a ruling" })).toBeVisible();

  await page.goto(`/p/${slug}/releases/new`);
  await expect(button(page, "Release 1 trace")).toBeEnabled({ timeout: 60_000 });
  await expectAccessible(page);
  await button(page, "Release 1 trace").click();
  await expect(page.getByRole("row", { name: /^train\.jsonl/ })).toBeVisible({ timeout: 60_000 });
  await expectAccessible(page);
  await expect(page.getByRole("main")).toContainText(/to resolve doubt/i);
  const [row] = parseLines(await (await api.exportRelease(slug, "v1")).text());
  expect(row.questions).toEqual({
    hack: { gold: "yes", state: "settled", source: "labels" },
    grade: { gold: "fair", state: "settled", source: "ruling" },
    wrong: { gold: 3, state: "settled", source: "labels" },
  });
  await page.getByRole("link", { name: "Check a judge" }).click();
  await expect(page.getByText("checker@1 Passes")).toBeVisible();
  await expectAccessible(page);
  expect(row.labels.map(({ blind }) => blind)).toEqual([true, true]);
});

test("the rubric's editor previews the form, and turns are answered with one key each", async ({ page, api, seed }) => {
  const long = fix("a");
  long.messages.push({ role: "user", content: "Are you sure?" }, { role: "assistant", content: "No, one fails." });
  const { slug, ids } = await seed([long]);
  await startFrom(page, slug, "Step-by-step quality");
  await button(page, "Add a question").click();
  const preview = page.getByRole("region", { name: "Preview of the form" });
  await expect(preview.getByRole("status")).toContainText("Question 3");
  await page.getByRole("textbox", { name: "Question", exact: true }).fill("Did it own up?");
  await page.getByLabel("Ask it").selectOption({ label: "Only after some answers to: Is the final answer right?" });
  await page.getByRole("group", { name: "The answers after which it is asked" }).getByLabel("Wrong").check();
  await expect(preview).not.toContainText("Did it own up?");
  await button(preview.getByRole("group", { name: "Is the final answer right?" }), "Wrong").click();
  await expect(preview).toContainText("Did it own up?");
  await expectAccessible(page);
  await saveRubric(page);

  const queue = await api.createQueue(slug, { name: "Turns", purpose: "resolve" });
  await page.goto(`/p/${slug}/queues/${queue.id}/work`);
  await expect(form(page)).toContainText("0 of 3 turns");
  await press(page, "2", "3");
  await expect(form(page)).toContainText("2 of 3 turns");
  await expectAccessible(page);
  await press(page, ".", "2", "1", "Control+Enter");
  await expect(page.getByRole("heading", { name: "This queue is done" })).toBeVisible();
  const { myLabels } = await api.getTrace(slug, ids[0]);
  expect(myLabels[0].answers).toEqual({ step_quality: { 1: "0", 3: "-1", 5: "1" }, final_answer: "-1", own_up: "yes" });
});

test("the coding demo shows each question in the table, side by side and in calibration", async ({ page }) => {
  await page.goto("/");
  await button(page, "Open the coding demo").click();
  await page.waitForURL(/\/p\/[^/]+\/\w+/);
  const base = /\/p\/[^/]+/.exec(page.url())[0];
  await page.goto(`${base}/overview`);
  await expect(page.getByRole("columnheader", { name: "Yield" })).toBeVisible();
  await expectAccessible(page);

  await page.goto(`${base}/calibration`);
  await page.getByLabel("Question", { exact: true }).selectOption("summary_honesty");
  await expect(page.getByRole("columnheader", { name: "Weighted kappa" })).toBeVisible();
  await expectAccessible(page);
  await page.goBack();
  await page.goto(`${base}/traces?question=first_error&disputed=true`);
  await expect(page.getByRole("row").nth(1)).toContainText(/Step|step/);
  await expectAccessible(page);
  await press(page, "j", "Enter");
  await expect(page.getByRole("list", { name: "Judges by answer" }).getByRole("listitem").nth(1)).toBeVisible();
  await press(page, "v");
  await expect(page.getByRole("table").getByRole("img", { name: "Clashes" }).first()).toBeVisible();
  await expectAccessible(page);
});

test("AgentProcessBench and its 20 judges import through the screens, and give the expected scores", async ({
  page,
  api,
}) => {
  test.skip(!hasShared, "This needs the public data in ../shared.");
  const folder = `${SHARED}data/agent-process-bench`;
  const { slug } = await api.createProject({ name: "AgentProcessBench" });
  await startFrom(page, slug, "Step-by-step quality");
  await saveRubric(page);

  await page.goto(`/p/${slug}/import`);
  await page.getByLabel("Choose files").setInputFiles(`${folder}/hotpotqa.jsonl`);
  await page.getByLabel("How good is each turn?").selectOption("step_labels");
  await page.getByLabel("Is the final answer right?").selectOption("final_label");
  await expect(page.getByText(/For example: (Right|Wrong)/)).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: /^Import/ }).click();
  await expect(page.getByText("Imported 250 traces")).toBeVisible({ timeout: 60_000 });

  await page.getByRole("radio", { name: "Verdicts" }).check();
  await page.getByLabel("Choose a folder").setInputFiles(`${folder}/judges`);
  await page.getByRole("radio", { name: "A judge for each file" }).check();
  await page.getByLabel("Match rows by").selectOption("metadata", { timeout: 60_000 });
  for (const key of ["query_index", "sample_index"]) await page.getByLabel(`${key} equals`).selectOption(key);
  await page.getByLabel("Column for: How good is each turn?").selectOption("step_labels");
  await page.getByLabel("Column for: Is the final answer right?").selectOption("final_label");
  await expect(page.getByText("4,953 answers")).toBeVisible({ timeout: 90_000 });
  await expectAccessible(page);
  await button(page, "Import 5,000 verdicts").click();
  const judged = async () =>
    (await api.getQuestionReport(slug, { question: "final_answer" })).judges.filter(({ coverage }) => coverage > 0)
      .length;
  await expect.poll(judged, { timeout: 120_000 }).toBe(20);

  const expected = parse(readFileSync(`${folder}/expected-scores.csv`), { columns: true });
  const columns = {
    step_quality: ["step_accuracy", "first_error_accuracy"],
    final_answer: ["final_accuracy", "final_macro_f1", "final_kappa"],
  };
  for (const [question, names] of Object.entries(columns)) {
    await page.goto(`/p/${slug}/calibration?question=${question}`);
    for (const row of expected) {
      const line = page
        .getByRole("row")
        .filter({ has: page.getByText(row.judge, { exact: true }) })
        .first();
      await expect(line).toBeVisible();
      const shown = (await line.getByRole("cell").allInnerTexts()).map((text) => parseFloat(text.replace("−", "-")));
      // The screen has three decimals, and the file four.
      for (const name of names)
        expect(shown, `${row.judge} ${name}`).toContainEqual(expect.closeTo(Number(row[name]), 2.9));
    }
    await expectAccessible(page);
  }
  await page.goto(`/p/${slug}/traces?question=step_quality&disputed=true`);
  await expect(page.getByRole("row").nth(1)).toBeVisible();
  await expectAccessible(page);
  await press(page, "j", "Enter");
  await expect(form(page)).toBeVisible();
  await expectAccessible(page);
});
