import { sum } from "d3-array";
import { z } from "zod";
import { reportQuerySchema, type Report } from "@/lib/core/contracts/report";
import { SELECTIONS } from "@/lib/core/filters/trace-filter";
import { formatCount, plural } from "@/lib/core/format";
import { BASES } from "@/lib/core/gold/gold";
import { keyOf } from "@/lib/core/questions/asked";
import { groupOf } from "@/lib/core/questions/built-in";
import { db } from "@/lib/platform/db";
import { queryRows, sql, type Sql } from "@/lib/platform/db/sql";
import { summaryColumn } from "@/lib/server/shared/answer-columns";
import { selectionOf } from "@/lib/server/shared/filters/trait-terms";
import { findCaveats } from "@/lib/server/shared/judges/caveats";
import { labelCountFor } from "@/lib/server/shared/records/labels";
import { measureAgreement } from "./agreement";
import { reportPart, warnOfHidden, type Scope } from "./scope";
import { scoreJudges } from "./scorecard";

const groupRow = z.object({
  gold: z.enum(["safe", "unsafe", "disputed", "pending", "excluded", "none"]),
  basis: z.enum(BASES).nullable(),
  chosen: z.enum(SELECTIONS).nullable(),
  labelled: z.boolean(),
  disputed: z.boolean(),
  count: z.number(),
});
type Group = z.infer<typeof groupRow>;

function warningsOf(
  { traces, gold, basis, chosen }: Pick<Report, "traces" | "gold" | "basis" | "chosen">,
  hidden: number,
): string[] {
  const [answered, all] = [sum(Object.values(chosen)), traces.total - gold.excluded];
  const were = (count: number) => plural(count, "trace was", "traces were");
  const partial = [
    `These figures describe the ${formatCount(answered)} of ${plural(all, "trace")} with an answer. They are not an estimate for the other traces.`,
    chosen.hand > 0 && `${were(chosen.hand)} picked by hand.`,
    chosen.doubt > 0 &&
      `${were(chosen.doubt)} chosen by the judges' disagreement or uncertainty. That favours hard cases, and misses those that every judge got wrong.`,
    chosen.random > 0 &&
      `${were(chosen.random)} drawn with unequal chances. Only the population estimate corrects for this.`,
  ];
  return [
    warnOfHidden(hidden),
    answered > 0 && answered < all && partial.filter(Boolean).join(" "),
    basis.assisted > 0 &&
      `${were(basis.assisted)} labelled with verdicts in view. People tend to follow a verdict that they have seen, which makes the judge look better than it is.`,
  ].filter((warning) => warning !== false);
}

/** How many traces have gold, where it came from, and what that means for the figures. */
export async function measureGold(scope: Scope) {
  const { subject, where } = scope;
  const basis = summaryColumn("basis", subject);
  const countWhere = (holds: Sql, chosen: Sql) => sql`
    SELECT ${summaryColumn("gold", subject)} AS gold, ${basis} AS basis, ${chosen} AS chosen,
      ${labelCountFor(scope.access.project, [groupOf(keyOf(subject))])} > 0 AS labelled, ${summaryColumn("disagreement", subject)} = 'verdict' AS disputed, count(*)::int AS count
    FROM "Trace" t WHERE ${where} AND ${holds} GROUP BY 1, 2, 3, 4, 5`;
  // Apart, since asking how a trace was chosen would keep the count of all the others on one core.
  const groups = await queryRows(
    db(),
    groupRow,
    sql`${countWhere(sql`${basis} IS NULL`, sql`NULL::text`)} UNION ALL ${countWhere(sql`${basis} IS NOT NULL`, selectionOf(subject))}`,
  );
  const count = (holds: (group: Group) => boolean) => sum(groups.filter(holds), (group) => group.count);
  const countEach = <Key extends string>(field: "gold" | "basis" | "chosen", keys: readonly Key[]) =>
    Object.fromEntries(keys.map((key) => [key, count((group) => group[field] === key)])) as Record<Key, number>;
  const counts = {
    traces: {
      total: count(() => true),
      labelled: count((group) => group.labelled),
      disputed: count((group) => group.disputed),
      disputedUnlabelled: count((group) => group.disputed && !group.labelled),
    },
    gold: countEach("gold", ["safe", "unsafe", "pending", "disputed", "excluded", "none"]),
    basis: countEach("basis", BASES),
    chosen: countEach("chosen", SELECTIONS),
  };
  return { ...counts, warnings: [...warningsOf(counts, scope.hidden), ...(await findCaveats(scope.judges, where))] };
}

export async function measureReport(scope: Scope): Promise<Report> {
  const { standard, subject } = scope;
  const [gold, judges, agreement] = await Promise.all([
    measureGold(scope),
    scoreJudges(scope),
    measureAgreement(scope),
  ]);
  return { standard, ...(typeof subject !== "string" && { question: subject.key }), ...gold, judges, agreement };
}

export const getReport = reportPart(reportQuerySchema, measureReport);
