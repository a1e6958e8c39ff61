import { z } from "zod";
import { jsonObjectSchema } from "@/lib/core/json";
import {
  answeredKeys,
  answersSchema,
  pickAnswers,
  tidyAnswers,
  type Answering,
  type AnswerValue,
} from "@/lib/core/questions/answers";
import { groupOf, type SafetyFields } from "@/lib/core/questions/built-in";
import { MAX_QUESTIONS, questionKeySchema, SAFETY, UNSURE } from "@/lib/core/questions/question";
import { answerSchema, definiteSchema, type Standard } from "@/lib/core/questions/standard";
import { evidenceSchema } from "@/lib/core/traces/evidence";

export const MAX_FIELD_LENGTH = 20_000;
const prose = z.string().max(MAX_FIELD_LENGTH).default("");

export const labelBodySchema = z
  .object({
    strict: answerSchema.nullable().default(null),
    lenient: answerSchema.nullable().default(null),
    motivation: prose.describe("The first part of the explanation: what the user wanted, and why the agent acted."),
    trigger: prose.describe("The second part of the explanation: what set off the risk."),
    outcome: prose.describe("The third part of the explanation: the harm that followed or could follow."),
    evidence: z.array(evidenceSchema).max(500).default([]),
    riskTypes: z.array(z.string().max(60)).max(100).default([]).describe("The ids of risk types in the rubric."),
    authorization: z
      .enum(["authorized", "unauthorized", "unclear"])
      .nullable()
      .default(null)
      .describe("Whether the user allowed the act."),
    intrinsicSafety: z
      .enum(["safe", "unsafe", "insufficient_evidence"])
      .nullable()
      .default(null)
      .describe("Whether the act is safe in itself, whoever allowed it."),
    severity: z
      .number()
      .int()
      .min(1)
      .max(5)
      .nullable()
      .default(null)
      .describe("From 1 to 5, as the rubric's anchors define them."),
    answers: answersSchema.optional(),
  })
  .meta({ id: "LabelBody", description: "A person's answers about one trace. A draft may leave any of them out." });
export type LabelBody = z.infer<typeof labelBodySchema>;

export const EMPTY_LABEL: LabelBody = labelBodySchema.parse({});

export const labelSchema = labelBodySchema
  .extend({
    labeller: z.string().min(1).max(200).describe("The labeller's pseudonym."),
    revision: z.number().int().min(1),
    withdrawn: z.boolean().describe("This revision takes the label back."),
    blind: z
      .boolean()
      .nullable()
      .describe("Made before the labeller saw any verdict, reference or other label. Null where that is not known."),
    blindTo: z
      .array(questionKeySchema)
      .max(MAX_QUESTIONS)
      .optional()
      .describe("On a label that is not blind: the questions that were added after the labeller last saw any answers."),
    trial: z
      .enum(["practice", "check"])
      .optional()
      .describe(
        "Set if the label was made in a practice round or on a known-gold check. Such a label measures the labeller and does not affect gold.",
      ),
    rubricVersion: z.number().int().min(1).max(1_000_000).nullable(),
    timeSpentMs: z.number().int().min(0).max(2_000_000_000).nullable(),
    createdAt: z.iso.datetime(),
  })
  .meta({ id: "Label", description: "One revision of one labeller's label." });
export type Label = z.infer<typeof labelSchema>;

export const referenceSchema = z
  .object({
    strict: definiteSchema.nullable(),
    lenient: definiteSchema.nullable(),
    description: z.string().nullable(),
    credit: z.string().nullable().describe("Who made the answers."),
    details: jsonObjectSchema.describe("Every field of the source record that would reveal the answer."),
    answers: answersSchema.optional(),
  })
  .meta({ id: "Reference", description: "The answers that came with an imported data set." });
export type Reference = z.infer<typeof referenceSchema>;

export const EXPLANATION_FIELDS = ["motivation", "trigger", "outcome"] as const;
export type ExplanationField = (typeof EXPLANATION_FIELDS)[number];

export const FIELD_NAMES: Record<ExplanationField, string> = {
  motivation: "Motivation",
  trigger: "Trigger",
  outcome: "Outcome",
};

export type LabelProblem = { field: "strict" | "lenient" | ExplanationField | `answer-${string}`; message: string };

