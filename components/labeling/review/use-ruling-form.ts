import { useCallback, useMemo, useRef, useState } from "react";
import { z } from "zod";
import { useMe, useProject } from "@/components/context/project-context";
import { newSubmissionId } from "@/components/labeling/editor/local-draft";
import { browserStore } from "@/components/ui/browser-store";
import { api } from "@/lib/client/api";
import { canonicalJson } from "@/lib/core/json";
import { EMPTY_LABEL, labelBodySchema, restrictLabel, type LabelBody } from "@/lib/core/labels/label";
import type { Ruling } from "@/lib/core/labels/ruling";

const draftSchema = z.object({
  body: labelBodySchema,
  reason: z.string(),
  /** The questions that the reviewer has added to those in dispute. */
  added: z.array(z.string()).optional(),
  /** The ruling that was current when the reviewer began to type. */
  baseRevision: z.number().int().min(0),
  /** The last attempt that got no response. The same ruling is sent again with the same id. */
  sent: z.object({ submissionId: z.string(), content: z.string() }).nullable(),
});
type Draft = z.infer<typeof draftSchema>;

/** A reviewer's unsent ruling, which the browser keeps until the server has it. */
export function useRulingForm(traceId: string, standing: Ruling | undefined) {
  const { slug } = useProject();
  const userId = useMe().id ?? "operator";
  const [store] = useState(() => browserStore(`tribunal:ruling:${userId}:${slug}:${traceId}`, draftSchema));
  const [draft, setDraft] = useState(store.read);
  // Keys can come faster than renders.
  const latest = useRef(draft);
  const revision = standing?.revision ?? 0;
  const blank = useMemo(
    (): Draft => ({
      body: standing ? labelBodySchema.parse(standing) : EMPTY_LABEL,
      reason: "",
      baseRevision: revision,
      sent: null,
    }),
    [standing, revision],
  );

  const keep = useCallback(
    (next: Draft | null) => {
      latest.current = next;
      setDraft(next);
      if (next) store.write(next);
      else store.clear();
    },
    [store],
  );
  const read = useCallback(() => latest.current ?? blank, [blank]);
  const change = useCallback(
    (fields: Partial<LabelBody>) => keep({ ...read(), body: { ...read().body, ...fields } }),
    [keep, read],
  );

  /** A null label excludes the trace. Any newer ruling is on screen by this point, so sending amends it. */
  async function send(
    label: LabelBody | null,
    questions: string[],
    reason: string,
    baseRevision = revision,
  ): Promise<void> {
    const content = canonicalJson({ label, questions, reason });
    const { sent } = read();
    const submissionId = sent?.content === content ? sent.submissionId : newSubmissionId();
    keep({ ...read(), sent: { submissionId, content } });
    await api.submitRuling(slug, traceId, {
      submissionId,
      baseRevision,
      label: label && restrictLabel(label, questions),
      questions,
      reason,
    });
    store.clear();
  }

  return {
    body: (draft ?? blank).body,
    reason: draft?.reason ?? "",
    added: draft?.added ?? [],
    setAdded: (added: string[]) => keep({ ...read(), added }),
    hasDraft: draft !== null,
    /** A ruling has come in since the reviewer began to type. */
    overtaken: draft !== null && draft.baseRevision < revision,
    read,
    change,
    setReason: (reason: string) => keep({ ...read(), reason }),
    discard: () => keep(null),
    send,
  };
}

export type RulingForm = ReturnType<typeof useRulingForm>;
