import { z } from "zod";
import { covers, labelsOn, latestLabels, type AnswerRevision } from "@/lib/core/labels/label";
import {
  answersTo,
  answerTo,
  answerValueSchema,
  isDecided,
  isSame,
  meetsCondition,
  type Answering,
  type AnswerValue,
} from "@/lib/core/questions/answers";
import { groupOf } from "@/lib/core/questions/built-in";
import type { Question } from "@/lib/core/questions/question";
import { definiteSchema } from "@/lib/core/questions/standard";

export const goldSourceSchema = z.enum(["ruling", "labels", "reference"]).meta({
  id: "GoldSource",
  description: "Where gold comes from: a ruling, labels that agree, or a trusted reference.",
});
export type GoldSource = z.infer<typeof goldSourceSchema>;

export const GOLD_STATES = ["settled", "pending", "disputed", "excluded", "none"] as const;

export const goldSchema = z
  .object({
    state: z.enum(GOLD_STATES),
    verdict: definiteSchema.nullable().describe("The answer. Null unless the state is `settled`."),
    source: goldSourceSchema.nullable(),
  })
  .meta({ id: "Gold", description: "The settled answer to one safety question, or the reason why there is none." });
export type Gold = z.infer<typeof goldSchema>;

export const questionGoldSchema = z
  .object({
    gold: answerValueSchema.nullable().describe("The answer. Null unless the state is `settled`."),
    state: z.enum(GOLD_STATES),
    source: goldSourceSchema.nullable(),
  })
  .meta({ id: "QuestionGold", description: "The settled answer to one question, or the reason why there is none." });
export type QuestionGold = z.infer<typeof questionGoldSchema>;

export type GoldFacts = {
  /** Every revision of every label. */
  labels: readonly AnswerRevision[];
  reference: Answering | null;
  trustReferences: boolean;
  /** The latest ruling. */
  ruling?: (Answering & { excluded: boolean; questions?: readonly string[] }) | null;
  /** The questions whose gold waits for a reviewer. */
  escalated?: readonly string[];
  /** What each of the trace's open queues asks, and of how many people. */
  queues?: readonly { questions: readonly string[]; labelsWanted: number }[];
  /** The project's own questions, for those that depend on another. */
  questions?: readonly Question[];
};

const unsettled = (state: Gold["state"]): QuestionGold => ({ gold: null, state, source: null });
const settled = (gold: AnswerValue, source: GoldSource): QuestionGold => ({ gold, state: "settled", source });

function unanimous(answers: readonly AnswerValue[]): AnswerValue | undefined {
  const [first] = answers;
  return isDecided(first) && answers.every((answer) => isSame(answer, first)) ? first : undefined;
}

/** A question that is asked only after some answer has no gold unless that answer is gold, or nobody gave one. */
function unmetCondition(facts: GoldFacts, key: string): QuestionGold | null {
  const showIf = facts.questions?.find((question) => question.key === key)?.showIf;
  if (!showIf) return null;
  const { state, gold } = deriveGold(facts, showIf.question);
  if (state === "settled") return meetsCondition(showIf.is, gold) ? null : unsettled("none");
  return state === "none" ? unmetCondition(facts, showIf.question) : unsettled("pending");
}

/** The settled answer to one question. Verdicts are not an input, because a verdict is never gold. */
export function deriveGold(facts: GoldFacts, key: string): QuestionGold {
  const { ruling, escalated = [], queues = [] } = facts;
  if (ruling?.excluded) return unsettled("excluded");
  const unmet = unmetCondition(facts, key);
  if (unmet?.state === "none") return unmet;
  if (ruling && covers(ruling, key)) {
    const ruled = answerTo(ruling, key);
    return isDecided(ruled) ? settled(ruled, "ruling") : unsettled("none");
  }
  const standing = facts.labels.length > 0 ? latestLabels(facts.labels).filter((label) => covers(label, key)) : [];
  const isShort = queues.some(
    (queue) => queue.questions.includes(groupOf(key)) && standing.length < queue.labelsWanted,
  );
  if (unmet || isShort || escalated.includes(groupOf(key))) return unsettled("pending");
  const answers = answersTo(standing, key);
  if (answers.length > 0) {
    const agreed = unanimous(answers);
    return agreed === undefined ? unsettled("disputed") : settled(agreed, "labels");
  }
  // Once people have labelled a trace, the reference is not used even for a standard that they left out, since it may
  // contradict them.
  const referenced = facts.trustReferences && standing.length === 0 ? answerTo(facts.reference, key) : undefined;
  return isDecided(referenced) ? settled(referenced, "reference") : unsettled("none");
}

/** How independent of the judges an answer is: `assisted` labels were made with verdicts in view. */
export const BASES = ["ruling", "blind", "assisted", "imported", "reference"] as const;
export type Basis = (typeof BASES)[number];

/**
 * What a judge is measured against: the gold, except that each person's first blind label replaces their later ones.
 * People who have seen a verdict tend to follow it, so the judge would be graded against its own answer.
 */
export function deriveEvaluationAnswer(
  facts: GoldFacts,
  key: string,
  { gold, source } = deriveGold(facts, key),
): { answer: AnswerValue; basis: Basis } | null {
  if (gold === null || source === null) return null;
  if (source !== "labels") return { answer: gold, basis: source };
  const { blind, current } = labelsOn(facts.labels, key);
  const first = unanimous(answersTo(blind, key));
  if (first !== undefined) return { answer: first, basis: "blind" };
  return { answer: gold, basis: current.every((label) => label.blind === null) ? "imported" : "assisted" };
}
