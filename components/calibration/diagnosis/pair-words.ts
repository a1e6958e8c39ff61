import type { Hardness } from "@/lib/core/contracts/calibration";
import { formatCount, plural } from "@/lib/core/format";

type Test = Pick<Hardness["pairs"][number]["judges"][number], "onlyA" | "onlyB" | "n" | "p">;

/** McNemar's exact test in words. A large p is never read as "no difference". */
export function describePairs({ onlyA, onlyB, n, p }: Test): string {
  if (p === null) return "It has not decided both traces of any pair.";
  if (onlyA + onlyB === 0)
    return `It has the same result on both traces of ${n === 1 ? "the one pair" : `all ${plural(n, "pair")}`}.`;
  const test = `McNemar’s p ${p < 0.001 ? "< 0.001" : `= ${p.toFixed(3)}`}`;
  const counts = `Of ${plural(n, "pair")}, the change made ${formatCount(onlyB)} right and ${formatCount(onlyA)} wrong`;
  return p < 0.05
    ? `${counts}: it does ${onlyB > onlyA ? "better" : "worse"}, and this is unlikely to be chance (${test}).`
    : `${counts}, which could be chance (${test}).`;
}
