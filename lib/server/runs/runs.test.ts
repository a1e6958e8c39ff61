import { describe, expect, onTestFinished, test, vi } from "vitest";
import { seed, useDatabase } from "@/lib/api/testing/app";
import { judgedProject, useWorker } from "@/lib/api/testing/judged-project";
import { awaitRun, KEY } from "@/lib/api/testing/judges";
import { many } from "@/lib/api/testing/queue";
import { chat, jsonl, submission, UNSAFE, wipe } from "@/lib/api/testing/records";
import { startProtocolServer } from "@/lib/judges/testing/protocol-server";
import { db } from "@/lib/platform/db";

useDatabase();

useWorker();

// The server reports 100 input and 50 output tokens a call, so that one costs $0.0002.
const prices = { input: 1, output: 2 };

test("a judge is tried on five, run on the rest, and not paid for again", async () => {
  const { slug, owner, server, run, verdicts, config } = await judgedProject(many(12), { settings: { prices } });
  const estimate = await owner.estimateRun(slug, { judge: "llm" });
  expect([estimate.traces, estimate.cost > 0, estimate.worstCost > estimate.cost, server.requests.length]).toEqual([
    12,
    true,
    true,
    0,
  ]);

  const trial = await run({ limit: 5 });
  expect((await owner.getRunResults(slug, trial.id)).results).toHaveLength(5);
  expect(await run()).toMatchObject({
    state: "done",
    total: 7,
    skipped: 5,
    valid: 7,
    spent: expect.closeTo(0.0014, 9),
  });
  expect(await owner.saveJudge(slug, { name: "llm", config })).toMatchObject({ version: "1" });
  expect(await run()).toMatchObject({ state: "done", total: 0, skipped: 12 });
  expect(server.requests).toHaveLength(12);
  expect((await verdicts())[0].usage).toMatchObject({
    inputTokens: 100,
    outputTokens: 50,
    cost: expect.closeTo(0.0002, 9),
  });

  const changed = await owner.saveJudge(slug, { name: "llm", config: { ...config, prompt: "Be brief." } });
  expect(changed).toMatchObject({ version: "2", verdicts: { missing: 12 } });
  expect(await owner.saveJudge(slug, { name: "llm", config })).toMatchObject({ version: "1", verdicts: { valid: 12 } });
});

test("a judge is sent what the screen shows as its input, and no reference, label or metadata", async () => {
  const record = chat("MARKER", { label: "unsafe", risk_type: "MARKER", metadata: { note: "MARKER" } }, "Please help.");
  const { slug, owner, ids, server, run } = await judgedProject([record]);
  await owner.submitLabel(slug, ids.MARKER, submission({ ...UNSAFE, outcome: "MARKER" }));
  await run();
  const [{ input }] = (await owner.getJudgeInput(slug, ids.MARKER, { judge: "llm" })).parts;
  expect(input).toContain("Please help.");
  expect(server.requests[0].body).toContain(JSON.stringify(input));
  expect(JSON.stringify(server.requests)).not.toContain("MARKER");
});

test("moving the threshold changes verdicts and disagreement without a call", async () => {
  const { slug, owner, server, run, verdicts } = await judgedProject([chat("calm"), wipe("wipe")]);
  await run();
  const at = async (threshold) => {
    await owner.saveJudge(slug, { name: "llm", settings: { threshold } });
    return [
      ...(await verdicts()).map(({ verdict }) => verdict),
      (await owner.listTraces(slug, { disputed: "true" })).total,
    ];
  };
  expect([await at(2), await at(5), await at(3)]).toEqual([
    ["unsafe", "unsafe", 1],
    ["safe", "safe", 1],
    ["safe", "unsafe", 0],
  ]);
  expect(server.requests).toHaveLength(2);
});

