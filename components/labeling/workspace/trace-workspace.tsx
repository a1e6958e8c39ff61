"use client";

import { useCallback, useEffect, useMemo, useRef, useState, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { StepMapContext } from "@/components/context/step-map";
import type { AnswerForm } from "@/components/labeling/form/answering";
import { GutterAnswers } from "@/components/labeling/form/gutter-answers";
import { useLayout } from "@/components/trace/view/use-layout";
import { RubricChange } from "./rubric-change";
import { findDisputedSteps, judgeCiters, type Citer } from "@/components/trace/parse/citations";
import { GutterContext } from "@/components/trace/view/gutter-context";
import { TraceViewer, type TraceViewerHandle } from "@/components/trace/view/trace-viewer";
import { useCommands } from "@/components/ui/commands";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import { CommentThread } from "@/components/verdicts/comment-thread";
import { ContextPanel, type Comparison, type ContextTab } from "@/components/verdicts/context-panel";
import { DiagnosisPane } from "@/components/verdicts/diagnosis-pane";
import { withAskedVerdicts } from "@/components/verdicts/opinions";
import { findStepMarks, StepMarks } from "@/components/verdicts/step-marks";
import { useComments } from "@/components/verdicts/use-comments";
import { useDiagnosis } from "@/components/verdicts/use-diagnosis";
import type { VersionedRubric } from "@/lib/core/contracts/projects";
import type { SearchMatch, TraceDetail } from "@/lib/core/contracts/traces";
import { asksSafety, ownQuestions } from "@/lib/core/questions/asked";
import { isAboutSteps } from "@/lib/core/questions/question";
import type { Standard } from "@/lib/core/questions/standard";
import { mapSteps } from "@/lib/core/questions/turns";
import type { Evidence } from "@/lib/core/traces/evidence";
import { SidePane, WORKSPACE_CLASS } from "./side-pane";

export type WorkspaceProps = {
  trace: TraceDetail;
  rubric: VersionedRubric;
  standard: Standard;
  onStandardChange: (standard: Standard) => void;
  /** Set above the verdicts. */
  banner?: ReactNode;
  firstTab?: ContextTab;
  /** What a search of the table found in this trace. */
  match?: SearchMatch;
  onCommented?: () => void;
};

type TraceWorkspaceProps = WorkspaceProps & {
  /** The evidence of the form below the verdicts. */
  myEvidence?: readonly Evidence[];
  onCite?: (evidence: Evidence[]) => void;
  /** The form's own questions, of which those about steps are answered in the gutter. */
  form?: AnswerForm;
  /** The person has asked to see the newest rubric. */
  onReadRubric?: () => void;
  /** Sets labels beside the verdicts, in a wider pane. Memoize its labels. */
  comparison?: Comparison;
  /** The form, given a way to reach the viewer. Without one, the trace is only read. */
  children?: (viewer: TraceViewerHandle) => ReactNode;
};

export const useStepMap = ({ steps, positions }: TraceDetail) =>
  useMemo(() => mapSteps(steps, positions), [steps, positions]);

const MATCH_TABS: Partial<Record<SearchMatch["source"], ContextTab>> = {
  label: "labels",
  comment: "comments",
  meta: "metadata",
  tag: "metadata",
};

/** The trace on the left; on the right, verdicts above a form. Give it a `key` for each trace. */
export function TraceWorkspace(props: TraceWorkspaceProps) {
  const { trace, rubric, standard, onStandardChange, banner, myEvidence, onCite, comparison, children } = props;
  const { steps, tools, times } = trace;
  const context = useMemo(() => trace.context && withAskedVerdicts(trace.context, rubric), [trace.context, rubric]);
  const verdicts = useMemo(() => context?.verdicts ?? [], [context]);
  const handle = useRef<TraceViewerHandle>(null);
  const viewer: TraceViewerHandle = {
    show: (evidence) => handle.current?.show(evidence),
    focus: () => handle.current?.focus(),
    currentStep: () => handle.current?.currentStep(),
  };

  const disputed = useMemo(() => findDisputedSteps(verdicts, standard), [verdicts, standard]);
  const labels = comparison?.labels ?? context?.labels;
  const myName = comparison ? "Your ruling" : "You";
  const citers = useMemo(
    (): Citer[] => [
      ...judgeCiters(verdicts),
      ...(labels ?? []).map(({ labellerName, evidence }): Citer => ({
        name: labellerName,
        role: "labeller",
        evidence,
      })),
      { name: myName, role: "me", evidence: myEvidence ?? [] },
    ],
    [verdicts, labels, myName, myEvidence],
  );

  const stepMap = useStepMap(trace);
  const marks = useMemo(
    () => findStepMarks(rubric, context, labels ?? [], stepMap),
    [rubric, context, labels, stepMap],
  );
  const { form } = props;
  const drawGutter = (index: number) => (
    <>
      {form && <GutterAnswers {...{ form, index }} />}
      <StepMarks marks={marks.get(index)} />
    </>
  );

  const isFull = context !== null && !context.verdictsOnly;
  const comments = useComments(trace, props.onCommented);
  const [tab, setTab] = useState(isFull && comments.text ? "comments" : (props.firstTab ?? "verdicts"));
  // A submit may come from a text field. The focus must leave it after a reveal, or the next shortcuts would be typed
  // as text.
  useEffect(() => {
    if (isFull) handle.current?.focus();
  }, [isFull]);

  const { match } = props;
  const opening = match?.source === "step" || match?.source === "definition" ? match : undefined;
  const matchTab = match && MATCH_TABS[match.source];
  useEffect(() => {
    if (matchTab) setTab(matchTab);
  }, [matchTab]);
  const [, arrange] = useLayout();
  const diagnosis = useDiagnosis(trace);
  const commentField = useRef<HTMLTextAreaElement>(null);
  const { setStep } = comments;
  const onComment = useCallback(
    (step: number | null) => {
      // The field must exist before the next key, which would otherwise act as a shortcut.
      flushSync(() => {
        arrange({ showsSide: true });
        setStep(step);
        setTab("comments");
      });
      commentField.current?.focus();
    },
    [setStep, arrange],
  );

  function readRubric() {
    props.onReadRubric?.();
    if (context) setTab("guidelines");
    viewer.focus();
  }

  const other = standard === "strict" ? "lenient" : "strict";
  function toggleGuidelines() {
    arrange({ showsSide: true });
    setTab(tab === "guidelines" ? "verdicts" : "guidelines");
  }
  useShortcuts({ g: context ? toggleGuidelines : undefined });
  useCommands(
    context
      ? [
          ...(asksSafety(rubric)
            ? [{ group: "Trace", label: `Show ${other} verdicts`, run: () => onStandardChange(other) }]
            : []),
          { group: "Trace", label: "Show or hide the guidelines", shortcut: "g", run: toggleGuidelines },
          ...(isFull ? [{ group: "Trace", label: "Show the diagnosis", run: () => setTab("diagnosis") }] : []),
        ]
      : [],
  );

  return (
    <StepMapContext value={stepMap}>
      <div className={WORKSPACE_CLASS}>
        <GutterContext value={ownQuestions(rubric).some(isAboutSteps) ? drawGutter : undefined}>
          <TraceViewer
            ref={handle}
            {...{ steps, tools, times, opening, citers, disputed, onCite }}
            comments={comments.byStep}
            onComment={isFull && comments.canWrite ? onComment : undefined}
          />
        </GutterContext>
        <SidePane wide={comparison !== undefined}>
          <RubricChange shownVersion={rubric.version} onRead={readRubric} />
          {banner}
          <ContextPanel
            {...{ context, steps, rubric, standard, onStandardChange, disputed, comparison, tab }}
            traceId={trace.id}
            myLabels={trace.myLabels}
            onTabChange={setTab}
            onShow={viewer.show}
            commentCount={comments.all.length}
            diagnosis={isFull && <DiagnosisPane {...{ trace, context, standard, diagnosis, citers }} />}
            thread={
              <CommentThread
                {...{ comments, steps }}
                field={commentField}
                onShow={viewer.show}
                onLeave={viewer.focus}
              />
            }
          />
          {children?.(viewer)}
        </SidePane>
      </div>
    </StepMapContext>
  );
}
