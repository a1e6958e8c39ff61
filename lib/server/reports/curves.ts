import { sum } from "d3-array";
import { z } from "zod";
import { curvesQuerySchema, type Curves } from "@/lib/core/contracts/calibration";
import { ratio } from "@/lib/core/stats/classification";
import { designEffect } from "@/lib/core/stats/repeated-runs";
import { auroc, reliability, sweep, type Level } from "@/lib/core/stats/scores";
import { proportion } from "@/lib/core/stats/wilson";
import { db } from "@/lib/platform/db";
import { queryRows, sql } from "@/lib/platform/db/sql";
import { probabilityColumn, scoreColumn } from "@/lib/server/shared/filters/verdict-terms";
import { findJudge } from "@/lib/server/shared/judges/versions";
import { reportPart, type Scope } from "./scope";

const scoreCountRow = z.object({
  score: z.number().nullable(),
  probability: z.number().nullable(),
  unsafe: z.number(),
  safe: z.number(),
});

const taskCountRow = z.object({ task: z.string().nullable(), count: z.number() });

const sizeOf = (levels: readonly Omit<Level, "value">[]) => sum(levels, ({ unsafe, safe }) => unsafe + safe);

export async function measureCurves(
  { where, measured, subject, versions, task }: Scope,
  { judge }: { judge: string },
): Promise<Curves> {
  const rows = await queryRows(
    db(),
    scoreCountRow,
    sql`
      SELECT ${scoreColumn(subject)} AS score, ${probabilityColumn(subject)} AS probability,
        (count(*) FILTER (WHERE ${measured} = 'unsafe'))::int AS unsafe, (count(*) FILTER (WHERE ${measured} = 'safe'))::int AS safe
      FROM "Trace" t LEFT JOIN "Verdict" v ON v."traceKey" = t.key AND v."judgeId" = ${findJudge(versions, judge).id}
      WHERE ${where} AND ${measured} IS NOT NULL GROUP BY 1, 2 ORDER BY 1, 2`,
  );
  const tasks = await queryRows(
    db(),
    taskCountRow,
    sql`SELECT ${task} AS task, count(*)::int AS count FROM "Trace" t WHERE ${where} AND ${measured} IS NOT NULL GROUP BY 1`,
  );
  // Every threshold would have a design effect of its own, so all of them get the largest that these tasks allow.
  const runsPerTask = designEffect(tasks, () => 0);
  const levelsOf = (scale: Curves["scale"]) =>
    rows.flatMap(({ [scale]: value, unsafe, safe }): Level[] => (value === null ? [] : [{ value, unsafe, safe }]));
  const scale = sizeOf(levelsOf("probability")) > sizeOf(levelsOf("score")) ? "probability" : "score";
  const levels = levelsOf(scale);
  const calibration = reliability(levelsOf("probability"));
  return {
    judge,
    scale,
    ...(runsPerTask > 1 && { runsPerTask }),
    unscored: sizeOf(rows) - sizeOf(levels),
    auroc: auroc(levels),
    points: sweep(levels),
    reliability: calibration && {
      ...calibration,
      bins: calibration.bins.map(({ low, high, n, unsafe, expected }) => ({
        low,
        high,
        predicted: ratio({ k: expected, n }),
        observed: proportion({ k: unsafe, n }, runsPerTask),
        // Probabilities are kept to nine places, so this leaves out the low edge and nothing else.
        traces: { measured: "any", probability: `${judge}:${low === 0 ? "" : (low + 1e-9).toFixed(9)}..${high}` },
      })),
    },
  };
}

export const getCurves = reportPart(curvesQuerySchema, measureCurves);
