import { Eye, EyeOff, GraduationCap } from "lucide-react";
import { KeyHelp, LABELLING_KEYS, READING_KEYS, type KeyGroup } from "@/components/labeling/workspace/key-help";
import { ScreenHeader } from "@/components/labeling/workspace/screen-header";
import { Badge } from "@/components/ui/badge";
import { Progress } from "@/components/ui/progress";
import type { Queue } from "@/lib/core/contracts/queues";
import { formatCount } from "@/lib/core/format";
import type { Claimed } from "./queue-walk";

const QUEUE_KEYS: KeyGroup = {
  title: "Queue",
  keys: [
    ["x", "Escalate to a reviewer"],
    ["Enter", "Keep my label, after the verdicts"],
  ],
};

type QueueHeaderProps = { queue: Queue | undefined; claim: Claimed | undefined; listHref: string };

export function QueueHeader({ queue, claim, listHref }: QueueHeaderProps) {
  return (
    <ScreenHeader
      back={{ href: listHref, name: "Queues", label: "Back to the queues" }}
      trace={claim?.trace}
      heading={queue?.name ?? "Queue"}
    >
      {queue && (
        <>
          {claim && <span className="max-w-48 truncate text-xs text-muted max-lg:hidden">{queue.name}</span>}
          {claim?.practice ? (
            <Badge tone="accent">
              <GraduationCap aria-hidden /> Practice {claim.practice.number} of {claim.practice.of}
            </Badge>
          ) : (
            <Badge>
              {queue.blind ? <EyeOff aria-hidden /> : <Eye aria-hidden />}
              {queue.blind ? "Blind" : "Assisted"}
            </Badge>
          )}
          <Progress
            label="Traces done"
            value={queue.tracesDone / Math.max(1, queue.traces)}
            className="ml-1 w-20 max-md:hidden"
          />
          <span className="text-xs whitespace-nowrap text-muted tabular-nums">
            {formatCount(queue.tracesDone)} of {formatCount(queue.traces)} done · {formatCount(queue.myLabels)} by you
          </span>
        </>
      )}
      <KeyHelp groups={[LABELLING_KEYS, ...READING_KEYS, QUEUE_KEYS]} />
    </ScreenHeader>
  );
}
