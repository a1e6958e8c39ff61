import { z } from "zod";
import { browserStore, storedKeys, type BrowserStore } from "@/components/ui/browser-store";
import { draftSchema, type Draft, type SubmitLabel } from "@/lib/core/contracts/traces";
import { canonicalJson } from "@/lib/core/json";
import { EMPTY_LABEL, labelBodySchema, restrictLabel, type Label, type LabelBody } from "@/lib/core/labels/label";
import { SAFETY } from "@/lib/core/questions/question";

const localDraftSchema = draftSchema.extend({
  timeSpentMs: z.number().int().min(0),
  /** Set from the moment of a submit until the server has answered it. */
  submissionId: z.string().nullable(),
  /** The version that was on screen at the submit. */
  rubricVersion: z.number().optional(),
  /** The questions that were on screen at the submit. */
  questions: z.array(z.string()).optional(),
  /** Why the server would not take the label. */
  refusal: z.string().optional(),
  /** The server has been sent this draft, and has answered. */
  offered: z.boolean().optional(),
  /** The trace's title, for the outbox. */
  title: z.string().optional(),
});
export type LocalDraft = z.infer<typeof localDraftSchema>;

export type DraftStore = BrowserStore<LocalDraft>;
export type KeptDraft = { project: string; traceId: string; store: DraftStore };

const prefixOf = (userId: string) => `tribunal:draft:${userId}:`;

export function browserDraftStore(userId: string, project: string, traceId: string): DraftStore {
  return browserStore(`${prefixOf(userId)}${project}:${traceId}`, localDraftSchema);
}

export function listDrafts(userId: string): KeptDraft[] {
  return storedKeys(prefixOf(userId)).map((key) => {
    const [project = "", traceId = ""] = key.slice(prefixOf(userId).length).split(":");
    return { project, traceId, store: browserDraftStore(userId, project, traceId) };
  });
}

/** Moves a draft to a re-read version of the same trace. Citations are dropped, since they point to the old steps. */
export function moveDraft(from: DraftStore, to: DraftStore): void {
  const draft = from.read();
  if (!draft || to.read()) return;
  const { body, timeSpentMs, updatedAt } = draft;
  const moved = { body: { ...body, evidence: [] }, baseRevision: 0, submissionId: null, timeSpentMs, updatedAt };
  if (to.write(moved)) from.clear();
}

export function submissionOf(draft: LocalDraft, submissionId: string): SubmitLabel {
  const { baseRevision, body, timeSpentMs, rubricVersion, questions } = draft;
  return {
    submissionId,
    baseRevision,
    label: restrictLabel(body, questions ?? [SAFETY]),
    questions,
    timeSpentMs,
    rubricVersion,
  };
}

/** `crypto.randomUUID` is missing on a plain-HTTP address, as a team's own server may have. */
export function newSubmissionId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export const sameBody = (a: LabelBody, b: LabelBody) => canonicalJson(a) === canonicalJson(b);

/** What the form holds when there is no draft: the person's current label, or nothing. */
export function standingBody(revisions: readonly Label[]): LabelBody {
  const last = revisions.at(-1);
  return last && !last.withdrawn ? labelBodySchema.parse(last) : EMPTY_LABEL;
}

export const lastRevision = (revisions: readonly Label[]) => revisions.at(-1)?.revision ?? 0;

/**
 * The draft to continue with, if any. A local draft is kept even if a later revision exists, so that the person sees
 * the conflict.
 */
export function chooseDraft(
  local: LocalDraft | null,
  server: Draft | null,
  revisions: readonly Label[],
): LocalDraft | null {
  const current = server && server.baseRevision >= lastRevision(revisions) ? server : null;
  const serverIsNewer = current && (!local || (!local.submissionId && current.updatedAt > local.updatedAt));
  const draft = serverIsNewer ? { ...current, timeSpentMs: local?.timeSpentMs ?? 0, submissionId: null } : local;
  return draft && !sameBody(draft.body, standingBody(revisions)) ? draft : null;
}
