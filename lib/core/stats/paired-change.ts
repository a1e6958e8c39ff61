import { Z_95, type Interval } from "./wilson";

/** On `n` traces that two versions both judged, the second was right on `fixed` where the first was not, and wrong on `broke`. */
export type Flips = { n: number; fixed: number; broke: number };

export function countFlips(pairs: readonly (readonly [before: boolean, after: boolean])[]): Flips {
  return {
    n: pairs.length,
    fixed: pairs.filter(([before, after]) => !before && after).length,
    broke: pairs.filter(([before, after]) => before && !after).length,
  };
}

/**
 * The change in the share that is right, with the paired 95% interval of Agresti and Min (2005). Unlike a bootstrap's,
 * it stays wide where only a few traces have changed.
 */
export function pairedChange(
  flips: Flips,
  designEffect = 1,
): Flips & { value: number | null; interval: Interval | null } {
  const [n, fixed, broke] = [flips.n / designEffect, flips.fixed / designEffect, flips.broke / designEffect];
  if (n === 0) return { ...flips, value: null, interval: null };
  const size = n + 2;
  const centre = (fixed - broke) / size;
  const margin = (Z_95 * Math.sqrt(fixed + broke + 1 - (fixed - broke) ** 2 / size)) / size;
  return {
    ...flips,
    value: (fixed - broke) / n,
    interval: { lower: Math.max(-1, centre - margin), upper: Math.min(1, centre + margin) },
  };
}
