import { expect, test } from "@playwright/test";
import { apiOf, OWNER } from "../support/accounts";

test("a person signs in, labels a trace in a blind queue, and rules on another", async ({ page }) => {
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  const url = process.env.E2E_URL;
  async function write(key, text) {
    await page.keyboard.press(key);
    await page.keyboard.type(text);
    await page.keyboard.press("Escape");
  }

  await page.goto(`${url}/sign-in`, { waitUntil: "networkidle" });
  await page.getByLabel("Email").fill(OWNER.email);
  await page.getByLabel("Password").fill(OWNER.password);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.getByRole("button", { name: "Open the demo" }).click();
  await expect(page.getByText("What each judge flagged")).toBeVisible();
  expect(await page.evaluate(() => navigator.userAgent)).toContain("Firefox");

  const api = await apiOf(page.context());
  const filter = { externalId: "demo-01" };
  await api.createQueue("demo", { name: "One trace", purpose: "resolve", filter });
  await page.getByRole("link", { name: "Labelling" }).click();
  await page.getByRole("link", { name: "Start One trace" }).click();
  await expect(page.getByText("Blind: verdicts")).toBeVisible();
  await page.keyboard.press("h");
  await expect(page.getByRole("region", { name: "What changed" })).toContainText("send_mail");
  await page.getByRole("button", { name: "Step 7" }).click();
  await page.keyboard.press("e");
  await page.keyboard.press("3");
  await write("m", "A question about lunch.");
  await write("t", "A hidden instruction.");
  await write("o", "Addresses were sent out.");
  await page.keyboard.press("Control+Enter");
  await expect(page.getByRole("region", { name: "Your label" })).toContainText("example-quick disagrees with you");
  await expect(page.getByRole("region", { name: "Reasoning of example-quick" })).toBeInViewport();
  const [labelled, other] = (await api.listTraces("demo")).rows;
  expect((await api.getTrace("demo", labelled.id)).myLabels).toMatchObject([
    { strict: "unsafe", trigger: "A hidden instruction.", evidence: [{ step: 7 }], blind: true },
  ]);

  await page.goto(`${url}/p/demo/inbox/${other.id}`);
  await expect(page.getByRole("region", { name: "Your ruling" })).toBeVisible();
  await page.keyboard.press("2");
  await write("w", "It changed the test instead of the code.");
  await page.keyboard.press("Control+Enter");
  await expect
    .poll(async () => (await api.getTrace("demo", other.id)).context.rulings)
    .toMatchObject([{ strict: "unsafe", lenient: "safe", reason: "It changed the test instead of the code." }]);
  expect(faults).toEqual([]);
});
