"use client";

import { useCallback, useState, type ReactNode } from "react";
import { standingBody } from "@/components/labeling/editor/local-draft";
import { useLabelEditor, type EditorSetup } from "@/components/labeling/editor/use-label-editor";
import { useAnswering } from "@/components/labeling/form/answering";
import { cite } from "@/components/labeling/form/cite";
import { LabelPanel, type LabelActions } from "@/components/labeling/form/label-panel";
import type { TraceViewerHandle } from "@/components/trace/view/trace-viewer";
import { useIsShown } from "@/components/ui/stage";
import type { TraceDetail } from "@/lib/core/contracts/traces";
import { answeredKeys } from "@/lib/core/questions/answers";
import { askedKeys } from "@/lib/core/questions/asked";
import type { Evidence } from "@/lib/core/traces/evidence";
import { TraceWorkspace, useStepMap, type WorkspaceProps } from "./trace-workspace";

type LabelingScreenProps = WorkspaceProps &
  EditorSetup &
  LabelActions & {
    /** Whether an unsafe label needs its Motivation, Trigger and Outcome. It does by default. */
    requireExplanation?: boolean;
    /** Asks all of the project's questions, whatever a queue has asked this person. */
    asksAll?: boolean;
    /** Takes the form's place, while the trace stays where it was scrolled to. */
    feedback?: (viewer: TraceViewerHandle) => ReactNode;
  };

/** What a queue has asked this person. Once they have answered that, they can revise their other answers too. */
function queuedKeys({ asked, context, myLabels }: TraceDetail): string[] | undefined {
  const isOpen = context !== null && !context.verdictsOnly;
  return asked && [...new Set([...asked, ...(isOpen ? answeredKeys(standingBody(myLabels)) : [])])];
}

/** Viewer, verdicts, form and keys for one trace. It knows nothing of where the next comes from. Key it by trace. */
export function LabelingScreen(props: LabelingScreenProps) {
  const { trace, rubric: latest, standard, onStandardChange, banner, firstTab, match, onCommented, ...rest } = props;
  const { store, backend, onSaved, feedback, asksAll, ...panelProps } = rest;
  const isShown = useIsShown();
  const { editor, state } = useLabelEditor(trace, { store, backend, onSaved });
  // A label that has been begun stays under its rubric until the person asks for the new one.
  const [rubric, setRubric] = useState(latest);
  if (latest.version > rubric.version && (state.draft === null || !isShown)) setRubric(latest);
  // Fixed as the form opens, so that what a submit reveals does not change its questions.
  const [queued] = useState(() => (asksAll ? undefined : queuedKeys(trace)));
  const form = useAnswering({
    rubric,
    keys: queued ?? askedKeys(rubric),
    steps: useStepMap(trace),
    body: state.body,
    read: () => editor.getState().body,
    onChange: editor.change,
  });
  const onCite = useCallback(
    (added: Evidence[]) => editor.change({ evidence: cite(editor.getState().body.evidence, added) }),
    [editor],
  );
  return (
    <TraceWorkspace
      {...{ trace, rubric, standard, onStandardChange, banner, firstTab, match, onCommented }}
      onCite={feedback ? undefined : onCite}
      form={feedback ? undefined : form}
      onReadRubric={() => setRubric(latest)}
      myEvidence={state.body.evidence}
    >
      {feedback ??
        ((viewer) => (
          <LabelPanel
            {...{ editor, state, rubric, form, viewer }}
            steps={trace.steps}
            isUnanswered={
              trace.asked !== undefined &&
              (trace.context?.verdictsOnly ?? true) &&
              state.revisions.length === trace.myLabels.length
            }
            {...panelProps}
          />
        ))}
    </TraceWorkspace>
  );
}
