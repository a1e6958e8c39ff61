"use client";

import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useMe, useProject } from "@/components/context/project-context";
import { markOtherScreensStale, traceQuery } from "@/components/context/trace-query";
import { labelBackend } from "@/components/labeling/editor/label-backend";
import { browserDraftStore, moveDraft } from "@/components/labeling/editor/local-draft";
import { toastSaved } from "@/components/labeling/form/label-toasts";
import {
  labelled,
  offerUndo,
  reportFailedUndo,
  toastSkipUndone,
  undoLabel,
  type LastAct,
} from "@/components/labeling/form/undo";
import { LabelingScreen } from "@/components/labeling/workspace/labeling-screen";
import { LoadFailure } from "@/components/labeling/workspace/load-failure";
import { ReplacementButton } from "@/components/labeling/workspace/replacement-button";
import { TraceWorkspace } from "@/components/labeling/workspace/trace-workspace";
import { WorkspaceSkeleton } from "@/components/labeling/workspace/workspace-skeleton";
import type { Label } from "@/lib/core/labels/label";
import { can } from "@/lib/core/permissions";
import { EndOfList } from "./end-of-list";
import { ListHeader } from "./list-header";
import { useTraceList } from "./use-trace-list";

/** The labelling screen, driven by the table's list. */
export function ListLabeling() {
  const { slug, role, rubric } = useProject();
  const userId = useMe().id ?? "operator";
  const queryClient = useQueryClient();
  const list = useTraceList(slug);
  const { traceId, neighbors, listHref } = list;
  const canLabel = can(role, "labels:write");
  const storeOf = (id: string) => browserDraftStore(userId, slug, id);
  const [last, setLast] = useState<LastAct | null>(null);
  const [undoing, setUndoing] = useState(false);

  const trace = useQuery(traceQuery(slug, list.leaving ? null : traceId));
  // Prefetches only the next trace, because fetching a trace records that the user has seen its verdicts.
  useQuery(traceQuery(slug, trace.data && neighbors.data?.next));

  function onSaved(label: Label) {
    toastSaved(label);
    markOtherScreensStale(queryClient);
    moveOn(labelled(traceId, label));
  }

  function moveOn(act: LastAct | null) {
    setLast(act);
    list.advance();
  }

  async function takeBack(act: LastAct) {
    setUndoing(true);
    try {
      if (act.kind === "label") await undoLabel(slug, act, storeOf(act.traceId));
      else toastSkipUndone();
      void queryClient.resetQueries({ queryKey: traceQuery(slug, act.traceId).queryKey });
      markOtherScreensStale(queryClient);
      setLast(null);
      list.go(act.traceId);
    } catch (error) {
      if (!reportFailedUndo(error)) setLast(null);
    } finally {
      setUndoing(false);
    }
  }

  function openReplacement(id: string) {
    moveDraft(storeOf(traceId), storeOf(id));
    list.go(id);
  }

  function content() {
    const undo = offerUndo(last, takeBack);
    if (undoing) return <WorkspaceSkeleton />;
    if (list.leaving && neighbors.data?.next === null) return <EndOfList listHref={listHref} undo={undo} />;

    const awaited = list.leaving ? neighbors : trace;
    if (awaited.isError) {
      const title = list.leaving ? "The next trace could not be found" : "This trace could not be loaded";
      return (
        <LoadFailure title={title} error={awaited.error} listHref={listHref} onRetry={() => void awaited.refetch()} />
      );
    }
    if (!trace.data) return <WorkspaceSkeleton />;

    const shared = {
      trace: trace.data,
      rubric,
      standard: list.filter.standard,
      onStandardChange: list.setStandard,
      match: neighbors.data?.match,
    };
    if (!canLabel) return <TraceWorkspace key={list.visit} {...shared} />;
    return (
      <LabelingScreen
        key={list.visit}
        {...shared}
        asksAll
        store={storeOf(traceId)}
        backend={labelBackend(slug, traceId)}
        onSaved={onSaved}
        onKeep={() => moveOn(null)}
        onSkip={() => moveOn({ kind: "skip", traceId })}
        undo={undo}
        replacement={trace.data.context && <ReplacementButton context={trace.data.context} onOpen={openReplacement} />}
      />
    );
  }

  const rulingHref = trace.data && can(role, "rulings:write") ? `/p/${slug}/inbox/${trace.data.id}` : undefined;
  const heading = list.leaving && neighbors.data?.next === null ? "End of the list" : "Trace";
  return (
    <div className="flex min-h-0 min-w-0 flex-1 flex-col">
      <ListHeader list={list} trace={trace.data} heading={heading} canLabel={canLabel} rulingHref={rulingHref} />
      {content()}
    </div>
  );
}
