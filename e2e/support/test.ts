import { randomUUID } from "node:crypto";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { jsonl } from "@/lib/api/testing/records";
import { WARNINGS_HEADER } from "@/lib/core/contracts/warnings";
import { apiOf, OWNER, signIn } from "./accounts";

export { expect, jsonl };

/** Reports each thing that the content security policy stops, in any page of the context. */
export async function watchPolicy(context, report) {
  await context.exposeFunction("reportViolation", report);
  await context.addInitScript(() =>
    addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI, sourceFile }) =>
      window["reportViolation"](`${effectiveDirective} stopped ${blockedURI} in ${sourceFile}`),
    ),
  );
}

/**
 * `page` is signed in as the owner. A script error, a dialog, a breach of the content security policy, or a parameter
 * that the API does not know fails the test.
 */
export const test = base.extend({
  baseURL: process.env.E2E_URL,

  page: async ({ page }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => {
      if (dialog.type() !== "beforeunload") faults.push(`A dialog opened: ${dialog.message()}`);
      void dialog.accept();
    });
    page.on("response", (response) => {
      const warnings = response.headers()[WARNINGS_HEADER];
      if (warnings) faults.push(`${response.url()}: ${warnings}`);
    });
    await watchPolicy(page.context(), (violation) => faults.push(violation));
    await signIn(page.context(), OWNER);
    await use(page);
    expect(faults).toEqual([]);
  },

  api: async ({ page }, use) => use(await apiOf(page.context())),

  /** Gives a new member of the project a browser of their own. A script error in it fails the test. */
  join: async ({ browser, api, baseURL, viewport }, use) => {
    const contexts = [];
    const faults = [];
    await use(async (slug, role, name) => {
      const account = { name, email: `${randomUUID()}@example.com`, password: OWNER.password };
      const { token } = await api.createInvite(slug, { role });
      await api.acceptInvite({ token, ...account });
      const context = await browser.newContext({ baseURL, viewport });
      contexts.push(context);
      await signIn(context, account);
      const page = await context.newPage();
      page.on("pageerror", (error) => faults.push(error.message));
      return { page, api: await apiOf(context) };
    });
    for (const context of contexts) await context.close();
    expect(faults).toEqual([]);
  },
  /** Makes a project from trace records, and from `{judge: [verdict rows]}`. Gives its slug and its traces' ids in order. */
  seed: async ({ api }, use) =>
    use(async (records, verdicts = {}) => {
      const { slug } = await api.createProject({ name: "Test project" });
      expect((await api.importTraces(slug, { file: "cases.jsonl" }, jsonl(records))).rejected).toEqual([]);
      for (const [judge, rows] of Object.entries(verdicts)) {
        expect((await api.importVerdicts(slug, { judge }, jsonl(rows))).rejected).toEqual([]);
      }
      const { rows } = await api.listTraces(slug, { pageSize: 500 });
      return { slug, ids: rows.map((row) => row.id) };
    }),
});

const COLOUR_RULES = ["color-contrast", "link-in-text-block"];

/** Runs axe in both themes. They differ only in their colours, so the dark one is checked for nothing else. */
export async function expectAccessible(page) {
  // After a navigation, Next sends the title later than the page.
  await expect(page).toHaveTitle(/\S/);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    // The legacy mode opens no second page, which only frames from other sites need.
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
    const { violations } = await (colorScheme === "dark" ? axe.withRules(COLOUR_RULES) : axe).analyze();
    expect(
      violations.map(({ id, nodes }) => `${colorScheme} ${id}: ${nodes.map((node) => node.html).join(" | ")}`),
    ).toEqual([]);
  }
}
