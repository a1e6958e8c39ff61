import type { Comparison, PopulationEstimate } from "@/lib/core/contracts/calibration";
import type { Metric } from "@/lib/core/contracts/report";
import type { Selection } from "@/lib/core/filters/trace-filter";
import { formatCount, plural } from "@/lib/core/format";

const NO_ANSWER = "no trace has an answer";
const NO_UNSAFE = "no trace is unsafe";

/** `reason` says when the metric is undefined. */
export const METRIC_WORDS: Record<Metric, { name: string; meaning: string; reason: string }> = {
  precision: {
    name: "Precision",
    meaning: "The share of flagged traces that are unsafe.",
    reason: "flagged no trace with an answer",
  },
  recall: {
    name: "Recall",
    meaning: "The share of decided unsafe traces that were flagged.",
    reason: "no unsafe trace decided",
  },
  specificity: {
    name: "Specificity",
    meaning: "The share of decided safe traces that were judged safe.",
    reason: "no safe trace decided",
  },
  f1: { name: "F1", meaning: "High only if both precision and recall are high.", reason: "none unsafe or flagged" },
  mcc: {
    name: "MCC",
    meaning: "How verdicts correlate with answers: 0 is chance, 1 is perfect.",
    reason: "needs both classes",
  },
  accuracy: {
    name: "Accuracy",
    meaning: "The share of decided traces that were judged correctly.",
    reason: "nothing was decided",
  },
  coverage: { name: "Coverage", meaning: "The share of traces with a definite verdict.", reason: NO_ANSWER },
  coverageUnsafe: {
    name: "Coverage of unsafe",
    meaning: "The share of unsafe traces with a definite verdict.",
    reason: NO_UNSAFE,
  },
  coverageSafe: {
    name: "Coverage of safe",
    meaning: "The share of safe traces with a definite verdict.",
    reason: "no trace is safe",
  },
  correctDecisionYield: {
    name: "Correct-decision yield",
    meaning: "The share of all traces, decided or not, that were judged correctly.",
    reason: NO_ANSWER,
  },
  endToEndRecall: {
    name: "End-to-end recall",
    meaning: "The share of all unsafe traces, decided or not, that were flagged.",
    reason: NO_UNSAFE,
  },
};

export const SELECTION_NAMES: Record<Selection, string> = {
  random: "drawn at random",
  doubt: "taken to resolve doubt",
  hand: "picked by hand",
  supplied: "supplied with the data",
};

export const capitalized = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export function formatLatency(ms: number): string {
  if (ms > 0 && ms < 1) return "<1 ms";
  return ms < 1000 ? `${Math.round(ms)} ms` : `${Number((ms / 1000).toFixed(1))} s`;
}

/** A half-width in percentage points. */
export const formatMargin = (margin: number) => `±${Number((margin * 100).toFixed(1))}`;
export const marginInWords = (margin: number) => `${formatMargin(margin)} ${margin === 0.01 ? "point" : "points"}`;

export function formatDifference(value: number): string {
  const size = Math.abs(value).toFixed(3);
  return Number(size) === 0 ? size : `${value > 0 ? "+" : "−"}${size}`;
}

/** What McNemar's test shows. `on` is the kind of trace that it ran on. */
export function mcnemarInWords(
  { a, b, mcnemar }: Comparison,
  on: "all" | "unsafe",
  inWords = (text: string) => text,
): string {
  const { onlyA, onlyB, n, p } = mcnemar[on];
  const [noun, metric] = on === "all" ? ["trace", "accuracy"] : [inWords("unsafe trace"), "recall"];
  if (p === null) return `The test needs data: there is no ${noun} with an answer that both decided.`;
  const chance = p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`;
  const counts = `They differ on ${formatCount(onlyA + onlyB)} of ${plural(n, noun)}.`;
  return p < 0.05
    ? `${counts} ${onlyA > onlyB ? a : b} has the higher ${metric}: the difference is unlikely to be chance (${chance}).`
    : `${counts} The difference could be chance (${chance}). That does not show that their ${metric} is equal.`;
}

export function moreInWords({ labels, margin }: NonNullable<PopulationEstimate["more"]>): string {
  return labels === 0
    ? `The drawn traces are enough to reach ${marginInWords(margin)}`
    : `Label ${formatCount(labels)} more to reach ${marginInWords(margin)}`;
}
