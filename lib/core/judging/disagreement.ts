import { isSame, type AnswerValue } from "@/lib/core/questions/answers";
import { isStandard } from "@/lib/core/questions/built-in";
import { answerBy, type VerdictAnswers } from "./verdict";

/** `verdict`: the verdicts differ. `score`: the verdicts agree, but the scores are far apart. */
export type Disagreement = "verdict" | "score" | "none";

const SCORE_GAP = 2;

/** Takes one verdict per judge. Invalid and failed verdicts are ignored, and `unsure` counts as a separate answer. */
export function findDisagreement(
  verdicts: readonly (VerdictAnswers & { score: number | null })[],
  key: string,
): Disagreement {
  let first: AnswerValue | undefined;
  const scores: number[] = [];
  for (const verdict of verdicts) {
    const answer = answerBy(verdict, key);
    if (answer === undefined) continue;
    if (!isSame(answer, (first ??= answer))) return "verdict";
    if (verdict.score !== null) scores.push(verdict.score);
  }
  if (!isStandard(key)) return "none";
  // Scores may be fractional, and 3.3 - 1.3 falls just short of 2 in floating point.
  return Math.max(...scores) - Math.min(...scores) >= SCORE_GAP - 1e-9 ? "score" : "none";
}
