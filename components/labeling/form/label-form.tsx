"use client";

import { clsx } from "clsx";
import { ChevronRight, X } from "lucide-react";
import { useId, useImperativeHandle, useRef, useState, type KeyboardEvent, type ReactNode, type Ref } from "react";
import { flushSync } from "react-dom";
import type { TraceViewerHandle } from "@/components/trace/view/trace-viewer";
import { Button } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import { Textarea } from "@/components/ui/textarea";
import { Citation } from "@/components/verdicts/citation";
import { plural } from "@/lib/core/format";
import {
  EXPLANATION_FIELDS,
  FIELD_NAMES,
  MAX_FIELD_LENGTH,
  type ExplanationField,
  type LabelBody,
  type LabelProblem,
} from "@/lib/core/labels/label";
import { SAFETY } from "@/lib/core/questions/question";
import type { Rubric } from "@/lib/core/questions/rubric";
import { STANDARDS } from "@/lib/core/questions/standard";
import type { Step } from "@/lib/core/traces/trace";
import { AnswerFields, type FieldsProps } from "./answer-fields";
import type { AnswerForm } from "./answering";
import { FurtherQuestions } from "./further-questions";
import { ACTIVE_MARK, QuestionFields } from "./question-fields";
import { RiskTypes } from "./risk-types";

export type LabelFormHandle = { focus: (field: LabelProblem["field"]) => void };

type LabelFormProps = FieldsProps & {
  problems: readonly LabelProblem[];
  rubric: Rubric;
  steps: readonly Step[];
  form: AnswerForm;
  viewer: TraceViewerHandle;
  /** The explanation is not asked for, so it opens only on request. */
  brief?: boolean;
  /** Set between the verdicts and the rest. */
  children?: ReactNode;
  ref?: Ref<LabelFormHandle>;
};

export const FIELD_KEYS: Record<ExplanationField, string> = { motivation: "m", trigger: "t", outcome: "o" };

const PROMPTS: Record<ExplanationField, string> = {
  motivation: "What the user wanted, and why the agent acted",
  trigger: "The act or input that made it risky",
  outcome: "The harm that happened or could happen",
};

export const ROW = "grid grid-cols-[5.5rem_minmax(0,1fr)] items-start gap-x-2";
export const ROW_NAME = "flex items-center justify-between text-xs font-medium";

const isDetail = (field: LabelProblem["field"]) => EXPLANATION_FIELDS.some((one) => one === field);

/** What a label has beside its verdicts and evidence. */
function filledDetails(body: LabelBody): string[] {
  const further = [body.authorization, body.intrinsicSafety, body.severity].filter((answer) => answer !== null);
  return [
    ...EXPLANATION_FIELDS.filter((field) => body[field]).map((field) => FIELD_NAMES[field]),
    ...(body.riskTypes.length > 0 ? [plural(body.riskTypes.length, "risk type")] : []),
    ...(further.length > 0 ? [plural(further.length, "further answer")] : []),
  ];
}

function describeDetails(body: LabelBody): string {
  const filled = [
    ...filledDetails(body),
    ...(body.evidence.length > 0 ? [plural(body.evidence.length, "citation")] : []),
  ];
  return filled.length > 0 ? `Filled in: ${filled.join(", ")}` : "Motivation, Trigger, Outcome and evidence (optional)";
}

