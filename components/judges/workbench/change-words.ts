import { intervalText } from "@/components/charts/figure";
import type { PairedChange } from "@/lib/core/contracts/workbench";
import { formatCount, NO_VALUE, plural } from "@/lib/core/format";

const asPoints = (share: number) => `${share < -0.0005 ? "−" : "+"}${Math.abs(share * 100).toFixed(1)}`;

/** Such as "+12.5 points (+3.1 to +21.0)". */
export const changeFigure = ({ value, interval }: PairedChange) =>
  value === null || !interval ? NO_VALUE : `${asPoints(value)} points (${intervalText(interval, asPoints)})`;

export function describeChange(change: PairedChange): string {
  const { n, fixed, broke, interval } = change;
  if (!interval) return "No trace to compare on.";
  const reading =
    interval.lower > 0
      ? "That is more than chance explains."
      : interval.upper < 0
        ? "That is worse than chance explains."
        : "That could be chance.";
  return `Fixed ${formatCount(fixed)} and broke ${formatCount(broke)} of ${plural(n, "trace")}: ${changeFigure(change)}. ${reading}`;
}
