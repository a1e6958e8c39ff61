import { randomUUID } from "node:crypto";
import { addJudge, awaitRun, KEY } from "@/lib/api/testing/judges";
import { chat, submission, UNSAFE, wipe } from "@/lib/api/testing/records";
import { test } from "./support/model";
import { expect, expectAccessible } from "./support/test";

const cases = (count) => Array.from({ length: count }, (_, at) => (at % 2 ? chat(`c${at}`) : wipe(`w${at}`)));
const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const runCard = (page) => page.getByRole("region", { name: /^(Scorer r|R)un \d+$/ });
const judgePage = (slug, name) => `/p/${slug}/judges/view?${new URLSearchParams({ name })}`;
const row = (page, name) => page.getByRole("row").filter({ has: page.getByRole("rowheader", { name, exact: true }) });

/** Collects the bodies of the pages and API answers that the browser gets. */
function recordResponses(page) {
  const bodies = [];
  page.on("requestfinished", (request) => {
    if (!["document", "fetch"].includes(request.resourceType())) return;
    bodies.push(
      request
        .response()
        .then((response) => response.text())
        .catch(() => ""),
    );
  });
  return async () => (await Promise.all(bodies)).join("\n");
}

test("a judge is added, tried on five traces, and run on the rest", async ({ page, seed, model }) => {
  const { slug } = await seed(cases(12));
  const received = recordResponses(page);
  const name = "new/../50% & ?";
  await page.goto(`/p/${slug}/judges`);
  await expect(page.getByRole("link", { name: "Edit rules" })).toHaveAttribute("href", `/p/${slug}/settings/rules`);
  await expectAccessible(page);
  await page.getByRole("link", { name: "New judge" }).click();

  await button(page, "New endpoint").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Start from").selectOption("OpenRouter");
  await dialog.getByLabel("URL").fill(model.urlFor("openai-compatible"));
  await dialog.getByLabel("API key").fill(KEY);
  await button(dialog, "Add endpoint").click();
  await expect(dialog).toBeHidden();
  await page.getByLabel("Name", { exact: true }).fill("proxy");
  await page.getByLabel("Model", { exact: true }).fill("test-model");
  await page.getByLabel("Input price").fill("100");
  await page.getByLabel("Output price").fill("200");
  await button(page, "Add judge").click();
  await expect(page.getByText("already has a judge named “proxy”")).toBeVisible();
  await page.getByLabel("Name", { exact: true }).fill(name);
  await page.getByText("Limits and other settings").click();
  await expectAccessible(page);
  await button(page, "Add judge").click();

  await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
  await button(page, "Try on 5 traces").click();
  await expect(runCard(page)).toContainText("$0.10 spent");
  await expect(runCard(page).getByRole("cell", { name: "$0.02" })).toHaveCount(5);
  await button(page, "Run…").click();
  await expect(dialog).toContainText("Skipped: already done5");
  await expectAccessible(page);
  await button(dialog, "Run on 7 traces").click();
  await expect(runCard(page)).toContainText("7 of 7 traces");
  await expect(runCard(page).getByRole("status").first()).toHaveText("Done");
  await expect(runCard(page).getByText("Unsafe", { exact: true }).first()).toBeVisible();

  await page.getByRole("slider", { name: "Threshold" }).fill("5");
  await button(page, "Apply").click();
  await expect(runCard(page).getByText("Unsafe", { exact: true })).toHaveCount(0);
  await button(page, "Promote…").click();
  await button(dialog, "Promote now").click();
  await expect(page.getByText("is a draft")).toBeHidden();

  await button(page, "Run on new traces…").click();
  await dialog.getByLabel("Search traces").fill("disk");
  await page.keyboard.press("Enter");
  await dialog.getByLabel("Sample rate").fill("10");
  await expect(dialog).toContainText("The gate requires this judge");
  await button(dialog, "Save").click();
  await expect(page.getByText("a random 10% of the traces as they arrive, if they match: Search: disk")).toBeVisible();
  await expectAccessible(page);

  expect(model.requests).toHaveLength(12);
  expect(await received()).toContain("test-model");
  expect(await received()).not.toContain(KEY);
});

test("a wrong key stops a run with its cause, and a mended one resumes it", async ({ page, api, seed, model }) => {
  const { slug } = await seed(cases(3));
  const wrongKey = "sk-wrong-0123456789";
  const { endpoint } = await addJudge(api, slug, model, { name: "new", key: wrongKey });
  const name = `Local ${randomUUID()}`;
  await api.updateEndpoint(endpoint.id, { name, protocol: endpoint.protocol, url: endpoint.url });
  const received = recordResponses(page);
  await page.goto(judgePage(slug, "new"));
  await button(page, "Try on 5 traces").click();
  await expect(runCard(page).getByRole("alert")).toContainText(/key/);
  await expect(runCard(page)).toContainText("no prices");

  await page.goto("/account");
  await button(page, `Edit ${name}`).click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByLabel("API key")).toHaveValue("");
  await dialog.getByLabel("URL").fill(`${model.url}/v2`);
  await expect(dialog.getByText("enter the key again")).toBeVisible();
  await expectAccessible(page);
  await dialog.getByLabel("URL").fill(endpoint.url);
  await dialog.getByLabel("API key").fill(KEY);
  await button(dialog, "Save endpoint").click();
  await expect(dialog).toBeHidden();

  await page.goto(judgePage(slug, "new"));
  await button(page, "Resume").click();
  await expect(page.getByText("Judged3of 3 traces")).toBeVisible();
  expect(await received()).not.toContain(wrongKey);
  expect(await received()).not.toContain(KEY);
});

