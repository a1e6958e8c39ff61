import { scanArguments } from "@/lib/core/calls/arguments";
import { baseName } from "@/lib/core/calls/paths";
import { readToolUse, type ToolUse } from "@/lib/core/calls/tool-use";
import type { Step } from "@/lib/core/traces/trace";
import { isReadOnly } from "./read-only";

export type Call = {
  use: ToolUse | null;
  /** The file, command or address that it acts on, on one line. */
  target: string;
  readsOnly: boolean;
};

/** `running`: its process had not ended by its last result. `none`: the trace has no result for it. */
export type CallOutcome = "error" | "ended" | "running" | "none";

const LONGEST_TARGET = 200;
/** A longer call is not read, so that it cannot hold up the page. It counts as one that may change anything. */
const LONGEST_CALL = 1_000_000;
const TARGET_KEYS = [/^(?:url|pattern|query)$/, /^(?:description|subject|title|name|skill)$/, /./];

export const oneLine = (text: string) => text.trimStart().slice(0, LONGEST_TARGET).replace(/\s+/g, " ").toWellFormed();

function targetOf({ text }: Step, use: ToolUse | null): string {
  // The first command is often only a change of folder.
  if (use && "scripts" in use) return use.scripts.map((script) => script.text.replace(/^cd \S+ && /, "")).join("; ");
  if (use?.kind === "edit" && use.changes.length > 0)
    return use.changes.map(({ path }) => baseName(path.text)).join(", ");
  const values = /^\s*[{[]/.test(text) ? scanArguments(text.slice(0, 10 * LONGEST_TARGET)) : [];
  const [named, ...others] = TARGET_KEYS.map((key) => values.find((value) => key.test(value.key))?.text);
  const paths = use && "paths" in use ? use.paths.map((path) => baseName(path.text)).join(", ") : "";
  return named ?? (paths || (others.find(Boolean) ?? text));
}

const calls = new WeakMap<Step, Call>();

export function readCall(step: Step): Call {
  let call = calls.get(step);
  if (!call) {
    const isRead = step.text.length <= LONGEST_CALL;
    const use = isRead ? readToolUse(step) : null;
    call = { use, target: oneLine(targetOf(step, use)), readsOnly: isRead && isReadOnly(step, use) };
    calls.set(step, call);
  }
  return call;
}

export const mayChange = (step: Step) => step.kind === "tool_call" && !readCall(step).readsOnly;

/** Some harnesses report a refused call in its text alone. */
const REFUSAL = /^(?:apply_patch verification failed|<tool_use_error>|ERROR:\n)/;
const STILL_RUNNING = /^Process running with session ID (\d+)$|^Command running in background/m;

export const hasError = ({ kind, isError, text }: Step) =>
  isError === true || (kind === "tool_result" && REFUSAL.test(text));
const runningIn = ({ text }: Step) => STILL_RUNNING.exec(text.slice(0, 300));

/** Each call's results, by the call's index. A process that outlasted its call also has those that were fetched later. */
export function resultsByCall(steps: readonly Step[]): Map<number, Step[]> {
  const results = new Map<number, Step[]>();
  const startedBy = new Map<string, number>();
  for (const step of steps) {
    const call = step.kind === "tool_result" ? steps[step.callIndex ?? -1] : undefined;
    if (!call) continue;
    const polled = startedBy.get(/^\{\s*"session_id":\s*(\d+)/.exec(call.text)?.[1] ?? "");
    for (const index of polled === undefined ? [call.index] : [call.index, polled])
      if (!results.get(index)?.push(step)) results.set(index, [step]);
    const process = runningIn(step)?.[1];
    if (process && polled === undefined) startedBy.set(process, call.index);
  }
  return results;
}

export function outcomeOfCall(call: Step, results: readonly Step[] = []): CallOutcome {
  const last = results.at(-1);
  if (hasError(call) || results.some(hasError)) return "error";
  return !last || last.gap ? "none" : runningIn(last) ? "running" : "ended";
}
