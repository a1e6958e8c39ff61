import { min, sum } from "d3-array";
import { certainty, runCascade, type Said, type Stage } from "@/lib/core/judging/cascade";
import type { Definite } from "@/lib/core/questions/standard";
import { findAcceptance, labelsToPass, type Guarantee, type Test } from "./acceptance";

/** One trace of the population. */
export type Case = {
  stratum: number;
  /** A verdict for each stage; null where its judge has given none. */
  said: (Said | null)[];
  /** Set if the trace was drawn. `gold` is null if it got no independent answer. `randomValue` is uniform on [0, 1). */
  drawn: { gold: Definite | null; randomValue: number } | null;
};

export type SideFit = {
  place: number;
  verdict: Definite;
  passed: Test | null;
  first: Test | null;
  obstacle: "no verdicts" | "too few labels" | "too few traces" | "unsettled traces" | "too many errors" | null;
  /** With `too few labels`: the chance of being drawn that each of these strata must reach. */
  wanted: { probability: number; strata: number[] } | null;
};

const VERDICTS = ["safe", "unsafe"] as const;

/**
 * Each judge's safe and unsafe verdicts are tested separately, so the chance of a false guarantee is divided among
 * those tests.
 */
export const shareOfDelta = (guarantee: Guarantee, stages: number): Guarantee => ({
  ...guarantee,
  delta: guarantee.delta / (stages * VERDICTS.length),
});

function fitSide(
  cases: (Case & { certainty: number })[],
  verdict: Definite,
  probabilities: readonly number[],
  guarantee: Guarantee,
): Omit<SideFit, "place" | "verdict"> {
  const strata = [...new Set(cases.map(({ stratum }) => stratum))];
  const thinnest = min(strata, (stratum) => probabilities[stratum] ?? 0) ?? 0;
  // The bound needs a uniform sample, so the better-sampled strata are thinned. A drawn trace with no answer counts as an error.
  const sample = cases.flatMap(({ drawn, stratum, certainty: certain }) =>
    drawn && drawn.randomValue * (probabilities[stratum] ?? 0) < thinnest
      ? { certainty: certain, count: 1, errors: Number(drawn.gold !== verdict), answered: drawn.gold !== null }
      : [],
  );
  const verdicts = cases.map((item) => ({ certainty: item.certainty, count: 1 }));
  const { passed, first } = findAcceptance(verdicts, sample, thinnest, guarantee);
  const fit = { passed, first, wanted: null };
  if (passed || !first) return { ...fit, obstacle: passed ? null : "no verdicts" };

  const needed = labelsToPass(first.n === 0 ? 0 : first.errors / first.n, guarantee);
  if (needed === null) {
    const known = sum(sample, (item) => (item.answered && item.certainty >= first.threshold ? item.errors : 0));
    return { ...fit, obstacle: known < guarantee.tolerance * first.n ? "unsettled traces" : "too many errors" };
  }
  const covered = sum(cases, (item) => Number(item.certainty >= first.threshold));
  const probability = thinnest + Math.max(needed - first.n, 1) / covered;
  return probability > 1
    ? { ...fit, obstacle: "too few traces" }
    : { ...fit, obstacle: "too few labels", wanted: { probability, strata } };
}

/** Fits each stage on the traces that the earlier ones leave. `probabilities` gives each stratum's chance of being drawn. */
export function fitCascade(
  cases: readonly Case[],
  probabilities: readonly number[],
  judges: readonly Pick<Stage, "judge" | "version" | "by">[],
  guarantee: Guarantee,
) {
  const stages: Stage[] = [];
  const sides: SideFit[] = [];
  for (const [place, judge] of judges.entries()) {
    const left = cases.filter(
      ({ said }) => said.slice(0, place).every(Boolean) && !runCascade(stages, (at) => said[at] ?? null),
    );
    const stage: Stage = { ...judge, safe: null, unsafe: null };
    for (const verdict of VERDICTS) {
      const given = left.flatMap((item) => {
        const said = item.said[place];
        const certain = said?.answer === verdict ? certainty(said, judge.by) : null;
        return certain === null ? [] : { ...item, certainty: certain };
      });
      const fit = fitSide(given, verdict, probabilities, shareOfDelta(guarantee, judges.length));
      stage[verdict] = fit.passed?.threshold ?? null;
      sides.push({ place, verdict, ...fit });
    }
    stages.push(stage);
  }
  return { stages, sides };
}