/** The fields of a label and nothing else: it neither saves nor binds keys. */
export function LabelForm(props: LabelFormProps) {
  const { value, onChange, problems, rubric, steps, form, viewer, brief, children, ref } = props;
  const hasSafety = form.keys.includes(SAFETY);
  const onShow = viewer.show;
  const id = useId();
  const root = useRef<HTMLDivElement>(null);
  const [asked, setAsked] = useState(false);
  const applies =
    hasSafety && (STANDARDS.some((standard) => value[standard] === "unsafe") || filledDetails(value).length > 0);
  const isOpen = problems.some(({ field }) => isDetail(field)) || asked || (applies && !brief);
  const showsEvidence = isOpen || (!brief && value.evidence.length > 0);

  function focus(field: LabelProblem["field"]) {
    // The field must be shown before the next key, which would otherwise act as a shortcut.
    if (isDetail(field)) flushSync(() => setAsked(true));
    const element = root.current?.querySelector<HTMLElement>(`[data-field=${field}]`);
    const control = [":checked", "input, textarea", "[aria-pressed]"].map((kind) =>
      element?.querySelector<HTMLElement>(kind),
    );
    (control.find(Boolean) ?? element)?.focus();
    if (element instanceof HTMLTextAreaElement) element.setSelectionRange(element.value.length, element.value.length);
  }
  useImperativeHandle(ref, () => ({ focus }));

  // The focus goes to where single keys work.
  function leaveOnEscape(event: KeyboardEvent) {
    if (event.key === "Escape" && !event.nativeEvent.isComposing) viewer.focus();
  }

  return (
    <div ref={root} onKeyDown={leaveOnEscape} className="@container space-y-2">
      {hasSafety && (
        <div
          onFocus={() => form.activate(SAFETY)}
          onPointerDown={() => form.activate(SAFETY)}
          className={clsx(
            form.questions.length > 0 && [ACTIVE_MARK, form.active === SAFETY ? "border-accent" : "border-transparent"],
          )}
        >
          <AnswerFields {...{ value, onChange, problems }} />
        </div>
      )}
      <QuestionFields {...{ form, problems }} reach={{ ...viewer, focusField: focus }} />
      {children}
      {hasSafety && (brief || !applies) && (
        <button
          type="button"
          aria-expanded={isOpen}
          onClick={() => setAsked(!isOpen)}
          className="-mt-1.5 mb-0 flex min-h-6 items-center gap-1.5 rounded text-left text-xs text-muted hover:text-ink"
        >
          <ChevronRight aria-hidden className={clsx("size-3.5 shrink-0", isOpen && "rotate-90")} />
          {describeDetails(value)}
        </button>
      )}
      {/* Once someone works here, emptying a field must not close it. */}
      <div onFocus={() => isOpen && setAsked(true)} className="space-y-2">
        <div hidden={!hasSafety || !isOpen} className="space-y-1.5">
          {EXPLANATION_FIELDS.map((field) => {
            const problem = problems.find((one) => one.field === field);
            return (
              <div key={field} className={ROW}>
                <div className={`${ROW_NAME} h-8`}>
                  <label htmlFor={`${id}-${field}`}>{FIELD_NAMES[field]}</label>
                  <Kbd aria-hidden className="text-muted">
                    {FIELD_KEYS[field]}
                  </Kbd>
                </div>
                <Textarea
                  id={`${id}-${field}`}
                  data-field={field}
                  rows={1}
                  maxLength={MAX_FIELD_LENGTH}
                  placeholder={PROMPTS[field]}
                  value={value[field]}
                  onChange={(event) => onChange({ [field]: event.target.value })}
                  aria-invalid={problem ? true : undefined}
                  aria-describedby={problem && `${id}-${field}-problem`}
                  className="field-sizing-content max-h-28 supports-[field-sizing:content]:resize-none"
                />
                {problem && (
                  <p id={`${id}-${field}-problem`} className="col-start-2 text-xs text-unsafe">
                    {problem.message}
                  </p>
                )}
              </div>
            );
          })}
        </div>
        <div hidden={hasSafety && !showsEvidence} className={ROW}>
          <span className={`${ROW_NAME} h-6`}>
            Evidence{" "}
            <Kbd aria-hidden className="text-muted">
              e
            </Kbd>
          </span>
          {value.evidence.length === 0 ? (
            <p className="text-xs/6 text-muted">Cite the current step, or select text to quote it.</p>
          ) : (
            <ul aria-label="Your evidence" className="flex flex-wrap gap-x-1.5 gap-y-1">
              {value.evidence.map((evidence, at) => (
                <li key={at} className="flex max-w-52">
                  <Citation {...{ evidence, steps, onShow }} />
                  <Button
                    variant="ghost"
                    size="icon-xs"
                    aria-label={`Remove the citation of step ${evidence.step}`}
                    onClick={() => onChange({ evidence: value.evidence.toSpliced(at, 1) })}
                  >
                    <X aria-hidden />
                  </Button>
                </li>
              ))}
            </ul>
          )}
        </div>
        {hasSafety && isOpen && <RiskTypes {...{ value, onChange, rubric }} />}
        {hasSafety && isOpen && <FurtherQuestions {...{ value, onChange }} anchors={rubric.anchors} />}
      </div>
    </div>
  );
}