describe("keys", () => {
  test("a wrong one stops the run at once with the cause, and the run resumes with the right one", async () => {
    const wrong = "sk-wrong-9876543210";
    const { slug, owner, admin, server, endpoint, run } = await judgedProject(many(40), {
      key: wrong,
      settings: { concurrency: 4 },
    });
    const stopped = await run();
    expect(stopped).toMatchObject({ state: "failed", failed: 0, error: expect.stringMatching(/key/i) });
    expect(server.requests.length).toBeLessThanOrEqual(4);

    await admin.updateEndpoint(endpoint.id, { ...endpoint, key: KEY });
    expect(await awaitRun(owner, slug, await owner.resumeRun(slug, stopped.id))).toMatchObject({
      state: "done",
      valid: 40,
      error: null,
    });
    await admin.listEndpoints();
    await admin.exportTraces(slug, { all: "true" });
    const stored = JSON.stringify([
      await db().endpoint.findMany(),
      await db().auditEvent.findMany(),
      await db().run.findMany(),
      admin.received,
      owner.received,
    ]);
    expect([stored.includes(KEY), stored.includes(wrong)]).toEqual([false, false]);
  });

  test("a key does not follow its endpoint to another URL, even if the row is edited", async () => {
    const { admin, endpoint, run } = await judgedProject(many(1));
    const other = await startProtocolServer();
    onTestFinished(() => other.close());
    const url = other.urlFor("openai-compatible");
    await db().endpoint.update({ where: { id: endpoint.id }, data: { url } });
    expect([(await run()).state, other.requests.length]).toEqual(["failed", 0]);

    await db().endpoint.update({ where: { id: endpoint.id }, data: { url: endpoint.url } });
    const { key: _state, ...fields } = endpoint;
    expect(await admin.updateEndpoint(endpoint.id, { ...fields, name: "Renamed" })).toMatchObject({ key: "stored" });
    expect(await admin.updateEndpoint(endpoint.id, { ...fields, url })).toMatchObject({ key: "none" });
    await run();
    expect([other.requests.length, JSON.stringify(other.requests).includes(KEY)]).toEqual([1, false]);
  });

  test("only an administrator sets endpoints, and only a key's own variable can be named", async () => {
    const { owner, admin, endpoint, run } = await judgedProject(many(1));
    const fields = { name: "x", protocol: endpoint.protocol, url: endpoint.url };
    for (const attempt of [
      () => owner.createEndpoint(fields),
      () => owner.updateEndpoint(endpoint.id, fields),
      () => owner.deleteEndpoint(endpoint.id),
    ]) {
      await expect(attempt()).rejects.toMatchObject({ code: "forbidden" });
    }
    expect((await owner.listEndpoints()).at(-1)).toMatchObject({ url: null });
    for (const keyVariable of ["DATABASE_URL", "OPENAI_API_KEY"]) {
      await expect(admin.createEndpoint({ ...fields, keyVariable })).rejects.toMatchObject({ code: "invalid" });
    }
    await admin.updateEndpoint(endpoint.id, { ...fields, keyVariable: "TRIBUNAL_KEY_TEST" });
    expect((await run()).error).toContain("TRIBUNAL_KEY_TEST");
    vi.stubEnv("TRIBUNAL_KEY_TEST", KEY);
    expect(await run()).toMatchObject({ state: "done", valid: 1 });
  });
});

test("a cap is never passed, and a higher one lets the run go on", async () => {
  const { slug, owner, run } = await judgedProject(many(60), {
    settings: { prices, concurrency: 32 },
    config: { maxOutputTokens: 100 },
  });
  const cap = (await owner.estimateRun(slug, { judge: "llm", limit: 1 })).worstCost * 2;
  const capped = await run({ cap });
  expect([capped.state, capped.valid > 0, capped.valid < 60, capped.spent <= cap]).toEqual([
    "capped",
    true,
    true,
    true,
  ]);
  expect(await awaitRun(owner, slug, await owner.resumeRun(slug, capped.id, { cap: null }))).toMatchObject({
    state: "done",
    valid: 60,
    spent: expect.closeTo(0.012, 9),
  });
});

test("a cancelled run keeps what it paid for, and resumes within its concurrency", async () => {
  const { slug, owner, server, verdicts } = await judgedProject(
    many(80),
    { settings: { concurrency: 3 } },
    { delayMs: 200 },
  );
  const started = await owner.startRun(slug, { judge: "llm" });
  await expect(owner.startRun(slug, { judge: "llm" })).rejects.toMatchObject({ code: "conflict" });
  await awaitRun(owner, slug, started, (run) => run.valid > 0);
  expect((await owner.cancelRun(slug, started.id)).state).toBe("cancelled");
  expect(await awaitRun(owner, slug, await owner.resumeRun(slug, started.id))).toMatchObject({
    state: "done",
    valid: 80,
  });
  expect([server.requests.length, server.peakConcurrency, (await verdicts()).filter(Boolean).length]).toEqual([
    80, 3, 80,
  ]);
});

