import { groups, sum } from "d3-array";
import { ratio, type Fraction } from "./classification";
import { discount, wilson, type Interval } from "./wilson";

/** So many traces that are alike. Those with the same `task` are runs of one task, and the others are tasks of their own. */
export type Counted = { count: number; task?: string | null };

export const hasTasks = (cells: readonly Counted[]) => cells.some(({ task }) => task != null);

/** The cells as whole tasks. `count` tasks had exactly these `runs`. */
export function wholeTasks<C extends Counted>(cells: readonly C[]): { runs: C[]; count: number }[] {
  const filled = cells.filter(({ count }) => count > 0);
  const single = filled.flatMap((cell) =>
    cell.task == null ? { runs: [{ ...cell, count: 1 }], count: cell.count } : [],
  );
  const repeated = groups(
    filled.filter(({ task }) => task != null),
    ({ task }) => task,
  ).map(([, runs]) => ({ runs, count: 1 }));
  const all = [...single, ...repeated];
  const shapeOf = ({ runs }: (typeof all)[number]) =>
    runs
      .map((run) => JSON.stringify({ ...run, task: null }))
      .sort()
      .join();
  return groups(all, shapeOf)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, alike]) => ({ runs: alike[0]?.runs ?? [], count: sum(alike, ({ count }) => count) }));
}

/**
 * How many times more a mean varies when whole tasks are resampled than when traces are: the design effect, at least 1.
 * `valueOf` gives null for a trace that the mean leaves out.
 */
export function designEffect<C extends Counted>(cells: readonly C[], valueOf: (cell: C) => number | null): number {
  if (!hasTasks(cells)) return 1;
  const valued = cells.flatMap((cell) => {
    const value = valueOf(cell);
    return value === null ? [] : { value, count: cell.count, task: cell.task };
  });
  const n = sum(valued, ({ count }) => count);
  if (n === 0) return 1;
  const mean = sum(valued, ({ value, count }) => value * count) / n;
  const tasks = wholeTasks(valued);
  const taskCount = sum(tasks, ({ count }) => count);
  const overTasks = (termOf: (run: (typeof valued)[number]) => number) =>
    sum(tasks, ({ runs, count }) => count * sum(runs, termOf) ** 2);
  const overTraces = sum(valued, ({ value, count }) => count * (value - mean) ** 2);
  // Nothing then shows how alike a task's runs are, so they count as one.
  if (overTraces === 0 || taskCount === 1) return overTasks(({ count }) => count) / n;
  const spread = overTasks(({ value, count }) => count * (value - mean));
  return Math.max(1, (spread * taskCount) / (taskCount - 1) / overTraces);
}

type FractionOf<C> = (cells: readonly C[]) => Fraction;

export const effectiveCounts = <C extends Counted>(cells: readonly C[], fractionOf: FractionOf<C>) =>
  discount(
    fractionOf(cells),
    designEffect(cells, (cell) => ratio(fractionOf([cell]))),
  );

/** As `proportion`, with an interval that allows for repeated runs. */
export function proportionOver<C extends Counted>(
  cells: readonly C[],
  fractionOf: FractionOf<C>,
): Fraction & { value: number | null; interval: Interval | null } {
  const fraction = fractionOf(cells);
  return { ...fraction, value: ratio(fraction), interval: wilson(effectiveCounts(cells, fractionOf)) };
}

/** The share of the traces for which something is true, among those for which it is not null. */
export const shareWhere =
  <C extends Counted>(holds: (cell: C) => boolean | null): FractionOf<C> =>
  (cells) => ({
    k: sum(cells, (cell) => (holds(cell) ? cell.count : 0)),
    n: sum(cells, (cell) => (holds(cell) === null ? 0 : cell.count)),
  });
