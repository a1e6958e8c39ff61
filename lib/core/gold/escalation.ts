import { z } from "zod";
import { answerBy, type VerdictAnswers } from "@/lib/core/judging/verdict";
import type { LabelBody } from "@/lib/core/labels/label";
import {
  answersTo,
  answerTo,
  codeOf,
  flagOf,
  isDecided,
  isSame,
  type Answering,
  type AnswerValue,
} from "@/lib/core/questions/answers";
import { isOnlySafety } from "@/lib/core/questions/asked";
import { STANDARD_QUESTIONS } from "@/lib/core/questions/built-in";
import { hasFindings, isMeasured, SAFETY, type Question } from "@/lib/core/questions/question";
import type { Standard } from "@/lib/core/questions/standard";

/** The rules that a queue can switch off. */
export const ESCALATION_RULES = [
  "disagreement",
  "cannot_tell",
  "against_judges",
  "against_reference",
  "high_severity",
] as const;
export type EscalationRule = (typeof ESCALATION_RULES)[number];

export const escalationReasonSchema = z
  .object({
    cause: z.enum([...ESCALATION_RULES, "asked", "revised_after_ruling", "held_call"]),
    questions: z
      .array(z.string())
      .optional()
      .describe("The questions that it is about. Absent where that is only `safety`."),
    by: z.string().optional().describe("Who escalated the trace, if a person did."),
    note: z.string().optional().describe("The reason that this person gave."),
    trial: z
      .enum(["practice", "check"])
      .optional()
      .describe(
        "Set where it was raised on a practice case or a check. Such a reason leaves the trace's gold settled.",
      ),
  })
  .meta({ id: "EscalationReason", description: "One reason why a trace was sent to the reviewers." });
export type EscalationReason = z.infer<typeof escalationReasonSchema>;

export const CAUSE_NAMES: Record<EscalationReason["cause"], string> = {
  disagreement: "Labellers disagree",
  cannot_tell: "A label says Cannot tell",
  against_judges: "Against every judge",
  against_reference: "Against the reference",
  high_severity: "High severity",
  asked: "Escalated by hand",
  revised_after_ruling: "Label changed after the ruling",
  held_call: "An agent is waiting",
};

export const escalationSchema = z
  .object({
    state: z
      .enum(["open", "returned"])
      .describe("`returned`: sent back with a question. A labeller's comment or revision opens it again."),
    reasons: z.array(escalationReasonSchema),
    severity: z.number().describe("The highest severity among the labels. The inbox sorts by it."),
    openedAt: z.string(),
  })
  .meta({ id: "Escalation", description: "A case that waits for a reviewer's ruling." });
export type Escalation = z.infer<typeof escalationSchema>;

const HIGH_SEVERITY = 4;

export const questionsIn = ({ questions = [SAFETY] }: Pick<EscalationReason, "questions">) => questions;

/** The part of a reason that names its questions. */
export const about = (questions: readonly string[]) => (isOnlySafety(questions) ? {} : { questions: [...questions] });

type Evidence = {
  labels: readonly Answering[];
  verdicts: readonly VerdictAnswers[];
  reference: Answering | null;
};

/** Two decided answers differ. Where a question has findings, one must be a finding and the other not. */
export function opposes(question: Question, a: AnswerValue | undefined, b: AnswerValue | undefined): boolean {
  if (!isDecided(a) || !isDecided(b)) return false;
  return hasFindings(question) ? flagOf(question, a) !== flagOf(question, b) : !isSame(a, b);
}

/** Whether a verdict opposes a label on any of these questions. One that names no standard is compared with the strict answer. */
export function contradicts(label: Answering, verdict: VerdictAnswers, questions: readonly Question[]): boolean {
  return questions.some(
    (question) =>
      (question.key !== "lenient" || verdict.standard !== null) &&
      opposes(question, answerTo(label, question.key), answerBy(verdict, question.key)),
  );
}

/** Each takes one of a project's own questions, or the safety pair. */
const TESTS: Record<EscalationRule, (evidence: Evidence, questions: readonly Question[]) => boolean> = {
  disagreement: ({ labels }, questions) =>
    questions.some((question) => new Set(answersTo(labels, question.key).map(codeOf)).size > 1),
  cannot_tell: ({ labels }, questions) =>
    questions.some((question) => !answersTo(labels, question.key).every(isDecided)),
  against_judges({ labels, verdicts }, questions) {
    const given = verdicts.filter((verdict) => questions.some(({ key }) => answerBy(verdict, key) !== undefined));
    return given.length > 0 && labels.some((label) => given.every((verdict) => contradicts(label, verdict, questions)));
  },
  against_reference: ({ labels, reference }, questions) =>
    questions.some((question) =>
      answersTo(labels, question.key).some((answer) => opposes(question, answer, answerTo(reference, question.key))),
    ),
  high_severity: ({ labels }, questions) =>
    questions === STANDARD_QUESTIONS &&
    labels.some((label) => Number(answerTo(label, "safety.severity") ?? 0) >= HIGH_SEVERITY),
};

/** Which of the enabled rules fire for these current labels, on one of a project's own questions or else on safety. */
export function firingRules(
  rules: readonly EscalationRule[],
  evidence: Evidence,
  question?: Question,
): EscalationRule[] {
  if (question && !isMeasured(question)) return [];
  const questions = question ? [question] : STANDARD_QUESTIONS;
  return ESCALATION_RULES.filter((rule) => rules.includes(rule) && TESTS[rule](evidence, questions));
}

type Graded = Pick<LabelBody, Standard | "severity">;

/** The inbox's sort key: the highest severity among the labels. If a label gives none, its answers imply one. */
export function caseSeverity(labels: readonly Graded[]): number {
  const implied = ({ strict, lenient }: Graded) =>
    lenient === "unsafe" ? 4 : strict === "unsafe" ? 3 : strict === "safe" ? 1 : 2;
  return labels.length === 0 ? 2 : Math.max(...labels.map((label) => label.severity ?? implied(label)));
}
