import { listChanges } from "@/lib/core/changes";
import { applyCutoffs, describeCutoff, type Cutoff, type Cutoffs } from "@/lib/core/judging/cutoffs";
import { costOf, type JudgeSettings } from "@/lib/core/judging/judge-settings";
import { applyThreshold, verdictSchema, type Verdict } from "@/lib/core/judging/verdict";
import { own } from "@/lib/core/questions/answers";
import { db, takeAdvisoryLock, transaction } from "@/lib/platform/db";
import { judgeRow } from "@/lib/platform/db/rows";
import { execute, join, queryRow, sql, type Sql, type SqlClient } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import { recordAudit } from "@/lib/server/shared/access/audit";
import type { Access } from "@/lib/server/shared/access/permissions";
import { answerScoreColumn } from "@/lib/server/shared/answer-columns";
import { inBatches } from "@/lib/server/shared/records/batches";
import { lockTraces, refreshSummaries } from "@/lib/server/shared/summaries/summary";
import { toConfigured } from "./configured";
import { rewriteVerdicts, toVerdictRow } from "./verdicts";
import { cutoffsOf, type JudgeRow } from "./versions";

/** A judge that calls no endpoint has no `threshold`. */
export type Thresholds = { threshold: number | undefined; cutoffs: Cutoffs; prices?: JudgeSettings["prices"] };

export const thresholdsOf = (row: JudgeRow): Thresholds => ({
  threshold: toConfigured(row)?.settings.threshold,
  cutoffs: cutoffsOf(row),
  prices: toConfigured(row)?.settings.prices,
});

/** The judge's thresholds, which cannot move until the transaction ends. */
export async function holdThresholds(tx: SqlClient, judgeId: number): Promise<Thresholds> {
  return thresholdsOf(await queryRow(tx, judgeRow, sql`SELECT * FROM "Judge" WHERE id = ${judgeId} FOR SHARE`));
}

/** Gives a verdict that was made without prices its cost. One that has a cost keeps it, as what was paid then. */
function withCost(verdict: Verdict, prices: Thresholds["prices"]): Verdict {
  const { usage } = verdict;
  if (!prices || usage?.cost !== null || usage.inputTokens === null) return verdict;
  const cost = costOf(prices, usage.inputTokens, usage.outputTokens ?? 0, usage.cachedInputTokens);
  return { ...verdict, usage: { ...usage, cost } };
}

/** The verdict as it is under its judge's present thresholds and prices. */
export function atThresholds(given: Verdict, { threshold, cutoffs, prices }: Thresholds): Verdict {
  const verdict = withCost(given, prices);
  const isMoved = verdict.threshold !== undefined && threshold !== undefined;
  return applyCutoffs(isMoved ? applyThreshold(verdict, threshold) : verdict, cutoffs);
}

/** The verdict `v` was made under other thresholds than these, or before there were prices. */
function isBehind({ threshold, cutoffs, prices }: Thresholds): Sql {
  const tests = Object.entries(cutoffs).map(([key, cutoff]) => {
    const score = answerScoreColumn(key);
    const isYes =
      "atLeast" in cutoff ? sql`${score} >= ${cutoff.atLeast}::float8` : sql`${score} <= ${cutoff.atMost}::float8`;
    return sql`(${isYes}) <> (v.answers ->> ${key}::text = 'yes')`;
  });
  if (prices) tests.push(sql`v.cost IS NULL`);
  return sql`(${join([sql`v.threshold <> ${threshold ?? null}::float8`, ...tests], " OR ")})`;
}

/** Adds costs that are known only now to the runs that made these verdicts. */
async function addToRuns(tx: SqlClient, judgeId: number, priced: { traceKey: number; cost: number | null }[]) {
  if (priced.length === 0) return;
  await execute(
    tx,
    sql`
      UPDATE "Run" SET spent = spent + late.cost FROM (
        SELECT sum(v.cost) AS cost, (
          SELECT max(r.id) FROM "RunItem" i JOIN "Run" r ON r.id = i."runId"
          WHERE i."traceKey" = v.key AND i.outcome IS NOT NULL AND r."judgeId" = ${judgeId} AND r."scorerId" IS NULL) AS run
        FROM unnest(${priced.map(({ traceKey }) => traceKey)}::int[], ${priced.map(({ cost }) => cost)}::float8[]) v(key, cost) GROUP BY 2) late
      WHERE id = late.run`,
  );
}

/** Updates stored verdicts after a threshold has changed or prices have come, each in one transaction with its trace's summary. */
export async function applyStoredThreshold(judge: JudgeRow): Promise<void> {
  const { id: judgeId, settings, cutoffs } = judge;
  const behind = sql`EXISTS (SELECT FROM "Verdict" v WHERE v."traceKey" = t.key AND v."judgeId" = ${judgeId} AND ${isBehind(thresholdsOf(judge))})`;
  for await (const keys of inBatches(judge.projectId, 500, behind)) {
    await transaction(async (tx) => {
      const latest = await holdThresholds(tx, judgeId);
      await lockTraces(tx, keys);
      const rows = await tx.verdict.findMany({ where: { judgeId, traceKey: { in: keys } } });
      const changed = rows.map((row) =>
        toVerdictRow(row.traceKey, judgeId, atThresholds(parseStored(verdictSchema, row.body), latest)),
      );
      await rewriteVerdicts(tx, changed);
      await refreshSummaries(tx, keys);
      await addToRuns(
        tx,
        judgeId,
        changed.filter(({ cost }, at) => cost !== null && rows[at]?.cost === null),
      );
    });
  }
  await db().judge.updateMany({ where: { id: judgeId, settings, cutoffs }, data: { thresholdPending: false } });
}

/** Finishes what a stopped process left undone. */
export async function applyStaleThresholds(): Promise<void> {
  for (const judge of await db().judge.findMany({ where: { thresholdPending: true } }))
    await applyStoredThreshold(judge);
}

/** Moves the threshold from which a judge's score answers a question with yes, and has its verdicts follow. */
export async function storeCutoff(
  access: Access,
  { id, name, version }: JudgeRow,
  question: string,
  cutoff: Cutoff,
): Promise<void> {
  const judge = await transaction(async (tx) => {
    await takeAdvisoryLock(tx, "judges", access.project.id);
    const before = cutoffsOf(await tx.judge.findUniqueOrThrow({ where: { id } }));
    const fieldsOf = (one: Cutoff | undefined) => ({ [`cutoff:${question}`]: one && describeCutoff(one) });
    const changes = listChanges(fieldsOf(own(before, question)), fieldsOf(cutoff));
    if (changes.length > 0) await recordAudit(tx, access, "judge.saved", { judge: name, version, changes });
    const cutoffs = JSON.stringify({ ...before, [question]: cutoff });
    return tx.judge.update({ where: { id }, data: { cutoffs, thresholdPending: true } });
  });
  await applyStoredThreshold(judge);
}
