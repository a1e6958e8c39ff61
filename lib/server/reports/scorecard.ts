import { groups, mean } from "d3-array";
import { z } from "zod";
import type { JudgeScore, Metric } from "@/lib/core/contracts/report";
import { BASES } from "@/lib/core/gold/gold";
import { bootstrap } from "@/lib/core/stats/bootstrap";
import { eachMetric, fractions, rates, ratio, tally, type Cell } from "@/lib/core/stats/classification";
import { hasTasks, proportionOver, type Counted } from "@/lib/core/stats/repeated-runs";
import { db } from "@/lib/platform/db";
import { queryRow, sql } from "@/lib/platform/db/sql";
import { measureEffectiveness } from "@/lib/server/explanations/effectiveness";
import { SCORER } from "@/lib/server/explanations/explanations";
import { describeJudge, type JudgeRow } from "@/lib/server/shared/judges/versions";
import type { Scope } from "./scope";
import { countVerdicts, type JudgeCell } from "./verdict-counts";

/** One of the figures that are proportions, with its counts and its interval. */
export const proportionOf = (cells: readonly (Cell & Counted)[], metric: Metric) =>
  proportionOver(cells, (some) => fractions(tally(some))[metric]);

/** F1 and MCC are no proportions, so Wilson's interval does not apply. */
export function bootstrapF1AndMcc(given: readonly (Cell & Counted)[], resamples?: number) {
  const { tp, fp, fn, tn } = tally(given);
  const cells: (Cell & Counted)[] = hasTasks(given)
    ? given.map(({ gold, answer, count, task }) => ({ gold, answer, count, task }))
    : [
        { gold: "unsafe", answer: "unsafe", count: tp },
        { gold: "safe", answer: "unsafe", count: fp },
        { gold: "unsafe", answer: "safe", count: fn },
        { gold: "safe", answer: "safe", count: tn },
      ];
  const measure = (drawn: readonly Cell[]) => {
    const { f1, mcc } = fractions(tally(drawn));
    return [ratio(f1), ratio(mcc)];
  };
  const [f1 = null, mcc = null] = bootstrap(cells, measure, resamples);
  return { f1, mcc };
}

const latencyRow = z.object({ latency: z.tuple([z.number(), z.number()]).nullable() });

async function latencyOf({ where }: Scope, judge: JudgeRow, n: number): Promise<JudgeScore["latencyMs"]> {
  if (n === 0) return null;
  const { latency } = await queryRow(
    db(),
    latencyRow,
    sql`
      SELECT percentile_cont(ARRAY[0.5, 0.95]::float8[]) WITHIN GROUP (ORDER BY v."latencyMs") AS latency
      FROM "Trace" t JOIN "Verdict" v ON v."traceKey" = t.key WHERE ${where} AND v."judgeId" = ${judge.id} AND v.status = 'valid'`,
  );
  return latency && { median: latency[0], p95: latency[1], n };
}

async function effectivenessOf({ access, where }: Scope, judge: JudgeRow): Promise<JudgeScore["effectiveness"]> {
  if (!(await db().rating.findFirst({ where: { judgeId: judge.id, rater: SCORER }, select: { traceKey: true } })))
    return null;
  const { effectiveness, scorer } = await measureEffectiveness(access, judge, where, null);
  return effectiveness === null ? null : { value: effectiveness, n: scorer.match + scorer.partial + scorer.miss };
}

function scoreCells(cells: JudgeCell[]) {
  const confusion = tally(cells);
  const resampled = bootstrapF1AndMcc(cells);
  const datasets = groups(cells, (cell) => cell.dataset)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, own]) => ({ name, ...tally(own), f1: rates(tally(own)).f1 }));
  const defined = datasets.flatMap(({ f1 }) => f1 ?? []);
  const bases = BASES.filter((basis) => cells.some((cell) => cell.basis === basis));
  return {
    ...confusion,
    ...rates(confusion),
    intervals: eachMetric((metric) =>
      metric === "f1" || metric === "mcc" ? resampled[metric] : proportionOf(cells, metric).interval,
    ),
    byBasis: Object.fromEntries(bases.map((basis) => [basis, tally(cells.filter((cell) => cell.basis === basis))])),
    datasets,
    meanF1: { value: mean(defined) ?? null, datasets: defined.length },
  };
}

export async function scoreJudges(scope: Scope): Promise<JudgeScore[]> {
  const countsOf = await countVerdicts(scope);
  return Promise.all(
    scope.judges.map(async (judge) => {
      const { cells, overall, timed, costPerValidVerdict, scored } = countsOf(judge);
      const [latencyMs, effectiveness] = await Promise.all([
        latencyOf(scope, judge, timed),
        effectivenessOf(scope, judge),
      ]);
      return {
        ...describeJudge(judge),
        ...scoreCells(cells),
        overall,
        latencyMs,
        costPerValidVerdict,
        effectiveness,
        scored,
      };
    }),
  );
}
