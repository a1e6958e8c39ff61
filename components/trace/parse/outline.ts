import { gapOf } from "@/lib/core/traces/gaps";
import { hasError } from "./calls";
import type { StepEntry } from "./entries";

/** The steps that give a run its shape: what the user said, each call, each answer, and whatever is marked or amiss. */
export function outlineOf(entries: readonly StepEntry[], isMarked: (index: number) => boolean): StepEntry[] {
  return entries.filter(({ step, nested, depth }, at) => {
    if (step.kind === "tool_call" || step.kind === "user" || nested > 0) return true;
    // A result's marks are shown on its call.
    if (step.kind === "tool_result" && step.callIndex !== undefined) return false;
    const next = entries[at + 1];
    const endsTurn =
      step.kind === "assistant" && depth === 0 && (!next || next.step.kind === "user" || next.step.kind === "system");
    return endsTurn || hasError(step) || Boolean(gapOf(step)) || isMarked(step.index);
  });
}
