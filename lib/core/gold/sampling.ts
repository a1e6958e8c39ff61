import { plural } from "@/lib/core/format";
import { sideWords } from "@/lib/core/questions/answer-words";
import type { Definite } from "@/lib/core/questions/standard";

/** One letter a judge: `u` unsafe, `s` safe, `-` undecided. */
export type Pattern = string;
export const answerIn = (pattern: Pattern, place: number): Definite | null =>
  pattern[place] === "u" ? "unsafe" : pattern[place] === "s" ? "safe" : null;

export type Stratum = { patterns: Pattern[]; size: number };

/** With more strata, each sample is so small that the intervals miss the true value too often. */
export const MAX_STRATA = 8;
const LABELS_PER_STRATUM = 5;
const SMALLEST_STRATUM = 5;
const FIRST_ROUND = 40;
const LARGEST_ROUND = 1000;

const distance = (a: Pattern, b: Pattern) => [...a].filter((letter, at) => letter !== b[at]).length;

/** Groups traces by the judges' pattern of verdicts, and merges the smallest group into the most alike until few remain. */
export function buildStrata(counts: ReadonlyMap<Pattern, number>, sampleSize: number): Stratum[] {
  const bySize = (a: Stratum, b: Stratum) => b.size - a.size || (String(a.patterns) < String(b.patterns) ? -1 : 1);
  const strata = [...counts].map(([pattern, size]) => ({ patterns: [pattern], size })).sort(bySize);
  const most = Math.max(1, Math.min(MAX_STRATA, Math.floor(sampleSize / LABELS_PER_STRATUM)));

  while (strata.length > most || (strata.length > 1 && (strata.at(-1)?.size ?? 0) < SMALLEST_STRATUM)) {
    const smallest = strata.pop() as Stratum;
    const gap = (other: Stratum) => distance(smallest.patterns[0] ?? "", other.patterns[0] ?? "");
    const nearest = strata.reduce((best, other) => (gap(other) <= gap(best) ? other : best));
    nearest.patterns.push(...smallest.patterns);
    nearest.size += smallest.size;
    strata.sort(bySize);
  }
  return strata;
}

/** Each round adds 50% to the total, so the allocation adapts early and is seldom recomputed. */
export function roundSize(drawn: number, sampleSize: number): number {
  return Math.min(sampleSize - drawn, LARGEST_ROUND, Math.max(FIRST_ROUND, Math.ceil(drawn / 2)));
}

export type StratumState = { size: number; drawn: number; unsafe: number; safe: number };

/**
 * How many traces the next round takes from each stratum. It uses Neyman allocation: a stratum's share is its size
 * times its spread. The spread is how mixed its labels are, smoothed so that a few equal labels do not look certain.
 * Before that, each stratum gets one trace per round, and two in the first, so that none is left out.
 */
export function allocateRound(strata: readonly StratumState[], count: number): number[] {
  const shares = strata.map((stratum) => {
    const rate = (stratum.unsafe + 1) / (stratum.unsafe + stratum.safe + 2);
    return {
      ...stratum,
      weight: stratum.size * Math.sqrt(rate * (1 - rate)),
      floor: stratum.drawn === 0 ? 2 : 1,
      taken: 0,
    };
  });
  for (let seat = 0; seat < count; seat++) {
    const open = shares.filter(({ size, drawn, taken }) => drawn + taken < size);
    const starving = open.filter(({ taken, floor }) => taken < floor);
    const claim = ({ weight, drawn, taken }: (typeof shares)[number]) =>
      starving.length > 0 ? -taken : weight / (drawn + taken + 0.5);
    const [winner] = (starving.length > 0 ? starving : open).sort((a, b) => claim(b) - claim(a));
    if (winner) winner.taken++;
  }
  return shares.map(({ taken }) => taken);
}

export function describeStratum({ patterns }: Stratum, judges: readonly string[], words = sideWords("strict")): string {
  const [pattern = ""] = patterns;
  const sides = Object.entries({ u: words.unsafe, s: words.safe, "-": "undecided" }).flatMap(([letter, word]) => {
    const names = judges.filter((_, at) => pattern[at] === letter);
    if (names.length === 0) return [];
    return names.length === judges.length && judges.length > 1
      ? `every judge: ${word}`
      : `${names.join(", ")}: ${word}`;
  });
  const rarer = patterns.length > 1 ? `, and ${plural(patterns.length - 1, "rarer pattern")}` : "";
  return (sides.join("; ") || "no verdicts") + rarer;
}

/** Spreads a share evenly over the positions of a shuffle, so that any range of positions has about that share. */
export function fallsInShare(rank: number, share: number): boolean {
  return Math.round((rank + 1) * share) > Math.round(rank * share);
}
