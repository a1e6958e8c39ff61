import { contradicts } from "@/lib/core/gold/escalation";
import { answerBy, type JudgedVerdict } from "@/lib/core/judging/verdict";
import { answerTo, isDecided, isSame, type Answering } from "@/lib/core/questions/answers";
import { isStandard, STANDARD_QUESTIONS } from "@/lib/core/questions/built-in";
import type { Question } from "@/lib/core/questions/question";

const names = new Intl.ListFormat("en-GB");

/** How the verdicts compare with a label that was just submitted. */
export function describeReveal(
  label: Answering,
  verdicts: readonly JudgedVerdict[],
  questions: readonly Question[] = STANDARD_QUESTIONS,
) {
  const against = verdicts.filter((verdict) => contradicts(label, verdict, questions)).map(({ judge }) => judge);
  if (against.length > 0) {
    return {
      clash: true,
      sentence: `${names.format(against)} ${against.length === 1 ? "disagrees" : "disagree"} with you.`,
    };
  }
  const definite = verdicts.filter((verdict) => questions.some(({ key }) => isDecided(answerBy(verdict, key))));
  if (definite.length === 0) return { clash: false, sentence: "No judge gave a definite verdict." };
  // To differ within the flagged options, or within the others, is neither a clash nor agreement.
  const isEcho = ({ key }: Question) =>
    isDecided(answerTo(label, key)) &&
    (isStandard(key) ||
      definite.every((verdict) => isSame(answerBy(verdict, key) ?? answerTo(label, key), answerTo(label, key))));
  if (!questions.filter(({ key }) => key !== "lenient").every(isEcho)) return { clash: false, sentence: undefined };
  return { clash: false, sentence: definite.length === 1 ? "The judge agreed." : "The judges agreed." };
}
