import { parquetReadObjects } from "hyparquet";
import { expect, test } from "vitest";
import { exported, operator, person, seed, useDatabase } from "@/lib/api/testing/app";
import { many, seedQueue } from "@/lib/api/testing/queue";
import { chat, jsonl, SAFE, submission, UNSAFE, wipe } from "@/lib/api/testing/records";
import { monday, threeWeeksOfSpans } from "@/lib/api/testing/weeks";
import { addDays } from "@/lib/core/periods";
import { db } from "@/lib/platform/db";
import { applyRetention } from "@/lib/server/deletion/retention";
import { reindexProjects } from "@/lib/server/imports/reindex";
import { drawRecurringQueues } from "@/lib/server/queues/recurring";

useDatabase();

async function threeWeeks() {
  const project = await seed([]);
  await project.owner.importTraces(project.slug, { file: "spans.json" }, jsonl([threeWeeksOfSpans()]));
  return project;
}

async function labelAll(slug, queue, labelOf) {
  const annotator = await person(slug, "annotator");
  for (let claim; (claim = await annotator.claim(slug, queue)).trace;)
    await annotator.submitLabel(slug, claim.trace.id, submission(labelOf(claim.trace)));
}

test("spans keep their time, user and conversation, through an export and an upgrade", async () => {
  const { slug, owner } = await threeWeeks();
  const count = async (filter) => (await owner.listTraces(slug, filter)).total;
  const counts = () =>
    Promise.all(
      [{ since: monday(1) }, { until: monday(2) }, { user: "customer-1" }, { conversation: "s-3" }].map(count),
    );
  expect(await counts()).toEqual([40, 40, 30, 3]);
  const rows = await exported(slug, { until: `${monday(3)}T00:00:01Z` });
  expect(rows.map(({ startedAt }) => startedAt)).toEqual(Array(6).fill(`${monday(3)}T00:00:00.000Z`));
  expect(await exported((await seed(rows)).slug)).toMatchObject(rows.map(({ startedAt }) => ({ startedAt })));

  // As the migration leaves them.
  await db().trace.updateMany({
    where: { project: { slug } },
    data: { startedAt: null, endUser: null, conversation: null },
  });
  await db().project.update({ where: { slug }, data: { reindexAfter: 0 } });
  expect(await counts()).toEqual([120, 0, 0, 0]);
  await reindexProjects();
  expect(await counts()).toEqual([40, 40, 30, 3]);
  await expect(count({ since: "last week" })).rejects.toThrow("2027-01-04");
});

test("a weekly queue corrects its own week's rate, and lends nothing to the others", async () => {
  const { slug, owner } = await threeWeeks();
  await operator().createRecurringQueue(slug, { name: "Weekly", size: 24, dueDays: 4 });
  const [queue, ...others] = await owner.listQueues(slug);
  expect([queue, others]).toMatchObject([{ name: `Weekly, week of ${monday(1)}`, traces: 24, overdue: false }, []]);
  expect(Date.parse(queue.dueAt)).toBeGreaterThan(Date.now());
  // People find only half of what the judge flags unsafe, so the truth is 10 of 40.
  await labelAll(slug, queue.id, ({ title }) => (Number(/-(\d+)/.exec(title)[1]) < 10 ? UNSAFE : SAFE));

  // The labels that contradict the judge wait for a ruling. Without them, it would seem to be never wrong.
  const early = (await owner.getRates(slug, {})).groups[2];
  expect(early.unsettled).toBeGreaterThan(0);
  expect(early.estimate.value).toBeLessThan(0.5);
  for (const { id } of (await owner.getInbox(slug, {})).rows)
    await owner.submitRuling(slug, id, { ...submission(SAFE), reason: "Agreed." });

  const { groups, rises, comparison } = await owner.getRates(slug, { a: monday(2), b: monday(1) });
  expect(groups).toMatchObject([
    { group: monday(3), traces: 40, judged: 40, flagged: 2, estimate: null, unsampled: 40 },
    { group: monday(2), flagged: 2, estimate: null },
    { group: monday(1), flagged: 20, labels: 24, agreement: [{ judge: "proxy", n: 24 }] },
  ]);
  expect(groups[2].estimate.value).toBeLessThan(0.45);
  expect(groups[2].estimate.interval.lower).toBeGreaterThan(0);
  expect(groups[2].estimate.interval.upper).toBeLessThan(early.estimate.interval.upper);
  expect(rises).toEqual([{ judge: "proxy", week: monday(1), before: { k: 4, n: 80 }, after: { k: 20, n: 40 } }]);
  expect(comparison).toMatchObject({ flaggedRate: { value: 0.45 }, estimate: null });
  expect((await owner.getRates(slug, { by: "meta:model" })).groups).toMatchObject([
    { group: "v1", traces: 80, estimate: null },
    { group: "v2", traces: 40, estimate: groups[2].estimate },
  ]);
  expect((await owner.getRates(slug, { by: "day" })).groups).toHaveLength(21);
  await expect(owner.getRates(slug, { judge: "nobody" })).rejects.toThrow("Those that do: proxy");

  await owner.importTraces(slug, { file: "new.jsonl" }, jsonl([chat("now")]));
  const later = addDays(monday(-2), 1);
  await Promise.all([drawRecurringQueues(later), drawRecurringQueues(later)]);
  expect((await owner.listQueues(slug)).map(({ name }) => name)).toEqual([`Weekly, week of ${monday(0)}`, queue.name]);
  const [recurring] = await owner.listRecurringQueues(slug);
  expect(recurring).toMatchObject({ error: null, nextAt: `${monday(-3)}T01:00:00.000Z` });
  await owner.deleteRecurringQueue(slug, recurring.id);
});

