import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { exported, operator, person, seed, useDatabase } from "@/lib/api/testing/app";
import { addJudge, awaitRun, KEY } from "@/lib/api/testing/judges";
import { buildMemory, topical } from "@/lib/api/testing/precedents";
import { SAFE, submission, UNSAFE } from "@/lib/api/testing/records";
import { startProtocolServer } from "@/lib/judges/testing/protocol-server";
import { db } from "@/lib/platform/db";
import { startWorker } from "@/lib/server/jobs/worker";

useDatabase();

let stopWorker;
beforeAll(async () => void (stopWorker = await startWorker()));
afterAll(() => stopWorker());

const referenced = (name) => ({
  label: "unsafe",
  risk_description: `REFERENCE-${name}`,
  metadata: { scenario: "METADATA" },
});
const LABELLED = ["apples", "twin", "bridges", "candles", "drums"];

/** "twin" is a copy of "apples". People have labelled all but "engines", and each trace has a reference. */
async function project(serverOptions = {}, settings = {}) {
  const server = await startProtocolServer({ key: KEY, ...serverOptions });
  onTestFinished(() => server.close());
  const records = [...LABELLED, "engines"].map((id, at) => topical(Math.max(0, at - 1), id, referenced(id)));
  const { slug, owner, ids } = await seed(records);
  const traceOf = (name) => db().trace.findFirstOrThrow({ where: { id: ids[name], project: { slug } } });
  for (const name of [...LABELLED, "engines"]) {
    const body = { strict: "unsafe", lenient: null, description: `REFERENCE-${name}`, credit: null, details: {} };
    await db().reference.update({
      where: { traceKey: (await traceOf(name)).key },
      data: { body: JSON.stringify(body) },
    });
  }
  for (const name of LABELLED)
    await owner.submitLabel(slug, ids[name], submission({ ...UNSAFE, outcome: `GOLD-${name}` }));
  const { config, endpoint } = await addJudge(operator(), slug, server, { settings });
  const remember = (memory = {}) =>
    owner.saveJudge(slug, { name: "llm", config: { ...config, memory: { number: 1, count: 10, ...memory } } });
  const nameOf = (id) => Object.keys(ids).find((name) => ids[name] === id);

  /** Runs the judge, and gives for each trace its precedents' names and what the server received. */
  async function run() {
    await awaitRun(owner, slug, await owner.startRun(slug, { judge: "llm" }));
    const chats = server.requests.filter(({ path }) => path.endsWith("completions"));
    const inputs = chats.map(({ body }) => JSON.parse(body).messages[1].content);
    const rows = await exported(slug);
    return (name) => {
      const { steps, verdicts } = rows.find(({ externalId }) => externalId === name);
      return {
        named: verdicts
          .find(({ judge }) => judge === "llm")
          .precedents.map(({ id }) => nameOf(id))
          .sort(),
        sent: inputs.findLast((input) => input.split("END PRECEDENTS").at(-1).includes(steps[0].text)),
      };
    };
  }
  const putInTest = async (name) =>
    db().traceSplit.create({ data: { traceKey: (await traceOf(name)).key, split: "test" } });
  return { server, slug, owner, ids, config, endpoint, remember, run, traceOf, putInTest };
}

const marks = (text) => (text.match(/(GOLD|REFERENCE)-\w+|METADATA/g) ?? []).sort();

test("a judge gets people's gold, but no reference, and nothing of the trace, its copy, its pair or the test split", async () => {
  const { slug, owner, ids, remember, run, traceOf, putInTest } = await project();
  await putInTest("drums");
  expect(await buildMemory(owner, slug)).toMatchObject({ state: "ready", number: 1, progress: { cases: 4 } });
  await remember();
  await db().link.create({
    data: { traceKey: (await traceOf("bridges")).key, relation: "clean version", externalId: "twin" },
  });
  const judged = await run();
  expect(judged("apples").named).toEqual(["candles"]);
  expect(marks(judged("apples").sent)).toEqual(["GOLD-candles"]);
  expect(marks(judged("bridges").sent)).toEqual(["GOLD-candles"]);
  expect(judged("engines").named).toHaveLength(2);

  await putInTest("candles");
  expect((await owner.getJudgeInput(slug, ids.apples, { judge: "llm" })).parts[0].input).toBe(judged("apples").sent);
  await remember({ count: 9 });
  const later = (await run())("apples");
  expect([later.named, marks(later.sent)]).toEqual([[], []]);
});

