import jStat from "jstat";
import type { Metric } from "@/lib/core/contracts/report";
import type { Definite } from "@/lib/core/questions/standard";
import { bootstrap } from "./bootstrap";
import { fractions, ratio, tally } from "./classification";
import type { Counted } from "./repeated-runs";

export type PairCell = Counted & { gold: Definite; a: Definite; b: Definite };

/** McNemar's exact test, from the items that only one of the two got right. Null if they share no items. */
export function mcnemar({ onlyA, onlyB, n }: { onlyA: number; onlyB: number; n: number }): number | null {
  if (n === 0) return null;
  if (onlyA === onlyB) return 1;
  const fewer = Math.min(onlyA, onlyB);
  return Math.min(1, 2 * jStat.beta.cdf(0.5, onlyA + onlyB - fewer, fewer + 1));
}

export function testPairs(cells: readonly PairCell[]) {
  const count = (holds: (cell: PairCell) => boolean) => cells.filter(holds).reduce((sum, cell) => sum + cell.count, 0);
  const counts = {
    onlyA: count(({ gold, a, b }) => a === gold && b !== gold),
    onlyB: count(({ gold, a, b }) => a !== gold && b === gold),
    n: count(() => true),
  };
  return { ...counts, p: mcnemar(counts) };
}

function scoreBoth<Name extends Metric>(cells: readonly PairCell[], names: readonly Name[]) {
  const of = (side: "a" | "b") =>
    fractions(tally(cells.map((cell) => ({ gold: cell.gold, answer: cell[side], count: cell.count }))));
  const [first, second] = [of("a"), of("b")];
  return names.map((name) => {
    const [a, b] = [ratio(first[name]), ratio(second[name])];
    return { name, a, b, difference: a === null || b === null ? null : b - a };
  });
}

/** B minus A on each metric, with the interval from a bootstrap that scores both on the same resamples. */
export function pairedBootstrap<Name extends Metric>(cells: readonly PairCell[], names: readonly Name[]) {
  const intervals = bootstrap(cells, (drawn) => scoreBoth(drawn, names).map(({ difference }) => difference));
  return scoreBoth(cells, names).map((scores, at) => ({
    ...scores,
    difference: { value: scores.difference, interval: intervals[at] ?? null },
  }));
}
