import { useMemo, useState } from "react";
import { useProject } from "@/components/context/project-context";
import { labelBackend } from "@/components/labeling/editor/label-backend";
import type { DraftStore } from "@/components/labeling/editor/local-draft";
import { BRIEF_TOAST, toastSaved } from "@/components/labeling/form/label-toasts";
import type { Undo } from "@/components/labeling/form/undo";
import { LabelingScreen } from "@/components/labeling/workspace/labeling-screen";
import type { WorkspaceProps } from "@/components/labeling/workspace/trace-workspace";
import { afterPaint } from "@/components/ui/after-paint";
import { Notice } from "@/components/ui/notice";
import { toast } from "@/components/ui/toaster";
import { PromptDialog } from "@/components/unsaved/prompt-dialog";
import { withAskedVerdicts } from "@/components/verdicts/opinions";
import { escalateSchema } from "@/lib/core/contracts/queues";
import type { SubmittedLabel, TraceContext } from "@/lib/core/contracts/traces";
import { latestLabels, MAX_FIELD_LENGTH, type Label } from "@/lib/core/labels/label";
import { askedQuestions } from "@/lib/core/questions/asked";
import { PracticeFeedback } from "./practice-feedback";
import type { Claimed } from "./queue-walk";
import { describeReveal } from "./reveal";

type QueueTraceProps = Pick<WorkspaceProps, "standard" | "onStandardChange"> & {
  claim: Claimed;
  requireExplanation: boolean;
  store: DraftStore;
  onSaved: (label: Label) => void;
  onNext: () => void;
  onSkip: () => void;
  onEscalate: (reason: string) => Promise<void>;
  undo?: Undo;
};

/** One claimed trace: its form, and the pause after a submit if a judge disagrees or it is a practice case. */
export function QueueTrace({ claim, onSaved, onNext, onSkip, onEscalate, ...rest }: QueueTraceProps) {
  const { slug, rubric } = useProject();
  const { practice } = claim;
  const [paused, setPaused] = useState<{ label: Label; context: TraceContext; sentence?: string } | null>(null);
  const [escalating, setEscalating] = useState(false);
  const trace = useMemo(() => (paused ? { ...claim.trace, context: paused.context } : claim.trace), [claim, paused]);

  function saved({ reveal, ...label }: SubmittedLabel) {
    onSaved(label);
    const told =
      reveal && describeReveal(label, withAskedVerdicts(reveal, rubric).verdicts, askedQuestions(rubric, trace.asked));
    if (reveal && (practice || told?.clash)) {
      // The last trace's "The judges agreed" would be read as being about this one.
      toast.dismiss(BRIEF_TOAST.id);
      return setPaused({ label, context: reveal, sentence: told?.sentence });
    }
    onNext();
    afterPaint(() => toastSaved(label, told?.sentence));
  }

  return (
    <>
      <LabelingScreen
        {...{ trace, rubric }}
        {...rest}
        backend={labelBackend(slug, trace.id)}
        onSaved={saved}
        onKeep={onNext}
        onSkip={
          paused || (trace.context?.verdictsOnly === false && latestLabels(trace.myLabels).length > 0)
            ? undefined
            : onSkip
        }
        onEscalate={practice ? undefined : () => setEscalating(true)}
        submitLabel={paused ? "Revise and next" : undefined}
        pause={
          paused && (
            <Notice tone="warning" title={paused.sentence}>
              Your label is saved. Judges are often wrong: keep it, or change it above.
            </Notice>
          )
        }
        feedback={
          paused && practice
            ? (viewer) => (
                <PracticeFeedback
                  {...{ rubric, practice, onNext }}
                  questions={askedQuestions(rubric, trace.asked)}
                  label={paused.label}
                  context={paused.context}
                  steps={trace.steps}
                  onShow={viewer.show}
                />
              )
            : undefined
        }
      />
      {escalating && (
        <PromptDialog
          title="Escalate to a reviewer"
          description="Escalate a trace that is broken, or that the guidelines do not cover. If the trace only lacks information that you need, choose Cannot tell instead."
          draftName={`escalation:${trace.id}`}
          label="Reason"
          missing="Say why."
          maxLength={escalateSchema.shape.reason.maxLength ?? MAX_FIELD_LENGTH}
          submitLabel="Escalate"
          onSubmit={onEscalate}
          onClose={() => setEscalating(false)}
        />
      )}
    </>
  );
}