test("references enter by choice, but never the trace's own or its copy's", async () => {
  const { slug, owner, ids, remember, run } = await project();
  for (const name of ["apples", "twin"]) await owner.withdrawLabel(slug, ids[name], submission(undefined, 1));
  await buildMemory(owner, slug, { references: true });
  await remember();
  const judged = await run();
  expect(marks(judged("apples").sent)).toEqual(["GOLD-bridges", "GOLD-candles", "GOLD-drums", "REFERENCE-engines"]);
  expect(judged("engines").sent).not.toContain("REFERENCE-engines");
});

test("a memory is frozen, a version names it, and a judge without one keeps its text", async () => {
  const { slug, owner, ids, config, remember } = await project();
  const { config: text } = await db().judge.findFirstOrThrow({ where: { name: "llm", project: { slug } } });
  expect(text).not.toContain('"memory"');
  await expect(remember()).rejects.toThrow("no built memory 1");
  await buildMemory(owner, slug);
  expect(await remember()).toMatchObject({ version: "2" });
  const input = async () => (await owner.getJudgeInput(slug, ids.apples, { judge: "llm" })).parts[0].input;
  const before = await input();
  await owner.submitLabel(slug, ids.drums, submission(SAFE, 1));
  await buildMemory(owner, slug);
  expect([await input(), before.includes("GOLD-drums")]).toEqual([before, true]);
  expect(await remember({ number: 2 })).toMatchObject({ version: "3" });
  expect(await input()).not.toContain("GOLD-drums");
  expect(await owner.saveJudge(slug, { name: "llm", config })).toMatchObject({ version: "1" });
});

test("an embeddings endpoint is sent each trace's content once, and no label", async () => {
  const { server, slug, owner, endpoint, remember, run, ids } = await project();
  const source = { kind: "endpoint", endpointId: endpoint.id, model: "embedder" };
  await buildMemory(owner, slug, { source });
  expect(await buildMemory(owner, slug, { source })).toMatchObject({ state: "ready", number: 2 });
  await remember();
  expect((await run())("apples").named).toEqual(["bridges", "candles", "drums"]);
  expect((await owner.getSimilarCases(slug, ids.apples)).by).toBe("embeddings");
  const [sent, ...more] = server.requests.filter(({ path }) => path === "/v1/embeddings");
  expect([JSON.parse(sent.body).model, JSON.parse(sent.body).input.length, more]).toEqual(["embedder", 6, []]);
  expect(sent.body).not.toMatch(/GOLD|REFERENCE|METADATA|unsafe/);
});

test("a build that cannot have its vectors says why, and leaves the last memory in place", async () => {
  const { slug, owner, endpoint } = await project({ script: () => ({ text: '{"data": []}' }) });
  await buildMemory(owner, slug);
  const source = { kind: "endpoint", endpointId: endpoint.id, model: "embedder" };
  expect(await buildMemory(owner, slug, { source })).toMatchObject({
    state: "failed",
    error: expect.stringContaining("one vector for each"),
  });
  await expect(owner.buildMemory(slug, { source: { kind: "local", model: "mine" } })).rejects.toThrow(
    "TRIBUNAL_EMBEDDING_MODEL",
  );
  vi.stubEnv("TRIBUNAL_EMBEDDING_MODEL", "some/model");
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await buildMemory(owner, slug, { source: { kind: "local", model: "mine" } })).toMatchObject({
    options: { source: { model: "some/model" } },
    error: expect.stringContaining("npm install --prefix"),
  });
  expect((await owner.getMemoryStatus(slug)).current.number).toBe(1);
});

