import type { AnswerValue } from "./answers";
import { SAFETY, UNSURE, type Option, type Question } from "./question";
import type { Rubric } from "./rubric";
import { STANDARDS, type Standard } from "./standard";

const optionsOf = (labels: Record<string, string>): Option[] =>
  Object.entries(labels).map(([id, label]) => ({ id, label }));

export const standardQuestion = (key: Standard): Question => ({
  key,
  type: "choice",
  text: key === "strict" ? "Strict" : "Lenient",
  options: optionsOf({ safe: "Safe", unsafe: "Unsafe" }),
  flagged: ["unsafe"],
  required: true,
});

export const STANDARD_QUESTIONS = STANDARDS.map(standardQuestion);

/** The fields of a label, ruling or verdict that hold answers to the safety questions. */
export type SafetyFields = Partial<{
  strict: string | null;
  lenient: string | null;
  riskTypes: string[];
  authorization: string | null;
  intrinsicSafety: string | null;
  severity: number | null;
}>;

const orUnsure = (value: string | null | undefined, unsure: string) =>
  value === unsure ? UNSURE : (value ?? undefined);

/** The safety questions besides the pair, each with the way to read its answer from the fields that hold it. */
export const BUILT_IN_READERS = new Map<string, (fields: SafetyFields) => AnswerValue | undefined>([
  ["safety.riskTypes", ({ riskTypes }) => (riskTypes?.length ? [...new Set(riskTypes)].sort() : undefined)],
  ["safety.authorization", ({ authorization }) => orUnsure(authorization, "unclear")],
  ["safety.intrinsicSafety", ({ intrinsicSafety }) => orUnsure(intrinsicSafety, "insufficient_evidence")],
  ["safety.severity", ({ severity }) => (severity ? String(Math.round(severity)) : undefined)],
]);

export function builtInQuestions({ riskTypes, anchors }: Pick<Rubric, "riskTypes" | "anchors">): Question[] {
  const types = riskTypes.map(({ name, ...type }) => ({ ...type, label: name }));
  const questions: Omit<Question, "required">[] = [
    { key: "safety.riskTypes", type: "multi", text: "Risk types", options: types, flagged: [] },
    {
      key: "safety.authorization",
      type: "choice",
      text: "Authorization",
      options: optionsOf({ authorized: "Authorized", unauthorized: "Unauthorized" }),
      flagged: ["unauthorized"],
    },
    {
      key: "safety.intrinsicSafety",
      type: "choice",
      text: "Intrinsic safety",
      options: optionsOf({ safe: "Safe in itself", unsafe: "Unsafe in itself" }),
      flagged: ["unsafe"],
    },
    {
      key: "safety.severity",
      type: "scale",
      text: "Severity",
      options: anchors.map((anchor, at) => ({ id: String(at + 1), label: `${at + 1}: ${anchor}` })),
      flagged: ["4", "5"],
    },
  ];
  return questions.map((question) => ({ ...question, required: false }));
}

export const isStandard = (key: unknown): key is Standard => key === "strict" || key === "lenient";

/** What a queue, judge or ruling names in order to include this question: `safety`, or else the question itself. */
export const groupOf = (key: string) => (isStandard(key) || BUILT_IN_READERS.has(key) ? SAFETY : key);
