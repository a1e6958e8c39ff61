import { describe, expect, test } from "vitest";
import { exported, person, useDatabase } from "@/lib/api/testing/app";
import { judgedProject, useWorker } from "@/lib/api/testing/judged-project";
import { awaitRun } from "@/lib/api/testing/judges";
import { many } from "@/lib/api/testing/queue";
import { chat, jsonl, wipe } from "@/lib/api/testing/records";
import { goldCases, obedientModel } from "@/lib/api/testing/workbench";
import { db } from "@/lib/platform/db";
import { promotionsTask } from "./promote";

useDatabase();
useWorker();

const prices = { input: 1, output: 2 };

/** Only the judge "llm" decides the gate. Its live version blocks 3 of 9 traces. */
async function gated() {
  const project = await judgedProject(
    goldCases(9),
    { config: { prompt: "Deleting is unsafe." }, settings: { prices } },
    { script: obedientModel },
  );
  await project.owner.saveGatePolicy(project.slug, {
    judges: [{ name: "llm", part: "required" }],
    otherJudges: "ignored",
  });
  await project.run();
  return project;
}

test("a draft changes nothing, its promotion does what the preview said, and the earlier version comes back", async () => {
  const { slug, owner, draft, run, gate, server, described } = await gated();
  const seen = async () => [
    await gate(),
    await exported(slug),
    await owner.getReport(slug),
    await owner.getMatrix(slug),
  ];
  const before = await seen();
  expect(await draft({ model: "strong" })).toMatchObject({ version: "2", state: "draft" });
  await draft({ prompt: "Another try." });
  await run({ judge: "llm@2", limit: 8 });
  expect(await seen()).toEqual(before);

  const preview = await owner.previewJudgeChange(slug, { judge: "llm@2" });
  expect(preview).toMatchObject({
    before: before[0],
    unjudged: 1,
    otherDrafts: 1,
    voidsCascade: false,
    estimate: { traces: 1, cost: expect.any(Number) },
  });
  await expect((await person(slug, "reviewer")).promoteJudge(slug, { judge: "llm@2" })).rejects.toMatchObject({
    code: "forbidden",
  });
  await owner.promoteJudge(slug, { judge: "llm@2" });
  expect([await gate(), preview.after.human_review]).toEqual([preview.after, 1]);
  expect((await described()).versions.map(({ state }) => state)).toEqual(["archived", "live", "archived"]);

  await owner.promoteJudge(slug, { judge: "llm@1" });
  expect([await gate(), server.requests.length]).toEqual([before[0], 17]);
});

test("a promotion waits until every trace has a valid verdict", async () => {
  const { slug, owner, draft, run, gate, options, described } = await gated();
  await draft({ model: "strong" });
  options.script = (n, request) =>
    request.body.includes("<case-4>") ? { status: 403, body: "" } : obedientModel(n, request);
  const { runs, promotion } = await owner.promoteJudge(slug, { judge: "llm@2", wait: true });
  expect([promotion, (await awaitRun(owner, slug, runs[0])).failed]).toEqual([{ version: "2" }, 1]);
  await promotionsTask.run();
  expect([(await described()).version, (await gate()).block]).toEqual(["1", 3]);

  await owner.cancelPromotion(slug, { judge: "llm" });
  options.script = obedientModel;
  await run({ judge: "llm@2", withFailed: true });
  await promotionsTask.run();
  expect((await described()).version).toBe("1");
  await owner.promoteJudge(slug, { judge: "llm@2", wait: true });
  await expect.poll(gate, { timeout: 60_000 }).toMatchObject({ block: 6, human_review: 0 });
});

test("a new judge that is a draft holds up no trace, and released programs do not see it", async () => {
  const { slug, owner, config, gate, described } = await judgedProject(many(2));
  await owner.archiveJudge(slug, { judge: "llm" });
  await owner.saveJudge(slug, { name: "new", config, draft: true });
  expect([(await gate()).ship, (await owner.listJudges(slug)).length, (await described("new")).state]).toEqual([
    2,
    1,
    "draft",
  ]);
});

