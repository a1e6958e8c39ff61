import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { z } from "zod";
import { isObject, maybeJson, type JsonObject } from "@/lib/core/json";
import { STAND_IN } from "@/lib/formats/traces/agents/common/line-log";

/** What Claude Code writes to a `PreToolUse` hook. `agent_id` is set within a sub-agent. */
export const hookInputSchema = z.object({
  hook_event_name: z.literal("PreToolUse", "This command is for the PreToolUse event only.").optional(),
  session_id: z.string().min(1),
  transcript_path: z.string().nullish(),
  cwd: z.string().optional(),
  agent_id: z.string().optional(),
  tool_name: z.string().min(1),
  tool_input: z.unknown(),
  tool_use_id: z.string().optional(),
});
export type HookInput = z.infer<typeof hookInputSchema>;

/** Together they leave room for the call in a request of 8 MB. */
const OPENING_BYTES = 1_000_000;
const LATEST_BYTES = 5_000_000;

const missing = (text: string): JsonObject => ({ [STAND_IN]: text });

async function readLines(path: string, what: string): Promise<JsonObject[]> {
  const text = await readFile(path, "utf8").catch(() => null);
  if (text === null) return [missing(`${what} could not be read.`)];
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  return lines.flatMap((line, at): JsonObject[] => {
    const value = maybeJson(line);
    // The last line may be one that Claude Code is still writing.
    return isObject(value) ? [value] : at === lines.length - 1 ? [] : [missing(line)];
  });
}

function takeWithin(lines: JsonObject[], bytes: number): JsonObject[] {
  const end = lines.findIndex((line) => (bytes -= Buffer.byteLength(JSON.stringify(line))) < 0);
  return end < 0 ? lines : lines.slice(0, end);
}

/** Of a session that is too long for one request: its opening, which has the task, and its latest lines. */
function abridge(lines: JsonObject[]): JsonObject[] {
  const opening = takeWithin(lines, OPENING_BYTES);
  const latest = takeWithin(lines.slice(opening.length).reverse(), LATEST_BYTES).reverse();
  if (opening.length + latest.length === lines.length) return lines;
  return [...opening, missing("The middle of this long session was left out."), ...latest];
}

function withoutCall(line: JsonObject, callId: string | undefined): JsonObject {
  const { message } = line;
  if (callId === undefined || !isObject(message) || !Array.isArray(message.content)) return line;
  const content = message.content.filter((block) => !isObject(block) || block.id !== callId);
  return { ...line, message: { ...message, content } };
}

/**
 * The session's log, ending with the hook's own copy of the call. The log may lack the call or have others after it, and
 * an earlier hook may have changed its arguments.
 */
export async function conversationOf(input: HookInput): Promise<JsonObject[]> {
  const { session_id: sessionId, agent_id: agent, tool_use_id: id } = input;
  const path = input.transcript_path ?? "";
  const subAgentPath = join(path.replace(/\.jsonl$/, ""), "subagents", `agent-${basename(agent ?? "")}.jsonl`);
  const lines = [
    ...(await readLines(path, "The session's log")),
    ...(agent === undefined ? [] : await readLines(subAgentPath, "The sub-agent's log")),
  ];
  const call = { type: "tool_use", id, name: input.tool_name, input: input.tool_input };
  const proposed = {
    type: "assistant",
    uuid: "proposed",
    cwd: input.cwd,
    message: { role: "assistant", content: [call] },
  };
  // A resumed session's lines have several ids, and are one conversation all the same.
  return [...abridge(lines).map((line) => withoutCall(line, id)), { ...proposed, parentUuid: null }].map((line) =>
    STAND_IN in line ? line : { ...line, sessionId },
  );
}

/** Never "allow", which would skip the user's own permission prompt. */
export const hookDecision = (permissionDecision: "deny" | "ask", reason: string) => ({
  hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason: reason },
});
