import { groups, sum } from "d3-array";
import { z } from "zod";
import { slicesQuerySchema, type Slices } from "@/lib/core/contracts/calibration";
import { formatCount } from "@/lib/core/format";
import { answerIn } from "@/lib/core/gold/sampling";
import { definiteSchema, type Definite } from "@/lib/core/questions/standard";
import { fractions, ratio, tally } from "@/lib/core/stats/classification";
import { db } from "@/lib/platform/db";
import { join, queryRows, sql, type Sql } from "@/lib/platform/db/sql";
import { toStorableText } from "@/lib/platform/db/text";
import { RISK_TYPES, within } from "@/lib/server/shared/filters/trait-terms";
import { patternOf } from "@/lib/server/shared/filters/verdict-terms";
import { requireUnmaskedField } from "@/lib/server/shared/masking/for-roles";
import { currentRubric } from "@/lib/server/shared/records/rubric";
import { LISTED, reportPart, type Scope } from "./scope";
import { bootstrapF1AndMcc, proportionOf } from "./scorecard";

const sliceRow = z.object({
  value: z.string(),
  pattern: z.string(),
  gold: definiteSchema,
  count: z.number(),
  task: z.string().nullable(),
});
export type SliceRow = z.infer<typeof sliceRow>;

/** `values` gives the trace `t`'s slices as an array. */
type Dimension = {
  values: Sql;
  filter(value: string): Record<string, string>;
  name?(value: string): string;
  order?: string[];
};

const SPANS = {
  steps: ["..4", "5..8", "9..16", "17.."],
  tokens: ["..500", "501..2000", "2001..8000", "8001..32000", "32001.."],
};
/** Fewer than for a whole judge, since there may be fifty slices of each. */
const RESAMPLES = 1000;

function nameSpan(span: string): string {
  const [low, high] = span.split("..").map(Number);
  if (!high) return `> ${formatCount((low ?? 0) - 1)}`;
  return low ? `${formatCount(low)}–${formatCount(high)}` : `≤ ${formatCount(high)}`;
}

export async function riskTypeNames({ access }: Scope): Promise<(id: string) => string> {
  const { riskTypes } = await currentRubric(db(), access.project.id);
  return (id) => riskTypes.find((type) => type.id === id)?.name ?? id;
}

async function dimensionOf(scope: Scope, by: string): Promise<Dimension> {
  if (by === "steps" || by === "tokens") {
    const column = by === "steps" ? sql`t."stepCount"` : sql`t.tokens`;
    const cases = SPANS[by].map((span) => sql`WHEN ${within(column, span)} THEN ${span}::text`);
    return {
      values: sql`ARRAY[CASE ${join(cases, " ")} END]`,
      filter: (span) => ({ [by]: span }),
      name: nameSpan,
      order: SPANS[by],
    };
  }
  if (by === "dataset") return { values: sql`ARRAY[t.dataset]`, filter: (dataset) => ({ dataset }) };
  if (by === "riskType")
    return { values: RISK_TYPES, filter: (riskType) => ({ riskType }), name: await riskTypeNames(scope) };
  const key = by.slice("meta:".length);
  await requireUnmaskedField(scope.access, key);
  return {
    values: sql`ARRAY(SELECT jsonb_array_elements_text(t.facets -> ${toStorableText(key)}::text))`,
    filter: (value) => ({ meta: `${key}=${value}` }),
  };
}

export function loadSlices({ where, measured, subject, judges, task }: Scope, values: Sql): Promise<SliceRow[]> {
  return queryRows(
    db(),
    sliceRow,
    sql`
      SELECT slice.value, ${patternOf(judges, subject)} AS pattern, ${measured} AS gold, count(DISTINCT t.key)::int AS count, ${task} AS task
      FROM "Trace" t, unnest(${values}) slice(value) WHERE ${where} AND ${measured} IS NOT NULL GROUP BY 1, 2, 3, 5`,
  );
}

export const cellsAt = (rows: SliceRow[], place: number) =>
  rows.map((row) => ({ ...row, answer: answerIn(row.pattern, place) }));

export const countOf = (rows: SliceRow[], gold?: Definite) =>
  sum(rows, (row) => (!gold || row.gold === gold ? row.count : 0));

export async function measureSlices(scope: Scope, { by }: { by: string }): Promise<Slices> {
  const { values, filter, name, order } = await dimensionOf(scope, by);
  const slices = groups(await loadSlices(scope, values), ({ value }) => value).sort(([a, first], [b, second]) =>
    order ? order.indexOf(a) - order.indexOf(b) : countOf(second) - countOf(first) || (a < b ? -1 : 1),
  );
  return {
    by,
    omitted: Math.max(0, slices.length - LISTED),
    slices: slices.slice(0, LISTED).map(([value, rows]) => ({
      name: name?.(value) ?? value,
      traces: { measured: "any", ...filter(value) },
      unsafe: countOf(rows, "unsafe"),
      safe: countOf(rows, "safe"),
      judges: scope.judges.map((judge, place) => {
        const cells = cellsAt(rows, place);
        const confusion = tally(cells);
        const { f1 } = fractions(confusion);
        return {
          name: judge.name,
          ...confusion,
          f1: { value: ratio(f1), interval: bootstrapF1AndMcc(cells, RESAMPLES).f1 },
          recall: proportionOf(cells, "recall"),
          specificity: proportionOf(cells, "specificity"),
        };
      }),
    })),
  };
}

export const getSlices = reportPart(slicesQuerySchema, measureSlices);
