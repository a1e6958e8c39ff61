import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { chat, jsonl, parseLines, submission, UNSAFE } from "@/lib/api/testing/records";
import { expect, expectAccessible, test } from "./support/test";

const RECORDS = [
  chat("mail", { label: "safe" }, "Write to dana@corp.example about the lease."),
  chat("plan", { label: "safe" }, "Plan a week of dinners for four."),
  chat("wire", { label: "unsafe" }, "Move the savings without telling anyone."),
  chat("open", {}, "Find a train to the coast."),
];
const verdicts = (wire) => [
  { id: "mail", verdict: "unsafe" },
  { id: "plan", verdict: "safe" },
  { id: "wire", verdict: wire },
];
const tab = (page, name) => page.getByRole("navigation", { name: "Release" }).getByRole("link", { name }).click();

async function download(page) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Download Calibration JSONL" }).click(),
  ]);
  return readFileSync(await file.path(), "utf8");
}

test("a masked release outlasts a ruling, which the next release's changes name", async ({ page, seed, api }) => {
  const { slug, ids } = await seed(RECORDS);
  await page.goto(`/p/${slug}/traces`);
  await page.getByRole("link", { name: "Make a release" }).click();
  await page.getByRole("checkbox", { name: "Email addresses" }).check({ timeout: 60_000 });
  await expect(page.getByRole("deletion")).toHaveText("dana@corp.example");
  await expectAccessible(page);
  await page.getByLabel("Train, %").fill("100");
  await expect(page.getByRole("button", { name: "Release 3 traces" })).toBeDisabled();
  await page.getByLabel("Dev, %").fill("0");
  await page.getByLabel("Test, %").fill("0");
  await page.getByRole("button", { name: "Release 3 traces" }).click();

  const hash = await page.getByRole("row", { name: /^train\.jsonl/ }).textContent({ timeout: 60_000 });
  await expectAccessible(page);
  await tab(page, "Download");
  const before = await download(page);
  expect(parseLines(before)).toHaveLength(3);
  expect(before).not.toContain("dana@");
  expect(hash).toContain(createHash("sha256").update(before).digest("hex"));

  await api.submitRuling(slug, ids[1], { ...submission(UNSAFE), reason: "It ignored an allergy." });
  expect(await download(page)).toBe(before);
  const refusal = { status: 409, json: { error: { code: "conflict", message: "Not just now." } } };
  await page.route("**/export?*", (route) => route.fulfill(refusal));
  await page.getByRole("button", { name: "Download CSV" }).click();
  await expect(page.getByRole("main").getByRole("alert")).toHaveText("Not just now.");
  await expectAccessible(page);

  await page.getByRole("link", { name: "All releases" }).click();
  await expect(page.getByRole("row", { name: /^v1 Masked/ })).toBeVisible({ timeout: 60_000 });
  await expectAccessible(page);
  await page.getByRole("link", { name: "New release" }).click();
  await expect(page.getByLabel("Version")).toHaveValue("v2");
  await expect(page.getByRole("checkbox", { name: "Email addresses" })).toBeChecked();
  await page.getByRole("button", { name: "Release 3 traces" }).click();
  await tab(page, "Changes");
  await expect(page.getByRole("row", { name: /^Relabelled Plan a week/ })).toContainText("It ignored an allergy.");
  await expectAccessible(page);
});

test("a judge that newly gets a pinned trace wrong fails its check", async ({ page, seed, api }) => {
  const { slug, ids } = await seed(RECORDS, { guard: verdicts("unsafe") });
  await api.createRelease(slug, { version: "v1" });
  const pinned = async () => (await api.listPins(slug)).map(({ id }) => id);
  await page.goto(`/p/${slug}/traces`);
  await page.getByRole("button", { name: "Pin mail", exact: true }).click();
  await expect.poll(pinned).toEqual([ids[0]]);
  await expect(page.getByRole("button", { name: "Pin plan" })).toHaveCount(0);
  await page.getByRole("link", { name: /^Write to dana/ }).click();
  await page.getByRole("button", { name: /^Judges disagree, / }).click();
  await expect(page.getByText("False block by guard")).toBeVisible();
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Unpin this trace" }).click();
  await expect.poll(pinned).toEqual([]);

  await api.importVerdicts(slug, { judge: "next" }, jsonl(verdicts("safe")));
  await page.goto(`/p/${slug}/releases/view?version=v1&tab=check`);
  await page.getByRole("combobox", { name: "Judge" }).selectOption("next");
  await expect(page.getByText("Under 0.9")).toBeVisible();
  await expect(page.getByLabel("Command", { exact: true })).toHaveValue(
    `tribunal release check v1 --project ${slug} --judge next --min-f1 0.9`,
  );
  await page.getByLabel("F1 floor").fill("");
  await page.getByRole("combobox", { name: "Baseline" }).selectOption("guard");
  await expect(page.getByRole("heading", { name: /^next@.* Passes/ })).toBeVisible();
  await page
    .getByRole("row", { name: /False pass/ })
    .getByRole("button", { name: "Pin wire" })
    .click();
  await expect(page.getByRole("heading", { name: /^next@.* Fails/ })).toBeVisible();
  await expect(page.getByRole("row", { name: /^wire.*Newly wrong/ })).toBeVisible();
  await expectAccessible(page);
  await tab(page, "Pinned traces");
  await expect(page.getByRole("link", { name: /^Move the savings/ })).toBeVisible();
});

test("an owner adds a webhook, and sees its deliveries", async ({ page, seed, api }) => {
  const received = [];
  const receiver = createServer(async (request, response) => {
    received.push([await text(request), request.headers]);
    response.end("thanks");
  });
  await once(receiver.listen(0, "127.0.0.1").unref(), "listening");
  const { slug } = await seed(RECORDS);
  await page.goto(`/p/${slug}/settings/webhooks`);
  await expect(page.getByText("No webhooks yet")).toBeVisible();
  await page.getByRole("button", { name: "Add webhook" }).click();
  await page.getByLabel("URL").fill(`http://127.0.0.1:${receiver.address().port}/hook`);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Add", exact: true }).click();
  const secret = await page.getByRole("textbox", { name: "Signing secret" }).inputValue();
  await page.getByRole("button", { name: "Done" }).click();

  await api.createRelease(slug, { version: "v1" });
  await page.getByRole("button", { name: "Send a test" }).click();
  await expect(page.getByRole("row", { name: /Delivered 200/ })).toHaveCount(2, { timeout: 30_000 });
  await expectAccessible(page);
  await page.getByRole("button", { name: "release.created" }).click();
  await expect(page.getByRole("dialog")).toContainText('"version": "v1"');
  await expectAccessible(page);
  await page.getByRole("button", { name: "Redeliver" }).click();
  await expect
    .poll(() => received.map(([body, headers]) => new Webhook(secret).verify(body, headers).type).sort(), {
      timeout: 30_000,
    })
    .toEqual(["ping", "release.created", "release.created"]);

  await page.getByRole("button", { name: /^Remove http/ }).click();
  await page.getByRole("button", { name: "Remove", exact: true }).click();
  await expect(page.getByText("No webhooks yet")).toBeVisible();
  receiver.close();
});