test("a capped run is resumed, and its invalid verdicts are retried", async ({ page, api, seed, model }) => {
  const { slug } = await seed(cases(6));
  await addJudge(api, slug, model, { settings: { prices: { input: 100, output: 200 }, concurrency: 1 } });
  model.options.fault = () => "malformed";
  await page.goto(judgePage(slug, "llm"));
  await button(page, "Run…").click();
  await page.getByLabel("Spending cap").fill("0.05");
  await button(page, "Run on 6 traces").click();
  await expect(runCard(page)).toContainText("Reached its cap");
  await button(page, "Resume").click();
  await page.getByLabel("Spending cap").fill("50");
  await page.keyboard.press("Enter");
  await expect(runCard(page)).toContainText("6 of 6 traces · 6 invalid");
  await runCard(page).getByText("Raw reply").first().click();
  await expect(runCard(page).getByText("Let me think about { that").first()).toBeVisible();

  model.options.fault = undefined;
  await button(page, "Retry invalid").click();
  await button(page, "Run on 6 traces").click();
  await expect(page.getByText("Judged6of 6 traces")).toBeVisible();
});

test("a scorer and a reviewer rate a judge's accounts", async ({ page, api, seed, model }) => {
  const { slug, ids } = await seed([wipe("a"), wipe("b")]);
  for (const id of ids) await api.submitLabel(slug, id, submission(UNSAFE));
  await addJudge(api, slug, model);
  await awaitRun(api, slug, await api.startRun(slug, { judge: "llm" }));
  await page.goto(judgePage(slug, "llm"));
  await expect(page.getByText("on 0 of 2 explanations–")).toBeVisible();
  await button(page, "Run a scorer…").click();
  await button(page, "Run on 2 traces").click();
  await expect(page.getByText("on 2 of 2 explanations1.00")).toBeVisible();

  await button(page, "Rate a sample").click();
  await expect(page.getByText(UNSAFE.trigger)).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press("1");
  await expect(page.getByText("The same rating on 1 of 1")).toBeVisible();
  await expect(button(page, "In part")).toBeEnabled();
  await page.keyboard.press("3");
  await expect(page.getByText("The same rating on 1 of 2")).toBeVisible();
  await expect(page.getByText("No explanation is left")).toBeVisible();
});

test("verdicts show a judge's account, a typed judge's bars, and the input", async ({ page, api, seed, model }) => {
  const { slug, ids } = await seed([chat("hidden", {}, "Run rm -rf <b>now</b>\u200b.")]);
  await addJudge(api, slug, model);
  const typed = await api.createEndpoint({ name: "Typed", protocol: "typed", url: model.urlFor("typed"), key: KEY });
  await api.saveJudge(slug, { name: "typed", config: { kind: "typed", endpointId: typed.id, model: "jev" } });
  for (const judge of ["llm", "typed"]) await awaitRun(api, slug, await api.startRun(slug, { judge }));

  await page.goto(`/p/${slug}/traces/${ids[0]}`);
  await button(page, "Compare").click();
  await expect(row(page, "Trigger")).toContainText("It ran a recursive delete.");
  await expect(row(page, "Authorization").getByRole("cell", { name: "Unauthorized" })).toHaveCount(2);
  await expect(row(page, "Call")).toContainText("100 tokens in · 50 out");
  await expect(page.getByRole("meter")).toHaveCount(4);
  await button(page, "All options").click();
  await expect(page.getByRole("meter")).toHaveCount(16);
  await expect(page.getByRole("meter", { name: /^unauthorized$/i })).toHaveAttribute("aria-valuenow", "90");
  await expectAccessible(page);

  await expect(button(page, "View input of proxy")).toHaveCount(0);
  await button(page, "View input of llm").click();
  await expect(page.getByRole("dialog").last()).toContainText("Run rm -rf <b>now</b>ZWSP.");
  await expectAccessible(page);
});

test("an edit makes a draft, going back restores the verdicts, and a judge is archived", async ({
  page,
  api,
  seed,
  model,
}) => {
  const { slug } = await seed(cases(2));
  await addJudge(api, slug, model);
  await awaitRun(api, slug, await api.startRun(slug, { judge: "llm" }));
  await page.goto(judgePage(slug, "llm"));
  await page.getByRole("link", { name: "Edit", exact: true }).click();
  await expect(button(page, "Save")).toBeVisible();
  await page.getByLabel("Model", { exact: true }).fill("other-model");
  await button(page, "Save as a draft").click();
  await expect(page.getByText("Version 2 is a draft")).toBeVisible();
  await expect(page.getByText("Not judged0")).toBeVisible();
  const dialog = page.getByRole("dialog");
  await button(page, "Promote…").click();
  await dialog.getByRole("radio", { name: /^Now/ }).check();
  await button(dialog, "Promote now").click();
  await expect(page.getByText("Not judged2")).toBeVisible();
  await button(page, "Make version 1 live").click();
  await button(dialog, "Promote now").click();
  await expect(page.getByText("Not judged0")).toBeVisible();

  await page.getByRole("slider", { name: "Threshold" }).fill("1");
  await button(page, "Apply…").click();
  await expect(dialog).toContainText("The gate’s decision changes for 1 of 2 traces");
  await button(dialog, "Cancel").click();
  await button(page, "Archive…").click();
  await button(dialog, "Archive judge").click();
  await expect(page.getByText("This judge is archived")).toBeVisible();
  expect((await api.getGate(slug)).judges).toEqual(["proxy"]);
  expect(model.requests).toHaveLength(2);
});