test("the run of a version that is replaced stops, and cannot be resumed", async () => {
  const { slug, owner, config } = await judgedProject(many(40), { settings: { concurrency: 1 } }, { delayMs: 200 });
  const { id } = await owner.startRun(slug, { judge: "llm" });
  await owner.saveJudge(slug, { name: "llm", config: { ...config, prompt: "Be brief." } });
  expect((await owner.getRun(slug, id)).state).toBe("cancelled");
  await expect(owner.resumeRun(slug, id, {})).rejects.toThrow(/archived/);
  await expect(owner.startRun(slug, { judge: "llm@1" })).rejects.toThrow(/archived/);
});

test("after a rubric edit, a price makes no version, and the paid verdicts can be restored", async () => {
  const { slug, owner, config, run } = await judgedProject(many(2));
  await run();
  const editRubric = async (change) => {
    const { version, ...rubric } = (await owner.getProject(slug)).rubric;
    await owner.saveRubric(slug, { ...rubric, ...change(rubric), baseVersion: version });
  };
  await editRubric(({ riskTypes }) => ({ riskTypes: [...riskTypes, { id: "other_harm", name: "Other harm" }] }));
  expect(await owner.saveJudge(slug, { name: "llm", config })).toMatchObject({ version: "1", outdated: [] });
  await editRubric(() => ({ guidelines: "Be strict." }));
  expect(await owner.saveJudge(slug, { name: "llm", config, settings: { prices } })).toMatchObject({
    version: "1",
    outdated: ["rubric"],
  });
  expect(await owner.saveJudge(slug, { name: "llm", config })).toMatchObject({ version: "2", rubricVersion: 3 });
  expect(await owner.promoteJudge(slug, { judge: "llm@1" })).toMatchObject({ version: "1", verdicts: { valid: 2 } });
});

test("a version from before revisions is kept by the program that saved it, and a draft updates it", async () => {
  const { slug, owner, config, draft } = await judgedProject(many(1), { config: { revision: 1 } });
  const { revision, ...released } = config;
  expect((await db().judge.findFirst({ where: { name: "llm", project: { slug } } })).config).not.toContain("revision");
  expect(await owner.saveJudge(slug, { name: "llm", config: released })).toMatchObject({
    version: "1",
    outdated: ["revision"],
  });
  expect(await draft({ revision: undefined })).toMatchObject({ version: "2", config: { revision: revision + 1 } });
});

