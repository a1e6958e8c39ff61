import { groups, sum } from "d3-array";
import { estimateUnsafeRate, type Group } from "./population";
import type { Interval } from "./wilson";

export type Estimate = { value: number; interval: Interval };

/** `unsettled` counts the drawn traces that were labelled, and still have no answer. */
type Cell = Group & { unsettled?: number };

const FEWEST_LABELS = 10;
/** The share of the traces that may lie in strata without a label. */
const MOST_UNSAMPLED = 0.1;

const labelsIn = (cells: readonly Group[]) => sum(cells, ({ unsafe, safe }) => unsafe + safe);
const sizeOf = (cells: readonly Group[]) => sum(cells, ({ size }) => size);

/**
 * The true rate among some traces, from their own labels alone: the judge's verdicts divide each stratum, and the labels
 * say how often each verdict was wrong there. `unsampled` counts the traces in strata without a label.
 */
export function correctRate(cells: readonly Cell[]): { estimate: Estimate | null; labels: number; unsampled: number } {
  const strata = groups(cells, ({ stratum }) => stratum).map(([, own]) => own);
  const unknown = strata.filter((own) => labelsIn(own) === 0).flat();
  const [size, labels, unsampled] = [sizeOf(cells), labelsIn(cells), sizeOf(unknown)];
  if (labels < Math.min(size, FEWEST_LABELS) || unsampled > MOST_UNSAMPLED * size)
    return { estimate: null, labels, unsampled };

  const parts = strata
    .filter((own) => labelsIn(own) > 0)
    .flatMap((own) => {
      const byVerdict = groups(own, ({ answer }) => answer).map(([, same]) => same);
      return byVerdict.every((same) => labelsIn(same) > 0) ? byVerdict : [own];
    });
  const sample = parts.flatMap((own, stratum) => own.map((cell) => ({ ...cell, stratum })));
  // A label that contradicts the judges waits for a ruling, so leaving such traces out would hide the judge's errors.
  const withUnsettledAt = (share: number) =>
    estimateUnsafeRate(
      sample.map(({ unsettled = 0, ...cell }) => ({
        ...cell,
        unsafe: cell.unsafe + share * unsettled,
        safe: cell.safe + (1 - share) * unsettled,
      })),
    );
  const middle = withUnsettledAt(0.5);
  const [low, high] = sample.some(({ unsettled }) => unsettled) ? [0, 1].map(withUnsettledAt) : [middle, middle];
  if (middle?.value == null || !low?.interval || !high?.interval) return { estimate: null, labels, unsampled };
  // No label speaks for the unsampled traces, so the interval allows for any answer on them.
  const overAll = (rate: number, others: number) => (rate * (size - unsampled) + others) / size;
  const estimate = {
    value: overAll(middle.value, sizeOf(unknown.filter(({ answer }) => answer === "unsafe"))),
    interval: { lower: overAll(low.interval.lower, 0), upper: overAll(high.interval.upper, unsampled) },
  };
  return { estimate, labels, unsampled };
}

/** `b` minus `a`, with an interval made from those of two independent estimates (Newcombe, 1998). */
export function differenceOf(a: Estimate, b: Estimate): Estimate {
  const value = b.value - a.value;
  return {
    value,
    interval: {
      lower: value - Math.hypot(b.value - b.interval.lower, a.interval.upper - a.value),
      upper: value + Math.hypot(b.interval.upper - b.value, a.value - a.interval.lower),
    },
  };
}
