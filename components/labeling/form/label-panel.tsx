import { Check } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { isLocked, type EditorState, type LabelEditor } from "@/components/labeling/editor/label-editor";
import { sameBody } from "@/components/labeling/editor/local-draft";
import type { TraceViewerHandle } from "@/components/trace/view/trace-viewer";
import { Button } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import { useEnter } from "@/components/ui/use-enter";
import type { VersionedRubric } from "@/lib/core/contracts/projects";
import type { Step } from "@/lib/core/traces/trace";
import type { AnswerForm } from "./answering";
import { LabelForm, type LabelFormHandle } from "./label-form";
import { Revisions } from "./revisions";
import { SubmitNotice } from "./submit-notice";
import type { Undo } from "./undo";
import { useFormKeys } from "./use-form-keys";

/** What the list or queue that drives the screen offers. A key with no handler does nothing and is not shown. */
export type LabelActions = {
  /** Moves on from a label that is saved and unchanged, or from a trace that is gone. */
  onKeep: () => void;
  onSkip?: () => void;
  undo?: Undo;
  onEscalate?: () => void;
  submitLabel?: string;
  /** Why the screen has stopped on a saved label. Enter then keeps it. */
  pause?: ReactNode;
  /** Offered if the trace turns out to be gone. */
  replacement?: ReactNode;
};

type LabelPanelProps = LabelActions & {
  editor: LabelEditor;
  state: EditorState;
  rubric: VersionedRubric;
  steps: readonly Step[];
  requireExplanation?: boolean;
  /** A queue has asked questions that their saved label does not deal with yet. */
  isUnanswered: boolean;
  form: AnswerForm;
  viewer: TraceViewerHandle;
};

const DRAFT_WORDS = { memory: "Draft not stored", browser: "Draft kept in this browser", server: "Draft kept" };

function Status({ state: { draft, phase, revisions } }: { state: EditorState }) {
  if (phase.name === "sending") return "Saving…";
  if (draft) return DRAFT_WORDS[draft];
  const last = revisions.at(-1);
  if (!last || last.withdrawn) return null;
  return (
    <>
      <Check aria-hidden className="size-3.5 text-safe" /> Saved
    </>
  );
}

export function LabelPanel(props: LabelPanelProps) {
  const {
    editor,
    state,
    requireExplanation,
    isUnanswered,
    onKeep,
    onSkip,
    undo,
    onEscalate,
    submitLabel = "Submit and next",
    pause,
    replacement,
    ...formProps
  } = props;
  const { form, viewer } = formProps;
  const fields = useRef<LabelFormHandle>(null);
  const [tried, setTried] = useState(false);
  const problems = form.problemsOf(state.body, { requireExplanation });
  const locked = isLocked(state.phase);
  const isSaved = state.draft === null && state.revisions.at(-1)?.withdrawn === false && !isUnanswered;
  const isGone = state.phase.name === "gone";
  const submitName = isGone ? "Go on" : submitLabel;

  function submit() {
    if (isGone) return onKeep();
    const body = form.finish();
    const [first] = form.problemsOf(body, { requireExplanation });
    setTried(first !== undefined);
    if (first) fields.current?.focus(first.field);
    // Submitting an unchanged label would only add an identical revision.
    else if (isSaved) onKeep();
    else {
      if (!sameBody(body, form.read())) editor.change(body);
      editor.submit(props.rubric.version, [...form.keys]);
    }
  }

  const moves = [
    { key: "u", name: "Undo", label: undo?.name ?? "", run: undo?.run, deferred: true },
    { key: "x", name: "Escalate", label: "Escalate", run: onEscalate },
    { key: "s", name: "Skip", label: "Skip this trace", run: onSkip, deferred: true },
  ].flatMap(({ run, ...move }) => (run ? { ...move, run } : []));
  useFormKeys({
    group: "Label",
    enabled: !locked,
    form,
    viewer,
    onChange: editor.change,
    onFocus: (field) => fields.current?.focus(field),
    actions: [{ key: "mod+Enter", label: submitName, run: submit }, ...moves],
  });
  const keeping = Boolean(pause) && isSaved;
  useEnter(keeping ? onKeep : undefined);

  return (
    <section aria-label="Your label" className="flex min-h-0 flex-col border-t border-line-strong/70">
      <div className="flex h-8 shrink-0 items-center gap-2 px-3">
        <h2 className="font-semibold">Your label</h2>
        <p className="mr-auto flex items-center gap-1 text-xs text-muted">
          {(state.draft !== null || !isUnanswered) && <Status state={state} />}
        </p>
        {state.draft && !locked && (
          <Button variant="ghost" size="xs" onClick={editor.discard}>
            Discard draft
          </Button>
        )}
        <Revisions revisions={state.revisions} />
      </div>
      <div className="relative min-h-0 overflow-y-auto px-3 pt-0.5 pb-1">
        <LabelForm
          ref={fields}
          value={state.body}
          onChange={editor.change}
          problems={tried ? problems : []}
          {...formProps}
        />
      </div>
      <div className="shrink-0 space-y-2 border-t bg-canvas px-3 py-1.5">
        {pause}
        <SubmitNotice state={state} editor={editor} onSubmit={submit} replacement={replacement} />
        <div className="flex flex-wrap items-center gap-y-1">
          {moves.toReversed().map(({ key, name, label, run }) => (
            <Button
              key={key}
              variant="ghost"
              size="sm"
              disabled={locked}
              title={label}
              aria-keyshortcuts={key}
              onClick={() => run()}
            >
              {name} <Kbd aria-hidden>{key}</Kbd>
            </Button>
          ))}
          <Button
            variant="primary"
            className="ml-auto"
            loading={locked}
            aria-keyshortcuts={keeping ? "Enter" : "Control+Enter"}
            onClick={submit}
          >
            {keeping ? "Keep my label" : submitName} <Kbd aria-hidden>{keeping ? "↵" : "Ctrl ↵"}</Kbd>
          </Button>
        </div>
      </div>
    </section>
  );
}
