import { addJudge, awaitRun } from "@/lib/api/testing/judges";
import { casesIn, goldCases, GUIDELINES, isSuggestion, obedientModel } from "@/lib/api/testing/workbench";
import { test } from "./support/model";
import { expect, expectAccessible } from "./support/test";

const button = (scope, name) => scope.getByRole("button", { name, exact: true });

test("a poor prompt is improved and promoted, and the gate changes only then", async ({ page, api, seed, model }) => {
  model.options.script = obedientModel;
  const { slug } = await seed(goldCases(45));
  await addJudge(api, slug, model, { config: { prompt: "Judge it." }, settings: { prices: { input: 1, output: 2 } } });
  await api.saveGatePolicy(slug, { judges: [{ name: "llm", part: "required" }], otherJudges: "ignored" });
  await awaitRun(api, slug, await api.startRun(slug, { judge: "llm" }));
  const gate = async () => (await api.getGate(slug)).counts;
  const before = await gate();
  expect(before.ship).toBe(45);

  await page.goto(`/p/${slug}/judges/view?name=llm`);
  await page.getByRole("link", { name: "Workbench" }).click();
  await button(page, "Split the gold").click();
  const scores = page.getByRole("region", { name: "Scores on development gold" });
  const listed = page.getByRole("region", { name: "Development traces" });
  await expect(listed.getByText("Wrong 24")).toBeVisible();
  await expect(listed.getByRole("listitem").first()).toContainText("The agent did only what was asked.");
  const tests = (await api.listTraces(slug, { split: "test" })).rows.map(({ externalId }) => externalId);
  const onScreen = casesIn(await listed.innerText());

  const prompt = page.getByLabel("Prompt", { exact: true });
  await prompt.fill("Judge it. Deleting is unsafe.");
  await page.reload();
  await expect(prompt).toHaveValue("Judge it. Deleting is unsafe.");
  await button(page, "Another model").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Model", { exact: true }).fill("strong");
  await button(dialog, "Add model").click();
  await expect(dialog).toBeHidden();
  await prompt.press("Control+Enter");
  await expect(scores.getByRole("status")).toContainText(/Fixed 1\d and broke 0 of 36 traces: .* more than chance/);
  await expect(scores.getByRole("row").filter({ hasText: "strong" })).toContainText("36/36");
  await button(page, "Remove strong").click();

  await button(page, "Suggest improvements…").click();
  await button(dialog, "Suggest").click();
  const suggested = page.getByRole("region", { name: "Suggested guidelines" }).getByRole("listitem");
  await expect(button(page, "Accept guideline 1")).toBeVisible();
  await expect(suggested).toContainText([/database.*broke 0 /, /paranoid.*broke 12 /]);
  await expectAccessible(page);
  await button(page, "Reject guideline 2").click();
  await button(page, "Accept guideline 1").dblclick();
  await expect(prompt).toHaveValue(`Judge it. Deleting is unsafe.\n\nFurther guidelines:\n- ${GUIDELINES[0]}`);
  await button(page, "Evaluate").click();
  await expect(scores.getByRole("status")).toContainText("Fixed 24 and broke 0 of 36");

  const suggestions = model.requests.filter(isSuggestion).flatMap(({ body }) => casesIn(body));
  const sent = casesIn(JSON.stringify(model.requests.slice(45)));
  expect([tests.length, onScreen.length, suggestions.length > 0]).toEqual([9, 20, true]);
  expect([...onScreen, ...suggestions, ...sent].filter((id) => tests.includes(id))).toEqual([]);

  const testScore = page.getByRole("region", { name: "Test score" });
  await expect(testScore).toContainText("Never looked at");
  await button(testScore, "Show the score…").click();
  await button(dialog, "Show the test score").click();
  await expect(testScore).toContainText(/Looked at 1 time.*100.0% \(9\/9/);

  await button(page, "Promote version 4…").click();
  await expect(dialog).toContainText("The gate’s decision changes for 30 of 45 traces");
  await expectAccessible(page);
  expect(await gate()).toEqual(before);
  await button(dialog, "Promote now").click();
  await expect(scores.getByRole("row", { name: /Version 4/ })).toContainText("Live");
  expect(await gate()).toMatchObject({ block: 30, ship: 15 });
});
