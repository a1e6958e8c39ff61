"use client";

import { useQuery, useQueryClient } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import { useDeferredValue, useState } from "react";
import { undoLabel, type Undoable } from "@/components/labeling/label-backend";
import { BRIEF_TOAST, toastUndoFailed, toastUndone } from "@/components/labeling/label-toasts";
import { LoadFailure } from "@/components/labeling/load-failure";
import { browserDraftStore, newSubmissionId } from "@/components/labeling/local-draft";
import { markOtherScreensStale } from "@/components/labeling/trace-query";
import { WorkspaceSkeleton } from "@/components/labeling/workspace-skeleton";
import { useMe, useProject } from "@/components/projects/project-context";
import { afterPaint } from "@/components/ui/after-paint";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Scene, Stage } from "@/components/ui/stage";
import { toast } from "@/components/ui/toaster";
import { api } from "@/lib/client/api";
import { messageOf } from "@/lib/core/errors";
import type { Label } from "@/lib/core/label";
import type { Standard } from "@/lib/core/standard";
import { QueueEnd } from "./queue-end";
import { QueueHeader } from "./queue-header";
import { QueueTrace } from "./queue-trace";
import { useQueueWalk } from "./use-queue-walk";

/** The labelling screen, driven by a queue. Key it by queue. */
export function QueueWork({ queueId }: { queueId: number }) {
  const { slug } = useProject();
  const userId = useMe().id ?? "operator";
  const queryClient = useQueryClient();
  const queues = useQuery({ queryKey: ["queues", slug], queryFn: () => api.listQueues(slug) });
  const queue = queues.data?.find(({ id }) => id === queueId);
  const { walk, place, ahead } = useQueueWalk(slug, queueId);
  // Built at leisure, so that it keeps no key waiting.
  const built = useDeferredValue(ahead);
  const [undoable, setUndoable] = useState<Undoable | null>(null);
  const [standard, setStandard] = useState<Standard>("strict");
  const listHref = `/p/${slug}/queues`;

  function refreshProgress() {
    markOtherScreensStale(queryClient);
    afterPaint(() => void queues.refetch());
  }

  function onSaved(traceId: string, label: Label, isPractice: boolean) {
    walk.finish(traceId);
    setUndoable(isPractice ? null : { traceId, label, undoId: newSubmissionId() });
    refreshProgress();
  }

  function skip(traceId: string) {
    walk
      .detour(async () => {
        await api.skip(slug, traceId);
        walk.finish(traceId);
        toast("Skipped", BRIEF_TOAST);
        return undefined;
      })
      .catch((error: unknown) => toast.error("The trace could not be skipped", { description: messageOf(error) }));
  }

  async function escalate(traceId: string, reason: string) {
    await api.escalate(slug, traceId, reason);
    walk.finish(traceId);
    toast.success("Escalated to a reviewer", BRIEF_TOAST);
    refreshProgress();
    walk.next();
  }

  function undo(last: Undoable) {
    walk
      .detour(async () => {
        await undoLabel(slug, last, browserDraftStore(userId, slug, last.traceId));
        const trace = await api.getTrace(slug, last.traceId);
        setUndoable(null);
        toastUndone();
        refreshProgress();
        return { state: "claimed", trace, practice: null };
      })
      .catch(toastUndoFailed);
  }

  function retrySkipped() {
    walk
      .detour(() => api.retrySkipped(slug, queueId))
      .catch((error: unknown) => toast.error("They could not be brought back", { description: messageOf(error) }));
  }

  function content() {
    const onUndo = undoable ? () => undo(undoable) : undefined;
    if (!queue && queues.isError) {
      return (
        <LoadFailure
          title="This queue could not be loaded"
          error={queues.error}
          listHref={listHref}
          onRetry={() => void queues.refetch()}
        />
      );
    }
    if (!queue && queues.isFetchedAfterMount) {
      return (
        <EmptyState
          icon={SearchX}
          title="There is no such queue"
          action={<ButtonLink href={listHref}>Back to the queues</ButtonLink>}
        >
          The link may be mistyped, or you may not take part in it.
        </EmptyState>
      );
    }
    if (!queue || place.state === "loading") return <WorkspaceSkeleton />;
    if (place.state === "error") {
      return (
        <LoadFailure
          title="The next trace could not be loaded"
          error={place.error}
          listHref={listHref}
          onRetry={walk.next}
        />
      );
    }
    if (place.state !== "claimed") {
      return <QueueEnd end={place} queue={queue} onUndo={onUndo} onRetrySkipped={retrySkipped} onCheck={walk.next} />;
    }
    return (
      <Stage>
        {[place, ...(built && built === ahead ? [built] : [])].map((claim) => {
          const { id } = claim.trace;
          return (
            <Scene key={claim.visit} shown={claim === place}>
              <QueueTrace
                claim={claim}
                requireAccount={queue.requireAccount}
                standard={standard}
                onStandardChange={setStandard}
                store={browserDraftStore(userId, slug, id)}
                onSaved={(label) => onSaved(id, label, claim.practice !== null)}
                onNext={walk.next}
                onSkip={() => skip(id)}
                onEscalate={(reason) => escalate(id, reason)}
                onUndo={onUndo}
              />
            </Scene>
          );
        })}
      </Stage>
    );
  }

  return (
    <div className="flex min-h-0 min-w-0 flex-1 flex-col">
      <QueueHeader queue={queue} claim={place.state === "claimed" ? place : undefined} listHref={listHref} />
      {content()}
    </div>
  );
}
