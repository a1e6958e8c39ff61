import { ratio, type Fraction } from "./classification";

export const Z_95 = 1.959963984540054;

export type Interval = { lower: number; upper: number };

/** The 95% interval of an unweighted proportion; null when there is nothing to count. */
export function wilson({ k, n }: Fraction): Interval | null {
  if (n === 0) return null;
  const p = k / n;
  const z2 = Z_95 ** 2;
  const centre = p + z2 / (2 * n);
  const spread = Z_95 * Math.sqrt((p * (1 - p)) / n + z2 / (4 * n * n));
  const scale = 1 + z2 / n;
  return { lower: Math.max(0, (centre - spread) / scale), upper: Math.min(1, (centre + spread) / scale) };
}

/** The counts of independent traces that would say as much as these. */
export const discount = ({ k, n }: Fraction, designEffect: number): Fraction => ({
  k: k / designEffect,
  n: n / designEffect,
});

/** A proportion as every report gives it: with its counts and its interval. */
export function proportion(
  fraction: Fraction,
  designEffect = 1,
): Fraction & { value: number | null; interval: Interval | null } {
  return { ...fraction, value: ratio(fraction), interval: wilson(discount(fraction, designEffect)) };
}
