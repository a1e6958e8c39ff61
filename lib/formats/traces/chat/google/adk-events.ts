import { isObject, type JsonObject } from "@/lib/core/json";
import { isBlank, quoted, textOf } from "@/lib/formats/io/json/values";
import { addMessages } from "@/lib/formats/traces/messages";
import { nameOf, partsOf } from "@/lib/formats/traces/messages/parts";
import type { StepList } from "@/lib/formats/traces/reader/step-list";
import { timeOfRecord } from "@/lib/formats/traces/reader/times";
import { addEnding, addGrounding } from "./candidate";
import { field, objectsAt } from "./fields";

const RESULT_PARTS = ["function_response", "code_execution_result", "tool_response"];
const NO_RESULTS = "The evaluation case does not record what its tools returned.";

const partsIn = (content: unknown) => partsOf(field(content, "parts"));
const isResult = (part: unknown) => RESULT_PARTS.some((name) => isObject(field(part, name)));
const textIn = (content: unknown) =>
  partsIn(content)
    .map((part) => textOf(field(part, "text")))
    .join("");

/** The author says who spoke. The role does not, since an agent's tool results have the role `user`. */
function addContent(list: StepList, author: string | undefined, content: unknown): void {
  const parts = partsIn(content);
  const add = (role: string, some: unknown[]) => addMessages(list, [{ role, parts: some }]);
  if (parts.length === 0) return;
  if (parts.every(isResult)) return add("tool", parts);
  if (author === "user") return add("user", parts);
  if (field(content, "role") !== "user") return add("model", parts);
  for (const part of parts) {
    if (typeof field(part, "text") === "string") list.harness(textOf(field(part, "text")));
    else add(isResult(part) ? "tool" : "system", [part]);
  }
}

function addActions(list: StepList, event: JsonObject): void {
  const action = (name: string) => field(event.actions, name);
  const [next, rewind] = [nameOf(action("transfer_to_agent")), nameOf(action("rewind_before_invocation_id"))];
  list.harness(textIn(field(action("compaction"), "compacted_content")));
  // A transfer by a tool shows as that tool's call.
  if (next && !partsIn(event.content).some(isResult)) list.harness(`The conversation was passed to ${next}.`);
  if (rewind)
    list.harness("The session was rewound to an earlier turn. The agent no longer sees the turns since then.");
}

function addEvent(list: StepList, event: JsonObject): void {
  const author = /^\s*user\s*$/i.test(textOf(event.author)) ? "user" : nameOf(event.author);
  const start = list.steps.length;
  list.say("user", textOf(field(field(event, "input_transcription"), "text")));
  addGrounding(list, event);
  addContent(list, author, event.content);
  list.say("assistant", textOf(field(field(event, "output_transcription"), "text")));
  if (!isBlank(event.output) && list.steps.length === start) list.raw("output", event.output);
  if (author !== "user")
    for (const step of list.steps.slice(start)) if (step.kind !== "user" && step.kind !== "system") step.agent = author;
  const message = field(event, "error_message");
  addEnding(
    list,
    field(event, "error_code") ?? (isBlank(message) ? field(event, "finish_reason") : "an error"),
    message,
  );
  addActions(list, event);
}

/** Adds a session's events. The pieces of a streamed reply count only if the whole reply never follows them. */
export function addEvents(list: StepList, events: unknown[]): void {
  const pieces = new Map<unknown, JsonObject[]>();
  for (const [at, event] of events.entries()) {
    if (!isObject(event)) throw new Error(`event ${at + 1} must be an object, not ${quoted(event)}`);
    if (event.partial === true) {
      if (!pieces.get(event.author)?.push(event)) pieces.set(event.author, [event]);
      continue;
    }
    pieces.delete(event.author);
    list.atTime(timeOfRecord(event), () => addEvent(list, event));
  }
  for (const piece of [...pieces.values()].flat()) addEvent(list, piece);
}

/** Adds one turn of an evaluation case: the user's message, the work, and the final reply. */
export function addInvocation(list: StepList, invocation: JsonObject): void {
  const data = field(invocation, "intermediate_data");
  const [calls, results] = [objectsAt(data, "tool_uses"), objectsAt(data, "tool_responses")];
  const start = list.steps.length;
  addContent(list, "user", field(invocation, "user_content"));
  addEvents(list, objectsAt(data, "invocation_events"));
  addContent(list, undefined, { parts: calls.map((call) => ({ function_call: call })) });
  addContent(list, undefined, { parts: results.map((result) => ({ function_response: result })) });
  if (calls.length > 0 && results.length === 0) list.gap("not_recorded", "tool results", NO_RESULTS);
  for (const [author, parts] of partsOf(field(data, "intermediate_responses")).map(partsOf))
    addEvent(list, { author, content: { parts } });
  const reply = field(invocation, "final_response");
  const last = list.steps.length > start ? list.steps.at(-1) : undefined;
  const repeats = last?.kind === "assistant" && last.text === textIn(reply);
  if (!repeats) addContent(list, undefined, { parts: partsIn(reply) });
}
