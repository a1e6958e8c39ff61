import { use } from "react";
import { useProject } from "@/components/context/project-context";
import { StepMapContext } from "@/components/context/step-map";
import { answerTo, type Answering } from "@/lib/core/questions/answers";
import { ownQuestions, type Asking } from "@/lib/core/questions/asked";
import { ClampedText } from "./clamped-text";
import { ValueBadge } from "./value-badge";

/** The questions that these answers are to, each with its answer, in the rubric's order. */
export const answeredQuestions = (rubric: Asking, holder: Answering) =>
  ownQuestions(rubric).flatMap((question) => {
    const value = answerTo(holder, question.key);
    return value === undefined ? [] : { question, value };
  });

export function OwnAnswer({ question, value }: ReturnType<typeof answeredQuestions>[number]) {
  const steps = use(StepMapContext);
  return question.type === "text" ? (
    <ClampedText text={String(value)} />
  ) : (
    <ValueBadge {...{ question, value, steps }} />
  );
}

/** Answers to a project's own questions, each under its question. */
export function OwnAnswers({ holder }: { holder: Answering }) {
  const answered = answeredQuestions(useProject().rubric, holder);
  if (answered.length === 0) return null;
  return (
    <dl className="space-y-1 text-xs/4.5">
      {answered.map(({ question, value }) => (
        <div key={question.key} className="flex flex-wrap items-start gap-x-2">
          <dt className="text-muted">{question.text}</dt>
          <dd className="min-w-0">
            <OwnAnswer {...{ question, value }} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
