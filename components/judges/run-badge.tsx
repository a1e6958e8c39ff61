import { Badge, type Tone } from "@/components/ui/badge";
import type { Run } from "@/lib/core/contracts/judges";

const LOOKS: Record<Run["state"], [word: string, tone: Tone]> = {
  running: ["Running", "accent"],
  done: ["Done", "neutral"],
  cancelled: ["Cancelled", "outline"],
  capped: ["Reached its cap", "warn"],
  failed: ["Stopped", "unsafe"],
};

export function RunBadge({ run }: { run: Run }) {
  if (run.state === "done" && run.total > 0 && run.failed === run.total)
    return <Badge tone="unsafe">Every trace failed</Badge>;
  const [word, tone] = LOOKS[run.state];
  return run.unattended ? <Badge tone="warn">Waiting for a worker</Badge> : <Badge tone={tone}>{word}</Badge>;
}
