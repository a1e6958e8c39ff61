import { isObject, type JsonObject } from "@/lib/core/json";
import { isBlank, pickFields, textOf } from "@/lib/formats/io/json/values";
import { listOf, objectOf, objectsOf, plainText, words, type Run } from "@/lib/formats/traces/agents/common/steps";
import { timeOfRecord } from "@/lib/formats/traces/reader/times";

const FENCE = /^```(?:bash|mswea_bash_command)[ \t]*\r?\n/gm;
const MESSAGE_BOOKKEEPING = words("extra provider_specific_fields");

export function isMiniRun(record: unknown): boolean {
  if (isObject(record)) return textOf(record.trajectory_format).startsWith("mini-swe-agent");
  return objectsOf(record).some(
    (message) => message.role === "user" && plainText(message.content).startsWith("<returncode>"),
  );
}

/** The harness runs a reply's command only if there is exactly one. */
export function fencedCommand(text: string): { prose: string; command: string } | null {
  const [fence, second] = text.matchAll(FENCE);
  if (!fence || second) return null;
  const start = fence.index + fence[0].length;
  const end = text.indexOf("\n```", start);
  return end < 0 ? null : { prose: text.slice(0, fence.index) + text.slice(end + 4), command: text.slice(start, end) };
}

/** Gives the number of commands that were written as text. */
function addReply(run: Run, message: JsonObject): number {
  const plain = pickFields(message, (key) => !MESSAGE_BOOKKEEPING.has(key));
  const fenced = isBlank(message.tool_calls) ? fencedCommand(plainText(message.content)) : null;
  if (run.message(fenced ? { ...plain, content: fenced.prose.trim() } : plain).length > 0) return 0;
  const recorded = objectsOf(objectOf(message.extra).actions).map((action) => textOf(action.command));
  const commands = recorded.length > 0 ? recorded : fenced ? [fenced.command] : [];
  for (const text of commands) run.call({ name: "bash", text });
  return commands.length;
}

/** In text mode, a command's output and the harness's complaints both have the role `user`. */
export function addMiniRun(run: Run, messages: unknown[]): void {
  let unanswered = 0;
  let hasBegun = false;
  function add(message: JsonObject): void {
    const text = plainText(message.content);
    const isHuman =
      textOf(objectOf(message.extra).interrupt_type).startsWith("User") ||
      /^(The user added a new task|Interrupted by user):/.test(text);
    if (message.role === "assistant") unanswered = addReply(run, message);
    else if (message.object === "response") for (const item of listOf(message.output)) run.message(item);
    else if (message.role === "exit") run.harness(text);
    else if (message.role !== "user" || !hasBegun || isHuman)
      run.message(pickFields(message, (key) => !MESSAGE_BOOKKEEPING.has(key)));
    else if (unanswered-- > 0 || text.startsWith("<returncode>"))
      run.message({ role: "tool", content: message.content, is_error: /^<returncode>-?[1-9]/.test(text) });
    else run.context("harness", message.content);
    hasBegun ||= message.role === "assistant" || message.object === "response";
  }
  for (const message of messages) {
    if (isObject(message)) run.atTime(timeOfRecord(message.extra) ?? timeOfRecord(message), () => add(message));
    else run.unread("message", message);
  }
}
