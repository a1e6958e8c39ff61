import { CircleCheck, Hourglass, Lock, Users } from "lucide-react";
import { useProject } from "@/components/context/project-context";
import type { Undo } from "@/components/labeling/form/undo";
import { UndoButton } from "@/components/labeling/form/undo-button";
import { Button, ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import type { Queue } from "@/lib/core/contracts/queues";
import { plural } from "@/lib/core/format";
import type { Ended } from "./queue-walk";

const ENDS = {
  done: { icon: CircleCheck, title: "This queue is done", why: "No trace in it needs another label." },
  held: {
    icon: Hourglass,
    title: "Others are working on the rest",
    why: "Other people have the remaining traces open, have drafts on them, or are assigned them. If a trace becomes free, it appears here automatically.",
  },
  waiting: {
    icon: Users,
    title: "Waiting for other people",
    why: "You have already been given each of the remaining traces. They need a label from someone else.",
  },
  quota: { icon: CircleCheck, title: "You have reached your quota", why: "The remaining traces are for other people." },
  closed: { icon: Lock, title: "This queue is closed", why: "It gives out no more traces. Its labels are kept." },
};

type QueueEndProps = { end: Ended; queue: Queue; undo?: Undo; onRetrySkipped: () => void; onCheck: () => void };

export function QueueEnd({
  end: { state, skipped, quotaReached },
  queue,
  undo,
  onRetrySkipped,
  onCheck,
}: QueueEndProps) {
  const { slug } = useProject();
  const { icon, title, why } = ENDS[quotaReached ? "quota" : state];
  const unfinished = state === "held" || state === "waiting";
  const canRetry = unfinished && skipped > 0;
  const action = (
    <>
      {canRetry && (
        <Button variant="primary" onClick={onRetrySkipped}>
          Try the {plural(skipped, "skipped trace")} again
        </Button>
      )}
      <ButtonLink variant={canRetry ? "secondary" : "primary"} href={`/p/${slug}/queues`}>
        Back to the queues
      </ButtonLink>
      {unfinished && <Button onClick={onCheck}>Check again</Button>}
      {undo && <UndoButton undo={undo} />}
    </>
  );
  return (
    <EmptyState {...{ icon, title, action }}>
      <p role="status">
        {why} {queue.myLabels > 0 && `You gave ${plural(queue.myLabels, "label")} here.`}
      </p>
    </EmptyState>
  );
}
