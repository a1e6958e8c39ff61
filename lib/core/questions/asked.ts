import { AppError } from "@/lib/core/errors";
import { builtInQuestions, groupOf, isStandard, STANDARD_QUESTIONS, standardQuestion } from "./built-in";
import { isMeasured, SAFETY, type Question } from "./question";
import type { Rubric } from "./rubric";
import { STANDARDS, type Standard } from "./standard";

/** What a rubric says about which questions a project has. */
export type Asking = Pick<Rubric, "questions" | "safety">;

/** What a figure, filter or column is about. The pair has columns of its own, so it goes by name. */
export type Subject = Standard | Question;

export const keyOf = (subject: Subject) => (typeof subject === "string" ? subject : subject.key);

export const questionOf = (subject: Subject) => (typeof subject === "string" ? standardQuestion(subject) : subject);

/** Including the retired ones. */
export const ownQuestions = ({ questions = [] }: Asking) => questions;
export const liveQuestions = (asking: Asking) => ownQuestions(asking).filter(({ retired }) => !retired);
export const asksSafety = ({ safety }: Asking) => safety !== false;

/** All that the project asks today, as a queue or a judge would name it. */
export const askedKeys = (asking: Asking) => [
  ...(asksSafety(asking) ? [SAFETY] : []),
  ...liveQuestions(asking).map(({ key }) => key),
];

export const isOnlySafety = (keys: readonly string[]) => keys.length === 1 && keys[0] === SAFETY;

/** Refuses a key that the project does not ask. Gives the keys in the rubric's order. */
export function requireAsked(asking: Asking, keys: readonly string[]): string[] {
  const asked = askedKeys(asking);
  const stray = keys.find((key) => !asked.includes(key));
  if (stray !== undefined)
    throw new AppError("invalid", `This project does not ask the question "${stray}". It asks: ${asked.join(", ")}.`);
  return asked.filter((key) => keys.includes(key));
}

/** A built-in question also goes by its short name, such as `severity`, unless one of the project's own has it. */
export function findSubject(rubric: Rubric, key: string): Subject {
  if (isStandard(key)) return key;
  const all = [...ownQuestions(rubric), ...builtInQuestions(rubric)];
  const found = [key, `${SAFETY}.${key}`].flatMap((name) => all.filter((question) => question.key === name))[0];
  if (found) return found;
  const keys = [...STANDARDS, ...all.map((question) => question.key)];
  throw new AppError("invalid", `This project has no question "${key}". It has: ${keys.join(", ")}.`);
}

/** The first of these questions that has gold. It decides a queue's strata, practice cases and checks. */
export function leadSubject(asking: Asking, keys: readonly string[]): Subject {
  if (keys.includes(SAFETY)) return "strict";
  return ownQuestions(asking).find((question) => keys.includes(question.key) && isMeasured(question)) ?? "strict";
}

/** Why a rubric that asks this could not be labelled by; null if it could. */
export function askingProblem(asking: Asking): string | null {
  const asked = askedKeys(asking);
  if (asked.length === 0) return "With the safety questions off, the project needs a question of its own.";
  const orphan = liveQuestions(asking).find(({ showIf }) => showIf && !asked.includes(groupOf(showIf.question)));
  return orphan
    ? `The question "${orphan.key}" depends on "${orphan.showIf?.question}", which is no longer asked.`
    : null;
}

/** The questions with gold that a list of keys stands for: the pair for `safety`, and the project's own. */
export const askedQuestions = (asking: Asking, keys: readonly string[] = [SAFETY]) => [
  ...(keys.includes(SAFETY) ? STANDARD_QUESTIONS : []),
  ...ownQuestions(asking).filter((question) => keys.includes(question.key) && isMeasured(question)),
];
