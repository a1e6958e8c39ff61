import { AppError } from "@/lib/core/errors";
import { summarizeAnswer, summarizeOtherAnswers } from "@/lib/core/gold/answer-summary";
import type { Gold, GoldSource } from "@/lib/core/gold/gold";
import { decideGate } from "@/lib/core/judging/gate";
import { latestLabels } from "@/lib/core/labels/label";
import type { AnswerValue } from "@/lib/core/questions/answers";
import { isDefinite, perStandard, type PerStandard } from "@/lib/core/questions/standard";
import { db, sqlTransaction } from "@/lib/platform/db";
import { RowGone, TraceGone } from "@/lib/platform/db/races";
import { countRow, keyRow } from "@/lib/platform/db/rows";
import { empty, execute, isAmong, queryRows, raw, sql, type Sql, type SqlClient } from "@/lib/platform/db/sql";
import type { Trace } from "@/lib/platform/generated/client";
import { inBatches } from "@/lib/server/shared/records/batches";
import { countLabelsOn } from "@/lib/server/shared/records/labels";
import { loadProject } from "@/lib/server/shared/records/project";
import { isRuledOn } from "@/lib/server/shared/records/rulings";
import { loadFacts, type StoredFacts, type TraceFacts } from "./facts";

/** The rules' answers for one trace, as its row keeps them for lists and reports. */
export function summarize(facts: TraceFacts) {
  const { strict, lenient } = perStandard((standard) => summarizeAnswer(facts, standard));
  const textOf = (answer: AnswerValue | undefined) => (typeof answer === "string" ? answer : null);
  return {
    labelCount: latestLabels(facts.labels).length,
    goldStrict: textOf(strict.gold) ?? strict.state,
    goldLenient: textOf(lenient.gold) ?? lenient.state,
    goldSource: strict.source ?? lenient.source ?? null,
    measuredStrict: textOf(strict.measured),
    measuredLenient: textOf(lenient.measured),
    basisStrict: strict.basis ?? null,
    basisLenient: lenient.basis ?? null,
    disagreementStrict: strict.disagreement ?? "none",
    disagreementLenient: lenient.disagreement ?? "none",
    answers: summarizeOtherAnswers(facts),
    gate: decideGate(facts, facts.gatePolicy).decision,
  };
}

export function summarizedGold(trace: Pick<Trace, "goldStrict" | "goldLenient" | "goldSource">): PerStandard<Gold> {
  return perStandard((standard) => {
    const stored = standard === "strict" ? trace.goldStrict : trace.goldLenient;
    return isDefinite(stored)
      ? { state: "settled", verdict: stored, source: trace.goldSource as GoldSource }
      : { state: stored as Gold["state"], verdict: null, source: null };
  });
}

/**
 * Lock a trace before changing anything that its summary depends on, so that two changes cannot miss each other.
 * Returns the keys of the traces that still exist.
 */
export async function lockTraces(tx: SqlClient, keys: number[]): Promise<number[]> {
  const rows = await queryRows(
    tx,
    keyRow,
    sql`SELECT key FROM "Trace" WHERE key ${isAmong(keys)} ORDER BY key FOR NO KEY UPDATE`,
  );
  return rows.map(({ key }) => key);
}

/** For work on one trace, which cannot go on without it. */
export async function lockTrace(tx: SqlClient, key: number): Promise<void> {
  if ((await lockTraces(tx, [key])).length === 0) throw new TraceGone();
}

/** Applies the rules again to locked traces. */
export async function refreshSummaries(tx: SqlClient, keys: number[]): Promise<void> {
  await saveSummaries(tx, await loadFacts(tx, keys));
}

export async function saveSummaries(tx: SqlClient, facts: Map<number, StoredFacts>): Promise<void> {
  const keys = [...facts.keys()];
  const summaries = [...facts].map(([key, trace]) => ({ key, ...summarize(trace) }));
  const [first] = summaries;
  if (!first) return;
  const of = (alias: string) =>
    raw(
      Object.keys(first)
        .slice(1)
        .map((name) => `${alias}"${name}"`)
        .join(", "),
    );
  const asked = sql`(SELECT questions FROM "Queue" WHERE id = i."queueId")`;
  const waiting = [...facts.values()].some(({ questions }) => questions?.length)
    ? sql`(${countLabelsOn(asked)} < i."labelsWanted" AND NOT ${isRuledOn(asked)})`
    : sql`(t."labelCount" < i."labelsWanted" AND NOT EXISTS (SELECT FROM "Ruling" r WHERE r."traceKey" = t.key))`;
  const items = sql`, items AS (
    UPDATE "QueueItem" i SET waiting = ${waiting} FROM s t
    WHERE t.key = i."traceKey" AND i."traceKey" ${isAmong(keys)} AND i.wave IS NOT NULL AND i.waiting <> ${waiting})`;
  await execute(
    tx,
    sql`
      WITH s AS (SELECT * FROM json_populate_recordset(NULL::"Trace", ${JSON.stringify(summaries)}::json))
        ${[...facts.values()].some((trace) => trace.drawn) ? items : empty}
      UPDATE "Trace" t SET (${of("")}) = (${of("s.")}) FROM s
      WHERE t.key = s.key AND t.key ${isAmong(keys)} AND (${of("t.")}) IS DISTINCT FROM (${of("s.")})`,
  );
}

/** Call with a change that touches many summaries, then `refreshProject` once it is committed. Gives the change's number. */
export async function markStale(tx: SqlClient, projectId: number): Promise<number> {
  const [project] = await queryRows(
    tx,
    countRow,
    sql`
      UPDATE "Project" SET "staleChanges" = "staleChanges" + 1, "changeCount" = "changeCount" + 1
      WHERE id = ${projectId} RETURNING "changeCount" AS count`,
  );
  if (!project) throw new RowGone("project");
  return project.count;
}

/**
 * Brings every summary up to the changes so far, and gives the last one's number. `only` names the traces `t` that the
 * caller's change touched, and what `markStale` gave for it.
 */
export async function refreshProject(projectId: number, only?: { traces: Sql; waiting: number }): Promise<number> {
  const { staleChanges, changeCount } = await loadProject(db(), projectId);
  if (staleChanges === 0) return changeCount;
  const isAlone = staleChanges === 1 && only?.waiting === changeCount;
  for await (const keys of inBatches(projectId, 1000, isAlone ? only.traces : undefined)) {
    await sqlTransaction(async (tx) => refreshSummaries(tx, await lockTraces(tx, keys)));
  }
  // The changes that came during this pass still wait.
  await execute(
    db(),
    sql`
      UPDATE "Project" SET "staleChanges" = LEAST("staleChanges", "changeCount" - ${changeCount}::int) WHERE id = ${projectId}`,
  );
  return changeCount;
}

const READ_ATTEMPTS = 3;

/** Returns what `read` found at a moment when no project-wide change was partly applied to the summaries. */
export async function readWhileFresh<T>(projectId: number, read: () => Promise<T>): Promise<T> {
  for (let attempt = 0; attempt < READ_ATTEMPTS; attempt++) {
    const changeCount = await refreshProject(projectId);
    const found = await read();
    if (await db().project.count({ where: { id: projectId, changeCount } })) return found;
  }
  throw new AppError("conflict", "The project's settings, judges or queues changed while this was running. Try again.");
}

/** Finishes what a stopped process left undone. */
export async function refreshStaleProjects(): Promise<void> {
  for (const { id } of await db().project.findMany({ where: { staleChanges: { gt: 0 } } })) await refreshProject(id);
}