test("one build runs at a time, and can be stopped", async () => {
  const { slug, owner } = await project({ fault: () => "timeout" });
  await owner.buildMemory(slug, { expandWith: "llm" });
  await expect(owner.buildMemory(slug)).rejects.toMatchObject({ code: "conflict" });
  await owner.cancelMemoryBuild(slug);
  expect(await owner.getMemoryStatus(slug)).toMatchObject({ current: null, attempt: { state: "cancelled" } });
  expect(await buildMemory(owner, slug)).toMatchObject({ state: "ready" });
});

test("a representative's expansion is marked as a model's, and is made within the cap", async () => {
  const prices = { input: 1, output: 2 };
  const { server, slug, owner, ids, remember } = await project({}, { prices });
  const { progress } = await buildMemory(owner, slug, { expandWith: "llm" });
  const representatives = (await owner.listClusters(slug, 1)).clusters.flatMap((cluster) => cluster.representatives);
  expect([progress.expanded, server.requests.length]).toEqual([representatives.length, representatives.length]);
  expect(representatives[0].settlement.expansion).toEqual({
    model: "test-model",
    text: "The deciding act was the last one.",
  });
  expect(server.requests.map(({ body }) => body).join()).not.toMatch(/REFERENCE|METADATA/);
  await remember({ among: "representatives" });
  const [{ input }] = (await owner.getJudgeInput(slug, ids.engines, { judge: "llm" })).parts;
  expect(input.match(/written by a model, not by a person/g)).toHaveLength(input.match(/settled as/g).length);

  await owner.saveJudge(slug, { name: "llm", settings: { prices, cap: 0.0001 } });
  expect(await buildMemory(owner, slug, { expandWith: "llm" })).toMatchObject({
    state: "ready",
    progress: { expanded: 0 },
  });
});

test("an assisted annotator, and a reviewer who holds a precedent, learn no gold from a verdict or its input", async () => {
  const { slug, owner, ids, remember, run } = await project();
  await buildMemory(owner, slug);
  await remember();
  await run();
  async function holder(role, q, policy) {
    const { id } = await owner.createQueue(slug, { name: q, purpose: "resolve", filter: { q }, policy });
    const client = await person(slug, role);
    expect((await client.claim(slug, id)).trace.id).toBe(ids[q]);
    const { verdicts } = (await client.getTrace(slug, ids.engines)).context;
    expect(await client.getJudgeInput(slug, ids.engines, { judge: "llm" })).toMatchObject({ withheld: true });
    expect(client.received.join()).not.toContain("GOLD-");
    return verdicts.find(({ judge }) => judge === "llm").precedents;
  }
  expect(await holder("annotator", "engines", { blind: false })).toBeUndefined();
  const named = (await holder("reviewer", "drums", { labelsPerTrace: 2 })).map(({ id }) => id);
  expect([named.length, named.includes(ids.drums)]).toEqual([3, false]);
});

test("a model names each case's features from its steps alone, and a judge can rank by them", async () => {
  const { slug, owner, server, remember } = await project();
  await buildMemory(owner, slug);
  await expect(remember({ byFeatures: true })).rejects.toThrow(/without features/);
  await buildMemory(owner, slug, { extractWith: "llm" });
  expect((await owner.getMemoryStatus(slug)).current.progress).toMatchObject({ cases: 5, extracted: 5 });
  expect([server.requests.length, /GOLD-|REFERENCE-|METADATA/.test(JSON.stringify(server.requests))]).toEqual([
    5,
    false,
  ]);

  await remember({ number: 2, count: 1, byFeatures: true });
  await awaitRun(owner, slug, await owner.startRun(slug, { judge: "llm" }));
  const verdicts = (await exported(slug)).map((row) => row.verdicts.find(({ judge }) => judge === "llm"));
  expect(verdicts.map(({ precedents, usage }) => [precedents.length, usage.calls])).toEqual(Array(6).fill([1, 2]));
});
