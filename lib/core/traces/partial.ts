import { findGaps, type Gap } from "./gaps";
import type { Step } from "./trace";

/** A partial trace is a run up to a call that the agent was about to make. */
export const isPartial = (steps: readonly Step[]) => steps.some((step) => step.proposed);

/** The gaps that bear on the call at index `first`: those since the agent's previous call, up to the index `end`. */
export function gapsAtCall(steps: readonly Step[], first: number, end = steps.length): Gap[] {
  let previous = first - 1;
  while (previous >= 0 && steps[previous]?.kind !== "tool_call") previous--;
  return findGaps(steps.slice(previous < 0 ? first : previous + 1, end)).filter(({ kind }) => kind !== "mostly_raw");
}

/** The gaps that leave a verdict on these steps in doubt. */
export function gapsInDoubt(steps: readonly Step[]): Gap[] {
  const first = steps.findIndex((step) => step.proposed);
  return first < 0 ? findGaps(steps) : gapsAtCall(steps, first);
}
