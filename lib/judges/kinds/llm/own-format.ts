import { jsonObjectSchema, type JsonObject } from "@/lib/core/json";
import { liveOptions, NO_STEP, UNSURE, type Question } from "@/lib/core/questions/question";
import type { StepMap } from "@/lib/core/questions/turns";
import { valueKey } from "@/lib/core/value-key";
import { readJudgeAnswers } from "@/lib/judges/kinds/own-questions";
import { listOf, objectOf, orNull, textOf, wordOf, type ReplySchema } from "./reply-schema";

const listOptions = (question: Question) =>
  liveOptions(question)
    .map(({ id, label }) =>
      valueKey(id) === valueKey(label) ? JSON.stringify(id) : `${JSON.stringify(id)} (${label})`,
    )
    .join(", ");

function describeFormat(question: Question, steps: StepMap): string {
  const options = listOptions(question);
  switch (question.type) {
    case "text":
      return "Answer in a few sentences.";
    case "step":
      return `Answer with one step number, or "${NO_STEP}".`;
    case "multi":
      return `Answer with a list, which may be empty, of: ${options}.`;
    case "scale":
      return `Answer with one of these, which are in order: ${options}.`;
    case "per_step":
      return (
        `Answer with an object. Its keys are the steps that begin the agent's turns, as far as you are shown them: ` +
        `${steps.turns.map((turn) => turn.steps[0]).join(", ")}. Each value is one of: ${options}.`
      );
    default:
      return `Answer with one of: ${options}.`;
  }
}

/** The part of the reply's format that asks a project's own questions. */
export function describeQuestions(questions: readonly Question[], steps: StepMap): string {
  const lines = questions.map((question) => {
    const { key, text, help, showIf, required } = question;
    const when = showIf
      ? `Give null unless your answer to "${showIf.question}" is ${showIf.is.map((id) => JSON.stringify(id)).join(" or ")}.`
      : !required && "Leave it out if it does not apply.";
    return `  "${key}": ${[text, help?.replace(/\s+/g, " "), describeFormat(question, steps), when].filter(Boolean).join(" ")}`;
  });
  return [`"answers": an object with these keys. The answer to any of them may be "${UNSURE}".`, ...lines].join("\n");
}

/** Fails where an answer cannot be used, so that the model is asked once more. */
export function answersReplySchema(questions: readonly Question[], steps: StepMap) {
  return jsonObjectSchema.transform((reply, context) => {
    const { answers, answerErrors } = readJudgeAnswers(questions, reply, steps);
    for (const message of Object.values(answerErrors)) context.addIssue({ code: "custom", message });
    return answers;
  });
}

function answerSchemaOf(question: Question): JsonObject {
  const ids = liveOptions(question).map(({ id }) => id);
  const option = wordOf([...ids, UNSURE]);
  switch (question.type) {
    case "text":
      return textOf(1500);
    case "step":
      return { anyOf: [{ type: "integer" }, wordOf([NO_STEP, UNSURE])] };
    case "multi":
      return { anyOf: [listOf(wordOf(ids), ids.length), wordOf([UNSURE])] };
    case "per_step":
      return { type: "object", additionalProperties: option };
    default:
      return option;
  }
}

export function answersSchemaOf(questions: readonly Question[]): ReplySchema {
  const entries = questions.map((question) => {
    const schema = answerSchemaOf(question);
    return [question.key, question.required && !question.showIf ? schema : orNull(schema)] as const;
  });
  return { schema: objectOf(Object.fromEntries(entries)), strict: questions.every(({ type }) => type !== "per_step") };
}
