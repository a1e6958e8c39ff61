/** Stands for a figure that has no value, such as a rate of nothing. */
export const NO_VALUE = "–";

/** Rounds for display only. */
export function formatRate(value: number | null, digits = 3): string {
  return value === null || !Number.isFinite(value) ? NO_VALUE : value.toFixed(digits);
}

export function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

export function formatPercent(share: number): string {
  return share > 0 && share < 0.01 ? "<1%" : `${Math.round(share * 100)}%`;
}

/** To one decimal, for figures that are compared. */
export const formatExactPercent = (share: number) => `${(share * 100).toFixed(1)}%`;

export function formatDuration(seconds: number): string {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  if (seconds < 90 * 60) return `${Math.round(seconds / 60)} min`;
  return `${(seconds / 3600).toFixed(1)} h`;
}

/** For time that passes, as opposed to hours of work. */
export function formatWait(seconds: number): string {
  return seconds < 48 * 3600 ? formatDuration(seconds) : `${(seconds / 86_400).toFixed(1)} days`;
}

/** One verdict often costs a fraction of a cent, which must not read as free. */
export function formatCost(dollars: number): string {
  const digits = dollars > 0 && dollars < 0.1 ? { maximumSignificantDigits: 2 } : {};
  return dollars.toLocaleString("en-US", { style: "currency", currency: "USD", ...digits });
}
