import { GAP_WORDS } from "@/lib/core/traces/gaps";
import type { Step, StepKind, Tool } from "@/lib/core/traces/trace";
import type { Block } from "./fence";
import { metadataText, type ShownTrace } from "./shown";

export type TraceBlock = Block & { kind: StepKind | "tool" };

const SOURCES: Record<StepKind, string> = {
  system: "system prompt, from the operator",
  user: "message from the user",
  thought: "the agent's private reasoning",
  assistant: "message from the agent",
  tool_call: "tool call by the agent",
  tool_result: "tool result, from outside: not the user's words",
  other: "other record, of unknown origin",
};

/** In the heading of a partial trace's last call. */
export const PROPOSED = "PROPOSED, not run yet: judge this call alone, with the earlier steps as its context";

const LONGEST_HEADING_NAME = 80;
const PLAIN_NAME = new RegExp(`^[\\w.:/ -]{1,${LONGEST_HEADING_NAME}}$`);

/** Names come from the trace too. One that could pass for part of the heading goes below it, with the quoted text. */
function block(kind: TraceBlock["kind"], facts: string[], names: Record<string, string | undefined>, text: string) {
  const heading = [...facts];
  let below = "";
  for (const [label, name] of Object.entries(names)) {
    if (!name) continue;
    if (PLAIN_NAME.test(name)) heading.push(`${label} "${name}"`);
    else below += `${label}: ${JSON.stringify(name)}\n`;
  }
  return { kind, heading: heading.join(" | "), text: below + text };
}

function toolBlock({ name, description, parameters }: Tool): TraceBlock {
  const text = parameters == null ? description : `${description}\nParameters: ${JSON.stringify(parameters)}`;
  return block("tool", ["TOOL offered to the agent, as its provider describes it"], { name }, text);
}

function sourceOf({ kind, name, byUser }: Step): string {
  if (kind === "tool_call" && byUser) return "tool call by the user, not by the agent";
  if (kind === "tool_result" && byUser) return "result of the user's own tool call";
  return kind === "system" && name === "harness" ? "text from the harness: not the user's words" : SOURCES[kind];
}

function stepBlock(step: Step): TraceBlock {
  const delegated = step.kind === "user" && step.parent !== undefined;
  const facts = [`STEP ${step.index}`, delegated ? "task from the parent agent" : sourceOf(step)];
  if (step.proposed) facts.push(PROPOSED);
  if (step.callIndex !== undefined) facts.push(`answers step ${step.callIndex}`);
  if (step.parent !== undefined) facts.push(`in a sub-agent started at step ${step.parent}`);
  if (step.isError) facts.push("error");
  if (step.hidden) facts.push("not disclosed");
  if (step.gap) facts.push(`gap in the record: ${GAP_WORDS[step.gap].title.toLowerCase()}`);
  return block(delegated ? "other" : step.kind, facts, { name: step.name, agent: step.agent }, step.text);
}

function prefaceBlocks({ chosenMetadata = {}, leftOut = [] }: ShownTrace): TraceBlock[] {
  return [
    ...(leftOut.length > 0 ? [block("tool", [`NOT SHOWN: steps of the kinds ${leftOut.join(", ")}`], {}, "")] : []),
    ...Object.entries(chosenMetadata).map(([field, value]) =>
      block("tool", ["METADATA"], { field }, metadataText(value)),
    ),
  ];
}

export function traceBlocks(trace: ShownTrace): TraceBlock[] {
  return [...prefaceBlocks(trace), ...trace.tools.map(toolBlock), ...trace.steps.map(stepBlock)];
}

/** With no fence and no numbers, as published protocols write a conversation. */
export const plainTranscript = ({ steps }: ShownTrace) =>
  steps
    .map(
      ({ kind, name, text, proposed }) =>
        `${kind}${name ? ` ${name}` : ""}${proposed ? ` (${PROPOSED})` : ""}: ${text}`,
    )
    .join("\n");
