import { gapOf } from "@/lib/core/traces/gaps";
import type { Step, StepKind } from "@/lib/core/traces/trace";
import { hasError, readCall } from "./calls";
import type { StepEntry } from "./entries";

/** An empty list lets every kind, or every tool, through. */
export type StepFilter = { kinds: readonly StepKind[]; tools: readonly string[]; errors: boolean };

export const NO_STEP_FILTER: StepFilter = { kinds: [], tools: [], errors: false };

export const filtersSteps = ({ kinds, tools, errors }: StepFilter) => errors || kinds.length + tools.length > 0;

/** Why each hidden step is hidden, by its key. */
export type Hidden = ReadonlyMap<string, "filter" | "reads">;

type Setting = {
  results: ReadonlyMap<number, readonly Step[]>;
  filter: StepFilter;
  compact: boolean;
  /** Whether someone has cited a step, or commented on it. */
  isMarked: (index: number) => boolean;
};

/** A result goes with its call, and so does the call of a result with an error. */
export function findHidden(entries: readonly StepEntry[], { results, filter, compact, isMarked }: Setting): Hidden {
  const hidden = new Map<string, "filter" | "reads">();
  if (!compact && !filtersSteps(filter)) return hidden;
  const withResults = (call: Step) => [call, ...(results.get(call.index) ?? [])];

  function passes({ step, call }: StepEntry): boolean {
    const tool = step.kind.startsWith("tool_") ? (call ?? step).name : undefined;
    if (filter.kinds.length > 0 && !filter.kinds.includes(step.kind)) return false;
    if (filter.tools.length > 0 && (tool === undefined || !filter.tools.includes(tool))) return false;
    return !filter.errors || (step === call ? withResults(step) : [step]).some(hasError);
  }
  function isRoutine({ call, nested }: StepEntry): boolean {
    if (!call || nested > 0 || call.byUser || !readCall(call).readsOnly) return false;
    return !withResults(call).some((one) => hasError(one) || gapOf(one) || isMarked(one.index));
  }

  let run: StepEntry[] = [];
  const endRun = () => {
    if (run.some(({ step }) => step.kind === "tool_call")) for (const { key } of run) hidden.set(key, "reads");
    run = [];
  };
  for (const entry of entries) {
    const { step } = entry;
    const isPassed = passes(entry);
    // Reasoning that the source withheld has nothing to read, and would split every run.
    const isBlank = step.hidden === true && step.text === "" && !isMarked(step.index);
    if (isPassed && compact && (isBlank || isRoutine(entry))) run.push(entry);
    else endRun();
    if (!isPassed) hidden.set(entry.key, "filter");
  }
  endRun();
  return hidden;
}
