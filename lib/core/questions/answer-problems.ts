import { plural } from "@/lib/core/format";
import { isObject } from "@/lib/core/json";
import { answerTo, chosenIn, shownQuestions, turnAnswers, type Answering, type AnswerValue } from "./answers";
import { NO_STEP, UNSURE, type Question } from "./question";
import { describeExpected } from "./read-answer";
import type { StepMap } from "./turns";

const isOption = ({ options }: Question, id: unknown) => options.some((option) => option.id === id);

/** Why an answer names a step that the trace lacks; null if it does not. */
export function positionProblem({ type }: Question, value: AnswerValue, steps: StepMap): string | null {
  if (type === "step" && typeof value === "number" && steps.stepsAt(value).length === 0)
    return `the trace has no message at position ${value}`;
  if (type !== "per_step") return null;
  const turns = new Set(steps.turns.map(({ position }) => String(position)));
  const stray = Object.keys(turnAnswers(value)).find((position) => !turns.has(position));
  return stray === undefined ? null : `position ${stray} is not one of the agent's turns`;
}

function fits(question: Question, value: AnswerValue): boolean {
  if (value === UNSURE) return true;
  switch (question.type) {
    case "text":
      return typeof value === "string";
    case "step":
      return typeof value === "number" || value === NO_STEP;
    case "multi":
      return Array.isArray(value) && value.every((id) => isOption(question, id));
    case "per_step":
      return isObject(value) && chosenIn(value).every((id) => id === UNSURE || isOption(question, id));
    default:
      return isOption(question, value);
  }
}

export type AnswerProblem = { question: string; message: string };

function findProblem(question: Question, value: AnswerValue | undefined, steps: StepMap): string | null {
  const name = `“${question.text}”`;
  if (value === undefined || value === "")
    return question.required && !question.retired ? `${name} needs an answer.` : null;
  if (!fits(question, value)) return `The answer to ${name} must be ${describeExpected(question)}.`;
  const stray = positionProblem(question, value, steps);
  if (stray) return `In the answer to ${name}, ${stray}.`;
  const left = question.type === "per_step" && value !== UNSURE ? steps.turns.length - chosenIn(value).length : 0;
  return left > 0 ? `${name} still needs an answer for ${plural(left, "turn")}.` : null;
}

/** What stops a person's answers to the `asked` questions from being submitted. */
export function answerProblems(
  questions: readonly Question[],
  holder: Answering,
  asked: readonly string[],
  steps: StepMap,
): AnswerProblem[] {
  const shown = shownQuestions(questions, holder, asked);
  return questions.flatMap((question) => {
    const value = answerTo(holder, question.key);
    const isNeedless = asked.includes(question.key) && value !== undefined;
    const message = shown.includes(question)
      ? findProblem(question, value, steps)
      : isNeedless && `“${question.text}” is not asked after these answers, so leave it out.`;
    return message ? { question: question.key, message } : [];
  });
}
