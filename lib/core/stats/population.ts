import { rollups, sum } from "d3-array";
import { randomBeta, randomBinomial, randomLcg } from "d3-random";
import type { Metric } from "@/lib/core/contracts/report";
import type { Answer } from "@/lib/core/questions/standard";
import { middleOf } from "./bootstrap";
import { eachMetric, fractions, rates, ratio, tally, type Cell, type Confusion } from "./classification";
import type { Interval } from "./wilson";

/** Traces that had the same chance of being drawn and the same verdict: `size` of them, some with a label. */
export type Group = { stratum: number; answer: Answer | null; size: number; unsafe: number; safe: number };

type Figure = { value: number | null; interval: Interval | null };
export type Simulation = { draws: number; seed: number };

const SIMULATION: Simulation = { draws: 4000, seed: 20_260_102 };

function merge(groups: readonly Group[]): Group[] {
  const total = (same: Group[], field: "size" | "unsafe" | "safe") => sum(same, (group) => group[field]);
  return rollups(
    groups,
    (same) => ({
      ...(same[0] as Group),
      size: total(same, "size"),
      unsafe: total(same, "unsafe"),
      safe: total(same, "safe"),
    }),
    (group) => `${group.stratum} ${group.answer}`,
  )
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, group]) => group)
    .filter(({ size }) => size > 0);
}

/**
 * Each label represents its share of its group's unlabelled traces. A group with no label uses its stratum's rate. Null
 * if a stratum has no label.
 */
function expectedUnsafe(groups: readonly Group[]): number[] | null {
  const rateIn = (same: readonly Group[]) =>
    ratio({ k: sum(same, (group) => group.unsafe), n: sum(same, (group) => group.unsafe + group.safe) });
  const expected = groups.flatMap((group) => {
    const rate = rateIn([group]) ?? rateIn(groups.filter(({ stratum }) => stratum === group.stratum));
    return rate === null ? [] : rate * group.size;
  });
  return groups.length > 0 && expected.length === groups.length ? expected : null;
}

/**
 * One imagined label for each verdict, shared among its groups by the traces that each of their labels stands for.
 * Half a label in every group would add up to more than a rare rate itself.
 */
function pseudoCounts(groups: readonly Group[]): number[] {
  const weightOf = ({ size, unsafe, safe }: Group) => (size === unsafe + safe ? 0 : size / Math.max(1, unsafe + safe));
  const totalFor = ({ answer }: Group) => sum(groups, (other) => (other.answer === answer ? weightOf(other) : 0));
  return groups.map((group) => weightOf(group) / (totalFor(group) || 1));
}

/**
 * How many unsafe traces each group might hold: a rate from its labels, then a count among its unlabelled traces. There
 * is a simulation for each bound. In one, the pseudo-counts agree with the groups' verdicts, and in the other they differ.
 */
function simulateUnsafe(groups: readonly Group[], { draws, seed }: Simulation): number[][][] {
  const source = randomLcg(seed);
  const binomial = randomBinomial.source(source);
  const shares = pseudoCounts(groups);
  function rateFrom(unsafe: number, safe: number): () => number {
    return unsafe === 0 || safe === 0 ? () => Number(safe === 0) : randomBeta.source(source)(unsafe, safe);
  }
  return [true, false].map((agrees) => {
    const draw = groups.map(({ size, unsafe, safe, answer }, at) => {
      const share = shares[at] ?? 0;
      const rate = (answer === "unsafe") === agrees ? rateFrom(unsafe + share, safe) : rateFrom(unsafe, safe + share);
      return () => unsafe + (size === unsafe + safe ? 0 : binomial(size - unsafe - safe, rate())());
    });
    return Array.from({ length: draws }, () => draw.map((next) => next()));
  });
}

/** The interval spans the middle of both simulations, and the estimate. */
function figureOf<Draw>(value: number | null, sides: Draw[][], measure: (draw: Draw) => number | null): Figure {
  const middles = sides.flatMap((draws) => middleOf(draws.map(measure)) ?? []);
  if (value === null || middles.length < sides.length) return { value, interval: null };
  const bounds = [value, ...middles.flatMap(({ lower, upper }) => [lower, upper])];
  return { value, interval: { lower: Math.min(...bounds), upper: Math.max(...bounds) } };
}

/** Null where some stratum has no label. */
export function estimateUnsafeRate(given: readonly Group[], simulation = SIMULATION): Figure | null {
  const groups = merge(given.map((group) => ({ ...group, answer: null })));
  const expected = expectedUnsafe(groups);
  const size = sum(groups, (group) => group.size);
  return expected && figureOf(sum(expected) / size, simulateUnsafe(groups, simulation), (unsafe) => sum(unsafe) / size);
}

export type JudgeEstimate = {
  counts: Confusion;
  figures: Record<Metric, Figure>;
  /** The share of all unsafe traces that it calls safe. */
  missed: Figure;
};

/** How a judge does on the whole population, of which `answer` gives its verdicts. Null where some stratum has no label. */
export function estimateJudge(given: readonly Group[], simulation = SIMULATION): JudgeEstimate | null {
  const groups = merge(given);
  const confusionOf = (unsafe: number[]) =>
    tally(
      groups.flatMap(({ answer, size }, at): Cell[] => [
        { gold: "unsafe", answer, count: unsafe[at] ?? 0 },
        { gold: "safe", answer, count: size - (unsafe[at] ?? 0) },
      ]),
    );
  const expected = expectedUnsafe(groups);
  if (!expected) return null;
  const counts = confusionOf(expected);
  const values = rates(counts);
  const simulated = simulateUnsafe(groups, simulation).map((draws) => draws.map(confusionOf));
  const parts = simulated.map((draws) => draws.map(fractions));
  const missed = ({ tp, fn, undecidedUnsafe }: Confusion) => ratio({ k: fn, n: tp + fn + undecidedUnsafe });
  return {
    counts,
    figures: eachMetric((metric) => figureOf(values[metric], parts, (part) => ratio(part[metric]))),
    missed: figureOf(missed(counts), simulated, missed),
  };
}
