import { quantileSorted } from "d3-array";
import { randomBinomial, randomLcg } from "d3-random";
import { hasTasks, wholeTasks, type Counted } from "./repeated-runs";
import type { Interval } from "./wilson";

export const BOOTSTRAP = { resamples: 10_000, seed: 20_260_101 };
const MOST_DROPPED = 0.05;

/** The middle 95% of simulated values. Undefined if over 5% of them are. */
export function middleOf(values: readonly (number | null)[]): Interval | null {
  const sorted = Float64Array.from(values.filter((value) => value !== null)).sort();
  const [lower, upper] = [0.025, 0.975].map((p) => quantileSorted(sorted as unknown as number[], p));
  if (lower === undefined || upper === undefined || sorted.length < values.length * (1 - MOST_DROPPED)) return null;
  return { lower, upper };
}

/**
 * Resamples items that are known only by their cell, which costs the same for a million as for ten. `measure` gives some
 * statistics of each draw; the answer is an interval for each, or null where it has no width.
 */
function resample<C extends { count: number }>(
  cells: readonly C[],
  measure: (drawn: readonly C[]) => (number | null)[],
  resamples: number,
): (Interval | null)[] {
  const binomial = randomBinomial.source(randomLcg(BOOTSTRAP.seed));
  // Sorted, so that the database's row order does not affect the result.
  const filled = cells
    .filter(({ count }) => count > 0)
    .sort((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));
  const total = filled.reduce((sum, { count }) => sum + count, 0);
  const drawn = filled.map((cell) => ({ ...cell }));
  const values = measure(filled).map((): (number | null)[] => []);
  for (let round = 0; round < resamples && total > 0; round++) {
    let [left, mass] = [total, total];
    for (const [at, cell] of drawn.entries()) {
      const count = filled[at]?.count ?? 0;
      cell.count = left === 0 ? 0 : binomial(left, count / mass)();
      left -= cell.count;
      mass -= count;
    }
    measure(drawn).forEach((value, at) => values[at]?.push(value));
  }
  return values.map(middleOf).map((interval) => (interval && interval.lower < interval.upper ? interval : null));
}

/** A bootstrap over traces, or over whole tasks where the cells name them. */
export function bootstrap<C extends Counted>(
  cells: readonly C[],
  measure: (drawn: readonly C[]) => (number | null)[],
  resamples = BOOTSTRAP.resamples,
): (Interval | null)[] {
  if (!hasTasks(cells)) return resample(cells, measure, resamples);
  const tasks = wholeTasks(cells);
  const runsOf = ({ at, count }: { at: number; count: number }) =>
    (tasks[at]?.runs ?? []).map((run) => ({ ...run, count: run.count * count }));
  return resample(
    tasks.map(({ count }, at) => ({ at, count })),
    (drawn) => measure(drawn.flatMap(runsOf)),
    resamples,
  );
}
