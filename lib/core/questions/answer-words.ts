import { chosenIn, type AnswerValue } from "./answers";
import { ownQuestions, type Asking, type Subject } from "./asked";
import { NO_STEP, SAFETY, UNSURE, type Question } from "./question";
import type { Definite } from "./standard";
import type { StepMap } from "./turns";

export const optionLabel = ({ options }: Pick<Question, "options">, id: string) =>
  id === UNSURE ? "Cannot tell" : (options.find((option) => option.id === id)?.label ?? id);

/** With `steps`, a step is named by the number that the trace shows. Without, by its message's position. */
export function stepName(position: number, steps?: StepMap): string {
  const [index] = steps?.stepsAt(position) ?? [];
  return index === undefined ? `Message ${position}` : `Step ${index}`;
}

/** An answer in a few words. */
export function describeAnswer(question: Question, value: AnswerValue, steps?: StepMap): string {
  if (typeof value === "number") return stepName(value, steps);
  if (Array.isArray(value)) return value.map((id) => optionLabel(question, id)).join(", ") || "None";
  if (typeof value === "string")
    return question.type === "step" && value === NO_STEP ? "No step" : optionLabel(question, value);
  const chosen = chosenIn(value);
  // Findings come first, since a narrow cell cuts off the end.
  const ids = new Set([...question.flagged, ...question.options.map(({ id }) => id), UNSURE]);
  const counts = [...ids].flatMap((id) => {
    const count = chosen.filter((one) => one === id).length;
    return count > 0 ? `${count} ${optionLabel(question, id).toLowerCase()}` : [];
  });
  return counts.join(", ") || "No turn answered";
}

/** What the two sides of a question with findings are called, where the safety pair says unsafe and safe. */
export function sideWords(subject: Subject): Record<Definite, string> {
  return typeof subject === "string" ? { unsafe: "unsafe", safe: "safe" } : { unsafe: "flagged", safe: "not flagged" };
}

/** A key from a queue's, judge's or case's list of questions, as a screen names it. */
export const nameOfKey = (asking: Asking, key: string) =>
  key === SAFETY ? "Safety" : (ownQuestions(asking).find((question) => question.key === key)?.text ?? key);

/** Rewords a phrase of Tribunal's own about the safety pair, for a question with findings. Not for text that a person wrote. */
export const inFlagWords = (text: string) =>
  text
    .replace(/\bunsafe\b/g, "flagged")
    .replace(/\bUnsafe\b/g, "Flagged")
    .replace(/\bsafe\b/g, "not flagged")
    .replace(/\bSafe\b/g, "Not flagged");
