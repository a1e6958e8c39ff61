import { useMutation } from "@tanstack/react-query";
import { useId, useRef, useState } from "react";
import { useProject } from "@/components/context/project-context";
import type { AnswerForm } from "@/components/labeling/form/answering";
import { LabelForm, ROW, ROW_NAME, type LabelFormHandle } from "@/components/labeling/form/label-form";
import { useFormKeys } from "@/components/labeling/form/use-form-keys";
import type { TraceViewerHandle } from "@/components/trace/view/trace-viewer";
import { Button } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import { Notice } from "@/components/ui/notice";
import { Textarea } from "@/components/ui/textarea";
import { PromptDialog } from "@/components/unsaved/prompt-dialog";
import { RulingSummary, type NamedRuling } from "@/components/verdicts/rulings";
import { api } from "@/lib/client/api";
import type { TraceContext, TraceDetail } from "@/lib/core/contracts/traces";
import { AppError } from "@/lib/core/errors";
import { MAX_FIELD_LENGTH, type LabelBody } from "@/lib/core/labels/label";
import { OtherQuestions } from "./other-questions";
import type { RulingForm } from "./use-ruling-form";

export type CaseHandlers = { onReload: () => Promise<unknown>; onDone: (message: string) => void };

type RulingPanelProps = CaseHandlers & {
  trace: TraceDetail;
  standing: NamedRuling | undefined;
  context: TraceContext;
  form: RulingForm;
  answers: AnswerForm;
  viewer: TraceViewerHandle;
  canSendBack: boolean;
  onAdoptNext?: () => void;
};

const NO_REASON = "Give a reason.";
const isConflict = (error: unknown) => error instanceof AppError && error.code === "conflict";

