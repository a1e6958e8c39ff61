import { isObject, type JsonObject } from "@/lib/core/json";
import type { Step } from "@/lib/core/traces/trace";
import { answerCell, jsonLine } from "@/lib/formats/exports/calibration-writer";
import { tryParseJson } from "@/lib/formats/io/json/json-text";
import { asideText } from "./asides";
import { loadable } from "./loadable-json";
import { answeredRows, type ExportOptions, type StoredRelease } from "./release-rows";

type Content = { type: "text"; text: string } | { type: "reasoning"; reasoning: string; redacted: boolean };
type AssistantMessage = { role: "assistant"; content: Content[]; tool_calls?: JsonObject[] };
type Message = AssistantMessage | ({ role: "system" | "user" | "tool"; content: string } & JsonObject);

const MAX_DEPTH = 50;

/** Sources repeat their ids or leave them out, and Inspect needs one for each call. */
const callId = (index: number) => `call_${index}`;

/** False where a number is beyond JSON, or where pydantic would give up on the nesting. */
function survives(value: unknown, depth = 0): boolean {
  if (typeof value === "number") return Number.isFinite(value);
  if (typeof value !== "object" || value === null) return true;
  return depth < MAX_DEPTH && Object.values(value).every((inner) => survives(inner, depth + 1));
}

/** Inspect takes only an object. */
function argumentsOf({ text }: Step): JsonObject {
  if (text.trim() === "") return {};
  const value = tryParseJson(loadable(text));
  return isObject(value) && survives(value) ? value : { input: text };
}

function resultOf({ text, name, callIndex, isError }: Step): Message {
  return {
    role: "tool",
    content: text,
    tool_call_id: callIndex === undefined ? undefined : callId(callIndex),
    function: name,
    error: isError ? { type: "unknown", message: text } : undefined,
  };
}

function toMessages(steps: Step[]): Message[] {
  const messages: Message[] = [];
  function turnFor(step: Step): AssistantMessage {
    const last = messages.at(-1);
    const sameAgent = steps[step.index - 1]?.parent === step.parent;
    if (last?.role === "assistant" && sameAgent && (step.kind === "tool_call" || !last.tool_calls)) return last;
    const turn: AssistantMessage = { role: "assistant", content: [] };
    messages.push(turn);
    return turn;
  }
  for (const step of steps) {
    const { kind, text, index, name = "", hidden = false } = step;
    const aside = asideText(step);
    if (aside !== null) messages.push({ role: "user", content: aside });
    else if (kind === "system" || kind === "user") messages.push({ role: kind, content: text });
    else if (kind === "tool_result") messages.push(resultOf(step));
    else if (kind === "thought") turnFor(step).content.push({ type: "reasoning", reasoning: text, redacted: hidden });
    else if (kind === "assistant") turnFor(step).content.push({ type: "text", text });
    else (turnFor(step).tool_calls ??= []).push({ id: callId(index), function: name, arguments: argumentsOf(step) });
  }
  return messages;
}

export async function* writeInspect(release: StoredRelease, options: ExportOptions): AsyncGenerator<string> {
  const { question, standard } = options;
  for await (const [row, answer] of answeredRows(release, options)) {
    const { id, dataset, externalId, split, group, pinned, tools, gold, questions } = row;
    const metadata = {
      ...(question ? { question } : { standard }),
      dataset,
      externalId,
      split,
      group,
      pinned,
      tools,
      gold,
      questions,
      tags: row.tags,
      diagnosis: row.diagnosis,
    };
    const target = answerCell(answer);
    yield `${jsonLine({ id, input: toMessages(row.steps), target, metadata })}\n`;
  }
}
