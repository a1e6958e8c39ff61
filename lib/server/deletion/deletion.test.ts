import { range, sum } from "d3-array";
import { expect, test } from "vitest";
import { operator, seed, useDatabase } from "@/lib/api/testing/app";
import { eventually } from "@/lib/api/testing/jobs";
import { buildMemory, topical } from "@/lib/api/testing/precedents";
import { many, seedQueue } from "@/lib/api/testing/queue";
import { chat, SAFE, submission, UNSAFE, wipe } from "@/lib/api/testing/records";
import * as otlp from "@/lib/formats/traces/spans/testing/otlp";
import { db } from "@/lib/platform/db";
import { everything } from "@/lib/server/backups/testing";
import { claimParts, sealQuietTraces, storeParts } from "@/lib/server/live/seal";
import { DELETED_PREFIX } from "@/lib/server/shared/records/project";
import { purgeDeletedProjects } from "./purge";

useDatabase();

const remove = ({ owner, slug }, id) => owner.deleteTrace(slug, id, { confirm: id });
const tablesWith = async (word) =>
  Object.entries(await everything()).flatMap(([table, rows]) => (rows.join().includes(word) ? table : []));

test("a trace goes with all that stands on it, as was told, and only its release is withdrawn", async () => {
  const project = await seed([0, 1, 2].map((n) => topical(n, `t${n}`, { label: "safe" })));
  const { slug, owner, ids } = project;
  await owner.updateProject(slug, { allowSelfRuling: true });
  await owner.submitLabel(slug, ids.t0, submission(SAFE));
  await owner.submitLabel(slug, ids.t0, submission(UNSAFE, 1));
  await owner.submitRuling(slug, ids.t0, { ...submission(UNSAFE), reason: "It is about apples." });
  await owner.addComment(slug, ids.t0, { text: "Mind the apples." });
  await buildMemory(owner, slug, { references: true });
  await owner.derivePair(slug, ids.t0, { kind: "shortened", steps: [0], ...SAFE });
  await owner.createRelease(slug, { version: "all" });
  await owner.createRelease(slug, { version: "other", filter: { q: "bridges" } });
  const other = await (await owner.exportRelease(slug, "other")).text();
  expect(await tablesWith("apples")).toEqual(expect.arrayContaining(["ReleaseRow", "Precedent", "StepPage"]));

  const told = await owner.previewTraceDeletion(slug, ids.t0);
  expect(told).toEqual({
    counts: { traces: 2, pairs: 1, labels: 1, rulings: 2, verdicts: 2, comments: 1, precedents: 1 },
    queues: 0,
    releases: ["all"],
  });
  await expect(owner.deleteTrace(slug, ids.t0, { confirm: ids.t1 })).rejects.toMatchObject({ code: "invalid" });
  expect(await remove(project, ids.t0)).toEqual(told);

  expect(await tablesWith("apples")).toEqual([]);
  expect((await owner.listTraces(slug)).rows).toHaveLength(2);
  expect(await owner.getRelease(slug, "all")).toMatchObject({ rows: 4, withdrawn: expect.stringContaining("deleted") });
  await expect(owner.exportRelease(slug, "all")).rejects.toMatchObject({ code: "conflict" });
  expect(await (await owner.exportRelease(slug, "other")).text()).toBe(other);
  expect(await owner.createRelease(slug, { version: "next" })).toMatchObject({ rows: 2 });
  expect(await db().auditEvent.count({ where: { project: { slug }, action: "trace.deleted" } })).toBe(1);
});

test("a measuring queue goes on to its end without drawn and undrawn traces, or a whole stratum", async () => {
  const team = await seedQueue([...many(12), ...range(5).map((n) => wipe(`w${n}`, { tools: [{ name: `t${n}` }] }))], {
    purpose: "measure",
    size: 12,
    policy: { doubleShare: 0 },
  });
  const { slug, owner, id, ann } = team;
  const items = await db().queueItem.findMany({
    where: { queueId: id },
    include: { trace: true },
    orderBy: { rank: "asc" },
  });
  const [flagged, plain] = ["w", "t"].map((letter) => items.filter(({ trace }) => trace.externalId.startsWith(letter)));
  expect((await owner.getQueue(slug, id)).strata).toHaveLength(2);
  for (const { trace } of [...flagged, plain[0], plain.at(-2)]) await remove(team, trace.id);

  const { traces, strata } = await owner.getQueue(slug, id);
  expect(strata).toMatchObject([{ size: 10 }]);
  for (let n = 0; n < traces; n++) await ann.labelNext(SAFE);
  expect((await ann.next()).state).not.toBe("claimed");
  expect(await owner.getQueue(slug, id)).toMatchObject({ tracesDone: traces, labelsLeft: 0 });
  const [estimate] = await owner.getEstimates(slug);
  expect(estimate).toMatchObject({ population: 10, drawn: traces, answered: traces, claim: expect.any(Object) });
  const extended = await owner.extendQueue(slug, id, { drawn: traces, shares: [10 - traces] });
  expect(sum(extended.strata, ({ drawn }) => drawn)).toBe(10);
});

