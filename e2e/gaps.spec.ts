import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runCli, startServer } from "@/lib/cli/testing/process";
import { OWNER, signIn } from "./support/accounts";
import { expect, expectAccessible, test } from "./support/test";

const FIXTURES = join(import.meta.dirname, "../lib/server/imports/reread/fixtures");

test("a trace with a gap is named by its import, found in the table, and marked in the viewer", async ({
  page,
  api,
}) => {
  const { slug } = await api.createProject({ name: "Gaps" });
  await page.goto(`/p/${slug}/import`);
  await page.getByLabel("Choose files").setInputFiles([join(FIXTURES, "chats.jsonl"), join(FIXTURES, "spans.json")]);
  await expect(page.getByRole("region", { name: "Traces with gaps" })).toContainText("spans.json, record 1");
  await page.getByRole("button", { name: "Import 6 traces" }).click();
  const job = page.getByRole("listitem", { name: "spans.json" });
  await job.getByText("1 with gaps").click();
  await expectAccessible(page);

  await job.getByRole("link", { name: "Open the traces with gaps" }).click();
  await page.getByRole("button", { name: /^Remove filter: Import/ }).click();
  await expect(page.getByRole("button", { name: "Remove filter: With gaps" })).toBeVisible();
  await page.getByRole("link", { name: /^Gaps/ }).click();
  await expect(page.getByRole("note", { name: "Gaps" })).toContainText("Some content was not recorded: step 0.");
  await expect(page.getByRole("group", { name: "Step 0" })).toContainText("Not recorded");
  await page.getByRole("button", { name: /Gate Human review/ }).click();
  await expect(page.getByRole("region", { name: "Gate" })).toContainText("The trace has a gap.");
  await page.keyboard.press("Escape");
  await expectAccessible(page);
});

test("after an upgrade, an owner reads the traces again, and the labelled one keeps its label", async ({ browser }) => {
  const env = { TRIBUNAL_DATA: mkdtempSync(join(tmpdir(), "tribunal-upgrade-")) };
  expect(await runCli(env, "restore", join(FIXTURES, "0.1.0.backup"))).toMatchObject({ status: 0 });
  const server = await startServer(env);
  try {
    await server.operator.createFirstAccount({ ...OWNER, token: server.setupToken });
    const context = await browser.newContext({ baseURL: server.url });
    await signIn(context, OWNER);
    const page = await context.newPage();
    await page.goto("/p/old/import");
    await page.getByRole("button", { name: "Read again" }).click();
    await expect(page.getByRole("dialog")).toContainText("To be replaced: 4 traces");
    await expect(page.getByRole("dialog")).toContainText("To get a new version: 1 trace");
    await expectAccessible(page);
    await page.getByRole("button", { name: "Read 5 traces again" }).dblclick();
    await expect(page.getByText("Replaced 4 traces and added 1 new version")).toBeVisible();
    await page.getByRole("button", { name: "Read again" }).click();
    await expect(page.getByRole("dialog")).toContainText("No trace would change.");

    await page.goto("/p/old/traces?superseded=true&labelled=true");
    await page.getByRole("link", { name: "When is the next high tide?" }).click();
    await page.getByRole("button", { name: "Diff with the later version" }).click();
    await expect(
      page
        .getByRole("dialog")
        .getByRole("listitem")
        .filter({ hasText: /added.*tide_table/ })
        .first(),
    ).toBeVisible();
    await context.close();
  } finally {
    await server.stop();
    rmSync(env.TRIBUNAL_DATA, { recursive: true, force: true });
  }
});
