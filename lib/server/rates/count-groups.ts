import { groups } from "d3-array";
import { z } from "zod";
import { answerIn } from "@/lib/core/gold/sampling";
import { definiteSchema } from "@/lib/core/questions/standard";
import { shareWhere } from "@/lib/core/stats/repeated-runs";
import { db } from "@/lib/platform/db";
import { empty, queryRows, sql, type Sql } from "@/lib/platform/db/sql";
import { toStorableText } from "@/lib/platform/db/text";
import type { Scope } from "@/lib/server/reports/scope";
import { summaryColumn } from "@/lib/server/shared/answer-columns";
import { TRACE_TIME } from "@/lib/server/shared/filters/trait-terms";
import { joinedPatternOf } from "@/lib/server/shared/filters/verdict-terms";

/**
 * Traces of one group that are alike. `strata` names their stratum in each random sample that they could be drawn for.
 * Traces that share it had the same chance, however the samples overlap.
 */
const cellRow = z.object({
  group: z.string().nullable(),
  pattern: z.string(),
  task: z.string().nullable(),
  strata: z.string(),
  drawn: z.boolean(),
  /** It has the labels that its queue wanted, and they gave no answer. */
  unsettled: z.boolean(),
  /** What people answered without seeing a verdict, or ruled. */
  gold: definiteSchema.nullable(),
  count: z.number(),
  /** How many of them have a time in their source. */
  timed: z.number(),
});
export type RateCell = z.infer<typeof cellRow>;

/** What the traces are grouped by, the join that it needs, and how its value `name` is written. */
function groupsOf(by: string): { value: Sql; from: Sql; name: Sql } {
  if (by === "day" || by === "week") {
    const value = sql`date_trunc(${by}::text, ${TRACE_TIME} AT TIME ZONE 'UTC')`;
    return { value, from: empty, name: sql`to_char(name, 'YYYY-MM-DD')` };
  }
  const values = sql`(SELECT DISTINCT jsonb_array_elements_text(t.facets -> ${toStorableText(by.slice("meta:".length))}::text))`;
  return { value: sql`g.value`, from: sql`LEFT JOIN LATERAL ${values} g(value) ON true`, name: sql`name` };
}

/** `samples` are the ids of the measuring queues whose draws count. */
export function countGroups(
  { where, judges, subject, measured, task }: Scope,
  by: string,
  samples: number[],
): Promise<RateCell[]> {
  const group = groupsOf(by);
  const { pattern, joins } = joinedPatternOf(judges, subject);
  return queryRows(
    db(),
    cellRow,
    sql`
      SELECT ${group.name} AS "group", pattern, task, strata, drawn, gold, count, unsettled, timed FROM (
      SELECT ${group.value} AS name, ${pattern} AS pattern, ${task} AS task,
        COALESCE(s.strata, '') AS strata, s.drawn IS TRUE AS drawn,
        CASE WHEN ${summaryColumn("basis", subject)} NOT IN ('reference', 'assisted') THEN ${measured} END AS gold, count(*)::int AS count,
        (s.labelled AND ${measured} IS NULL) IS TRUE AS unsettled, count(t."startedAt")::int AS timed
      FROM "Trace" t ${group.from} ${joins} LEFT JOIN (
        SELECT "traceKey", string_agg("queueId" || ':' || stratum, ' ' ORDER BY "queueId") AS strata, bool_or(wave IS NOT NULL) AS drawn,
          bool_or(wave IS NOT NULL AND NOT waiting) AS labelled
        FROM "QueueItem" WHERE "queueId" = ANY(${samples}::int[]) GROUP BY 1) s ON s."traceKey" = t.key
      WHERE ${where} AND t."goldStrict" <> 'excluded' GROUP BY 1, 2, 3, 4, 5, 6, 8) cells ORDER BY 4`,
  );
}

/** The cells of each group, in order of time or of name, with 9 before 10. */
export function inOrder(cells: RateCell[]): [group: string, cells: RateCell[]][] {
  const { compare } = new Intl.Collator("en", { numeric: true });
  return groups(cells, ({ group }) => group)
    .flatMap(([group, own]): [string, RateCell[]][] => (group === null ? [] : [[group, own]]))
    .sort(([a], [b]) => compare(a, b));
}

/** Counts what the judge at this place flagged, out of what it decided. */
export const flaggedBy = (place: number) =>
  shareWhere<RateCell>(({ pattern }) => {
    const answer = answerIn(pattern, place);
    return answer === null ? null : answer === "unsafe";
  });
