import { Stat } from "@/components/ui/stat";
import { formatCount, formatPercent } from "@/lib/core/format";
import { DECISIONS, type Decision } from "@/lib/core/judging/gate";
import { DECISION_LOOKS } from "./decisions";

type Props = { counts: Record<Decision, number>; of: "traces" | "calls"; hrefOf?: (decision: Decision) => string };

export function DecisionCounts({ counts, of, hrefOf }: Props) {
  const total = DECISIONS.reduce((sum, decision) => sum + counts[decision], 0);
  return (
    <div className="grid grid-cols-2 gap-3 sm:grid-cols-4">
      {DECISIONS.map((decision) => (
        <Stat
          key={decision}
          label={DECISION_LOOKS[decision].word}
          value={formatCount(counts[decision])}
          note={total > 0 ? `${formatPercent(counts[decision] / total)} of ${of}` : `No ${of} yet`}
          href={hrefOf?.(decision)}
        />
      ))}
    </div>
  );
}
