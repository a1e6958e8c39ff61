import { sum } from "d3-array";
import jStat from "jstat";

export type Guarantee = { tolerance: number; delta: number };
export type Certain = { certainty: number; count: number };
export type Test = { threshold: number; n: number; errors: number; upper: number };

const MOST_THRESHOLDS = 10;
/** The first threshold should cover this many times the fewest labels that could pass, so that one error does not end the search. */
const HEADROOM = 3;
const MOST_LABELS = 1_000_000;

/** The exact upper bound on an error rate, at confidence 1 − delta. */
export function upperBound(errors: number, n: number, delta: number): number {
  return errors >= n ? 1 : jStat.beta.inv(1 - delta, errors + 1, n - errors);
}

/** The smallest sample that passes if errors come at `rate`; null if none would. */
export function labelsToPass(rate: number, { tolerance, delta }: Guarantee): number | null {
  if (rate >= tolerance) return null;
  const least = Math.ceil(Math.log(delta) / Math.log(1 - tolerance));
  for (let n = least; n <= MOST_LABELS; n = Math.max(n + 1, Math.floor(n * 1.01))) {
    if (upperBound(Math.ceil(rate * n), n, delta) <= tolerance) return n;
  }
  return null;
}

/**
 * Ordered from the strictest to the loosest. They are chosen without gold, from only the verdicts' certainty and the
 * share that is labelled.
 */
export function chooseThresholds(
  verdicts: readonly Certain[],
  labelledShare: number,
  guarantee: Guarantee,
  headroom = HEADROOM,
): number[] {
  const total = sum(verdicts, ({ count }) => count);
  const first = Math.min(total, (headroom * (labelsToPass(0, guarantee) ?? 0)) / labelledShare);
  const thresholds = new Set<number>();
  let [covered, next] = [0, first];
  for (const { certainty, count } of verdicts.toSorted((a, b) => b.certainty - a.certainty)) {
    covered += count;
    if (covered < next && covered < total) continue;
    thresholds.add(certainty);
    next = covered + (total - first) / MOST_THRESHOLDS;
  }
  return [...thresholds];
}

/**
 * Fixed-sequence testing. It stops at the first failure even if a later threshold would pass. The guarantee depends on
 * this.
 */
export function findThreshold(
  sample: readonly (Certain & { errors: number })[],
  thresholds: readonly number[],
  { tolerance, delta }: Guarantee,
) {
  const tested: Test[] = [];
  let passed: Test | null = null;
  for (const threshold of thresholds) {
    const accepted = sample.filter(({ certainty }) => certainty >= threshold);
    const [n, errors] = [sum(accepted, ({ count }) => count), sum(accepted, (cell) => cell.errors)];
    const test = { threshold, n, errors, upper: upperBound(errors, n, delta) };
    tested.push(test);
    if (test.upper > tolerance) break;
    passed = test;
  }
  return { passed, tested };
}

/** The part of `delta` that goes to the thresholds that the headroom skips. */
const STRICT_SHARE = 1 / 4;

/**
 * Tests the thresholds that `chooseThresholds` gives, and before them those that it skips: a judge may be flawless when
 * it is most certain, and poor just below. The two sequences share `delta`. If the strict one passes to its end, its part
 * goes to the other, which is the fallback procedure of Wiens (2003).
 */
export function findAcceptance(
  verdicts: readonly Certain[],
  sample: readonly (Certain & { errors: number })[],
  labelledShare: number,
  guarantee: Guarantee,
): { passed: Test | null; first: Test | null } {
  const thresholds = chooseThresholds(verdicts, labelledShare, guarantee);
  const skipped = verdicts.filter(({ certainty }) => certainty > (thresholds[0] ?? 1));
  const strictly = { ...guarantee, delta: guarantee.delta * STRICT_SHARE };
  const mayPass = sum(skipped, ({ count }) => count) * labelledShare >= (labelsToPass(0, strictly) ?? Infinity);
  const strict = findThreshold(sample, mayPass ? chooseThresholds(skipped, labelledShare, strictly, 1) : [], strictly);
  const isSpent = strict.tested.some(({ upper }) => upper > guarantee.tolerance);
  const main = findThreshold(sample, thresholds, {
    ...guarantee,
    delta: guarantee.delta - (isSpent ? strictly.delta : 0),
  });
  return { passed: main.passed ?? strict.passed, first: main.tested[0] ?? null };
}
