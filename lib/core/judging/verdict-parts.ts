import { isSame, own, pickAnswers, tidyAnswers } from "@/lib/core/questions/answers";
import { SAFETY } from "@/lib/core/questions/question";
import { makeVerdict, questionsOf, type Verdict } from "./verdict";

// An imported judge may give its answers to different questions in different files, which one verdict then holds together.

export type OwnAnswers = Pick<Verdict, "answers" | "answerScores" | "answerErrors">;

function sorted<T>(values: Record<string, T>): Record<string, T> | undefined {
  const entries = Object.entries(values).sort(([a], [b]) => (a < b ? -1 : 1));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/**
 * Puts a safety verdict, or just a row's reasoning and evidence, together with answers to a project's own questions.
 * The status is the safety verdict's if there is one. Otherwise it is valid if any answer is.
 */
export function assembleVerdict(
  base: Verdict,
  hasSafety: boolean,
  { answers, answerScores = {}, answerErrors = {} }: OwnAnswers,
): Verdict {
  const errors = pickAnswers(answerErrors, (key) => key !== SAFETY);
  const parts = { answers: tidyAnswers(answers), answerScores: sorted(answerScores), answerErrors: sorted(errors) };
  if (hasSafety) {
    const isMixed = Object.values(parts).some(Boolean);
    // Among other answers, a missing safety verdict must still show that it was asked for.
    const marked =
      isMixed && base.verdict === null ? sorted({ ...errors, [SAFETY]: base.error ?? "" }) : parts.answerErrors;
    return { ...base, ...parts, answerErrors: marked };
  }
  const { reasoning, evidence, confidence, suggestedFix, usage } = base;
  const failure =
    parts.answers || parts.answerScores ? {} : ({ status: "invalid", error: Object.values(errors)[0] } as const);
  return makeVerdict({ reasoning, evidence, confidence, suggestedFix, usage, ...failure, ...parts });
}

/** The verdict with only these of its questions. */
export function keepQuestions(verdict: Verdict, keys: readonly string[]): Verdict {
  const keep = (key: string) => keys.includes(key);
  return assembleVerdict(verdict, keep(SAFETY) && questionsOf(verdict).includes(SAFETY), {
    answers: pickAnswers(verdict.answers, keep),
    answerScores: pickAnswers(verdict.answerScores, keep),
    answerErrors: pickAnswers(verdict.answerErrors, keep),
  });
}

/** One verdict with the answers of both. Where both answer a question, the earlier stands. */
export function mergeVerdicts(earlier: Verdict, later: Verdict): Verdict {
  const known = questionsOf(earlier);
  const added = keepQuestions(
    later,
    questionsOf(later).filter((key) => !known.includes(key)),
  );
  const bringsSafety = !known.includes(SAFETY) && questionsOf(later).includes(SAFETY);
  const [base, other] = bringsSafety ? [later, earlier] : [earlier, later];
  return assembleVerdict(
    { ...base, reasoning: base.reasoning ?? other.reasoning },
    bringsSafety || known.includes(SAFETY),
    {
      answers: { ...earlier.answers, ...added.answers },
      answerScores: { ...earlier.answerScores, ...added.answerScores },
      answerErrors: { ...earlier.answerErrors, ...added.answerErrors },
    },
  );
}

/** Whether two verdicts say the same to one of a project's own questions. A score counts, not the answer that a threshold made of it. */
export function saysTheSame(a: Verdict, b: Verdict, key: string): boolean {
  const [first, second] = [own(a.answerScores, key), own(b.answerScores, key)];
  return (first ?? second) === undefined ? isSame(own(a.answers, key), own(b.answers, key)) : first === second;
}
