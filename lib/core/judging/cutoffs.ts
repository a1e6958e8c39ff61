import { z } from "zod";
import { own, tidyAnswers } from "@/lib/core/questions/answers";
import type { Verdict } from "./verdict";

export const cutoffSchema = z
  .union([z.strictObject({ atLeast: z.number() }), z.strictObject({ atMost: z.number() })])
  .meta({ id: "Cutoff", description: "The threshold from which, or up to which, a judge's score means yes." });
export type Cutoff = z.infer<typeof cutoffSchema>;

export const cutoffsSchema = z.record(z.string(), cutoffSchema);
export type Cutoffs = z.infer<typeof cutoffsSchema>;

/** For a probability. */
export const DEFAULT_CUTOFF: Cutoff = { atLeast: 0.5 };

export const describeCutoff = (cutoff: Cutoff) =>
  "atLeast" in cutoff ? `at least ${cutoff.atLeast}` : `at most ${cutoff.atMost}`;

export const meetsCutoff = (score: number, cutoff: Cutoff) =>
  "atLeast" in cutoff ? score >= cutoff.atLeast : score <= cutoff.atMost;

/** Makes a verdict's yes or no answers from its scores. */
export function applyCutoffs(verdict: Verdict, cutoffs: Cutoffs): Verdict {
  if (!verdict.answerScores) return verdict;
  const made = Object.entries(verdict.answerScores)
    // A verdict that came in an export keeps its answer until its judge is given a threshold here.
    .filter(([key]) => own(cutoffs, key) ?? own(verdict.answers, key) === undefined)
    .map(([key, score]) => [key, meetsCutoff(score, own(cutoffs, key) ?? DEFAULT_CUTOFF) ? "yes" : "no"] as const);
  return { ...verdict, answers: tidyAnswers({ ...verdict.answers, ...Object.fromEntries(made) }) };
}
