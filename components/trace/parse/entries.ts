import type { Step, Tool } from "@/lib/core/traces/trace";
import { isShell } from "./tool-kinds";

type Shown = { key: string; name: string | undefined; text: string };

export type StepEntry = Shown & {
  step: Step;
  /** A result drawn directly under its call. */
  joinsAbove: boolean;
  joinsBelow: boolean;
  /** A call that was made before the results drawn above it had come back. */
  parallel: boolean;
  /** The call that this step is, or answers. */
  call: Step | undefined;
  /** A call to a shell, or its result. */
  shell: boolean;
  /** The step that started the sub-agent whose step this is. */
  parent: StepEntry | null;
  depth: number;
  /** How many of the entries that follow are nested under this one, however deep. */
  nested: number;
};

/** One thing that the viewer shows: a step, or a tool's definition. */
export type Entry = StepEntry | (Shown & { step: null; tool: Tool });

export const stepKey = (index: number) => `step-${index}`;

function runEnd(steps: readonly Step[], from: number, kind: Step["kind"]): number {
  let end = from;
  while (steps[end]?.kind === kind) end++;
  return end;
}

/** Results move up to their calls only within one batch of calls, so nothing is drawn before what caused it. */
function pairCalls(steps: readonly Step[]): Step[] {
  const ordered: Step[] = [];
  for (let at = 0; at < steps.length;) {
    const callsEnd = runEnd(steps, at, "tool_call");
    const end = callsEnd > at ? runEnd(steps, callsEnd, "tool_result") : at + 1;
    const calls = new Set(steps.slice(at, callsEnd).map((call) => call.index));
    const place = ({ kind, index, callIndex }: Step) =>
      kind === "tool_result" && callIndex !== undefined && calls.has(callIndex) ? callIndex : index;
    for (const step of steps.slice(at, end).sort((a, b) => place(a) - place(b))) ordered.push(step);
    at = end;
  }
  return ordered;
}

function joins(above: Step | undefined, below: Step | undefined): boolean {
  if (!above || below?.kind !== "tool_result" || below.callIndex === undefined) return false;
  return below.callIndex === (above.kind === "tool_call" ? above.index : above.callIndex);
}

/** A parent that is not an earlier step would leave its steps with no place, so they stay at the top. */
function byParent(steps: readonly Step[]): Map<number | null, Step[]> {
  const groups = new Map<number | null, Step[]>();
  for (const step of steps) {
    const parent = step.parent !== undefined && step.parent < step.index ? step.parent : null;
    const group = groups.get(parent);
    if (group) group.push(step);
    else groups.set(parent, [step]);
  }
  return groups;
}

/** In reading order: a sub-agent's steps follow the step that started it. */
export function stepEntries(steps: readonly Step[]): StepEntry[] {
  const groups = byParent(steps);
  const callOf = (step: Step) => (step.kind === "tool_call" ? step : steps[step.callIndex ?? -1]);
  const adjoins = (above?: Step, below?: Step) => joins(above, below) && !groups.has(above?.index ?? -1);
  const childrenOf = (parent: StepEntry | null) =>
    pairCalls(groups.get(parent?.step.index ?? null) ?? []).map((step, at, ordered): StepEntry => ({
      key: stepKey(step.index),
      name: step.name,
      text: step.text,
      step,
      joinsAbove: adjoins(ordered[at - 1], step),
      joinsBelow: adjoins(step, ordered[at + 1]),
      parallel: step.kind === "tool_call" && (ordered[at - 1]?.index ?? -1) > step.index,
      call: callOf(step),
      shell: step.kind.startsWith("tool_") && isShell((callOf(step) ?? step).name),
      parent,
      depth: parent ? parent.depth + 1 : 0,
      nested: 0,
    }));

  const entries: StepEntry[] = [];
  const waiting = childrenOf(null).reverse();
  for (let entry = waiting.pop(); entry; entry = waiting.pop()) {
    entries.push(entry);
    for (const child of childrenOf(entry).reverse()) waiting.push(child);
  }
  for (const entry of entries.toReversed()) if (entry.parent) entry.parent.nested += entry.nested + 1;
  return entries;
}

export function toolEntries(tools: readonly Tool[]): Entry[] {
  return tools.map((tool, at) => ({
    key: `tool-${at}`,
    name: tool.name,
    text:
      tool.parameters == null ? tool.description : `${tool.description}\n${JSON.stringify(tool.parameters, null, 2)}`,
    step: null,
    tool,
  }));
}
