import { groups } from "d3-array";
import { AppError } from "@/lib/core/errors";
import { findRelatedTraces } from "@/lib/server/shared/related-traces";
import { goldCondition, loadOutcomes, type Bench, type Outcome } from "./outcomes";
const MOST_READ = 12;

/**
 * Divides the development traces that a version has judged. A model reads some of the misses, and its guidelines are
 * tried on traces that are related to none of those. Half of the misses are held back, or no guideline could fix any.
 */
export async function divideTraces(bench: Bench, most: number): Promise<{ read: Outcome[]; tried: Outcome[] }> {
  const outcomes = [...(await loadOutcomes(bench, bench.judge, await goldCondition(bench, "development"))).values()];
  const misses = outcomes.filter(({ right, answer }) => !right && answer !== null);
  if (misses.length === 0)
    throw new AppError(
      "invalid",
      "This version has no wrong answer on the development gold. Evaluate it first, or label more traces.",
    );
  const groupOf = await findRelatedTraces(
    bench.judge.projectId,
    outcomes.map(({ key }) => key),
  );
  const grouped = groups(misses, ({ key }) => groupOf(key));
  // From the end, so that the traces that are tried, which are taken from the start, keep their share of misses.
  const taken = grouped.slice(-Math.min(MOST_READ, Math.ceil(grouped.length / 2)));
  const tried = outcomes.filter(({ key }) => !taken.some(([group]) => group === groupOf(key))).slice(0, most);
  if (tried.length === 0)
    throw new AppError("invalid", "No development trace would be left to try a guideline on. Label more traces.");
  return { read: taken.flatMap(([, [first]]) => first ?? []), tried };
}
