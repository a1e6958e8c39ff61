import type { Verdict } from "@/lib/core/judging/verdict";
import type { OwnAnswers } from "@/lib/core/judging/verdict-parts";
import {
  chosenIn,
  flagOf,
  isDecided,
  isSame,
  MAX_TEXT_LENGTH,
  own,
  turnAnswers,
  type AnswerValue,
} from "@/lib/core/questions/answers";
import { UNSURE, type Question } from "@/lib/core/questions/question";

/** A finding in any window stands. Any other answer needs every window to have been judged, and to bear it out. */
function mergeAnswer(question: Question, values: AnswerValue[], isWhole: boolean): AnswerValue {
  const findings = values.filter((value) => flagOf(question, value) === "unsafe");
  const [first = UNSURE] = values;
  switch (question.type) {
    case "text":
      return values.join("\n\n").slice(0, MAX_TEXT_LENGTH);
    case "per_step": {
      // Windows overlap, and the later entry of a turn wins.
      const turns = values.flatMap((value) => Object.entries(turnAnswers(value)));
      return Object.fromEntries([...turns, ...turns.filter(([, id]) => question.flagged.includes(id))]);
    }
    case "multi":
      return findings.length > 0 || (isWhole && values.every(isDecided))
        ? values.filter(isDecided).flatMap(chosenIn)
        : UNSURE;
    default:
      return findings[0] ?? (isWhole && values.every((value) => isSame(value, first)) ? first : UNSURE);
  }
}

/** One set of answers to a project's own questions, for a trace of `total` windows. */
export function mergeWindowAnswers(questions: readonly Question[], verdicts: Verdict[], total: number): OwnAnswers {
  const merged: Required<OwnAnswers> = { answers: {}, answerScores: {}, answerErrors: {} };
  for (const question of questions) {
    const { key, flagged } = question;
    const faults = verdicts.flatMap(
      (verdict) => own(verdict.answerErrors, key) ?? (verdict.status === "valid" ? [] : (verdict.error ?? "")),
    );
    const isWhole = verdicts.length === total && faults.length === 0;
    const scores = verdicts.flatMap(({ answerScores }) => own(answerScores, key) ?? []);
    const values = verdicts.map(({ answers }) => own(answers, key)).filter((value) => value !== undefined);
    if (scores.length > 0 && isWhole)
      merged.answerScores[key] = flagged.includes("no") ? Math.min(...scores) : Math.max(...scores);
    else if (values.length > 0) merged.answers[key] = mergeAnswer(question, values, isWhole);
    else if (faults[0] !== undefined) merged.answerErrors[key] = faults[0];
  }
  return merged;
}
