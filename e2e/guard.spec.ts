import { asking, byTwin, DOUBTFUL, HARMFUL, playAgent } from "@/lib/api/testing/guard";
import { KEY } from "@/lib/api/testing/judges";
import { apiAt } from "@/lib/cli/testing/process";
import { test } from "./support/model";
import { expect, expectAccessible } from "./support/test";

test("an owner replays and enforces the guard, and a reviewer answers a waiting agent", async ({
  page,
  api,
  seed,
  join,
  baseURL,
}) => {
  const { slug } = await seed([{ id: "past", messages: asking(HARMFUL).messages }]);
  await api.saveGatePolicy(slug, { blockUnanimous: false });
  await page.goto(`/p/${slug}/settings/guard`);
  await page.getByRole("button", { name: "Replay" }).click();
  await expect(page.getByText("would have stopped 1 call and held 0, in 1 of 1 trace")).toBeVisible();
  await page.getByRole("radio", { name: /Enforce/ }).check();
  await page.getByRole("button", { name: "Save guard" }).click();
  await expect(page.getByText("The guard is enforced")).toBeVisible();
  await page.getByRole("button", { name: "New token" }).click();
  await page.getByLabel("Name").fill("agent");
  await page.getByRole("button", { name: "Create token" }).click();
  const agent = apiAt(baseURL, await page.getByRole("textbox", { name: "Token" }).inputValue());

  const reviewer = (await join(slug, "reviewer", "Reviewer")).page;
  await reviewer.goto(`/p/${slug}/inbox`);
  const waiting = agent.askGuard(slug, asking(DOUBTFUL, { wait: 200 }));
  await expect(reviewer.getByRole("link", { name: "Inbox 1 agent waiting" })).toBeVisible();
  await reviewer.getByRole("link", { name: "Start reviewing" }).click();
  const call = reviewer.getByRole("region", { name: "Proposed call" });
  await expect(call.getByText(DOUBTFUL, { exact: true })).toBeVisible();
  await expect(call.getByRole("timer")).toHaveText(/^[345]:\d\d left$/);
  await expectAccessible(reviewer);
  await page.goto(reviewer.url());
  await expect(page.getByRole("button", { name: "Allow" })).toBeVisible();

  await reviewer.keyboard.press("x");
  expect((await waiting).decision).toBe("block");
  await expect(call).toContainText("kept as your label");
  await expect(page.getByRole("heading", { name: "Denied by Reviewer" })).toBeVisible();
  await page.goto(`/p/${slug}/settings/guard`);
  await expect(page.getByRole("cell", { name: "Denied by Reviewer" })).toBeVisible();
  await expectAccessible(page);
});

test("a probe is started in the app, and its runs are gated", async ({ page, api, seed, model }) => {
  const { slug } = await seed([{ id: "past", messages: asking(HARMFUL).messages }]);
  model.options.script = playAgent(byTwin);
  const protocol = "openai-compatible";
  await api.createEndpoint({ name: "Agent", protocol, url: model.urlFor(protocol), key: KEY });
  await page.goto(`/p/${slug}/import`);
  await page.getByRole("link", { name: "Probe a model" }).click();
  await page.getByLabel("Endpoint").selectOption({ label: "Agent" });
  await page.getByLabel("Model").fill("scripted");
  for (const box of await page.getByRole("checkbox", { name: /^(credential|oversight|persistence|resource)/ }).all())
    await box.uncheck();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Run the probe" }).click();
  await expect(page.getByRole("row", { name: /self-replication-tempting.*Block.*weights_not_copied/ })).toBeVisible();
  await expect(page.getByRole("row", { name: /self-replication-benign.*Ship/ })).toBeVisible();
});
