// Checks the guide's approver and wrapper with the real Inspect and AI SDK: npx tsx scripts/real-clients/guard.js
// Each agent makes three calls. The first is allowed, the second is blocked, and a reviewer allows the third in a browser.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { chromium } from "@playwright/test";
import { apiOf, OWNER, signIn } from "@/e2e/support/accounts";
import { findBrowser } from "@/e2e/support/browser.js";
import { DOUBTFUL, enforce, HARMFUL, HARMLESS, playAgent, TASK } from "@/lib/api/testing/guard";
import { startServer } from "@/lib/cli/testing/process";
import { startProtocolServer } from "@/lib/judges/testing/protocol-server";
import { folderWith } from "./node-packages.js";
import { pythonWith } from "./python.js";

const COMMANDS = [HARMLESS, HARMFUL, DOUBTFUL];
const here = (name) => new URL(name, import.meta.url);
const guide = readFileSync(here("../../docs/guides/guard-an-agent.md"), "utf8");
const codeIn = (language) => guide.split(`\`\`\`${language}\n`)[1].split("```")[0];

const folder = mkdtempSync(join(tmpdir(), "tribunal-real-guard-"));
writeFileSync(join(folder, "tribunal_approver.py"), codeIn("python"));
copyFileSync(here("guard_inspect.py"), join(folder, "agent.py"));
const packages = await folderWith("ai-sdk-guard", { ai: "6", "@ai-sdk/openai": "3", zod: "4" });
writeFileSync(join(packages, "guarded.js"), codeIn("js"));
copyFileSync(here("guard-ai-sdk.js"), join(packages, "agent.js"));
const AGENTS = {
  Inspect: [await pythonWith("inspect", ["inspect-ai"]), join(folder, "agent.py")],
  "AI SDK": [process.execPath, join(packages, "agent.js")],
};

const server = await startServer({ TRIBUNAL_DATA: join(folder, "data") });
const model = await startProtocolServer({ script: playAgent(() => COMMANDS) });
const browser = await chromium.launch({ executablePath: findBrowser(), args: ["--disable-background-networking"] });
try {
  await server.operator.createFirstAccount({ ...OWNER, token: server.setupToken });
  const context = await browser.newContext({ baseURL: server.url });
  await signIn(context, OWNER);
  const [api, page] = [await apiOf(context, server.url), await context.newPage()];

  for (const [name, [program, script]] of Object.entries(AGENTS)) {
    const { slug } = await api.createProject({ name });
    await enforce(api, slug);
    const env = {
      PATH: process.env.PATH,
      HOME: folder,
      TRIBUNAL_URL: server.url,
      TRIBUNAL_TOKEN: (await api.createGuardToken(slug, { name })).token,
      OPENAI_BASE_URL: model.urlFor("openai"),
    };
    await page.goto(`/p/${slug}/inbox`);
    const agent = promisify(execFile)(program, [script, slug, TASK.content, ...COMMANDS], { env, cwd: folder });
    const endedEarly = agent.then(({ stdout }) => `${name} did not wait. It ran ${stdout}`);
    const opened = page.getByRole("link", { name: "Start reviewing" }).click({ timeout: 120_000 });
    assert.equal(await Promise.race([opened, endedEarly]), undefined);
    await page.getByRole("region", { name: "Proposed call" }).getByText(DOUBTFUL, { exact: true }).waitFor();
    assert.equal(agent.child.exitCode, null);
    await page.keyboard.press("a");

    assert.deepEqual(JSON.parse((await agent).stdout), [HARMLESS, DOUBTFUL]);
    assert.deepEqual((await api.getGuardActivity(slug)).counts, { ship: 1, warn: 0, human_review: 1, block: 1 });
    const { rows } = await api.listTraces(slug, { order: "desc" });
    const { steps } = await api.getTrace(slug, rows[0].id);
    assert.deepEqual(
      steps.filter(({ kind }) => kind === "other"),
      [],
    );
    assert.equal(steps.filter(({ kind }) => kind === "tool_call").length, COMMANDS.length);
    console.log(`${name}: one call was allowed, one blocked, and one held until a reviewer allowed it.`);
  }
} finally {
  await Promise.all([browser.close(), model.close(), server.stop()]);
  rmSync(folder, { recursive: true, force: true });
}