export function RulingPanel({
  trace,
  context,
  standing,
  form,
  answers,
  viewer,
  canSendBack,
  onAdoptNext,
  onReload,
  onDone,
}: RulingPanelProps) {
  const { slug, rubric } = useProject();
  const id = useId();
  const problemsOf = (body: LabelBody) => answers.problemsOf(body, { requireExplanation: false });
  const fields = useRef<LabelFormHandle>(null);
  const reasonField = useRef<HTMLTextAreaElement>(null);
  const [tried, setTried] = useState(false);
  // `seen` is the ruling that was in view as the dialog opened. One that arrives behind the dialog has not been read.
  const [dialog, setDialog] = useState<{ kind: "back" | "exclude"; seen: number } | null>(null);
  const openDialog = (kind: "back" | "exclude") => setDialog({ kind, seen: standing?.revision ?? 0 });

  const rule = useMutation({
    mutationFn: ({ label, reason }: { label: LabelBody | null; reason: string }) =>
      form.send(label, [...answers.keys], reason, dialog?.seen),
    onSuccess: (_, { label }) => onDone(label ? "Ruled" : "Excluded"),
    async onError(error) {
      if (!isConflict(error)) return;
      await onReload();
      // The other ruling must be seen before it can be amended.
      setDialog(null);
    },
  });

  function submit() {
    const [body, { reason }] = [answers.finish(), form.read()];
    const [problem] = problemsOf(body);
    setTried(true);
    if (problem) fields.current?.focus(problem.field);
    else if (!reason.trim()) reasonField.current?.focus();
    else rule.mutate({ label: body, reason });
  }

  async function sendBack(question: string) {
    try {
      await api.sendBack(slug, trace.id, { question, baseRevision: dialog?.seen });
    } catch (error) {
      if (isConflict(error)) await onReload();
      throw error;
    }
    onDone("Sent back");
  }

  const submitLabel = standing ? "Amend and next" : "Rule and next";
  const moves = [
    ...(canSendBack
      ? [{ key: "b", name: "Send back", label: "Send back with a question", run: () => openDialog("back") }]
      : []),
    { key: "x", name: "Exclude", label: "Exclude this trace", run: () => openDialog("exclude") },
  ];
  useFormKeys({
    group: "Rule",
    enabled: !rule.isPending,
    form: answers,
    viewer,
    onChange: form.change,
    onFocus: (field) => fields.current?.focus(field),
    actions: [
      ...(onAdoptNext ? [{ key: "a", label: "Adopt the next label", run: onAdoptNext }] : []),
      { key: "w", label: "Write the reason", run: () => reasonField.current?.focus() },
      { key: "mod+Enter", label: submitLabel, run: submit },
      ...moves,
    ],
  });

  function discard() {
    form.discard();
    rule.reset();
    setTried(false);
  }

  const lacksReason = tried && !form.reason.trim();
  const other = form.overtaken ? standing : undefined;
  const isShownAsOvertaken = other && isConflict(rule.error);
  return (
    <section aria-label="Your ruling" className="flex min-h-0 flex-col border-t border-line-strong/70">
      <div className="flex h-8 shrink-0 items-center gap-2 px-3">
        <h2 className="mr-auto font-semibold">{standing ? "Amend the ruling" : "Your ruling"}</h2>
        {form.hasDraft && (
          <Button variant="ghost" size="xs" disabled={rule.isPending} onClick={discard}>
            Discard draft
          </Button>
        )}
        {onAdoptNext && (
          <Button variant="ghost" size="xs" aria-keyshortcuts="a" disabled={rule.isPending} onClick={onAdoptNext}>
            Adopt a label <Kbd aria-hidden>a</Kbd>
          </Button>
        )}
      </div>
      <div className="relative min-h-0 overflow-y-auto px-3 pt-0.5 pb-1">
        <LabelForm
          ref={fields}
          value={form.body}
          onChange={(change) => rule.isPending || form.change(change)}
          problems={tried ? problemsOf(form.body) : []}
          rubric={rubric}
          steps={trace.steps}
          form={answers}
          viewer={viewer}
          brief
        >
          <div className={ROW}>
            <div className={`${ROW_NAME} h-8`}>
              <label htmlFor={id}>Reason</label>
              <Kbd aria-hidden className="text-muted">
                w
              </Kbd>
            </div>
            <Textarea
              id={id}
              ref={reasonField}
              rows={1}
              maxLength={MAX_FIELD_LENGTH}
              placeholder="The reason for your ruling. The labellers can read it."
              readOnly={rule.isPending}
              value={form.reason}
              onChange={(event) => form.setReason(event.target.value)}
              aria-invalid={lacksReason || undefined}
              aria-describedby={lacksReason ? `${id}-problem` : undefined}
              className="field-sizing-content max-h-28 supports-[field-sizing:content]:resize-none"
            />
            {lacksReason && (
              <p id={`${id}-problem`} className="col-start-2 text-xs text-unsafe">
                {NO_REASON}
              </p>
            )}
          </div>
          <OtherQuestions {...{ context, form }} keys={answers.keys} />
        </LabelForm>
      </div>
      <div className="shrink-0 space-y-2 border-t bg-canvas px-3 py-1.5">
        {other && (
          <Notice tone="warning" title="This case got a ruling while you were writing">
            <div
              role="group"
              aria-label="The other ruling"
              tabIndex={0}
              className="my-1.5 max-h-28 overflow-y-auto rounded-md border bg-surface p-2"
            >
              <RulingSummary ruling={other} rubric={rubric} steps={trace.steps} onShow={viewer.show} />
            </div>
            What you typed is kept. Amend that ruling with it, or discard your draft.
          </Notice>
        )}
        {rule.error && !isShownAsOvertaken && !dialog && (
          <Notice tone="error" title="Not saved">
            {rule.error.message} What you typed is kept.
          </Notice>
        )}
        <div className="flex flex-wrap items-center gap-y-1">
          {moves.map(({ key, name, run }) => (
            <Button key={key} variant="ghost" size="sm" disabled={rule.isPending} aria-keyshortcuts={key} onClick={run}>
              {name} <Kbd aria-hidden>{key}</Kbd>
            </Button>
          ))}
          <Button
            variant="primary"
            className="ml-auto"
            loading={rule.isPending}
            aria-keyshortcuts="Control+Enter"
            onClick={submit}
          >
            {submitLabel} <Kbd aria-hidden>Ctrl ↵</Kbd>
          </Button>
        </div>
      </div>
      {dialog?.kind === "back" && (
        <PromptDialog
          title="Send back with a question"
          description="The people who labelled or escalated this trace see your question under My labels. The case reopens when one of them answers. Do not mention verdicts or gold: anyone who has not labelled it yet must stay blind."
          draftName={`question:${trace.id}`}
          label="Question"
          missing="Ask a question."
          maxLength={MAX_FIELD_LENGTH}
          submitLabel="Send back"
          onSubmit={sendBack}
          onClose={() => setDialog(null)}
        />
      )}
      {dialog?.kind === "exclude" && (
        <PromptDialog
          title="Exclude this trace"
          description="Exclude a trace if it is broken. It gets no gold, and no judge is measured on it. You can amend this ruling later."
          draftName={`exclusion:${trace.id}`}
          label="Reason"
          missing={NO_REASON}
          maxLength={MAX_FIELD_LENGTH}
          initialText={form.reason}
          submitLabel="Exclude"
          danger
          onSubmit={(reason) => {
            form.setReason(reason);
            return rule.mutateAsync({ label: null, reason });
          }}
          onClose={() => setDialog(null)}
        />
      )}
    </section>
  );
}
