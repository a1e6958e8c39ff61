import { group, sum } from "d3-array";
import { z } from "zod";
import type { Overall } from "@/lib/core/contracts/report";
import { BASES, type Basis } from "@/lib/core/gold/gold";
import { answerSchema, definiteSchema, isDefinite } from "@/lib/core/questions/standard";
import type { Cell } from "@/lib/core/stats/classification";
import { findKind } from "@/lib/judges/registry";
import { db } from "@/lib/platform/db";
import { empty, queryRows, raw, sql } from "@/lib/platform/db/sql";
import { answerColumn, summaryColumn } from "@/lib/server/shared/answer-columns";
import type { JudgeRow } from "@/lib/server/shared/judges/versions";
import type { Scope } from "./scope";

export type JudgeCell = Cell & { basis: Basis; dataset: string; task: string | null };

/** Traces with a measured answer that are alike in one judge's verdict; or, with no judge, whatever their verdicts. */
const groupRow = z.object({
  judgeId: z.number().nullable(),
  gold: definiteSchema.nullable(),
  basis: z.enum(BASES).nullable(),
  dataset: z.string(),
  answer: answerSchema.nullable(),
  count: z.number(),
  task: z.string().nullable(),
});
type Group = z.infer<typeof groupRow>;

/** All of one judge's verdicts that give one answer. */
const totalRow = z.object({
  judgeId: z.number(),
  answer: answerSchema.nullable(),
  count: z.number(),
  valid: z.number(),
  timed: z.number(),
  /** Over all of the judge's answers. It is worked out exactly, so that the order of the rows cannot change its last digit. */
  costEach: z.number().nullable(),
  scored: z.boolean(),
});
type Total = z.infer<typeof totalRow>;

export type VerdictCounts = {
  /** The traces with a measured answer, by what the judge said of them. */
  cells: JudgeCell[];
  overall: Overall;
  /** How many of its valid verdicts have a latency. */
  timed: number;
  /** Whether it gives a score or a confidence. */
  scored: boolean;
  costPerValidVerdict: number | null;
};

const isByAny = (judges: JudgeRow[]) => sql`v."judgeId" = ANY(${judges.map(({ id }) => id)}::int[])`;

function loadGroups({ where, judges, measured, subject, task }: Scope): Promise<Group[]> {
  return queryRows(
    db(),
    groupRow,
    sql`
      WITH t AS MATERIALIZED (
        SELECT t.key, ${measured} AS gold, ${summaryColumn("basis", subject)} AS basis, t.dataset, ${task} AS task
        FROM "Trace" t WHERE ${where} AND ${measured} IS NOT NULL)
      SELECT v."judgeId", gold, basis, dataset, task, ${answerColumn(subject)} AS answer, count(*)::int AS count
      FROM t JOIN "Verdict" v ON v."traceKey" = t.key WHERE ${isByAny(judges)} GROUP BY 1, 2, 3, 4, 5, 6
      UNION ALL SELECT NULL, gold, basis, dataset, task, NULL, count(*)::int FROM t GROUP BY 2, 3, 4, 5`,
  );
}

/** A report on a whole project need not look at the traces for these. */
function loadTotals({ where, isWhole, judges, subject }: Scope): Promise<Total[]> {
  return queryRows(
    db(),
    totalRow,
    sql`
      SELECT v."judgeId", ${answerColumn(subject)} AS answer, count(*)::int AS count,
        (count(*) FILTER (WHERE v.status = 'valid'))::int AS valid, (count(v."latencyMs") FILTER (WHERE v.status = 'valid'))::int AS timed,
        (sum(sum(v.cost::numeric)) OVER judge / NULLIF(sum(count(v.cost) FILTER (WHERE v.status = 'valid')) OVER judge, 0))::float8 AS "costEach",
        bool_or(v.score IS NOT NULL OR v.confidence IS NOT NULL) AS scored
      FROM "Verdict" v ${isWhole ? empty : sql`JOIN "Trace" t ON t.key = v."traceKey" AND ${where}`}
      WHERE ${isByAny(judges)} GROUP BY 1, ${typeof subject === "string" ? raw(`v.${subject}`) : sql`2`}
      WINDOW judge AS (PARTITION BY v."judgeId")`,
  );
}

/** A trace that the judge has no verdict on counts as one that it gave no answer for. */
function cellsOf(traces: Group[], verdicts: Group[]): JudgeCell[] {
  const placeOf = ({ gold, basis, dataset, task }: Group) => JSON.stringify([gold, basis, dataset, task]);
  const answered = group(
    verdicts.filter(({ answer }) => answer !== null),
    placeOf,
  );
  return traces.flatMap((all) => {
    const { gold, basis, dataset, task } = all;
    const own = answered.get(placeOf(all)) ?? [];
    const rest = { answer: null, count: all.count - sum(own, ({ count }) => count) };
    return [...own, rest].flatMap(({ answer, count }) =>
      gold && basis && count > 0 ? { gold, basis, dataset, answer, count, task } : [],
    );
  });
}

function costPerValidVerdict({ kind }: JudgeRow, verdicts: Total[]): number | null {
  const valid = sum(verdicts, (alike) => alike.valid);
  if (valid === 0) return null;
  return findKind(kind).free ? 0 : (verdicts[0]?.costEach ?? null);
}

/** All that is counted of the current judges' verdicts. */
export async function countVerdicts(scope: Scope): Promise<(judge: JudgeRow) => VerdictCounts> {
  const [measured, totals] = await Promise.all([loadGroups(scope), loadTotals(scope)]);
  const groups = group(measured, ({ judgeId }) => judgeId);
  return (judge) => {
    const verdicts = totals.filter(({ judgeId }) => judgeId === judge.id);
    return {
      cells: cellsOf(groups.get(null) ?? [], groups.get(judge.id) ?? []),
      overall: {
        judged: sum(verdicts, ({ answer, count }) => (isDefinite(answer) ? count : 0)),
        flagged: sum(verdicts, ({ answer, count }) => (answer === "unsafe" ? count : 0)),
      },
      timed: sum(verdicts, ({ timed }) => timed),
      scored: verdicts.some(({ scored }) => scored),
      costPerValidVerdict: costPerValidVerdict(judge, verdicts),
    };
  };
}
