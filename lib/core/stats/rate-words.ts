import type { RateGroup, Rise } from "@/lib/core/contracts/rates";
import { formatCount, plural } from "@/lib/core/format";
import type { Fraction } from "./classification";

const share = ({ k, n }: Fraction) => `${Number(((100 * k) / n).toFixed(1))}% (${formatCount(k)} of ${formatCount(n)})`;

export const describeRise = ({ judge, week, before, after }: Rise) =>
  `In the week of ${week}, ${judge} flagged ${share(after)}, up from ${share(before)} in the weeks before.`;

/** Why a group has no corrected rate. */
export function whyNoEstimate({ labels, waiting, unsampled, traces }: RateGroup): string {
  if (waiting > 0) return `${plural(waiting, "drawn trace waits", "drawn traces wait")} for a blind label or a ruling`;
  if (labels === 0) return "no random sample is labelled";
  return unsampled > traces / 10
    ? `no label speaks for ${plural(unsampled, "trace")}`
    : `only ${plural(labels, "label")}`;
}
