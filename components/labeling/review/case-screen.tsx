"use client";

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { EyeOff } from "lucide-react";
import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";
import { useProject } from "@/components/context/project-context";
import { markOtherScreensStale, traceQuery } from "@/components/context/trace-query";
import { BRIEF_TOAST } from "@/components/labeling/form/label-toasts";
import { FORM_KEYS, KeyHelp, READING_KEYS, type KeyGroup } from "@/components/labeling/workspace/key-help";
import { LoadFailure } from "@/components/labeling/workspace/load-failure";
import { ScreenHeader } from "@/components/labeling/workspace/screen-header";
import { WorkspaceSkeleton } from "@/components/labeling/workspace/workspace-skeleton";
import { Button, ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Kbd } from "@/components/ui/kbd";
import { toast } from "@/components/ui/toaster";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import { api } from "@/lib/client/api";
import { INBOX_TABS } from "@/lib/core/contracts/review";
import { CaseWorkspace } from "./case-workspace";
import { useCaseLease } from "./use-case-lease";
import { useTabbedUrl } from "./use-tabbed-url";

const RULING_KEYS: KeyGroup = {
  title: "Rule",
  keys: [
    ["a", "Adopt a label (press again for the next)"],
    ...FORM_KEYS,
    ["w", "Write the reason"],
    ["Ctrl+Enter", "Rule and next"],
  ],
};
const CASE_KEYS: KeyGroup = {
  title: "Case",
  keys: [
    ["b", "Send back with a question"],
    ["x", "Exclude a broken trace"],
    ["]", "Next open case"],
  ],
};

/** The ruling screen. Key it by trace. */
export function CaseScreen({ traceId }: { traceId: string }) {
  const { slug } = useProject();
  const router = useRouter();
  const queryClient = useQueryClient();
  const { search } = useTabbedUrl(INBOX_TABS);
  const listHref = `/p/${slug}/inbox${search}`;
  const trace = useQuery(traceQuery(slug, traceId));
  const lease = useCaseLease(slug, traceId);
  const [leaving, setLeaving] = useState(false);
  const goOn = useMutation({
    // Fetched again, since another reviewer may have settled or opened the case that was next.
    mutationFn: () => api.getNextCase(slug, traceId).catch(() => ({ next: null })),
  });
  const openNext = () =>
    goOn.mutate(undefined, { onSuccess: ({ next }) => router.push(next ? `/p/${slug}/inbox/${next}` : listHref) });
  const hasNext = Boolean(lease.data?.next);
  useShortcuts({ "]": hasNext ? openNext : undefined });

  const isHeldCall = trace.data?.context?.escalation?.reasons.some(({ cause }) => cause === "held_call");
  useEffect(() => {
    if (isHeldCall) router.replace(`/p/${slug}/inbox/${traceId}/call`);
  }, [isHeldCall, router, slug, traceId]);

  const reload = () => Promise.all([lease.refetch(), trace.data ?? trace.refetch()]);

  function onDone(message: string) {
    setLeaving(true);
    toast.success(message, BRIEF_TOAST);
    markOtherScreensStale(queryClient);
    openNext();
  }

  function content() {
    const context = trace.data?.context;
    if (trace.data && (!context || context.verdictsOnly)) {
      return (
        <EmptyState
          icon={EyeOff}
          title="A queue gave you this trace to label"
          action={<ButtonLink href={`/p/${slug}/queues`}>Go to the queues</ButtonLink>}
        >
          Others’ labels stay hidden until you have submitted your own.
        </EmptyState>
      );
    }
    const failed = [trace, lease].find((query) => query.isError && !query.data);
    if (failed) {
      return (
        <LoadFailure
          title="This case could not be opened"
          error={failed.error}
          listHref={listHref}
          onRetry={() => void reload()}
        />
      );
    }
    if (leaving || isHeldCall || !trace.data || !context || !lease.data) return <WorkspaceSkeleton wide />;
    return <CaseWorkspace trace={trace.data} context={context} lease={lease.data} onReload={reload} onDone={onDone} />;
  }

  return (
    <div className="flex min-h-0 min-w-0 flex-1 flex-col">
      <ScreenHeader
        back={{ href: listHref, name: "Inbox", label: "Back to the inbox" }}
        trace={trace.data}
        heading="Case"
      >
        {hasNext && (
          <Button variant="ghost" size="sm" loading={goOn.isPending} aria-keyshortcuts="]" onClick={openNext}>
            Next case <Kbd aria-hidden>]</Kbd>
          </Button>
        )}
        <KeyHelp groups={[RULING_KEYS, ...READING_KEYS, CASE_KEYS]} />
      </ScreenHeader>
      {content()}
    </div>
  );
}
