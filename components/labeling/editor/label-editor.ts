import type { Draft, SaveDraft, SubmitLabel, SubmittedLabel } from "@/lib/core/contracts/traces";
import { AppError, messageOf } from "@/lib/core/errors";
import type { Label, LabelBody } from "@/lib/core/labels/label";
import {
  chooseDraft,
  lastRevision,
  newSubmissionId,
  sameBody,
  standingBody,
  submissionOf,
  type DraftStore,
  type LocalDraft,
} from "./local-draft";

/** Where one trace's label goes. */
export type LabelBackend = {
  submit: (input: SubmitLabel) => Promise<SubmittedLabel>;
  saveDraft: (input: SaveDraft) => Promise<unknown>;
  deleteDraft: () => Promise<unknown>;
  /** The person's revisions as the server has them now. */
  loadRevisions: () => Promise<Label[]>;
};

export type Phase =
  | { name: "editing" | "sending" | "offline" | "unauthenticated" | "conflict" | "gone" }
  | { name: "refused"; message: string };

export type EditorState = {
  body: LabelBody;
  revisions: readonly Label[];
  phase: Phase;
  /** The most durable place where the form's changes are stored. Null if there are no changes. */
  draft: "memory" | "browser" | "server" | null;
};

type EditorOptions = {
  title?: string;
  revisions: readonly Label[];
  serverDraft: Draft | null;
  store: DraftStore;
  backend: LabelBackend;
  /** Milliseconds spent since the form opened. */
  elapsed: () => number;
};

const DRAFT_DELAY_MS = 800;
const RETRY_DELAYS_MS = [1_000, 2_000, 4_000];
const LONGEST_RETRY_DELAY_MS = 8_000;

/** While a submit is under way the form takes no edit, so a key meant for the next trace cannot change this one. */
export const isLocked = ({ name }: Phase) => name === "sending" || name === "offline";

export const GONE = "This trace was deleted or read again under a new id, or you no longer have access to it.";

function refusalOf(phase: Phase): string | undefined {
  if (phase.name === "refused") return phase.message;
  if (phase.name === "conflict") return "You changed this label in another tab or browser.";
  return phase.name === "gone" ? GONE : undefined;
}

/** One person's label on one trace, from the first key until the server has it. */
export class LabelEditor {
  private state: EditorState;
  private baseRevision: number;
  private submissionId: string | null;
  /** False once the person has stopped the retries, so that the outbox does not send the label either. */
  private wantsSending = true;
  private rubricVersion: number | undefined;
  private questions: string[] | undefined;
  private readonly earlierMs: number;
  private readonly listeners = new Set<() => void>();
  private onSaved: ((label: SubmittedLabel) => void) | null = null;
  private draftTimer: ReturnType<typeof setTimeout> | undefined;
  private retryTimer: ReturnType<typeof setTimeout> | undefined;
  private draftWrites: Promise<void> = Promise.resolve();
  private draftUnsent = false;
  private inFlight = false;
  private failures = 0;

  constructor(private readonly options: EditorOptions) {
    const { revisions, serverDraft, store } = options;
    const draft = chooseDraft(store.read(), serverDraft, revisions);
    const onServer = draft && serverDraft && sameBody(draft.body, serverDraft.body);
    this.baseRevision = draft?.baseRevision ?? lastRevision(revisions);
    this.submissionId = draft?.submissionId ?? null;
    this.rubricVersion = draft?.rubricVersion;
    this.questions = draft?.questions;
    this.earlierMs = draft?.timeSpentMs ?? 0;
    this.state = {
      body: draft?.body ?? standingBody(revisions),
      revisions,
      phase: draft?.refusal ? { name: "refused", message: draft.refusal } : { name: "editing" },
      draft: draft && (onServer ? "server" : "browser"),
    };
  }

  getState = () => this.state;

  subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  /** Resumes a submit that a reload or a sign-in interrupted. Returns a cleanup function. */
  open(onSaved: (label: SubmittedLabel) => void): () => void {
    this.onSaved = onSaved;
    if (this.submissionId) this.submit();
    else if (this.state.draft === "browser") this.scheduleDraft();
    else if (this.state.draft === null) this.options.store.clear();
    return () => {
      this.onSaved = null;
      clearTimeout(this.retryTimer);
      this.sendDraft();
    };
  }

  change = (change: Partial<LabelBody>) => {
    if (isLocked(this.state.phase)) return;
    this.submissionId = null;
    const { body, phase } = this.state;
    this.update({ body: { ...body, ...change }, phase: phase.name === "refused" ? { name: "editing" } : phase });
    this.keepLocally();
    this.scheduleDraft();
  };

  /** Resets the form to the person's current label, or empties it. */
  discard = () => {
    if (isLocked(this.state.phase)) return;
    this.baseRevision = lastRevision(this.state.revisions);
    if (this.state.phase.name !== "gone") this.update({ phase: { name: "editing" } });
    this.change(standingBody(this.state.revisions));
  };