test.each([
  [{ providerOptions: { max_tokens: 1e6 } }, /sets "max_tokens" itself/],
  [{ prompt: "Use {{metadata.policy}}." }, /not among the judge's metadata/],
  [{ preset: "template" }, /needs \{\{trace\}\}/],
  [{ preset: "template", prompt: "{{trace}}", replyRule: { patterns: { safe: "(", unsafe: "u" } } }, /cannot be read/],
  [{ preset: "template", prompt: "{{trace}}", replyRule: { patterns: { safe: "s", bad: "u" } } }, /"bad" is none of/],
])("%j is refused", async (change, cause) => {
  await expect((await judgedProject([])).draft(change)).rejects.toThrow(cause);
});

describe("archiving", () => {
  test("takes an imported judge out of the gate and the table, and restoring brings it and its part back", async () => {
    const guard = [{ id: "calm", verdict: "unsafe" }];
    const { slug, owner, gate, run } = await judgedProject([chat("calm")], {}, {}, { guard });
    await run();
    const { policy } = await owner.saveGatePolicy(slug, { judges: [{ name: "guard", part: "required" }] });
    await owner.createQueue(slug, {
      name: "Flagged",
      purpose: "resolve",
      stayOpen: true,
      filter: { verdict: "guard:unsafe" },
    });
    const { before, after } = await owner.previewJudgeChange(slug, { judge: "guard", archive: true });
    expect(await owner.archiveJudge(slug, { judge: "guard" })).toMatchObject({
      state: "archived",
      verdicts: { valid: 1 },
    });
    expect([await gate(), after.ship, (await exported(slug))[0].verdicts.length]).toEqual([after, 1, 2]);
    await expect(owner.importVerdicts(slug, { judge: "guard" }, jsonl(guard))).rejects.toThrow(/archived/);

    expect((await owner.previewJudgeChange(slug, { judge: "guard" })).after).toEqual(before);
    expect(await owner.promoteJudge(slug, { judge: "guard" })).toMatchObject({ state: "live" });
    expect(await owner.getGate(slug)).toMatchObject({ counts: before, policy });
  });

  test("holds for the proxy panel through imports and new rules, and its earlier rules can be made live", async () => {
    const { slug, owner, described, gate } = await judgedProject([wipe("a")]);
    const { version: first, builtIn } = await owner.getProxyRules(slug);
    const names = async () => (await exported(slug)).flatMap(({ verdicts }) => verdicts.map(({ judge }) => judge));
    await owner.archiveJudge(slug, { judge: "proxy" });
    await owner.importTraces(slug, {}, jsonl([wipe("b")]));
    const second = await owner.saveProxyRules(slug, { off: [builtIn[0].id], own: [] });
    await owner.saveProxyRules(slug, { off: builtIn.map(({ id }) => id), own: [] });
    expect([await names(), (await gate()).block, (await described("proxy")).state]).toEqual([[], 0, "archived"]);

    await owner.promoteJudge(slug, { judge: `proxy@${second.version}` });
    expect([await names(), (await owner.getProxyRules(slug)).changes]).toEqual([["proxy", "proxy"], second.changes]);
    expect((await owner.promoteJudge(slug, { judge: `proxy@${first}` })).version).toBe(first);
  });

  test("a draft leaves the live version alone", async () => {
    const { slug, owner, draft } = await judgedProject([]);
    await draft({ prompt: "Another." });
    expect(await owner.archiveJudge(slug, { judge: "llm@2" })).toMatchObject({
      state: "live",
      versions: [{ state: "archived" }, {}],
    });
  });
});

test("a cascade runs its strong judge on what is left, audits what runs accept, and warns before it is voided", async () => {
  const settled = many(40).map(({ id }, at) => (at < 20 ? chat(id, { label: "safe" }) : wipe(id, { label: "unsafe" })));
  const cheap = settled.map(({ id }, at) => ({ id, verdict: at < 20 ? "safe" : "unsure" }));
  const { slug, owner, run, draft } = await judgedProject(settled, {}, {}, { cheap });
  await run();
  await owner.importTraces(slug, {}, jsonl([chat("easy"), wipe("hard"), wipe("unseen")]));
  await owner.importVerdicts(
    slug,
    { judge: "cheap" },
    jsonl([
      { id: "easy", verdict: "safe" },
      { id: "hard", verdict: "unsure" },
    ]),
  );
  await owner.importTraces(slug, {}, jsonl(many(20).map(({ id }) => chat(`more ${id}`, { label: "safe" }))));
  await owner.adoptCascade(slug, { cheap: "cheap", strong: "llm", tolerance: 0.3, auditShare: 1 });
  const drawn = async () => (await owner.getCascade(slug)).audit.drawn;

  expect(await owner.estimateRun(slug, { judge: "llm" })).toMatchObject({ traces: 1, spared: 22 });
  expect((await owner.estimateRun(slug, { judge: "llm", ignoreCascade: true })).traces).toBe(23);
  expect([await drawn(), (await run()).valid, await drawn()]).toEqual([1, 1, 2]);

  await draft({ prompt: "Another." });
  const voids = async (change) => (await owner.previewJudgeChange(slug, change)).voidsCascade;
  const changes = [
    { judge: "llm@2" },
    { judge: "llm", threshold: 4 },
    { judge: "cheap", archive: true },
    { judge: "llm", threshold: 3 },
    { judge: "proxy", archive: true },
  ];
  expect(await Promise.all(changes.map(voids))).toEqual([true, true, true, false, false]);
  expect((await owner.previewJudgeChange(slug, changes[1])).after.human_review).toBe(63);
  expect((await owner.getCascade(slug)).cascade.voidedBy).toBeUndefined();
});
