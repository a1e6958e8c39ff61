import { z } from "zod";
import { findDisagreement } from "@/lib/core/judging/disagreement";
import { answerTo, answerValueSchema, own } from "@/lib/core/questions/answers";
import { BUILT_IN_READERS } from "@/lib/core/questions/built-in";
import { isMeasured } from "@/lib/core/questions/question";
import {
  BASES,
  deriveEvaluationAnswer,
  deriveGold,
  GOLD_STATES,
  goldSourceSchema,
  type GoldFacts,
  type QuestionGold,
} from "./gold";

/** What the gold and disagreement rules give for one question on one trace. What does not apply is left out. */
export const answerSummarySchema = z.object({
  state: z.enum(GOLD_STATES),
  gold: answerValueSchema.optional(),
  source: goldSourceSchema.optional(),
  /** What judges are measured against. */
  measured: answerValueSchema.optional(),
  basis: z.enum(BASES).optional(),
  disagreement: z.enum(["verdict", "score"]).optional(),
});
export type AnswerSummary = z.infer<typeof answerSummarySchema>;
export type AnswerSummaries = Record<string, AnswerSummary>;

type Facts = GoldFacts & { verdicts: Parameters<typeof findDisagreement>[0] };

export function summarizeAnswer(facts: Facts, key: string): AnswerSummary {
  const gold = deriveGold(facts, key);
  const measured = deriveEvaluationAnswer(facts, key, gold);
  const disagreement = findDisagreement(facts.verdicts, key);
  return {
    state: gold.state,
    gold: gold.gold ?? undefined,
    source: gold.source ?? undefined,
    measured: measured?.answer,
    basis: measured?.basis,
    disagreement: disagreement === "none" ? undefined : disagreement,
  };
}

/** For every question but the pair. A built-in one, which nobody has to answer, is left out until somebody has. */
export function summarizeOtherAnswers(facts: Facts): AnswerSummaries | null {
  const holders = [...facts.labels, ...facts.verdicts, facts.ruling, facts.reference].filter((one) => one?.answers);
  if (holders.length === 0 && !facts.questions) return null;
  const builtIn = [...BUILT_IN_READERS.keys()].filter((key) => holders.some((one) => answerTo(one, key) !== undefined));
  const entries = [...builtIn, ...(facts.questions ?? []).filter(isMeasured).map(({ key }) => key)]
    .map((key) => [key, summarizeAnswer(facts, key)] as const)
    .filter(([, { state, disagreement }]) => state !== "none" || disagreement);
  return entries.length > 0 ? Object.fromEntries(entries) : null;
}

/** The gold of each of these questions, from a trace's summaries. */
export function goldOfQuestions(
  summaries: AnswerSummaries | null,
  keys: readonly string[],
): Record<string, QuestionGold> {
  return Object.fromEntries(
    keys.map((key) => {
      const { gold = null, state = "none", source = null } = own(summaries, key) ?? {};
      return [key, { gold, state, source }];
    }),
  );
}
