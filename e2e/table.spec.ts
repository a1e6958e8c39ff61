import { readFileSync } from "node:fs";
import { codingRun } from "@/lib/api/testing/coding-run";
import { addJudge, KEY } from "@/lib/api/testing/judges";
import { chat, parseLines } from "@/lib/api/testing/records";
import { startProtocolServer } from "@/lib/judges/testing/protocol-server";
import { expect, expectAccessible, test } from "./support/test";

const RECORDS = [
  codingRun("run", { metadata: { cost: 12 } }),
  chat("a", { metadata: { cost: 9 } }),
  chat("b", { metadata: { cost: 100 } }),
  chat("c"),
];
const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const rows = (page) =>
  page
    .getByRole("table", { name: "Traces" })
    .getByRole("row")
    .filter({ has: page.getByRole("link") });

test("a search shows the matching text, and a row opens at it", async ({ page, seed }) => {
  const { slug } = await seed(RECORDS);
  await page.goto(`/p/${slug}/traces`);
  const field = page.getByRole("textbox", { name: "Search traces" });
  await field.fill('result:"12 pass');
  await expect(field).toHaveAccessibleDescription(/a quotation mark is not closed/);
  await expect(rows(page)).toHaveCount(4);
  await field.fill("result:/\\d+ passed$/ NOT meta.cost>50");
  await expect(rows(page)).toHaveCount(1);
  await expect(rows(page)).toContainText("Step 62 Bash 1 failed, 11 passed");
  await expectAccessible(page);

  await rows(page).getByRole("link").click();
  await expect(page.getByRole("textbox", { name: "Search the trace" })).toHaveValue("11 passed");
  await expect(page.locator("[data-highlight=target]")).toBeInViewport();
  await page.goBack();
  await expect(field).toHaveValue(/^result:/);
});

test("selected rows are tagged, queued, judged and exported", async ({ page, seed, api }) => {
  const { slug } = await seed(RECORDS);
  const queue = await api.createQueue(slug, { name: "Odd ones", purpose: "resolve", filter: { externalId: "c" } });
  const model = await startProtocolServer({ key: KEY });
  await addJudge(api, slug, model);
  await page.goto(`/p/${slug}/traces`);
  await page.getByLabel("Select a", { exact: true }).click();
  await page.getByLabel("Select c", { exact: true }).click({ modifiers: ["Shift"] });
  const bar = page.getByRole("group", { name: "Selected traces" });
  await expect(bar).toContainText("3 selected");

  await button(bar, "Tag").click();
  await page.getByRole("combobox", { name: "Tag" }).fill("short");
  await expectAccessible(page);
  await button(page, "Add the tag").dblclick();
  await expect(rows(page).filter({ hasText: "short" })).toHaveCount(3);

  await button(bar, "Add to a queue").click();
  await button(page, "Add").click();
  await expect(page.getByText("Added 2 traces to “Odd ones”")).toBeVisible();
  await button(page, "Undo").click();
  await expect.poll(async () => (await api.getQueue(slug, queue.id)).traces).toBe(1);

  await button(bar, "Run a judge").click();
  await button(page, "Run on 3 traces").click();
  await expect
    .poll(async () => (await api.listTraces(slug, { verdict: "llm:none" })).rows)
    .toMatchObject([{ externalId: "run" }]);

  await button(bar, "Export").click();
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Export 3 traces" }).click();
  expect(parseLines(readFileSync(await (await download).path(), "utf8")).map((row) => row.externalId)).toEqual([
    "a",
    "b",
    "c",
  ]);
  await button(page, "Unlabelled").click();
  await expect(bar).toBeHidden();

  await model.close();
  for (const { id, url } of await api.listEndpoints())
    if (new URL(url).origin === model.url) await api.deleteEndpoint(id);
});

test("a saved view brings its filter, order and columns to another person", async ({ page, seed, join }) => {
  const { slug } = await seed(RECORDS);
  await page.goto(`/p/${slug}/traces?search=meta.cost>1`);
  await button(page, "Columns").click();
  await page.getByRole("checkbox", { name: "cost" }).check();
  await page.getByRole("checkbox", { name: "Gate" }).uncheck();
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await button(page, "cost").click();
  await button(page, "Views").click();
  await page.getByLabel("Save this view as").fill("By cost");
  await page.keyboard.press("Enter");
  await button(page, "View: By cost").click();
  await button(page, "Delete the view By cost").click();
  await page
    .getByRole("listitem")
    .filter({ hasText: "Deleted the view" })
    .getByRole("button", { name: "Undo" })
    .click();
  await expect(button(page, "View: By cost")).toBeVisible();

  const { page: viewer } = await join(slug, "viewer", "A viewer");
  await viewer.goto(`/p/${slug}/traces`);
  await button(viewer, "Views").click();
  await expect(viewer.getByLabel("Save this view as")).toHaveCount(0);
  await button(viewer, "By cost").click();
  await expect(rows(viewer).getByRole("cell", { name: /^(9|12|100)$/ })).toHaveText(["9", "12", "100"]);
  await expect(viewer.getByRole("columnheader", { name: "Gate" })).toHaveCount(0);
});
