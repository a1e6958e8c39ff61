import { isObject, type JsonObject } from "@/lib/core/json";
import { isBlank, pickFields, quoted, textOf } from "@/lib/formats/io/json/values";
import type { Origin, StepList } from "@/lib/formats/traces/reader/step-list";
import { timeOfRecord } from "@/lib/formats/traces/reader/times";
import { BOOKKEEPING } from "./bookkeeping";
import { addCall, addUnread, callKey, isCall } from "./calls";
import { flatMessage, roleOf, typedPart, type Role } from "./dialects";
import { addImage, imageIn } from "./images";
import { nameOf, partsOf, textOfPart } from "./parts";
import { addReasoning, addReasoningFields, addReply, isReasoning, REASONING_FIELDS } from "./reasoning";
import { addRelayed, relaysAgent } from "./relayed";
import { addResult, isResult, RESULT_FIELDS } from "./results";
import { addModelText, addUserText, isObservation } from "./written";

const CALL_FIELDS = ["tool_calls", "toolCalls", "function_call"];
const READ_FIELDS: Record<Role, Set<string>> = {
  system: new Set(BOOKKEEPING),
  user: new Set([...BOOKKEEPING, ...CALL_FIELDS]),
  assistant: new Set([...BOOKKEEPING, ...CALL_FIELDS, ...REASONING_FIELDS, "refusal"]),
  tool: new Set([...BOOKKEEPING, ...RESULT_FIELDS]),
};
const REFERENCED_ITEM = "The request refers to a stored item, whose content is not in the file.";

export type MessageOptions = {
  /**
   * Also reads the calls that a model wrote in its text, as in ReAct or `<tool_call>`, and the results that came back
   * in the user's role. Leave it off for a harness that is known to act only on structured calls.
   */
  callsInText?: boolean;
  /** The message after the last one, for a caller that adds them one at a time. */
  next?: unknown;
  /** These are the source's whole list of messages, by whose positions files name steps. */
  numbered?: boolean;
};

type Speaker = Exclude<Role, "tool">;
type AddText = (text: string) => void;

/** A call, a result or reasoning is the same thing as a block in a message and as an item beside messages. */
function addTyped(list: StepList, block: JsonObject, origin: Origin): void {
  if (isResult(block)) addResult(list, block, origin.agent);
  else if (isCall(block)) addCall(list, block, origin);
  else if (isReasoning(block) && !origin.byUser) addReasoning(list, block, origin.agent);
  else if (block.type === "item_reference") list.gap("not_recorded", "item_reference", REFERENCED_ITEM);
  else addUnread(list, nameOf(block.role) ?? nameOf(block.type) ?? "content", block);
}

function addBlock(list: StepList, block: unknown, origin: Origin, addText: AddText): void {
  const image = imageIn(block);
  const text = textOfPart(block);
  if (image) addImage(list, image.location, image.mediaType);
  else if (text !== null) addText(text);
  else if (isObject(block)) addTyped(list, block, origin);
  else list.raw("content", block);
}

function blocksOf({ content, parts }: JsonObject): unknown[] {
  if (typeof content === "string" && parts === undefined) return [content];
  // Some exporters give the text both ways.
  const blocks = partsOf(parts).map(typedPart);
  const repeated = blocks.some((block) => textOfPart(block) === content);
  return repeated || (isBlank(content) && blocks.length > 0) ? blocks : [...partsOf(content).map(typedPart), ...blocks];
}

/** Whether a message answers a call that was written in the text before it. */
function isAnswer(message: unknown): boolean {
  if (!isObject(message)) return false;
  const role = roleOf(message);
  if (role !== "user") return role === "tool";
  const [first] = partsOf(isBlank(message.content) ? message.parts : message.content);
  return isObservation(textOfPart(typedPart(first)) ?? "");
}

