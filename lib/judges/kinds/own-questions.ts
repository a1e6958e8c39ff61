import { messageOf } from "@/lib/core/errors";
import { isObject, type JsonObject } from "@/lib/core/json";
import { meetsCondition, own, turnAnswers, type Answers, type AnswerValue } from "@/lib/core/questions/answers";
import { ownQuestions } from "@/lib/core/questions/asked";
import { NO_STEP, questionListSchema, SAFETY, type Question } from "@/lib/core/questions/question";
import { describeExpected, readAnswerValue } from "@/lib/core/questions/read-answer";
import type { Rubric } from "@/lib/core/questions/rubric";
import type { StepMap } from "@/lib/core/questions/turns";

/** No default, which would change the text that identifies a version that answers only safety. */
export const judgeQuestions = questionListSchema
  .optional()
  .describe(
    "The questions that it answers, where `safety` stands for all the safety questions. By default, only those.",
  );

/** What one judge is asked. */
export type Asked = { safety: boolean; questions: Question[] };

export function askedOf({ questions: keys = [SAFETY] }: { questions?: string[] }, rubric: Rubric): Asked {
  return { safety: keys.includes(SAFETY), questions: ownQuestions(rubric).filter(({ key }) => keys.includes(key)) };
}

/**
 * Reads a judge's answer. A judge names steps by their indexes, which it was shown, and an answer is stored by its
 * messages' positions. Throws an Error whose message is the cause.
 */
export function readJudgeAnswer(question: Question, given: unknown, steps: StepMap): AnswerValue {
  const value = readAnswerValue(question, question.type === "step" && given === null ? NO_STEP : given);
  if (value === undefined || given === undefined || (given === null && question.type !== "step"))
    throw new Error(`it must be ${describeExpected(question, "step number")}`);
  if (typeof value === "number") {
    const position = steps.positionOf(value);
    if (position === undefined) throw new Error(`the trace has no step ${value}`);
    return position;
  }
  if (!isObject(value)) return value;
  const turns = Object.entries(turnAnswers(value)).map(([index, id]) => {
    const turn = steps.turnOf(Number(index));
    if (!turn) throw new Error(`step ${index} is not in one of the agent's turns`);
    return [turn.position, id] as const;
  });
  return Object.fromEntries(turns);
}

/** The answers in a reply, and what is wrong with each other one. A question that need not be answered may be left out. */
export function readJudgeAnswers(questions: readonly Question[], reply: JsonObject, steps: StepMap) {
  const read = { answers: {} as Answers, answerErrors: {} as Record<string, string> };
  for (const question of questions) {
    const { key, required, showIf } = question;
    const given = own(reply, key);
    const isLeftOut = given === undefined || given === "" || (given === null && (question.type !== "step" || showIf));
    const isDue = required && (!showIf || meetsCondition(showIf.is, own(read.answers, showIf.question)));
    if (isLeftOut && !isDue) continue;
    try {
      read.answers[key] = readJudgeAnswer(question, given, steps);
    } catch (error) {
      read.answerErrors[key] = `The answer to "${key}" cannot be used: ${messageOf(error)}.`;
    }
  }
  return read;
}
