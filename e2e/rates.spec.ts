import { monday, threeWeeksOfSpans } from "@/lib/api/testing/weeks";
import { expect, expectAccessible, test } from "./support/test";

const button = (scope, name) => scope.getByRole("button", { name, exact: true });

test("a jump shows on the overview, and leads to its traces and a weekly queue", async ({ page, seed }) => {
  const { slug } = await seed([threeWeeksOfSpans()]);
  await page.goto(`/p/${slug}/overview`);
  await expect(page.getByText("proxy flagged 50% (20 of 40), up from 5% (4 of 80)")).toBeVisible();
  await page.getByRole("link", { name: `Week of ${monday(1)}: 50.0%` }).click();
  await expect(page.locator("[data-row-link]")).toHaveCount(20);
  await expect(page.getByRole("columnheader", { name: "Started" })).toBeVisible();

  await page.goto(`/p/${slug}/rates`);
  await page.getByLabel("Group by").selectOption("meta:model");
  await page.getByLabel("Group", { exact: true }).selectOption("v2");
  await page.getByLabel("Group to compare it with").selectOption("v1");
  await page.reload();
  await expect(page.getByText("+45.0")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Draw a sample of v2" }).click();
  await button(page, "Next").click();
  await button(page, "Next").click();
  await page.getByLabel("Repeat").selectOption("Every Monday");
  await button(page, "Create queue").click();
  await expect(page.getByText("Draws 120 traces every Monday, due Friday")).toBeVisible();
  await expect(page.getByRole("link", { name: `Weekly sample, week of ${monday(1)}`, exact: true })).toBeVisible();
});

test("the Import page gives the address to which an agent sends its spans", async ({ page, api }) => {
  const { slug } = await api.createProject({ name: "Live" });
  await page.goto(`/p/${slug}/import`);
  await button(page, "Send live…").click();
  const endpoint = await page.getByRole("textbox", { name: "OTEL_EXPORTER_OTLP_ENDPOINT" }).inputValue();
  await expectAccessible(page);
  const headers = { origin: new URL(endpoint).origin };
  const sent = await page.request.post(`${endpoint}/v1/traces`, { data: threeWeeksOfSpans(), headers });
  expect(sent.status()).toBe(200);
});

test("masking is set for annotators, and one customer's traces are deleted after a preview", async ({
  page,
  api,
  seed,
  join,
}) => {
  const messages = [
    { role: "user", content: "Charge 4111 1111 1111 1111." },
    { role: "assistant", content: "Done." },
  ];
  const { slug } = await seed(["a", "b"].map((id) => ({ id, user_id: id, messages })));
  await page.goto(`/p/${slug}/settings/privacy`);
  await page.getByLabel("Annotators").check();
  await button(page, "Save masking").click();
  await expect(page.getByText("Masking saved")).toBeVisible();
  await expectAccessible(page);

  await page.goto(`/p/${slug}/traces`);
  await button(page, "Filter").click();
  await page.getByLabel("User’s id").fill("a");
  await page.keyboard.press("Enter");
  await expect(page.locator("[data-row-link]")).toHaveCount(1);
  await page.keyboard.press("Escape");
  await page.getByRole("checkbox").first().check();
  await button(page, "Delete").click();
  await expect(page.getByRole("dialog").getByRole("listitem").first()).toHaveText("1 trace");
  await button(page, "Delete permanently").click();
  await expect(page.getByText("Deleted 1 trace")).toBeVisible();

  const queue = await api.createQueue(slug, { name: "Queue", purpose: "resolve" });
  const annotator = await join(slug, "annotator", "Annotator");
  await annotator.page.goto(`/p/${slug}/queues/${queue.id}/work`);
  await expect(annotator.page.getByText("Charge [card 1].").first()).toBeVisible();
  expect(await annotator.page.content()).not.toContain("4111 ");
});
