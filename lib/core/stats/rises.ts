import { sum } from "d3-array";
import jStat from "jstat";
import type { Fraction } from "./classification";

/** 5% a year, over 52 weeks, each of which is tested again and again while its traces arrive. */
const CHANCE_PER_TEST = 1e-4;
const BASELINE_WEEKS = 8;
/** With millions of traces, any change is beyond chance. */
const LEAST_FACTOR = 1.25;

export const pooled = (weeks: readonly Fraction[]): Fraction => ({
  k: sum(weeks, ({ k }) => k),
  n: sum(weeks, ({ n }) => n),
});

/** Fisher's exact test, one-sided. `series` counts the rates that are watched, which share the chance of a false alert. */
export function hasRisen(before: Fraction, now: Fraction, series: number): boolean {
  if (!(now.k / now.n > (LEAST_FACTOR * before.k) / before.n)) return false;
  const [k0, n0, k1, n1] = [Math.round(before.k), Math.round(before.n), Math.round(now.k), Math.round(now.n)];
  return n0 > 0 && k1 > 0 && jStat.hypgeom.cdf(k0, n0 + n1, k0 + k1, n0) < CHANCE_PER_TEST / series;
}

/**
 * The weeks whose rate rose beyond chance, each with the first week of its baseline. A rise starts a new baseline, so a
 * rate that stays high is reported once.
 */
export function findRises(weeks: readonly Fraction[], series: number): { week: number; from: number }[] {
  const rises: { week: number; from: number }[] = [];
  for (const [week, now] of weeks.entries()) {
    const from = Math.max(rises.at(-1)?.week ?? 0, week - BASELINE_WEEKS);
    if (hasRisen(pooled(weeks.slice(from, week)), now, series)) rises.push({ week, from });
  }
  return rises;
}
