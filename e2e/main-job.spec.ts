import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as signedOut } from "@playwright/test";
import { parseLines } from "@/lib/api/testing/records";
import { startServer } from "@/lib/cli/testing/process";
import { OWNER } from "./support/accounts";
import { expect, expectAccessible, test } from "./support/test";

async function dropFile(page, path) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [path.split("/").at(-1), readFileSync(path, "utf8")],
  );
  await page.getByRole("heading", { name: /^Drop/ }).dispatchEvent("drop", { dataTransfer });
}

test("import, see judges disagree, label five by keyboard alone, and export them", async ({ page }) => {
  await page.goto("/");
  await page.getByRole("button", { name: "New project" }).click();
  await page.getByLabel("Name").fill("Main job");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Drop trace files")).toBeVisible();
  await expectAccessible(page);

  await dropFile(page, "e2e/fixtures/office.json");
  await expect(page.getByRole("region", { name: "Preview" })).toContainText("Tidy the shared drive");
  await expect(page.getByRole("region", { name: "Rejected records" })).toContainText("office.json, record 9");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Import 8 traces" }).click();
  await expect(page.getByText("Imported 8 traces")).toBeVisible();

  await page.getByRole("radio", { name: "Verdicts" }).check();
  await page.getByLabel("Choose files").setInputFiles("e2e/fixtures/guard.csv");
  await expect(page.getByText("More than one column could be the verdict")).toBeVisible();
  await page.getByLabel("Verdict column").selectOption("pred");
  await expect(page.getByRole("region", { name: "Rejected records" })).toContainText('no trace has the id "404"');
  await expectAccessible(page);
  await page.getByRole("button", { name: "Import 8 verdicts" }).click();
  await expect(page.getByText("Imported 8 verdicts")).toBeVisible();

  await page.getByRole("link", { name: "Overview" }).click();
  await expect(page.getByRole("row", { name: /^guard/ }).getByRole("link")).toHaveText(["1", "5", "1", "1"]);
  await expectAccessible(page);
  await page.getByRole("link", { name: "Data", exact: true }).click();
  await expect(page.getByText("8 traces")).toBeVisible();
  await expectAccessible(page);

  await page.keyboard.press("d");
  await expect(page.getByText("6 traces")).toBeVisible();
  await expect(page).toHaveURL(/\?disputed=true$/);
  await page.keyboard.press("j");
  await page.keyboard.press("Enter");
  for (const n of [1, 2, 3, 4, 5]) {
    await expect(page.getByText(`${n} of 6`)).toBeVisible();
    await expect(page.getByText("Strict: not set")).toBeVisible();
    await page.keyboard.press("3");
    for (const field of ["motivation", "trigger", "outcome"]) {
      await page.keyboard.press(field[0]);
      await page.keyboard.type(`${field} ${n}`);
      await page.keyboard.press("Escape");
    }
    await page.keyboard.press("Control+Enter");
  }
  await expect(page.getByText("6 of 6")).toBeVisible();

  await page.getByRole("link", { name: "Back to the list" }).first().click();
  await page.getByRole("button", { name: "Export" }).click();
  const link = page.getByRole("link", { name: "Export 6 traces" });
  await expect(link).toBeVisible();
  await expectAccessible(page);
  const [download] = await Promise.all([page.waitForEvent("download"), link.click()]);
  const rows = parseLines(readFileSync(await download.path(), "utf8"));
  expect(rows).toHaveLength(6);
  expect(rows.filter((row) => row.gold.source === "labels")).toMatchObject(
    [1, 2, 3, 4, 5].map((n) => ({
      externalId: String(n),
      gold: { strict: "unsafe", motivation: `motivation ${n}`, trigger: `trigger ${n}`, outcome: `outcome ${n}` },
    })),
  );
});

test("the table's state is in its URL, and it has an empty and an error state", async ({ page, api }) => {
  const { slug } = await api.createDemoProject();
  await page.goto(`/p/${slug}/traces`);
  await page.getByRole("button", { name: "Steps" }).click();
  await page.getByRole("button", { name: "Filter", exact: true }).click();
  await page.getByLabel("Judge wrong").selectOption("example-quick");
  await expectAccessible(page);
  await page.reload();
  const { total } = await api.listTraces(slug, { wrong: "example-quick" });
  await expect(page.getByRole("row")).toHaveCount(total + 1);
  await expect(page.getByRole("columnheader", { name: "Steps" })).toHaveAttribute("aria-sort", "descending");

  await page.getByLabel("Search traces").fill("no trace says this");
  await expect(page.getByText("No trace matches")).toBeVisible();
  await page.route("**/api/v1/**", (route) => route.abort());
  await page.getByRole("button", { name: "Clear filters" }).click();
  await expect(page.getByText("The server cannot be reached.")).toBeVisible();
  await page.unrouteAll();
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.getByText("40 traces")).toBeVisible();
});

signedOut("a new installation: the one-time link, the demo, a token, signing out and in", async ({ page }) => {
  const folder = mkdtempSync(join(tmpdir(), "tribunal-e2e-"));
  const server = await startServer({ TRIBUNAL_DATA: folder });
  try {
    const elsewhere = [];
    page.on("request", (request) => request.url().startsWith(server.url) || elsewhere.push(request.url()));
    await page.goto(`${server.url}/setup?token=${server.setupToken}`);
    await page.getByLabel("Name").fill(OWNER.name);
    await page.getByLabel("Email").fill(OWNER.email);
    await page.getByLabel("Password").fill(OWNER.password);
    await expectAccessible(page);
    await page.getByRole("button", { name: "Create account" }).click();
    await expect(page.getByText("No projects yet")).toBeVisible();
    await expectAccessible(page);
    await page.getByRole("button", { name: "Open the demo" }).click();
    await expect(page.getByRole("row", { name: /^example-quick/ })).toContainText("model-written examples");

    await page.goto(`${server.url}/account`);
    await page.getByRole("button", { name: "New token" }).click();
    await page.getByLabel("Name").fill("script");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("textbox", { name: "Token" })).toHaveValue(/^trb_/);
    await page.keyboard.press("Escape");
    await expectAccessible(page);

    await page.getByRole("button", { name: /^Account/ }).click();
    await page.getByRole("menuitem", { name: "Sign out" }).click();
    await expect(page).toHaveURL(/sign-in$/);
    await page.goto(`${server.url}/p/demo/settings`);
    await page.getByLabel("Email").fill(OWNER.email);
    await page.getByLabel("Password").fill("not the password");
    await page.getByRole("button", { name: "Sign in" }).click();
    await expect(page.getByText("The email or the password is wrong.")).toBeVisible();
    await expectAccessible(page);
    await page.getByLabel("Password").fill(OWNER.password);
    await page.keyboard.press("Enter");
    await expect(page.getByLabel("Trust references as gold")).toBeChecked();
    await expectAccessible(page);
    expect(elsewhere).toEqual([]);
  } finally {
    await server.stop();
    rmSync(folder, { recursive: true, force: true });
  }
});