function addSpoken(list: StepList, speaker: Speaker, message: JsonObject, options: MessageOptions): void {
  const isAgent = speaker === "assistant";
  const origin: Origin = isAgent ? { agent: nameOf(message.name) } : { byUser: speaker === "user" || undefined };
  const calls =
    speaker === "system" ? [] : CALL_FIELDS.reduce<unknown[]>((all, field) => all.concat(message[field] ?? []), []);
  const listed = new Set(calls.filter(isObject).map(callKey));
  const blocks = blocksOf(message).filter((block) => !(isObject(block) && isCall(block) && listed.has(callKey(block))));
  // Beside a structured call, text that looks like a call only restates it.
  const readsText =
    options.callsInText && calls.length === 0 && !blocks.some((block) => isObject(block) && isCall(block));
  const isRelayed = speaker === "user" && relaysAgent(blocks);
  const addText: AddText = (text) => {
    if (isAgent && readsText) addModelText(list, text, { agent: origin.agent, answered: isAnswer(options.next) });
    else if (isAgent) addReply(list, text, origin.agent);
    else if (isRelayed) addRelayed(list, text);
    else if (speaker === "user" && readsText) addUserText(list, text);
    else list.say(speaker, text);
  };
  if (isAgent) {
    list.startTurn();
    addReasoningFields(list, message, blocks, origin.agent);
  }
  for (const block of blocks) addBlock(list, block, origin, addText);
  if (isAgent) list.say("assistant", textOf(message.refusal), origin);
  for (const call of calls) addCall(list, call, origin);
}

const holdsResult = (block: unknown): block is JsonObject => isObject(block) && isResult(block);

/** Gives the fields that were shown for want of an output. */
function addToolMessage(list: StepList, message: JsonObject): string[] {
  const blocks = blocksOf(message);
  // A message that names its call is one result, whatever the tool put in it.
  const isOne = !blocks.some(holdsResult) || (isBlank(message.parts) && !isBlank(message.tool_call_id));
  if (isOne) return addResult(list, isBlank(message.parts) ? message : { ...message, content: blocks });
  for (const block of blocks) {
    if (holdsResult(block)) addResult(list, { name: message.name, ...block });
    else addResult(list, { content: [block] });
  }
  return [];
}

/** Some frameworks give a result its tool's name as its role, or the user's role with that name or the call's id. */
function asToolMessage(list: StepList, message: JsonObject, role: Role | undefined): JsonObject | null {
  if (role !== undefined && role !== "user") return null;
  const name = nameOf(role === undefined ? message.role : message.name);
  if (name !== undefined && list.openCall(name)) return { ...message, name };
  const namesCall = nameOf(message.tool_call_id) !== undefined && !isResult(message) && !isCall(message);
  return namesCall && list.openCall() ? message : null;
}

function addMessage(list: StepList, given: JsonObject, options: MessageOptions): void {
  const message = flatMessage(given);
  const stated = roleOf(message);
  const result = asToolMessage(list, message, stated);
  const role = result ? "tool" : stated;
  if (role === undefined) return addTyped(list, given, {});
  let shown: Set<string> | undefined;
  if (role === "tool") shown = new Set(addToolMessage(list, result ?? message));
  else addSpoken(list, role, message, options);
  const rest = pickFields(
    message,
    (key, value) => !READ_FIELDS[role].has(key) && !shown?.has(key) && !isBlank(value) && value !== false,
  );
  if (!isBlank(rest)) addUnread(list, `${role} fields`, rest);
}

/** Adds a list of messages, in any provider's or framework's dialect or a mix. Formats that wrap one reuse this. */
export function addMessages(list: StepList, messages: readonly unknown[], options: MessageOptions = {}): void {
  for (const [at, message] of messages.entries()) {
    if (!isObject(message)) throw new Error(`message ${at + 1} must be an object, not ${quoted(message)}`);
    const time = timeOfRecord(message);
    const read = () =>
      addMessage(list, message, { callsInText: options.callsInText, next: messages[at + 1] ?? options.next });
    const add = time === undefined ? read : () => list.atTime(time, read);
    if (options.numbered) list.atPosition(at, add);
    else add();
  }
}
