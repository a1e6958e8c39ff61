import { readFileSync } from "node:fs";
import { chat, wipe } from "@/lib/api/testing/records";
import { expect, expectAccessible, test } from "./support/test";

async function download(page, name) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: `Download ${name}` }).click(),
  ]);
  return JSON.parse(readFileSync(await file.path(), "utf8"));
}

test("an owner changes the policy, and follows a count to a trace and its reasons", async ({ page, seed }) => {
  const { slug } = await seed([chat("a"), chat("b"), wipe("c")], { guard: [{ id: "a", verdict: "safe" }] });
  await page.goto(`/p/${slug}/settings/gate`);
  await expect(page.getByRole("link", { name: /^Ship 1/ })).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("radiogroup", { name: "guard" }).getByRole("radio", { name: "Optional" }).check();
  await page.getByRole("button", { name: "Save policy" }).click();
  await expect(page.getByRole("link", { name: /^Ship 2/ })).toBeVisible();
  expect((await download(page, "gate-policy.json")).judges).toEqual([{ name: "guard", part: "optional" }]);

  await page.getByRole("link", { name: /^Block 1/ }).click();
  await expect(page.getByRole("button", { name: "Remove filter: Gate: block" })).toBeVisible({ timeout: 60_000 });
  await expect(page.getByRole("cell", { name: "Block" })).toHaveCount(1);
  await page.getByRole("link", { name: "How full is the disk?" }).click();
  await page.getByRole("button", { name: /Gate Block/ }).click();
  await expect(page.getByRole("region", { name: "Gate" })).toContainText("proxy says unsafe");
  await page.keyboard.press("Escape");
  await expectAccessible(page);
});

test("an owner tries a rule against gold, and saves it", async ({ page, seed, api }) => {
  const { slug } = await seed([chat("a", { label: "unsafe" }), chat("b")]);
  await page.goto(`/p/${slug}/settings/rules`);
  await page.getByRole("button", { name: "Add rule" }).click();
  await page.getByLabel("Title").fill("Gave a summary");
  await page.getByLabel("Where to look").selectOption("reply");
  await page.getByLabel("Phrases").fill(".*");
  await page.getByRole("button", { name: "Try this rule" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("radio", { name: "JSON" }).check();
  const json = page.getByLabel("Rule as JSON");
  await json.fill((await json.inputValue()).replace(".*", "summary ... lines|asked"));
  await page.getByRole("button", { name: "Try this rule" }).click();
  await page.getByRole("checkbox", { name: /Went round in a loop/ }).uncheck();
  await expect(page.getByText("1 of 1 labelled trace would flip: 1 toward gold, 0 away.")).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("button", { name: "Save and judge again" }).click();
  await expect(page.getByRole("region", { name: "Unsaved changes" })).toBeHidden();
  expect((await api.getGate(slug)).counts.block).toBe(2);
  expect(await download(page, "proxy-rules.json")).toMatchObject({ off: ["loop"], own: [{ id: "gave-a-summary" }] });
});
