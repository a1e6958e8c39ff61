import { useEffect, useState, useSyncExternalStore } from "react";
import { useMe } from "@/components/context/project-context";
import { leavingApi } from "@/components/labeling/editor/leaving-api";
import { browserDraftStore } from "@/components/labeling/editor/local-draft";
import { useOutbox } from "@/components/labeling/editor/outbox-provider";
import { api } from "@/lib/client/api";
import { LEASE_MINUTES } from "@/lib/core/contracts/queues";
import { QueueWalk } from "./queue-walk";

const RENEW_MS = (LEASE_MINUTES * 60_000) / 5;
const POLL_MS = 15_000;
/** How long the next trace's request waits for this one to be painted. Waiting for a frame would stall in a hidden tab. */
const PAINT_MS = 50;

/** Runs now and then while the tab is visible, and on coming back to it. Returns what stops it. */
function whileVisible(run: () => void, everyMs: number): () => void {
  const tick = () => document.visibilityState === "visible" && run();
  const timer = setInterval(tick, everyMs);
  document.addEventListener("visibilitychange", tick);
  return () => {
    clearInterval(timer);
    document.removeEventListener("visibilitychange", tick);
  };
}

/** The project and queue are read once: the caller is keyed by its queue. */
export function useQueueWalk(project: string, queue: number) {
  const userId = useMe().id ?? "operator";
  const outbox = useOutbox();
  const hasNoDraft = (id: string) => browserDraftStore(userId, project, id).read() === null;
  const [walk] = useState(
    () =>
      new QueueWalk({
        async claim(except) {
          if (except.length > 0) await new Promise((resolve) => setTimeout(resolve, PAINT_MS));
          // A trace whose label is in the outbox is still held, and would be handed over again.
          await outbox.send();
          return api.claim(project, queue, { except });
        },
        renew: (traces) => api.renewLeases(project, { traces }),
        // The server keeps the lease on a trace with a draft, but the draft may still be on its way there.
        release: (traces) => leavingApi.releaseLeases(project, { traces: traces.filter(hasNoDraft) }),
      }),
  );
  const place = useSyncExternalStore(walk.subscribe, walk.getPlace, walk.getPlace);
  const ahead = useSyncExternalStore(walk.subscribe, walk.getAhead, walk.getAhead);

  useEffect(() => walk.start(), [walk]);
  useEffect(() => whileVisible(walk.renew, RENEW_MS), [walk]);
  useEffect(() => (place.state === "held" ? whileVisible(walk.poll, POLL_MS) : undefined), [walk, place.state]);
  useEffect(() => {
    window.addEventListener("pagehide", walk.releaseAhead);
    return () => window.removeEventListener("pagehide", walk.releaseAhead);
  }, [walk]);

  return { walk, place, ahead };
}
