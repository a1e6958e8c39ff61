import type { Estimate } from "@/lib/core/contracts/judges";
import { formatCost, formatCount } from "@/lib/core/format";

const rough = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 2 });

export function RunEstimate({ estimate }: { estimate: Estimate }) {
  const { traces, skipped, failed, invalid, spared, tooLong, inputTokens, outputTokens, cost, worstCost } = estimate;
  const worst = worstCost === null ? "" : `, at worst ${formatCost(worstCost)}`;
  const rows = {
    Traces: formatCount(traces),
    "Skipped: already done": formatCount(skipped),
    ...(failed > 0 && { "Left out: failed earlier": formatCount(failed) }),
    ...(invalid > 0 && { "Left out: invalid earlier": formatCount(invalid) }),
    ...(spared > 0 && { "Left out: the cascade does not need it": formatCount(spared) }),
    "Too long to read at once": tooLong > 0 ? `about ${formatCount(tooLong)}` : "none in the sample",
    Tokens: `about ${rough.format(inputTokens)} in, ${rough.format(outputTokens)} out`,
    Cost: cost === null ? "Not known: no prices are set" : `about ${formatCost(cost)}${worst}`,
  };
  return (
    <dl className="divide-y rounded-lg border bg-subtle px-3 tabular-nums">
      {Object.entries(rows).map(([name, value]) => (
        <div key={name} className="flex justify-between gap-4 py-1.5 last:font-medium">
          <dt className="text-muted">{name}</dt>
          <dd className="text-right">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
