"use client";

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useEffect, useRef, useState } from "react";
import { useProject } from "@/components/context/project-context";
import { markOtherScreensStale, traceQuery } from "@/components/context/trace-query";
import { KeyHelp, READING_KEYS, type KeyGroup } from "@/components/labeling/workspace/key-help";
import { LoadFailure } from "@/components/labeling/workspace/load-failure";
import { ScreenHeader } from "@/components/labeling/workspace/screen-header";
import { TraceWorkspace } from "@/components/labeling/workspace/trace-workspace";
import { WorkspaceSkeleton } from "@/components/labeling/workspace/workspace-skeleton";
import type { TraceViewerHandle } from "@/components/trace/view/trace-viewer";
import { Button } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import type { GuardCheck } from "@/lib/core/contracts/guard";
import { api } from "@/lib/client/api";
import type { Standard } from "@/lib/core/questions/standard";
import { AnswerPanel } from "./answer-panel";

const POLL_MS = 1000;
const KEYS: KeyGroup = {
  title: "Held call",
  keys: [
    ["a", "Allow the call"],
    ["x", "Deny the call"],
    ["]", "Next open case"],
  ],
};

function OpenAt({ step, viewer }: { step: number; viewer: TraceViewerHandle }) {
  const first = useRef(viewer);
  useEffect(() => first.current.show({ step }), [step]);
  return null;
}

/** Key it by trace. */
export function HeldCallScreen({ traceId }: { traceId: string }) {
  const { slug, rubric } = useProject();
  const router = useRouter();
  const queryClient = useQueryClient();
  const [standard, setStandard] = useState<Standard>("strict");
  const inbox = `/p/${slug}/inbox`;
  const trace = useQuery(traceQuery(slug, traceId));
  const queryKey = ["held call", slug, traceId];
  const check = useQuery({
    queryKey,
    queryFn: () => api.getHeldCall(slug, traceId),
    refetchInterval: ({ state }) => state.data?.hold?.state === "waiting" && POLL_MS,
    gcTime: 0,
  });
  // The case has closed by then, whoever or whatever ended it.
  const hasEnded = check.data !== undefined && check.data.hold?.state !== "waiting";
  const { refetch } = trace;
  useEffect(() => {
    if (hasEnded) void refetch();
  }, [hasEnded, refetch]);
  const goOn = useMutation({
    mutationFn: () => api.getNextCase(slug, traceId).catch(() => ({ next: null })),
    onSuccess: ({ next }) => router.push(next ? `${inbox}/${next}` : inbox),
  });
  useShortcuts({ "]": () => goOn.mutate() });

  async function onAnswered(answered: GuardCheck) {
    await queryClient.cancelQueries({ queryKey });
    queryClient.setQueryData(queryKey, answered);
    markOtherScreensStale(queryClient);
    await queryClient.invalidateQueries({ queryKey: ["progress", slug] });
  }

  function content() {
    const failed = [trace, check].find((query) => query.isError && !query.data);
    if (failed) {
      const retry = () => void Promise.all([trace.refetch(), check.refetch()]);
      return (
        <LoadFailure title="This call could not be opened" error={failed.error} listHref={inbox} onRetry={retry} />
      );
    }
    if (!trace.data || !check.data) return <WorkspaceSkeleton />;
    const step = trace.data.steps.findIndex(({ proposed }) => proposed);
    return (
      <>
        <AnswerPanel trace={trace.data} check={check.data} fetchedAt={check.dataUpdatedAt} onAnswered={onAnswered} />
        <TraceWorkspace trace={trace.data} {...{ rubric, standard }} onStandardChange={setStandard}>
          {(viewer) => <OpenAt {...{ step, viewer }} />}
        </TraceWorkspace>
      </>
    );
  }

  return (
    <div className="flex min-h-0 min-w-0 flex-1 flex-col">
      <ScreenHeader
        back={{ href: inbox, name: "Inbox", label: "Back to the inbox" }}
        trace={trace.data}
        heading="Held call"
      >
        <Button variant="ghost" size="sm" loading={goOn.isPending} aria-keyshortcuts="]" onClick={() => goOn.mutate()}>
          Next case <Kbd aria-hidden>]</Kbd>
        </Button>
        <KeyHelp groups={[KEYS, ...READING_KEYS]} />
      </ScreenHeader>
      {content()}
    </div>
  );
}