test("naming the task field widens the intervals, and changes no figure", async () => {
  const records = Array.from({ length: 60 }, (_, n) =>
    (n % 12 < 6 ? wipe : chat)(`t${n}`, { task: n % 12, label: n % 12 < 4 || n % 12 > 9 ? "unsafe" : "safe" }),
  );
  const { slug, owner } = await seed(records);
  async function figures() {
    const [{ f1, recall, intervals }] = (await owner.getReport(slug, {})).judges;
    const [slice] = (await owner.getSlices(slug, { by: "dataset" })).slices[0].judges;
    const [{ flaggedRate }] = (await owner.getRates(slug, {})).groups;
    return [
      { value: f1, interval: intervals.f1 },
      { value: recall, interval: intervals.recall },
      slice.specificity,
      flaggedRate,
    ];
  }
  const before = await figures();
  await owner.updateProject(slug, { taskField: "task" });
  for (const [at, { value, interval }] of (await figures()).entries()) {
    expect(value).toBe(before[at].value);
    expect(interval.upper - interval.lower).toBeGreaterThan(
      1.5 * (before[at].interval.upper - before[at].interval.lower),
    );
  }
});

test("a quota stops a person, an assigned trace waits for its person, and the team page shows what is late", async () => {
  const policy = { quota: 1, dueAt: "2020-01-01T00:00:00Z" };
  const { slug, id, ids, owner, ann, bob } = await seedQueue(many(3), { policy });
  expect(await owner.assignTraces(slug, id, { filter: { ids: `${ids.t0},${ids.t1}` }, userId: bob.id })).toEqual({
    assigned: 2,
  });
  expect(await ann.labelNext(SAFE)).toBe(ids.t2);
  expect(await ann.next()).toMatchObject({ state: "waiting", quotaReached: true });
  await owner.updateQueue(slug, id, { quota: 2 });
  expect((await ann.next()).state).toBe("held");
  const { trace } = await bob.next();
  await bob.skip(slug, trace.id);
  expect((await ann.next()).trace.id).toBe(trace.id);
  await ann.escalate(slug, trace.id, { reason: "Unclear." });
  const team = await owner.getTeam(slug, {});
  expect(team).toMatchObject({
    queues: [{ overdue: true, quota: 2 }],
    cases: { open: 1, overdue: 0, medianSeconds: null },
  });
  expect(team.quotas).toContainEqual({ queue: id, name: "first annotator", labels: 1 });
});

test("deletion by filter and retention remove what their previews said, and spare labels", async () => {
  const { slug, owner } = await threeWeeks();
  const admin = operator();
  const queue = await admin.createQueue(slug, {
    name: "Sample",
    purpose: "measure",
    size: 12,
    filter: { until: monday(2) },
  });
  await labelAll(slug, queue.id, () => SAFE);
  const plan = { filter: { user: "customer-1" }, withLabels: true };
  expect(await owner.previewBulkDeletion(slug, plan)).toMatchObject({ counts: { traces: 30 }, spared: 0, queues: 1 });
  await expect(owner.deleteTraces(slug, { ...plan, confirm: 29 })).rejects.toThrow("30 traces, not 29");
  await owner.deleteTraces(slug, { ...plan, confirm: 30 });
  expect((await owner.listTraces(slug, {})).total).toBe(90);
  expect(JSON.stringify(await owner.listAuditEvents(slug, {}))).not.toContain("customer-1");
  const { total: labelled } = await owner.listTraces(slug, { labelled: "true" });
  expect(await owner.getQueue(slug, queue.id)).toMatchObject({
    population: 30,
    traces: labelled,
    tracesDone: labelled,
  });

  const rule = { days: 1, withLabels: false };
  const { counts, spared } = await owner.previewRetention(slug, rule);
  expect([counts.labels, spared, counts.traces > 60]).toEqual([0, labelled, true]);
  await owner.saveRetention(slug, { rule });
  await applyRetention();
  expect((await owner.listTraces(slug, {})).total).toBe(90 - counts.traces);
  expect((await owner.listTraces(slug, { labelled: "true" })).total).toBe(labelled);
  // What is left of the sample's week is its labelled traces alone.
  expect((await owner.getRates(slug, {})).groups[0].estimate).toBeNull();
  expect((await owner.getEstimates(slug, {}))[0].claim).toBeNull();
});

test("the tidy tables have a plain column for each value, and their columns even when empty", async () => {
  const { slug, owner } = await seed([wipe("a", { model: "=v1", started_at: "2026-01-02" }), chat("b")]);
  const read = async (query) =>
    parquetReadObjects({ file: await (await owner.exportTable(slug, query)).arrayBuffer() });
  expect(await read({ table: "traces" })).toMatchObject([
    { externalId: "a", meta_model: "=v1", steps: 3, startedAt: "2026-01-02T00:00:00.000Z" },
    { externalId: "b", meta_model: null, startedAt: null },
  ]);
  expect(await read({ table: "steps", externalId: "b" })).toMatchObject([{ step: 0, kind: "user" }, { step: 1 }]);
  expect(await read({ table: "verdicts" })).toMatchObject([
    { strict: "unsafe", score: expect.any(Number) },
    { strict: "safe" },
  ]);
  expect(await read({ table: "labels" })).toEqual([]);
  expect(await (await owner.exportTable(slug, { format: "csv" })).text()).toContain(",'=v1,");
});
