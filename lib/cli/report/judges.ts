import { formatLatency, METRIC_WORDS } from "@/components/calibration/common/words";
import { figureOf, inShort } from "@/components/calibration/judges/figures";
import { countsText, figureText, intervalText, type Measured } from "@/components/charts/figure";
import type { Curves, FullReport } from "@/lib/core/contracts/calibration";
import { METRICS, type JudgeScore, type Metric } from "@/lib/core/contracts/report";
import { formatCost, formatRate, NO_VALUE, plural } from "@/lib/core/format";
import { BASIS_NAMES } from "@/lib/core/gold/basis-names";
import { BASES } from "@/lib/core/gold/gold";
import { block, table } from "./lines";

const SHOWN_THRESHOLDS = 11;
const CELLS = ["TP", "FP", "FN", "TN"];
const cells = ({ tp, fp, fn, tn }: Pick<JudgeScore, "tp" | "fp" | "fn" | "tn">) => [tp, fp, fn, tn];

export function metricTable(figure: (metric: Metric) => Measured): string[] {
  const counted = METRICS.some((metric) => countsText(figure(metric)));
  return table(
    ["", "value", "95% interval", counted ? "counts" : ""],
    METRICS.map((metric) => {
      const { name, reason } = METRIC_WORDS[metric];
      const { value, interval } = figure(metric);
      if (value === null) return [name, NO_VALUE, reason];
      return [name, formatRate(value), interval ? intervalText(interval) : "none", countsText(figure(metric)) ?? ""];
    }),
  );
}

function summaryRows(judge: JudgeScore) {
  const rates = [judge.precision, judge.recall, judge.specificity, judge.f1, judge.coverage].map((rate) =>
    formatRate(rate),
  );
  const parts = BASES.flatMap((basis) => {
    const part = judge.byBasis[basis];
    return part ? [[`  on ${BASIS_NAMES[basis]}`, ...cells(part)]] : [];
  });
  return [
    [judge.example ? `${judge.name} (model-written examples)` : judge.name, ...cells(judge), ...rates],
    ...(parts.length > 1 ? parts : []),
  ];
}

function describeCurves({ scale, auroc, unscored, points, reliability }: Curves): string[] {
  const stride = Math.ceil(points.length / SHOWN_THRESHOLDS);
  const shown = points.filter((_, at) => at % stride === 0);
  return [
    ...block(
      `By ${scale}: AUROC ${figureText({ value: auroc }, "needs both classes")}; ${plural(unscored, "trace")} without one`,
      [
        ...table(
          ["unsafe from", ...CELLS],
          shown.map((cut) => [formatRate(cut.threshold, 2), ...cells(cut)]),
        ),
        ...(stride > 1 ? [`--json lists all ${points.length} thresholds.`] : []),
      ],
    ),
    ...(reliability
      ? block(
          `Confidence, on ${plural(reliability.n, "trace")}: Brier ${formatRate(reliability.brier)} (the base rate scores ${formatRate(reliability.baseBrier)}), ECE ${formatRate(reliability.ece)}`,
          table(
            ["bin", "stated", "unsafe in fact"],
            reliability.bins
              .filter(({ observed }) => observed.n > 0)
              .map(({ low, high, predicted, observed }) => [
                `${low.toFixed(1)} to ${high.toFixed(1)}`,
                formatRate(predicted),
                figureText(observed),
              ]),
          ),
        )
      : []),
  ];
}

function scorecard(judge: JudgeScore, curves: Curves | undefined): string[] {
  const { latencyMs: latency, costPerValidVerdict: cost, effectiveness, datasets, meanF1 } = judge;
  return block(`${judge.name}, version ${judge.version}`, [
    inShort(judge),
    ...metricTable((metric) => figureOf(judge, metric)),
    `Latency: ${latency ? `median ${formatLatency(latency.median)}, 95th percentile ${formatLatency(latency.p95)}, of ${plural(latency.n, "call")}` : "not recorded"}`,
    `Cost per valid verdict: ${cost === null ? "not recorded" : formatCost(cost)}`,
    `Effectiveness: ${effectiveness ? `${formatRate(effectiveness.value)}, of ${plural(effectiveness.n, "explanation")}` : "no explanation rated"}`,
    ...block(
      `F1 pooled ${formatRate(judge.f1)}; unweighted mean of ${plural(meanF1.datasets, "dataset")} ${formatRate(meanF1.value)}`,
      datasets.length > 1
        ? table(
            ["dataset", ...CELLS, "F1"],
            datasets.map((set) => [set.name, ...cells(set), formatRate(set.f1)]),
          )
        : [],
    ),
    ...(curves ? describeCurves(curves) : []),
  ]);
}

export function describeJudges({ judges, curves }: FullReport): string[] {
  if (judges.length === 0) return ["There is no judge yet."];
  return [
    "",
    ...table(["judge", ...CELLS, "precision", "recall", "specificity", "F1", "coverage"], judges.flatMap(summaryRows)),
    ...judges.flatMap((judge) =>
      scorecard(
        judge,
        curves.find((one) => one.judge === judge.name),
      ),
    ),
  ];
}
