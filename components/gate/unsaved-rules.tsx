"use client";

import { queryOptions, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useProject } from "@/components/context/project-context";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { toast } from "@/components/ui/toaster";
import { OVERTAKEN } from "@/components/unsaved/unsaved-notice";
import type { Unsaved } from "@/components/unsaved/use-unsaved";
import { api } from "@/lib/client/api";
import type { RuleChanges } from "@/lib/core/contracts/gate";
import { PROXY_JUDGE } from "@/lib/core/judging/verdict";
import { CascadeWarning } from "./cascade-warning";
import { describeFlips, Flips } from "./flips";

export function previewQuery(slug: string, version: string, draft: RuleChanges) {
  return queryOptions({
    queryKey: ["rule-preview", slug, version, draft],
    queryFn: () => api.previewProxyRules(slug, draft),
    staleTime: 60_000,
  });
}

type Props = { version: string; unsaved: Unsaved<RuleChanges> };

/** Stays in view at the foot of the page, so that a rule's effect shows where it was switched. */
export function UnsavedRules({ version, unsaved: { value: draft, discard, overtaken } }: Props) {
  const { slug } = useProject();
  const queryClient = useQueryClient();
  const preview = useQuery(previewQuery(slug, version, draft));
  const save = useMutation({
    mutationFn: () => api.saveProxyRules(slug, draft),
    onSuccess(saved) {
      discard();
      queryClient.removeQueries({ type: "inactive" });
      queryClient.setQueryData(["proxy-rules", slug], saved);
      toast.success(`Every trace was judged by version ${saved.version}`);
    },
  });

  const error = save.error ?? preview.error;
  const waiting = preview.error ? "The rules could not be tested." : "Testing the rules on the labelled traces…";
  return (
    <Card aria-label="Unsaved changes" className="sticky bottom-4 z-10 -mx-4 overflow-hidden border-accent shadow-pop">
      <div className="flex items-center gap-2 px-4 py-3">
        <div className="min-w-0 flex-1">
          <h2 className="font-semibold">Unsaved changes</h2>
          <p role="status" className="text-muted">
            {save.isPending ? "Judging every trace again…" : preview.data ? describeFlips(preview.data) : waiting}
          </p>
        </div>
        <Button variant="ghost" disabled={save.isPending} onClick={discard}>
          Discard
        </Button>
        <Button variant="primary" loading={save.isPending} onClick={() => save.mutate()}>
          Save and judge again
        </Button>
      </div>
      <CascadeWarning judge={PROXY_JUDGE} className="mx-4 mb-3" />
      {overtaken && (
        <Notice tone="warning" className="mx-4 mb-3">
          {OVERTAKEN}
        </Notice>
      )}
      {error && (
        <Notice tone="error" className="mx-4 mb-3">
          {error.message}
        </Notice>
      )}
      {preview.data && <Flips preview={preview.data} />}
    </Card>
  );
}
