import { isObject, type JsonObject } from "@/lib/core/json";
import { MAX_RECORD_BYTES, MAX_STEPS, TOO_LARGE, TOO_MANY_STEPS } from "@/lib/formats/io/bytes/limits";
import { textOf } from "@/lib/formats/io/json/values";
import type { BadRecord, GoodRecord, SourceRecord } from "@/lib/formats/io/records/records";

const MAX_UNDECIDED = 100;

const ITEM_TYPE =
  /^(reasoning|(function|custom_tool|(local_)?shell|apply_patch|computer|mcp|\w{1,20}_search)_call(_output)?)$/;

const AUTOGEN_TYPE =
  /^((Text|MultiModal|Stop|Handoff|ToolCallSummary|Structured)Message(\[|$)|(ToolCall(Request|Execution)|Code(Generation|Execution)|UserInputRequested|MemoryQuery|ModelClientStreamingChunk|Thought|SelectSpeaker|Selector)Event$)/;

function isLangChainMessage({ type, id, kwargs, content, data }: JsonObject): boolean {
  if (isObject(kwargs) && Array.isArray(id)) return /Message(Chunk)?$/.test(textOf(id.at(-1)));
  return (type === "human" || type === "ai") && (content !== undefined || isObject(data));
}

export function isMessage(value: unknown): value is JsonObject {
  if (!isObject(value) || "messages" in value || "contents" in value || "conversations" in value) return false;
  return typeof value.role === "string" || isLangChainMessage(value);
}

/** An item of OpenAI Responses that is not a message. */
export function isItem(value: unknown): value is JsonObject {
  return isObject(value) && typeof value.type === "string" && ITEM_TYPE.test(value.type) && !("messages" in value);
}

/** A turn of ShareGPT. */
export function isTurn(value: unknown): boolean {
  return isObject(value) && typeof value.from === "string" && "value" in value && !("to" in value);
}

/** An event of a session of Google's ADK. */
export function isAdkEvent(value: unknown): boolean {
  if (!isObject(value) || typeof value.author !== "string" || "role" in value) return false;
  return "invocation_id" in value || "invocationId" in value || (isObject(value.content) && "parts" in value.content);
}

/** A message or an event of AutoGen 0.4 and later. */
export function isAutoGenMessage(value: unknown): boolean {
  if (!isObject(value) || typeof value.source !== "string" || typeof value.type !== "string") return false;
  return AUTOGEN_TYPE.test(value.type) && !("role" in value);
}

export function isAnthropicResponse(value: unknown): boolean {
  if (!isObject(value) || value.type !== "message" || value.role !== "assistant") return false;
  return Array.isArray(value.content) && ("stop_reason" in value || "model" in value);
}

/** An array that opens with a whole response is a list of responses. */
const opensList = (value: unknown) =>
  (isMessage(value) || isItem(value) || isTurn(value) || isAdkEvent(value) || isAutoGenMessage(value)) &&
  !isAnthropicResponse(value);

/** The first line of a JSONL file that has a message a line. With further fields, it is a record of some other format. */
const opensConversation = (value: unknown) =>
  isAdkEvent(value) ||
  isAutoGenMessage(value) ||
  (isObject(value) &&
    /^(system|developer|user)$/.test(textOf(value.role)) &&
    Object.keys(value).sort().join() === "content,role");

/** The elements of one top-level array, on their way to being one record. */
class MessageList {
  #messages: GoodRecord[] = [];
  #size = 0;
  #fault: BadRecord | null = null;

  add(record: SourceRecord): void {
    if (this.#fault) return;
    this.#size += record.ok ? Buffer.byteLength(record.text ?? "") : 0;
    if (!record.ok) this.#fail(record.reason, record);
    else if (this.#size > MAX_RECORD_BYTES) this.#fail(TOO_LARGE, record);
    else if (this.#messages.push(record) > MAX_STEPS) this.#fail(TOO_MANY_STEPS, record);
  }

  // A conversation with a message missing is another conversation, so one bad message costs the whole trace.
  #fail(reason: string, { line }: SourceRecord): void {
    this.#fault = { ok: false, reason, id: null, isRecord: true, line, array: null };
    this.#messages = [];
  }

  finish(): SourceRecord {
    if (this.#fault) return this.#fault;
    const text = `[${this.#messages.map((message) => message.text).join(",")}]`;
    const value = this.#messages.map((message) => message.value);
    return { ok: true, value, text, line: this.#messages[0]?.line ?? null, array: null };
  }
}

/** A top-level array is a list of records, unless it holds messages: then it is one record, and is put together again. */
export async function* joinMessageLists(
  records: AsyncIterable<SourceRecord> | Iterable<SourceRecord>,
): AsyncGenerator<SourceRecord> {
  let array: number | null = null;
  let list: MessageList | null = null;
  /** The array's elements up to the first that tells which kind it is; null after that. */
  let undecided: SourceRecord[] | null = null;
  let first = true;

  for await (const record of records) {
    if (first && record.ok && record.array === null && opensConversation(record.value)) list = new MessageList();
    first = false;
    // A fault of the file itself strikes in the midst of whatever was being read.
    const interrupts = !record.ok && !record.isRecord && record.array === null;
    if (record.array !== array && !(list && interrupts)) {
      yield* list ? [list.finish()] : (undecided ?? []);
      array = record.array;
      list = null;
      undecided = array === null ? null : [];
    }
    if (list) list.add(record);
    else if (!undecided) yield record;
    else {
      undecided.push(record);
      if (record.ok && opensList(record.value)) {
        list = new MessageList();
        for (const element of undecided) list.add(element);
        undecided = null;
      } else if ((record.ok && !isUnclear(record.value)) || undecided.length >= MAX_UNDECIDED) {
        yield* undecided;
        undecided = null;
      }
    }
  }
  yield* list ? [list.finish()] : (undecided ?? []);
}

/** A scalar, or a typed item such as a list of messages may open with. */
function isUnclear(value: unknown): boolean {
  if (!isObject(value)) return !Array.isArray(value);
  if (isAnthropicResponse(value)) return false;
  return ("type" in value || "content" in value) && !["messages", "contents", "choices"].some((key) => key in value);
}
