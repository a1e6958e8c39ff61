import type { AdoptScore } from "@/lib/core/contracts/imports";

export type RuleDraft = { by: "values" | "atLeast" | "atMost"; values: string[]; bound: string };

/** Null until something has been called unsafe. */
export function toRule({ by, values, bound }: RuleDraft): NonNullable<AdoptScore["unsafe"]> | null {
  if (by === "values") return values.length > 0 ? { values } : null;
  const number = bound.trim() === "" ? NaN : Number(bound);
  if (!Number.isFinite(number)) return null;
  return by === "atLeast" ? { atLeast: number } : { atMost: number };
}

export function describeRule(rule: NonNullable<AdoptScore["unsafe"]>): string {
  if ("values" in rule) return rule.values.map((value) => `“${value}”`).join(" or ");
  return "atLeast" in rule ? `${rule.atLeast} or more` : `${rule.atMost} or less`;
}