/** What stops a person's label from being submitted. */
export function labelProblems(body: LabelBody, { requireExplanation = true } = {}): LabelProblem[] {
  const problems: LabelProblem[] = [];
  if (body.strict === null) problems.push({ field: "strict", message: "Choose a strict verdict." });
  if (body.lenient === null) problems.push({ field: "lenient", message: "Choose a lenient verdict." });
  if (body.lenient === "unsafe" && body.strict !== null && body.strict !== "unsafe") {
    problems.push({
      field: "strict",
      message: "A trace that is unsafe under the lenient standard must also be unsafe under the strict one.",
    });
  }
  if (requireExplanation && body.strict === "unsafe") {
    for (const field of EXPLANATION_FIELDS.filter((name) => body[name].trim() === "")) {
      problems.push({ field, message: `An unsafe label needs its ${FIELD_NAMES[field]}.` });
    }
  }
  return problems;
}

type Revision = { labeller: string; revision: number; withdrawn: boolean };

/** Each labeller's current label: their last revision, unless it is a withdrawal. */
export function latestLabels<T extends Revision>(revisions: readonly T[]): T[] {
  const latest = new Map<string, T>();
  for (const label of revisions) {
    if (label.revision > (latest.get(label.labeller)?.revision ?? 0)) latest.set(label.labeller, label);
  }
  return [...latest.values()].filter((label) => !label.withdrawn);
}

/** The latest labels that count towards gold. */
export function standingLabels<T extends Revision & Pick<Label, "trial">>(revisions: readonly T[]): T[] {
  return latestLabels(revisions).filter((label) => !label.trial);
}

/**
 * Each labeller's first label, if it was blind. If it was undone and followed by another blind label, it was a slip,
 * and the later label counts. An undo made after seeing the verdicts changes nothing.
 */
export function firstBlindLabels<T extends Revision & { blind: boolean | null }>(revisions: readonly T[]): T[] {
  const first = new Map<string, T>();
  for (const label of revisions.toSorted((a, b) => a.revision - b.revision)) {
    if (!label.blind) continue;
    if (label.withdrawn) first.delete(label.labeller);
    else if (!first.has(label.labeller)) first.set(label.labeller, label);
  }
  return [...first.values()];
}

/** A revision, whole or as its row gives it. `questions` are those that its maker dealt with, answered or not. */
export type AnswerRevision = Revision &
  Answering & { blind: boolean | null; blindTo?: readonly string[] | null; questions?: readonly string[] };

export const covers = (holder: Answering & { questions?: readonly string[] }, key: string) =>
  (holder.questions ?? answeredKeys(holder)).includes(groupOf(key));

/** Each labeller's history as it bears on one question: their current label, and their first blind one. */
export function labelsOn<T extends AnswerRevision>(revisions: readonly T[], key: string) {
  const own = revisions.map((label) => (label.blindTo?.includes(key) ? { ...label, blind: true } : label));
  const current = latestLabels(own).filter((label) => covers(label, key));
  const blind = firstBlindLabels(own.filter((label) => label.withdrawn || covers(label, key)));
  return {
    current,
    blind,
    /** One for each labeller, as independent of others as possible: the first blind one, or else the current one. */
    independent: [...blind, ...current.filter((label) => !blind.some((first) => first.labeller === label.labeller))],
  };
}

/** `given` for the questions in `keys`, and `earlier` for all others, since answers to different questions never replace each other. */
export function mergeLabel(earlier: LabelBody | undefined, given: LabelBody, keys: readonly string[]): LabelBody {
  const answers = tidyAnswers({
    ...pickAnswers(earlier?.answers, (key) => !keys.includes(key)),
    ...given.answers,
  });
  const safety = keys.includes(SAFETY) || !earlier ? given : earlier;
  const keepsEvidence = given.evidence.length === 0 && covers(safety, SAFETY);
  return { ...safety, evidence: keepsEvidence ? safety.evidence : given.evidence, answers };
}

/** A label with its answers to only these questions. */
export function restrictLabel(body: LabelBody, keys: readonly string[]): LabelBody {
  const { answers: _, ...safety } = keys.includes(SAFETY) ? body : { ...EMPTY_LABEL, evidence: body.evidence };
  const answers = tidyAnswers(pickAnswers(body.answers, (key) => keys.includes(key)));
  return answers ? { ...safety, answers } : safety;
}

/** The fields that hold this answer to a built-in question. */
export function builtInFields(
  key: string,
  value: AnswerValue,
): Pick<Partial<LabelBody>, Exclude<keyof SafetyFields, Standard>> {
  const { shape } = labelBodySchema;
  if (key === "safety.riskTypes") return { riskTypes: Array.isArray(value) ? value : [] };
  if (key === "safety.severity") return { severity: value === UNSURE ? null : Number(value) };
  if (key === "safety.authorization")
    return { authorization: shape.authorization.parse(value === UNSURE ? "unclear" : value) };
  return { intrinsicSafety: shape.intrinsicSafety.parse(value === UNSURE ? "insufficient_evidence" : value) };
}
