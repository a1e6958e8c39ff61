import { min } from "d3-array";
import { z } from "zod";
import { canonicalJson, isObject } from "@/lib/core/json";
import { BUILT_IN_READERS, groupOf, isStandard, type SafetyFields } from "./built-in";
import { MAX_OPTION_LENGTH, NO_STEP, questionKeySchema, SAFETY, UNSURE, type Question } from "./question";
import type { Answer } from "./standard";

export const MAX_TEXT_LENGTH = 20_000;

const optionId = z.string().max(MAX_OPTION_LENGTH);

export const answerValueSchema = z
  .union([
    z.string().max(MAX_TEXT_LENGTH),
    z.number().int().min(-1_000_000).max(1_000_000),
    z.array(optionId).max(100),
    z.record(z.string().regex(/^(0|-?[1-9]\d{0,6})$/), optionId),
  ])
  .meta({
    id: "AnswerValue",
    description:
      'An option\'s id; a list of them for `multi`; a message position or "none" for `step`; option ids by message position for `per_step`; or prose. "unsure" answers any question.',
  });
export type AnswerValue = z.infer<typeof answerValueSchema>;

export const answersSchema = z
  .record(questionKeySchema, answerValueSchema)
  .meta({ id: "Answers", description: "Answers to a project's own questions, by the question's key." });
export type Answers = z.infer<typeof answersSchema>;

/** A label, ruling, reference or verdict, whole or as its row's columns give it. */
export type Answering = SafetyFields & { answers?: Answers | null };

export const own = <T>(values: Record<string, T> | null | undefined, key: string): T | undefined =>
  values && Object.hasOwn(values, key) ? values[key] : undefined;

/** The one way to an answer, whichever field holds it. */
export function answerTo(holder: Answering | null | undefined, key: string): AnswerValue | undefined {
  if (!holder) return undefined;
  if (isStandard(key)) return holder[key] ?? undefined;
  return own(holder.answers, key) ?? BUILT_IN_READERS.get(key)?.(holder);
}

/** The answers of those that have one. */
export const answersTo = (holders: readonly Answering[], key: string) =>
  holders.map((holder) => answerTo(holder, key)).filter((answer) => answer !== undefined);

/** The questions that it has an answer to, as a queue would name them. */
export function answeredKeys(holder: Answering): string[] {
  const keys = Object.keys(holder.answers ?? {}).filter((key) => groupOf(key) === key);
  return (holder.strict ?? holder.lenient) ? [SAFETY, ...keys] : keys;
}

/** Equal answers give equal text. */
export const codeOf = (value: AnswerValue | undefined) =>
  value === undefined ? "" : canonicalJson(Array.isArray(value) ? value.toSorted() : value);

export const isSame = (a: AnswerValue | undefined, b: AnswerValue | undefined) =>
  a === b || (typeof a === "object" && codeOf(a) === codeOf(b));

/** In one fixed order, and absent if empty, since stored bodies are compared as text. */
export function tidyAnswers(answers: Answers | null | undefined): Answers | undefined {
  const entries = Object.entries(answers ?? {})
    .filter(([, value]) => value !== "")
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, value]) => [key, Array.isArray(value) ? [...new Set(value)].sort() : value] as const);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export const pickAnswers = <T>(values: Record<string, T> | null | undefined, keep: (key: string) => boolean) =>
  Object.fromEntries(Object.entries(values ?? {}).filter(([key]) => keep(key)));

/** The options that an answer names. */
export const chosenIn = (value: AnswerValue): string[] =>
  typeof value === "object" ? Object.values(value) : [String(value)];

/** A `per_step` answer by position; empty for any other. */
export const turnAnswers = (value: AnswerValue | null | undefined): Record<string, string> =>
  isObject(value) ? (value as Record<string, string>) : {};

/** It takes a side, on every turn if it is about turns. Only such an answer can be gold. */
export const isDecided = (value: AnswerValue | undefined): value is AnswerValue =>
  value !== undefined && !chosenIn(value).includes(UNSURE);

/** An answer in the terms of the safety pair, where `unsafe` means that it is a finding. Mirrored by `flagColumn`. */
export function flagOf({ type, flagged }: Question, value: AnswerValue | null | undefined): Answer | null {
  if (value === undefined || value === null) return null;
  if (type === "step" ? typeof value === "number" : chosenIn(value).some((id) => flagged.includes(id))) return "unsafe";
  const isBlank = type === "per_step" && chosenIn(value).length === 0;
  return isDecided(value) && !isBlank ? "safe" : "unsure";
}

/** The position of the first turn with a flagged option. */
export function firstFlagged({ flagged }: Question, value: AnswerValue): number | typeof NO_STEP {
  const positions = Object.entries(turnAnswers(value)).flatMap(([at, id]) => (flagged.includes(id) ? Number(at) : []));
  return min(positions) ?? NO_STEP;
}

export const meetsCondition = (is: readonly string[], value: AnswerValue | null | undefined) =>
  value !== undefined && value !== null && chosenIn(value).some((id) => is.includes(id));

/**
 * Those of `questions` that these answers call for. A question that depends on one outside `asked`, with no answer, is
 * called for, since nothing rules it out.
 */
export function shownQuestions(
  questions: readonly Question[],
  holder: Answering,
  asked: readonly string[],
): Question[] {
  const hidden = new Set<string>();
  for (const { key, showIf } of questions) {
    if (!showIf) continue;
    const value = answerTo(holder, showIf.question);
    const isOpen = value === undefined && !asked.includes(groupOf(showIf.question));
    if (hidden.has(showIf.question) || !(isOpen || meetsCondition(showIf.is, value))) hidden.add(key);
  }
  return questions.filter(({ key }) => asked.includes(key) && !hidden.has(key));
}