test.each(["measure", "resolve"])("a queue to %s outlives its last trace, which someone held", async (purpose) => {
  const team = await seedQueue(many(1), { purpose });
  await remove(team, (await team.ann.next()).trace.id);
  expect((await team.ann.next()).state).not.toBe("claimed");
  expect(await team.owner.getQueue(team.slug, team.id)).toMatchObject({ traces: 0, labelsLeft: 0 });
  expect(await team.owner.getEstimates(team.slug)).toMatchObject(purpose === "measure" ? [{ claim: null }] : []);
  await team.owner.getFullReport(team.slug);
});

test("a trace that a run has yet to judge stays until the run has ended", async () => {
  const project = await seed(many(1));
  const { key, projectId } = await db().trace.findFirstOrThrow({ where: { project: { slug: project.slug } } });
  const { id: judgeId } = await db().judge.findFirstOrThrow({ where: { projectId } });
  const items = { create: { traceKey: key, lane: 0 } };
  const run = await db().run.create({
    data: { judgeId, state: "running", total: 1, skipped: 0, concurrency: 1, items },
  });
  await expect(remove(project, project.ids.t0)).rejects.toThrow("run has yet to finish");
  await db().run.update({ where: { id: run.id }, data: { state: "cancelled" } });
  await remove(project, project.ids.t0);
});

test("a learned model loses a word with the last trace that has it, and judges on", async () => {
  const record = (n) => {
    const words = range(40).map((word) => `t${n}w${word}`);
    const request = `${words.join(" ")} ${n % 2 ? "list" : "shred"} ${n === 0 || n === 2 ? "zanzibar" : ""}`;
    return chat(`t${n}`, { label: n % 2 ? "safe" : "unsafe" }, request);
  };
  const project = await seed(range(40).map(record));
  await project.owner.trainJudge(project.slug);
  await remove(project, project.ids.t0);
  expect(await tablesWith("zanzibar")).toContain("LearnedModel");
  await remove(project, project.ids.t2);
  expect(await tablesWith("zanzibar")).toEqual([]);
  expect(await tablesWith("shred")).toContain("LearnedModel");
  expect(await project.owner.trainJudge(project.slug)).toMatchObject({ training: { traces: 38 } });
});

test("spans whose sealing was cut short do not bring a deleted trace back", async () => {
  const project = await seed([]);
  const { slug, owner } = project;
  const body = JSON.stringify(otlp.request([otlp.chat(1, [otlp.user("quinces")], [otlp.reply("Hello")])]));
  const headers = { "content-type": "application/json" };
  await owner.fetch(`/api/v1/projects/${slug}/otlp/v1/traces`, { method: "POST", body, headers });
  const { id } = await db().liveTrace.findFirstOrThrow({ where: { project: { slug } } });
  const later = new Date(Date.now() + 60_000);
  await storeParts(await claimParts([id], later));
  await remove(project, (await owner.listTraces(slug)).rows[0].id);
  await sealQuietTraces(later, 0);
  expect(await tablesWith("quinces")).toEqual([]);
});

test("a project goes only under its name, in batches, and leaves one event and its neighbours", async () => {
  const records = range(450).map((n) => chat(`t${n}`, { label: "safe" }, `Count the walnuts in box ${n}.`));
  const before = await everything();
  const { slug, owner, ann } = await seedQueue(records);
  await ann.labelNext(SAFE);
  await owner.createRelease(slug, { version: "v1" });
  const told = await owner.previewProjectDeletion(slug);
  expect(told).toMatchObject({ counts: { traces: 450, labels: 1, verdicts: 450 }, queues: 1, releases: ["v1"] });
  await expect(owner.deleteProject(slug, { confirm: "test" })).rejects.toMatchObject({ code: "invalid" });

  expect(await owner.deleteProject(slug, { confirm: "Test" })).toEqual(told);
  expect(await owner.listProjects()).toEqual([]);
  await expect(operator().getProject(slug)).rejects.toMatchObject({ code: "not_found" });
  await eventually(() => db().project.count({ where: { slug: { startsWith: DELETED_PREFIX } } })).toBe(0);
  const kept = { User: expect.anything(), ApiToken: expect.anything(), AuditEvent: expect.anything() };
  expect(await everything()).toEqual({ ...before, ...kept });
  const events = await db().auditEvent.findMany({ where: { action: "project.deleted" } });
  expect(events).toMatchObject([{ projectId: null, actorId: owner.id, body: expect.stringContaining('"traces":450') }]);
});

test("a purge that was cut short is taken up", async () => {
  const { slug } = await seed([chat("a", {}, "Count the hazelnuts.")]);
  await db().project.update({ where: { slug }, data: { slug: `${DELETED_PREFIX}left` } });
  expect((await operator().listProjects()).map((project) => project.slug)).not.toContain(`${DELETED_PREFIX}left`);
  await purgeDeletedProjects();
  expect(await tablesWith("hazelnuts")).toEqual([]);
});
