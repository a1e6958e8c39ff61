import type { ReactNode } from "react";
import { ClampedText } from "@/components/answers/clamped-text";
import { clashingAnswers } from "@/components/answers/dispute";
import { ValueBadge } from "@/components/answers/value-badge";
import { VerdictBadge } from "@/components/answers/verdict-badge";
import type { NamedLabel, TraceContext } from "@/lib/core/contracts/traces";
import type { JudgedVerdict } from "@/lib/core/judging/verdict";
import { answersTo, answerTo, codeOf, firstFlagged, isSame, own, type AnswerValue } from "@/lib/core/questions/answers";
import { NO_STEP, type Question } from "@/lib/core/questions/question";
import type { StepMap } from "@/lib/core/questions/turns";
import type { Evidence } from "@/lib/core/traces/evidence";
import type { Opinion } from "./opinions";

export type Row = { name: string; cell: (opinion: Opinion) => ReactNode; clashes?: (opinion: Opinion) => boolean };
export type RowGroup = { key: string; heading?: string; rows: Row[] };

type Setting = {
  labels: readonly NamedLabel[];
  verdicts: readonly JudgedVerdict[];
  judgesByQuestion: TraceContext["judgesByQuestion"];
  steps: StepMap | undefined;
  onShow: (evidence: Evidence) => void;
};

const differ = (values: (AnswerValue | undefined)[]) =>
  new Set(values.filter((value) => value !== undefined).map(codeOf)).size > 1;

/** The rows of one of a project's own questions. A judge that does not answer it has nothing missing there. */
export function questionGroup(
  question: Question,
  { labels, verdicts, judgesByQuestion, steps, onShow }: Setting,
): RowGroup {
  const { key, text, type } = question;
  const valueOf = ({ label, verdict }: Opinion) => answerTo(label ?? verdict, key);
  const given = labels.map((label) => answerTo(label, key)).filter((value) => value !== undefined);
  const labelsDiffer = differ(given);
  const marked = clashingAnswers(answersTo(verdicts, key).map(codeOf));

  function answerCell(opinion: Opinion): ReactNode {
    const value = valueOf(opinion);
    if (value === undefined) {
      if (opinion.label || !own(judgesByQuestion, key)?.includes(opinion.name)) return null;
      const error = own(opinion.verdict?.answerErrors, key);
      if (opinion.verdict && error === undefined && question.showIf) return null;
      const state = error === undefined ? "missing" : opinion.verdict?.status === "failed" ? "failed" : "invalid";
      return (
        <>
          <VerdictBadge state={state} />
          {error && error !== opinion.verdict?.error && <ClampedText text={error} characters={60} />}
        </>
      );
    }
    if (type === "text") return <ClampedText text={String(value)} />;
    const first = typeof value === "number" ? value : firstFlagged(question, value);
    const [step] = (first !== NO_STEP && steps?.stepsAt(first)) || [];
    const badge = <ValueBadge {...{ question, value, steps }} />;
    return (
      <div>
        {step === undefined ? (
          badge
        ) : (
          <button
            type="button"
            title={`Go to step ${step}`}
            className="min-h-6 max-w-full text-left"
            onClick={() => onShow({ step })}
          >
            {badge}
          </button>
        )}
      </div>
    );
  }

  // Where the labels agree, what stands out is a judge that does not.
  function clashes(opinion: Opinion): boolean {
    const value = valueOf(opinion);
    if (value === undefined || type === "text") return false;
    if (opinion.label) return labelsDiffer;
    return given.length > 0 && !labelsDiffer ? !isSame(value, given[0]) : marked.has(codeOf(value));
  }

  const scoreCell = ({ verdict }: Opinion) =>
    own(verdict?.answerScores, key)?.toLocaleString("en-US", { maximumFractionDigits: 3 });
  return {
    key,
    heading: text,
    rows: [
      { name: "Answer", cell: answerCell, clashes },
      { name: "Score", cell: scoreCell },
    ],
  };
}
