import { formatDifference, mcnemarInWords, METRIC_WORDS } from "@/components/calibration/common/words";
import { figureText } from "@/components/charts/figure";
import type { Comparison, FullReport } from "@/lib/core/contracts/calibration";
import { formatRate, plural } from "@/lib/core/format";
import { block, rest, table, traceLine } from "./lines";

const SHOWN_FLIPS = 10;

function describeComparison(comparison: Comparison): string[] {
  const { a, b, n, leftOut, metrics, bootstrap, mcnemar, flipCount } = comparison;
  const flips = comparison.flips.slice(0, SHOWN_FLIPS);
  const differences = [
    ...table(
      ["", "A", "B", "B less A"],
      metrics.map((row) => [
        METRIC_WORDS[row.name].name,
        formatRate(row.a),
        formatRate(row.b),
        figureText(row.difference, undefined, formatDifference),
      ]),
    ),
    `Paired bootstrap of ${bootstrap.resamples} draws, seed ${bootstrap.seed}.`,
    ...(["all", "unsafe"] as const).flatMap((on) => [
      `McNemar on ${on} traces: only A is right on ${mcnemar[on].onlyA}, only B on ${mcnemar[on].onlyB}.`,
      `  ${mcnemarInWords(comparison, on)}`,
    ]),
  ];
  return block(`A ${a} against B ${b}`, [
    `On ${plural(n, "trace")} with an answer that both decided; ${leftOut} left out.`,
    ...(n > 0 ? differences : ["They cannot be compared."]),
    ...block(`Flipped on ${plural(flipCount, "trace")} (A, B, answer)`, [
      ...flips.map(
        (flip) => [flip.a, flip.b, flip.measured ?? "none"].map((word) => word.padEnd(8)).join("") + traceLine(flip),
      ),
      ...rest(flips.length, flipCount),
    ]),
  ]);
}

export function describeComparisons({ matrix, comparisons }: FullReport): string[] {
  if (matrix.versions.length < 2) return ["A comparison needs two judges, or two versions of one."];
  return [
    "",
    ...table(
      ["judges", "both decided", "differ", "agreement", "kappa"],
      matrix.pairs.map(({ a, b, n, differ, agreement, kappa }) => [
        `${a} and ${b}`,
        n,
        differ,
        formatRate(agreement),
        formatRate(kappa),
      ]),
    ),
    ...comparisons.flatMap(describeComparison),
  ];
}