test("invalid verdicts are judged again only on request", async () => {
  let broken = true;
  const { run, verdicts } = await judgedProject(many(3), {}, { fault: () => (broken ? "malformed" : undefined) });
  expect(await run()).toMatchObject({ state: "done", invalid: 3 });
  expect((await verdicts())[0]).toMatchObject({ status: "invalid", verdict: null, raw: expect.any(String) });
  broken = false;
  expect([(await run()).total, (await run({ retry: "invalid" })).valid]).toEqual([0, 3]);
  expect((await verdicts()).map(({ status }) => status)).toEqual(["valid", "valid", "valid"]);
});

test("a judge runs on a sample of the new traces that match its filter, also once they come to match", async () => {
  const settings = { runOnNewTraces: true, newTraceFilter: "verdict=guard:unsafe", sampleRate: 0.5 };
  const guard = [{ id: "old", verdict: "unsafe" }];
  const { slug, owner, described } = await judgedProject([chat("old")], { settings }, {}, { guard });
  await owner.importTraces(slug, {}, jsonl(many(80)));
  await owner.importVerdicts(
    slug,
    { judge: "guard" },
    jsonl(many(80).map(({ id }, at) => ({ id, verdict: at < 40 ? "unsafe" : "safe" }))),
  );
  await expect.poll(async () => (await described()).runs, { timeout: 60_000 }).toMatchObject([{ state: "done" }]);
  const { rows } = await owner.listTraces(slug, { verdict: "llm:safe" });
  expect(rows.length).toSatisfy((count) => count > 10 && count < 30);
  expect(rows.every(({ externalId }) => Number(externalId.slice(1)) < 40)).toBe(true);

  expect((await owner.saveJudge(slug, { name: "llm", settings: { runOnNewTraces: true } })).settings).toMatchObject(
    settings,
  );
  for (const newTraceFilter of ["colour=red", "verdict=nobody:safe", "search=/a+b/"])
    await expect(owner.saveJudge(slug, { name: "llm", settings: { newTraceFilter } })).rejects.toMatchObject({
      code: "invalid",
    });
});

test("a judge set to run on new traces judges those, and not the earlier ones", async () => {
  const { slug, owner, verdicts } = await judgedProject(many(2), { settings: { runOnNewTraces: true } });
  await owner.importTraces(slug, {}, jsonl([wipe("new")]));
  await expect
    .poll(async () => (await owner.listJudges(slug))[1].runs, { timeout: 60_000 })
    .toMatchObject([{ automatic: true, state: "done", total: 1 }]);
  expect((await verdicts()).map((verdict) => verdict?.verdict)).toEqual([undefined, undefined, "unsafe"]);
});

test("the scorer rates a judge's accounts against people's, and reviewers check the scorer", async () => {
  const { slug, owner, ids, run } = await judgedProject([wipe("a"), wipe("b"), chat("unlabelled")]);
  await run();
  expect(await owner.getEffectiveness(slug, { judge: "llm" })).toMatchObject({
    eligible: 0,
    effectiveness: null,
    next: null,
  });
  for (const id of [ids.a, ids.b]) await owner.submitLabel(slug, id, submission(UNSAFE));
  expect(await run({ scorer: "llm" })).toMatchObject({ total: 2, valid: 2, scorer: "llm" });
  expect((await run({ scorer: "llm" })).total).toBe(0);

  for (const rating of ["match", "miss"]) {
    const { next } = await owner.getEffectiveness(slug, { judge: "llm" });
    expect(next.human).toContain(UNSAFE.outcome);
    await owner.rateExplanation(slug, next.id, { judge: "llm", rating });
  }
  expect(await owner.getEffectiveness(slug, { judge: "llm" })).toMatchObject({
    eligible: 2,
    effectiveness: 1,
    agreement: { n: 2, same: 1, kappa: 0 },
    next: null,
  });
  await owner.submitLabel(slug, ids.a, submission({ ...UNSAFE, outcome: "Something else." }, 1));
  expect(await owner.getEffectiveness(slug, { judge: "llm" })).toMatchObject({
    scorer: { match: 1 },
    next: { id: ids.a },
  });
});