  /** Takes the version of the rubric and the questions that are on screen. A retry keeps those of its first try. */
  submit = (rubricVersion = this.rubricVersion, questions = this.questions) => {
    if (this.inFlight) return;
    this.rubricVersion = rubricVersion;
    this.questions = questions;
    this.wantsSending = true;
    // The person has seen the conflict, so submitting now means that they choose this label over the other.
    if (this.state.phase.name === "conflict") this.baseRevision = lastRevision(this.state.revisions);
    this.submissionId ??= newSubmissionId();
    if (this.state.phase.name !== "offline") this.update({ phase: { name: "sending" } });
    this.keepLocally();
    void this.send(this.submissionId);
  };

  stopRetrying = () => {
    if (this.state.phase.name !== "offline") return;
    clearTimeout(this.retryTimer);
    this.wantsSending = false;
    this.update({ phase: { name: "editing" } });
    this.keepLocally();
    this.scheduleDraft();
  };

  reconnected = () => {
    if (this.state.phase.name === "offline") this.submit();
    else this.sendDraft();
  };

  private update(change: Partial<EditorState>) {
    this.state = { ...this.state, ...change };
    for (const listener of this.listeners) listener();
  }

  private isUnchanged() {
    return sameBody(this.state.body, standingBody(this.state.revisions));
  }

  private timeSpentMs() {
    return this.earlierMs + this.options.elapsed();
  }

  private toLocalDraft(): LocalDraft {
    return {
      title: this.options.title,
      body: this.state.body,
      baseRevision: this.baseRevision,
      submissionId: this.wantsSending ? this.submissionId : null,
      rubricVersion: this.rubricVersion,
      questions: this.questions,
      refusal: this.submissionId ? undefined : refusalOf(this.state.phase),
      timeSpentMs: this.timeSpentMs(),
      updatedAt: new Date().toISOString(),
    };
  }

  private keepLocally() {
    const { store } = this.options;
    if (this.isUnchanged() && !this.submissionId) {
      store.clear();
      this.update({ draft: null });
      return;
    }
    const kept = store.write(this.toLocalDraft());
    this.update({ draft: kept ? "browser" : "memory" });
  }

  private scheduleDraft() {
    this.draftUnsent = true;
    clearTimeout(this.draftTimer);
    this.draftTimer = setTimeout(() => this.sendDraft(), DRAFT_DELAY_MS);
  }

  private sendDraft() {
    clearTimeout(this.draftTimer);
    // One after another, so that a slow old draft cannot land on top of a newer one.
    this.draftWrites = this.draftWrites.then(async () => {
      if (!this.draftUnsent || this.inFlight || this.state.phase.name === "gone") return;
      this.draftUnsent = false;
      const { backend, store } = this.options;
      const { body } = this.state;
      try {
        await (this.isUnchanged()
          ? backend.deleteDraft()
          : backend.saveDraft({ body, baseRevision: this.baseRevision }));
        if (this.state.body === body && this.state.draft) this.update({ draft: "server" });
        const local = store.read();
        if (local && sameBody(local.body, body)) store.write({ ...local, offered: true });
      } catch (error) {
        if (error instanceof AppError && error.code === "not_found") return this.loseTrace();
        // The form goes on saying that only the browser has the draft. The next edit or reconnection tries again.
        this.draftUnsent = this.state.draft !== null;
      }
    });
  }

  private async send(submissionId: string) {
    const { backend, store } = this.options;
    clearTimeout(this.retryTimer);
    this.inFlight = true;
    const { body } = this.state;
    let label: SubmittedLabel;
    try {
      label = await backend.submit(submissionOf(this.toLocalDraft(), submissionId));
    } catch (error) {
      await this.fail(error);
      return;
    } finally {
      this.inFlight = false;
    }
    const editedSince = this.state.body !== body;
    const earlier = this.state.revisions.filter(({ revision }) => revision < label.revision);
    this.baseRevision = label.revision;
    this.submissionId = null;
    this.update({ revisions: [...earlier, label], phase: { name: "editing" } });
    if (editedSince) return this.change({});
    this.draftUnsent = false;
    store.clear();
    this.update({ body: standingBody([label]), draft: null });
    this.onSaved?.(label);
  }

  private loseTrace() {
    this.submissionId = null;
    this.update({ phase: { name: "gone" } });
    this.keepLocally();
  }

  private async fail(error: unknown): Promise<void> {
    const code = error instanceof AppError ? error.code : "internal";
    if (code === "unavailable" || code === "throttled") {
      if (!isLocked(this.state.phase)) return;
      this.update({ phase: { name: "offline" } });
      const delay = RETRY_DELAYS_MS[this.failures++] ?? LONGEST_RETRY_DELAY_MS;
      if (this.onSaved) this.retryTimer = setTimeout(() => this.submit(), delay);
      return;
    }
    if (code === "not_found") return this.loseTrace();
    if (code === "unauthenticated") return this.update({ phase: { name: "unauthenticated" } });

    let { revisions } = this.state;
    try {
      if (code === "conflict") revisions = await this.options.backend.loadRevisions();
    } catch (loadError) {
      if (!(loadError instanceof AppError && loadError.code === "conflict")) return this.fail(loadError);
    }
    // After an internal error the label may have been stored, so the id is kept for the next try.
    if (code !== "internal") this.submissionId = null;
    const overtaken = code === "conflict" && lastRevision(revisions) !== this.baseRevision;
    this.update({
      revisions,
      phase: overtaken ? { name: "conflict" } : { name: "refused", message: messageOf(error) },
    });
    this.keepLocally();
  }
}
