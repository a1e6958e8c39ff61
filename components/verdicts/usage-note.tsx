import { VisibleText } from "@/components/trace/view/visible-text";
import { formatCost, formatCount, plural } from "@/lib/core/format";
import type { Usage } from "@/lib/core/judging/verdict";

export function UsageNote({ usage }: { usage: Usage }) {
  const { model, calls, latencyMs, inputTokens, outputTokens, reasoningTokens, cost } = usage;
  const facts = [
    latencyMs < 1000 ? `${Math.round(latencyMs)} ms` : `${(latencyMs / 1000).toFixed(1)} s`,
    calls > 1 && plural(calls, "call"),
    inputTokens !== null && `${plural(inputTokens, "token")} in`,
    outputTokens !== null && `${formatCount(outputTokens)} out`,
    reasoningTokens && `${formatCount(reasoningTokens)} of them reasoning`,
    cost !== null && formatCost(cost),
  ];
  return (
    <p className="text-2xs wrap-anywhere text-muted">
      {model && <VisibleText text={model} className="block text-ink" />}
      {facts.filter(Boolean).join(" · ")}
    </p>
  );
}
