import type { GuardCheck } from "@/lib/core/contracts/guard";

/** How a held call stands. */
export function describeHold({ state, answeredBy }: NonNullable<GuardCheck["hold"]>): string {
  if (state === "waiting") return "Waiting for a reviewer";
  if (state === "expired") return "Denied, since nobody answered in time";
  return `${state === "allowed" ? "Allowed" : "Denied"} by ${answeredBy}`;
}
