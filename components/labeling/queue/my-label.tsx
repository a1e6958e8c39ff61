"use client";

import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { useMe, useProject } from "@/components/context/project-context";
import { markOtherScreensStale, traceQuery } from "@/components/context/trace-query";
import { labelBackend } from "@/components/labeling/editor/label-backend";
import { browserDraftStore } from "@/components/labeling/editor/local-draft";
import { toastSaved } from "@/components/labeling/form/label-toasts";
import { labelled, offerUndo, reportFailedUndo, undoLabel, type Labelled } from "@/components/labeling/form/undo";
import { useTabbedUrl } from "@/components/labeling/review/use-tabbed-url";
import { FORM_KEYS, KeyHelp, READING_KEYS, type KeyGroup } from "@/components/labeling/workspace/key-help";
import { LabelingScreen } from "@/components/labeling/workspace/labeling-screen";
import { LoadFailure } from "@/components/labeling/workspace/load-failure";
import { ScreenHeader } from "@/components/labeling/workspace/screen-header";
import { WorkspaceSkeleton } from "@/components/labeling/workspace/workspace-skeleton";
import { api } from "@/lib/client/api";
import { MY_LABEL_TABS } from "@/lib/core/contracts/review";
import type { Standard } from "@/lib/core/questions/standard";
import { MyCaseBanner } from "./my-case-banner";

const KEYS: KeyGroup = { title: "Label", keys: [...FORM_KEYS, ["Ctrl+Enter", "Submit"], ["u", "Undo the last label"]] };

/** One of the person's own traces. It makes only calls that an annotator is allowed. Give it a `key` for each trace. */
export function MyLabel({ traceId }: { traceId: string }) {
  const { slug, rubric } = useProject();
  const userId = useMe().id ?? "operator";
  const router = useRouter();
  const queryClient = useQueryClient();
  const listHref = `/p/${slug}/labels${useTabbedUrl(MY_LABEL_TABS).search}`;
  const query = useQuery(traceQuery(slug, traceId));
  const queues = useQuery({ queryKey: ["queues", slug], queryFn: () => api.listQueues(slug) });
  const [standard, setStandard] = useState<Standard>("strict");
  const [last, setLast] = useState<Labelled | null>(null);
  const [undoing, setUndoing] = useState(false);
  const store = browserDraftStore(userId, slug, traceId);
  const trace = query.data;

  function refresh() {
    markOtherScreensStale(queryClient);
    void query.refetch();
  }

  async function takeBack(act: Labelled) {
    setUndoing(true);
    try {
      await undoLabel(slug, act, store);
      setLast(null);
      markOtherScreensStale(queryClient);
    } catch (error) {
      if (!reportFailedUndo(error)) setLast(null);
    }
    // The form reads its trace once, so it opens again only when the revisions are known.
    await queryClient.resetQueries({ queryKey: traceQuery(slug, traceId).queryKey });
    setUndoing(false);
  }

  function content() {
    if (!trace && query.isError) {
      return (
        <LoadFailure
          title="This trace could not be loaded"
          error={query.error}
          listHref={listHref}
          onRetry={() => void query.refetch()}
        />
      );
    }
    if (!trace || undoing) return <WorkspaceSkeleton />;
    const { context } = trace;
    return (
      <LabelingScreen
        {...{ trace, rubric, standard }}
        onStandardChange={setStandard}
        banner={<MyCaseBanner trace={trace} onAnswered={refresh} />}
        firstTab={trace.question && !context?.verdictsOnly ? "comments" : context?.rulings.length ? "gold" : undefined}
        // A trace does not name its queue. If any queue allows a label without an explanation, the check is left to the
        // server.
        requireExplanation={queues.data?.every((queue) => queue.requireAccount)}
        store={store}
        undo={offerUndo(last, takeBack)}
        backend={labelBackend(slug, traceId)}
        submitLabel={trace.myLabels.length > 0 ? "Submit revision" : "Submit"}
        onSaved={(label) => {
          setLast(labelled(traceId, label));
          toastSaved(label);
          refresh();
        }}
        onCommented={refresh}
        onKeep={() => router.push(listHref)}
      />
    );
  }

  return (
    <div className="flex min-h-0 min-w-0 flex-1 flex-col">
      <ScreenHeader
        back={{ href: listHref, name: "My labels", label: "Back to my labels" }}
        trace={trace}
        heading="Trace"
      >
        <KeyHelp groups={[KEYS, ...READING_KEYS]} />
      </ScreenHeader>
      {content()}
    </div>
  );
}
