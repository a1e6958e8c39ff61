import { fsum, group, sum } from "d3-array";
import { z } from "zod";
import type { Overall } from "@/lib/core/contracts/report";
import { BASES, type Basis } from "@/lib/core/gold/gold";
import { answerSchema, definiteSchema, isDefinite } from "@/lib/core/questions/standard";
import type { Cell } from "@/lib/core/stats/classification";
import { findKind } from "@/lib/judges/registry";
import { db } from "@/lib/platform/db";
import { queryRows, raw, sql } from "@/lib/platform/db/sql";
import { answerColumn, summaryColumn } from "@/lib/server/shared/answer-columns";
import type { JudgeRow } from "@/lib/server/shared/judges/versions";
import type { Scope } from "./scope";

export type JudgeCell = Cell & { basis: Basis; dataset: string; task: string | null };

/** Verdicts of one judge that are alike; or, with no judge, the traces that they are counted among. */
const groupRow = z.object({
  judgeId: z.number().nullable(),
  gold: definiteSchema.nullable(),
  basis: z.enum(BASES).nullable(),
  dataset: z.string(),
  answer: answerSchema.nullable(),
  count: z.number(),
  valid: z.number(),
  timed: z.number(),
  priced: z.number(),
  cost: z.number().nullable(),
  scored: z.boolean(),
  task: z.string().nullable(),
});
type Group = z.infer<typeof groupRow>;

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

function loadGroups({ where, judges, measured, subject, task }: Scope): Promise<Group[]> {
  const basis = summaryColumn("basis", subject);
  return queryRows(
    db(),
    groupRow,
    sql`
      SELECT v."judgeId", ${measured} AS gold, ${basis} AS basis, t.dataset, ${answerColumn(subject)} AS answer, count(*)::int AS count,
        (count(*) FILTER (WHERE v.status = 'valid'))::int AS valid, (count(v."latencyMs") FILTER (WHERE v.status = 'valid'))::int AS timed,
        (count(v.cost) FILTER (WHERE v.status = 'valid'))::int AS priced,
        sum(v.cost::numeric)::float8 AS cost, bool_or(v.score IS NOT NULL OR v.confidence IS NOT NULL) AS scored,
        CASE WHEN ${measured} IS NOT NULL THEN ${task} END AS task
      FROM "Trace" t JOIN "Verdict" v ON v."traceKey" = t.key
      WHERE ${where} AND v."judgeId" = ANY(${judges.map(({ id }) => id)}::int[]) GROUP BY 1, 2, 3, 4, 12, ${typeof subject === "string" ? raw(`v.${subject}`) : sql`5`}
      UNION ALL
      SELECT NULL, ${measured}, ${basis}, t.dataset, NULL, count(*)::int, 0, 0, 0, NULL, false, ${task}
      FROM "Trace" t WHERE ${where} AND ${measured} IS NOT NULL GROUP BY 2, 3, 4, 12`,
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

/** Costs are added exactly, here and in the query, so that the order of the rows cannot change the last digit. */
function costPerValidVerdict({ kind }: JudgeRow, verdicts: Group[]): number | null {
  const valid = sum(verdicts, (alike) => alike.valid);
  if (valid === 0) return null;
  if (findKind(kind).free) return 0;
  const priced = sum(verdicts, (alike) => alike.priced);
  return priced > 0 ? fsum(verdicts, ({ cost }) => cost) / priced : null;
}

/** All that is counted of the current judges' verdicts, in one pass over them. */
export async function countVerdicts(scope: Scope): Promise<(judge: JudgeRow) => VerdictCounts> {
  const groups = group(await loadGroups(scope), ({ judgeId }) => judgeId);
  return (judge) => {
    const verdicts = groups.get(judge.id) ?? [];
    return {
      cells: cellsOf(groups.get(null) ?? [], verdicts),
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
