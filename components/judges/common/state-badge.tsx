import { Badge } from "@/components/ui/badge";
import type { VersionState } from "@/lib/core/contracts/judges";
import { STATE_LOOKS } from "./words";

export function StateBadge({ state }: { state: VersionState }) {
  const { word, tone } = STATE_LOOKS[state];
  return <Badge tone={tone}>{word}</Badge>;
}
