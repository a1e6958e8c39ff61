import { sum } from "d3-array";
import { z } from "zod";
import { AppError } from "@/lib/core/errors";
import { traceFilterSchema } from "@/lib/core/filters/trace-filter";
import { answerSchema, definiteSchema } from "@/lib/core/questions/standard";
import type { Case } from "@/lib/core/stats/fit-cascade";
import { db } from "@/lib/platform/db";
import { join, queryRow, queryRows, sql, type Sql } from "@/lib/platform/db/sql";
import { loadStrata } from "@/lib/server/queues/draw";
import { measuringQueues } from "@/lib/server/reports/estimates";
import type { Scope } from "@/lib/server/reports/scope";
import { answerColumn, summaryColumn } from "@/lib/server/shared/answer-columns";
import { seededRandomOf } from "@/lib/server/shared/filters/trait-terms";
import type { JudgeRow } from "@/lib/server/shared/judges/versions";
import type { StoredQueue } from "@/lib/server/shared/records/queues";

/** From this share up, a project's answers count as a sample of all its traces, and the few without one as errors. */
const NEARLY_ALL = 0.95;

export type Sample = {
  queue: StoredQueue | null;
  cases: Case[];
  probabilities: number[];
  /** The queue's strata as they stand, with the waves that are still being labelled. */
  strata: { size: number; drawn: number }[];
};

const independent = ({ measured, standard }: Scope) =>
  sql`(CASE WHEN ${summaryColumn("basis", standard)} <> 'assisted' THEN ${measured} END)`;

const caseRow = z.object({
  stratum: z.number(),
  said: z.array(
    z
      .object({ answer: answerSchema.nullable(), score: z.number().nullable(), confidence: z.number().nullable() })
      .nullable(),
  ),
  drawn: z.object({ gold: definiteSchema.nullable(), randomValue: z.number() }).nullable(),
});

function loadCases(
  scope: Scope,
  judges: JudgeRow[],
  from: { tables: Sql; stratum: Sql; drawn: Sql; seed: string },
): Promise<Case[]> {
  const said = judges.map(
    ({ id }) => sql`(
    SELECT json_build_object('answer', ${answerColumn(scope.standard)}, 'score', v.score, 'confidence', v.confidence)
    FROM "Verdict" v WHERE v."traceKey" = t.key AND v."judgeId" = ${id})`,
  );
  return queryRows(
    db(),
    caseRow,
    sql`
      SELECT ${from.stratum} AS stratum, json_build_array(${join(said, ", ")}) AS said,
        CASE WHEN ${from.drawn} THEN json_build_object('gold', ${independent(scope)}, 'randomValue', ${seededRandomOf(`${from.seed} thinning`)}) END AS drawn
      FROM ${from.tables} WHERE ${scope.where} AND t."goldStrict" <> 'excluded'`,
  );
}

/** A wave that is still being labelled is left out whole: people finish the easy traces first. */
async function queueSample(scope: Scope, judges: JudgeRow[], queue: StoredQueue): Promise<Sample | null> {
  const open = await db().queueItem.aggregate({ where: { queueId: queue.id, waiting: true }, _min: { wave: true } });
  if (open._min.wave === 1 || !queue.policy.blind) return null;
  const cases = await loadCases(scope, judges, {
    tables: sql`"Trace" t JOIN "QueueItem" i ON i."traceKey" = t.key AND i."queueId" = ${queue.id}`,
    stratum: sql`i.stratum`,
    drawn: sql`i.wave < ${open._min.wave ?? 1e9}`,
    seed: queue.seed,
  });
  const probabilities = queue.strata.map((_, at) => {
    const own = cases.filter(({ stratum }) => stratum === at);
    return sum(own, ({ drawn }) => Number(drawn !== null)) / (own.length || 1);
  });
  return { queue, cases, probabilities, strata: await loadStrata(db(), queue) };
}

const shareRow = z.object({ share: z.number().nullable() });

async function census(scope: Scope, judges: JudgeRow[]): Promise<Sample | null> {
  const { share } = await queryRow(
    db(),
    shareRow,
    sql`
      SELECT avg((${independent(scope)} IS NOT NULL)::int)::float8 AS share FROM "Trace" t WHERE ${scope.where} AND t."goldStrict" <> 'excluded'`,
  );
  if ((share ?? 0) < NEARLY_ALL) return null;
  const cases = await loadCases(scope, judges, { tables: sql`"Trace" t`, stratum: sql`0`, drawn: sql`true`, seed: "" });
  return { queue: null, cases, probabilities: [1], strata: [] };
}

/** The traces on which to fit a cascade of these judges; null where no labels were drawn at random. */
export async function findSample(scope: Scope, judges: JudgeRow[], queueId?: number): Promise<Sample | null> {
  const queues = (await measuringQueues(scope)).filter(({ id }) => queueId === undefined || id === queueId);
  if (queueId !== undefined && queues.length === 0)
    throw new AppError("invalid", "queue: there is no such measuring queue.");
  let sample = queueId === undefined ? await census(scope, judges) : null;
  for (const queue of queues) sample ??= await queueSample(scope, judges, queue);
  return sample;
}

const UNFILTERED = Object.keys(traceFilterSchema.parse({ pair: "none" }));

export const isNarrowed = ({ filter }: StoredQueue) => Object.keys(filter).some((word) => !UNFILTERED.includes(word));