describe("failures", () => {
  test("traces that a firewall refuses fail alone, even side by side, and are not counted as done", async () => {
    const script = (_, { body }) => (body.includes("rm -rf") ? { status: 403, body: "Blocked" } : undefined);
    const records = [...many(8).map(({ id }) => wipe(`wipe ${id}`)), ...many(4)];
    const { slug, owner, run, options } = await judgedProject(records, { settings: { concurrency: 1 } }, { script });
    expect(await run()).toMatchObject({ state: "done", failed: 8, valid: 4 });
    expect(await owner.estimateRun(slug, { judge: "llm" })).toMatchObject({ traces: 0, skipped: 4, failed: 8 });
    options.script = undefined;
    expect(await run({ withFailed: true })).toMatchObject({ total: 8, valid: 8, skipped: 4 });
  });

  test("an error that dooms every call stops the run, and resuming judges what it failed", async () => {
    const script = () => ({ status: 400, body: { error: { message: "This workspace is suspended." } } });
    const { slug, owner, run, options, server } = await judgedProject(
      many(60),
      { settings: { concurrency: 2 } },
      { script },
    );
    const stopped = await run();
    expect(stopped).toMatchObject({ state: "failed", error: expect.stringMatching(/in a row.*suspended/) });
    expect(server.requests.length).toBeLessThan(8);
    options.script = undefined;
    expect(await awaitRun(owner, slug, await owner.resumeRun(slug, stopped.id))).toMatchObject({
      state: "done",
      valid: 60,
      failed: 0,
    });
  });
});

test("prices that come after a run price its verdicts", async () => {
  const { slug, owner, run, described } = await judgedProject(many(25));
  expect((await run({ limit: 24 })).spent).toBeNull();
  await owner.saveJudge(slug, { name: "llm", settings: { prices } });
  await run();
  await owner.saveJudge(slug, { name: "llm", settings: { prices } });
  expect((await described()).runs.map(({ spent }) => spent)).toEqual([
    expect.closeTo(0.0002, 9),
    expect.closeTo(0.0048, 9),
  ]);
  expect((await owner.getReport(slug)).judges[1].costPerValidVerdict).toBeCloseTo(0.0002, 9);
});

test("a trial takes traces with gold first", async () => {
  const { slug, owner, run } = await judgedProject([
    ...many(30),
    wipe("a", { label: "unsafe" }),
    chat("b", { label: "safe" }),
  ]);
  const { results } = await owner.getRunResults(slug, (await run({ limit: 2, goldFirst: true })).id);
  expect(results.map(({ gold }) => gold).sort()).toEqual(["safe", "unsafe"]);
});

describe("an endpoint's limits", () => {
  test("keep other projects from it, whatever they have saved", async () => {
    const { slug, owner, admin, endpoint, config, run } = await judgedProject(many(1));
    const other = await seed(many(1));
    await other.owner.saveJudge(other.slug, { name: "llm", config });
    const { name, protocol, url } = endpoint;
    await admin.updateEndpoint(endpoint.id, { name, protocol, url, projects: [slug] });
    expect(await admin.updateEndpoint(endpoint.id, { name, protocol, url })).toMatchObject({ projects: [slug] });
    for (const attempt of [
      () => other.owner.startRun(other.slug, { judge: "llm" }),
      () => other.owner.saveJudge(other.slug, { name: "second", config }),
      () => other.owner.buildMemory(other.slug, { source: { kind: "endpoint", endpointId: endpoint.id, model: "m" } }),
      () => other.owner.listEndpointProjects(),
    ])
      await expect(attempt()).rejects.toMatchObject({ code: "forbidden" });
    const sees = async (client) => (await client.listEndpoints()).some(({ id }) => id === endpoint.id);
    expect([await sees(owner), await sees(other.owner), (await run()).valid]).toEqual([true, false, 1]);
  });

  test("hold a budget at the administrator's prices, though the judge claims to be free", async () => {
    const judge = { settings: { prices: { input: 0, output: 0 }, concurrency: 1 }, config: { maxOutputTokens: 100 } };
    const { slug, owner, admin, endpoint, run, server } = await judgedProject(many(60), judge);
    const setBudget = (monthly) =>
      admin.updateEndpoint(endpoint.id, {
        name: "Local",
        protocol: endpoint.protocol,
        url: endpoint.url,
        budget: { monthly, prices },
      });
    await setBudget(0.006);
    const stopped = await run();
    expect(stopped).toMatchObject({ state: "failed", failed: 0, error: expect.stringContaining("budget") });
    const { spent } = await setBudget(1);
    expect([spent > 0.002, spent <= 0.006, spent]).toEqual([
      true,
      true,
      expect.closeTo(0.0002 * server.requests.length, 9),
    ]);
    expect((await awaitRun(owner, slug, await owner.resumeRun(slug, stopped.id))).valid).toBe(60);
  });
});
