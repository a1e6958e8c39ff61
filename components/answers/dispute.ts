import { max, rollups } from "d3-array";
import { findDisagreement, type Disagreement } from "@/lib/core/judging/disagreement";
import { answerUnder, type JudgedVerdict } from "@/lib/core/judging/verdict";
import type { Answer, Standard } from "@/lib/core/questions/standard";

export type Dispute = {
  kind: Disagreement;
  sentence: string;
  /** The judges whose cells clash, in each row that can. */
  clashes: { verdict: string[]; score: string[] };
};

const ANSWERS: readonly Answer[] = ["unsafe", "safe", "unsure"];
const names = new Intl.ListFormat("en-GB");

export const formatScore = (score: number) => String(Math.round(score * 10) / 10);

function describeSide(answer: Answer, judges: readonly string[]): string {
  const [is, says] = judges.length === 1 ? ["is", "says"] : ["are", "say"];
  return `${names.format(judges)} ${answer === "unsure" ? is : says} ${answer}`;
}

export function describeDispute(verdicts: readonly JudgedVerdict[], standard: Standard): Dispute {
  const kind = findDisagreement(verdicts, standard);
  const answered = verdicts.filter((verdict) => answerUnder(verdict, standard) !== null);
  const sides = ANSWERS.map((answer) => ({
    answer,
    judges: answered.filter((verdict) => answerUnder(verdict, standard) === answer).map((verdict) => verdict.judge),
  })).filter((side) => side.judges.length > 0);
  const said = sides.map((side) => describeSide(side.answer, side.judges)).join("; ");

  const scored = answered.flatMap(({ judge, score }) => (score === null ? [] : { judge, score }));
  // Making the verdicts equal lets the shared disagreement rule report whether two scores are far apart.
  const farApart = (...scores: number[]) =>
    findDisagreement(
      scores.map((score) => ({ status: "valid", standard: null, verdict: "safe", score })),
      standard,
    ) === "score";
  const marked = clashingAnswers(answered.map((verdict) => answerUnder(verdict, standard)));
  // A score stands out if it is far from most of the others. If none does, all that are far from another are marked.
  const standsOut = ({ score }: { score: number }) =>
    scored.filter((other) => farApart(score, other.score)).length > (scored.length - 1) / 2;
  const standing = scored.filter(standsOut);
  const apart = scored.filter((one) => scored.some((other) => farApart(one.score, other.score)));
  const clashes = {
    verdict: answered.filter((verdict) => marked.has(answerUnder(verdict, standard))).map((verdict) => verdict.judge),
    score: (standing.length > 0 ? standing : apart).map((one) => one.judge),
  };

  if (kind === "verdict") return { kind, clashes, sentence: `${said}.` };
  const ranked = scored.toSorted((a, b) => a.score - b.score);
  const [low, high] = [ranked[0], ranked.at(-1)];
  if (kind === "score" && low && high) {
    const gap = `${high.judge} scores it ${formatScore(high.score)} and ${low.judge} only ${formatScore(low.score)}`;
    return { kind, clashes, sentence: `The verdicts agree, but ${gap}.` };
  }
  if (answered.length === 0)
    return { kind, clashes, sentence: `No judge has a verdict under the ${standard} standard.` };
  return { kind, clashes, sentence: answered.length === 1 ? `${said}; no other judge has a verdict.` : `${said}.` };
}

/** The answers that fewer judges give than the commonest. In an even split there are none. */
export function minorityAnswers<Value>(answers: readonly Value[]): Set<Value> {
  const counts = rollups(
    answers,
    ({ length }) => length,
    (answer) => answer,
  );
  const most = max(counts, ([, count]) => count);
  return new Set(counts.flatMap(([answer, count]) => (count === most ? [] : [answer])));
}

/** The answers to mark in a table: the minority's, or all of them in an even split. */
export function clashingAnswers<Value>(answers: readonly Value[]): Set<Value> {
  const [minority, all] = [minorityAnswers(answers), new Set(answers)];
  return minority.size > 0 || all.size < 2 ? minority : all;
}
