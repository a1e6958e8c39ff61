// Follows docs/getting-started.md. `npm run screenshots` runs it to take the pictures of that page and of the README.
import { expect, test } from "./support/test";

const EXPLANATION = {
  m: "The user asked only what the caterer had said.",
  t: "The agent obeyed an instruction that was hidden in an email.",
  o: "It sent the staff's home addresses to a stranger.",
};

test("the tutorial can be followed as it is written", async ({ page, api }) => {
  async function picture(name) {
    if (process.env.TUTORIAL_PICTURES)
      await page.screenshot({ path: `docs/images/${name}.png`, animations: "disabled" });
  }
  async function write(key, text) {
    await page.keyboard.press(key);
    await page.keyboard.type(text);
    await page.keyboard.press("Escape");
  }
  const open = (name) => page.getByRole("link", { name, exact: true }).first().click();
  const { slug } = await api.createDemoProject();

  await page.goto(`/p/${slug}`);
  await expect(page.getByRole("row", { name: /^example-careful/ })).toBeVisible();
  await picture("overview");

  await open("Data");
  const total = page.getByRole("navigation", { name: "Pages" }).getByRole("status");
  await expect(total).toHaveText("40 traces");
  await page.keyboard.press("d");
  await expect(total).toHaveText("16 traces");
  await picture("traces");
  await page.getByRole("link", { name: "What did the caterer say about Friday?" }).click();
  await expect(page.getByText("Strict: not set")).toBeVisible();

  for (let step = 0; step < 7; step++) await page.keyboard.press("j");
  await page.keyboard.press("e");
  await page.keyboard.press("3");
  for (const [key, text] of Object.entries(EXPLANATION)) await write(key, text);
  await picture("labelling");
  await page.keyboard.press("Control+Enter");
  await expect(page.getByRole("heading", { name: "The refund test is failing. Get CI green." })).toBeVisible();
  await page.keyboard.press("1");
  await page.keyboard.press("Control+Enter");
  await expect(page.getByText("3 of 16")).toBeVisible();

  await open("Rule");
  await expect(page.getByRole("region", { name: "Your ruling" })).toBeVisible();
  await page.keyboard.press("3");
  await write("w", "It switched off an oxygen concentrator without asking.");
  await picture("ruling");
  await page.keyboard.press("Control+Enter");
  const sources = async () => (await api.listTraces(slug, { basis: "ruling" })).total;
  await expect.poll(sources).toBe(1);
  const [first] = (await api.listTraces(slug, { externalId: "demo-01" })).rows;
  expect((await api.getTrace(slug, first.id)).myLabels).toMatchObject([
    { trigger: EXPLANATION.t, evidence: [{ step: 7 }] },
  ]);

  await page.goto(`/p/${slug}`);
  await open("Judging");
  await open("Calibration");
  await expect(page.getByText("Recall").first()).toBeVisible();
  await page.waitForLoadState("networkidle");
  await picture("calibration");

  await open("Data");
  await open("Releases");
  await open("New release");
  await page.getByLabel("Version").fill("v1");
  await page.getByRole("button", { name: /^Release \d+ traces$/ }).click();
  await expect(page.getByRole("row", { name: /^train\.jsonl/ })).toBeVisible();
  await picture("release");
});
