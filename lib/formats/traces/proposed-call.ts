import { AppError, messageOf } from "@/lib/core/errors";
import type { ImportedTrace } from "@/lib/core/imports/imported";
import { gapOf } from "@/lib/core/traces/gaps";
import type { Step } from "@/lib/core/traces/trace";
import { readTools } from "./reader/tools";
import { readList } from "./registry";

export type PartialRun = Pick<ImportedTrace, "steps" | "tools" | "positions">;

async function readOne(messages: string[]): Promise<ImportedTrace> {
  const traces = [];
  for await (const read of readList(messages)) {
    if (!read.ok) throw new AppError("invalid", `messages: ${read.reason}`);
    traces.push(read.trace);
  }
  const [trace, other] = traces;
  if (!trace || other) throw new AppError("invalid", `messages: expected one conversation, not ${traces.length}.`);
  return trace;
}

/** The calls of the last message that have no result. A call that could not be read is among them. */
function proposedIn({ steps, positions }: ImportedTrace): Step[] {
  const last = positions?.[steps.length - 1];
  const message = last === undefined ? steps.slice(-1) : steps.filter(({ index }) => positions?.[index] === last);
  const answered = new Set(message.map(({ callIndex }) => callIndex));
  return message.filter(
    (step) => (step.kind === "tool_call" && !answered.has(step.index)) || gapOf(step) === "call_as_text",
  );
}

/** Reads a conversation that ends with a call that has not run, and marks that call. Each message is JSON text. */
export async function readPartialRun(messages: string[], tools: unknown): Promise<PartialRun> {
  const trace = await readOne(messages);
  const proposed = proposedIn(trace);
  if (proposed.length === 0)
    throw new AppError("invalid", "messages: the last message must hold the tool call that is about to be made.");
  for (const step of proposed) step.proposed = true;
  try {
    return { steps: trace.steps, positions: trace.positions, tools: [...trace.tools, ...readTools(tools, "tools")] };
  } catch (error) {
    throw new AppError("invalid", `${messageOf(error)}.`);
  }
}
