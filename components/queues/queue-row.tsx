"use client";

import { Eye, EyeOff } from "lucide-react";
import type { ReactNode } from "react";
import { useProject } from "@/components/context/project-context";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Progress } from "@/components/ui/progress";
import { Time } from "@/components/ui/time";
import type { Queue } from "@/lib/core/contracts/queues";
import { formatCount, formatDuration, plural } from "@/lib/core/format";
import { can } from "@/lib/core/permissions";

function workLeft({ labelsLeft, secondsLeft }: Queue): string {
  if (labelsLeft === 0) return "Every trace has its labels";
  return `${plural(labelsLeft, "label")} to go${secondsLeft === null ? "" : `, about ${formatDuration(secondsLeft)} of work`}`;
}

export function StartButton({ queue }: { queue: Queue }) {
  const { slug } = useProject();
  if (!queue.takesPart || queue.closed || queue.labelsLeft === 0) return null;
  const verb = queue.myLabels > 0 ? "Continue" : "Start";
  return (
    <ButtonLink variant="primary" aria-label={`${verb} ${queue.name}`} href={`/p/${slug}/queues/${queue.id}/work`}>
      {verb}
    </ButtonLink>
  );
}

export function QueueRow({ queue, children }: { queue: Queue; children?: ReactNode }) {
  const { slug, role } = useProject();
  return (
    <li className="grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-6 gap-y-2 md:grid-cols-[minmax(0,1fr)_15rem_6rem] px-4 py-3">
      <div className="min-w-0 max-md:col-span-2">
        <div className="flex items-center gap-2">
          <span className="truncate text-base font-medium">
            {can(role, "queues:manage") ? (
              <Link href={`/p/${slug}/queues/${queue.id}`} className="hover:underline">
                {queue.name}
              </Link>
            ) : (
              queue.name
            )}
          </span>
          <Badge>
            {queue.blind ? <EyeOff aria-hidden /> : <Eye aria-hidden />}
            {queue.blind ? "Blind" : "Assisted"}
          </Badge>
          {queue.overdue && <Badge tone="warn">Overdue</Badge>}
          {queue.closed && <Badge tone="outline">Closed</Badge>}
        </div>
        <p className="mt-0.5 text-muted">
          {queue.closed ? "It gives out no more traces" : workLeft(queue)}
          {queue.quota !== null && queue.takesPart
            ? ` · ${formatCount(queue.myLabels)} of your ${formatCount(queue.quota)}`
            : queue.myLabels > 0 && ` · ${formatCount(queue.myLabels)} by you`}
          {queue.assignedToMe > 0 && ` · ${formatCount(queue.assignedToMe)} assigned to you`}
          {queue.dueAt && !queue.closed && queue.labelsLeft > 0 && (
            <>
              {" "}
              · due <Time iso={queue.dueAt} />
            </>
          )}
        </p>
      </div>
      <div>
        <p className="mb-1.5 text-xs text-muted tabular-nums">
          {formatCount(queue.tracesDone)} of {plural(queue.traces, "trace")} done
        </p>
        <Progress label={`Progress of ${queue.name}`} value={queue.tracesDone / (queue.traces || 1)} />
      </div>
      <div className="flex justify-end">
        <StartButton queue={queue} />
      </div>
      {children}
    </li>
  );
}
