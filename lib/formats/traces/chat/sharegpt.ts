import type { ImportedTrace } from "@/lib/core/imports/imported";
import { isObject, type JsonObject } from "@/lib/core/json";
import { tryParseJson } from "@/lib/formats/io/json/json-text";
import { isBlank, pickFields, quoted, textOf } from "@/lib/formats/io/json/values";
import { addMessages, addModelText, addUserText, isObservation } from "@/lib/formats/traces/messages";
import { nameOf } from "@/lib/formats/traces/messages/parts";
import { takeOpeningThought } from "@/lib/formats/traces/messages/reasoning";
import { addToolTurn, addWrittenCalls } from "@/lib/formats/traces/messages/tagged";
import { withFolder } from "@/lib/formats/traces/reader/folder";
import { isMessage, isTurn } from "@/lib/formats/traces/reader/message-lists";
import { StepList } from "@/lib/formats/traces/reader/step-list";
import { readTools } from "@/lib/formats/traces/reader/tools";
import { readEach, type TraceFormat } from "@/lib/formats/traces/reader/trace-format";
import { readSurroundings } from "./common/rollout";

const LIST_FIELDS = ["conversations", "conversation", "messages"];
const AGENTS = ["gpt", "assistant", "chatgpt", "bard", "bing", "model"];
const CALLS = ["function_call", "function-call", "tool_call"];
const TOOLS = ["observation", "tool", "function", "function_response", "function-response", "tool_response"];
const USERS = ["human", "user"];
const OPENING_THOUGHT = /^\s*<(think|thinking|scratch_pad)>/;
const READ_FIELDS = ["from", "value", "role", "content", "name", "weight", "loss", "markdown", "text"];

function turnsIn(record: unknown): { field: string; turns: unknown[] } | null {
  const fields = Array.isArray(record) ? { messages: record } : isObject(record) ? record : {};
  for (const field of LIST_FIELDS) {
    const given = fields[field];
    const turns = typeof given === "string" ? tryParseJson(given) : given;
    const fits = (turn: unknown) => isTurn(turn) || (field !== "messages" && isMessage(turn));
    if (Array.isArray(turns) && turns.some(fits)) return { field, turns };
  }
  return null;
}

const speakerOf = (turn: JsonObject) =>
  textOf(turn.from ?? turn.role)
    .trim()
    .toLowerCase();

function isAnswer(turn: unknown): boolean {
  if (!isObject(turn)) return false;
  const speaker = speakerOf(turn);
  return TOOLS.includes(speaker) || (USERS.includes(speaker) && isObservation(textOf(turn.value ?? turn.content)));
}

/** In a `function_call` turn, a call needs no tags. */
function addAgentTurn(list: StepList, text: string, isCall: boolean, answered: boolean): void {
  list.startTurn();
  const said = takeOpeningThought(list, text, undefined, OPENING_THOUGHT).trim();
  if (isCall && said !== "" && !said.includes("<tool_call>")) addWrittenCalls(list, said);
  else addModelText(list, said, { answered });
}

function addTurn(list: StepList, turn: JsonObject, next: unknown): void {
  const speaker = speakerOf(turn);
  const isPlain = typeof turn.content === "string" && Object.keys(turn).every((key) => READ_FIELDS.includes(key));
  if (!isTurn(turn) && !isPlain) return addMessages(list, [turn], { callsInText: true, next });
  const text = textOf(turn.value ?? turn.content);
  const tool = nameOf(turn.from ?? turn.role);

  if (AGENTS.includes(speaker) || CALLS.includes(speaker))
    addAgentTurn(list, text, CALLS.includes(speaker), isAnswer(next));
  else if (TOOLS.includes(speaker)) addToolTurn(list, text, nameOf(turn.name));
  else if (USERS.includes(speaker)) addUserText(list, text);
  else if (speaker === "system") list.say("system", text);
  else if (tool !== undefined && list.openCall(tool)) addToolTurn(list, text, tool);
  else return list.raw(speaker || "turn", turn);

  const rest = pickFields(turn, (key, value) => !READ_FIELDS.includes(key) && !isBlank(value));
  if (!isBlank(rest)) list.raw(`${speaker} fields`, rest);
}

function readRecord(record: unknown): ImportedTrace {
  const found = turnsIn(record);
  if (!found) throw new Error(`expected "conversations", a list of {"from", "value"} turns`);
  const fields = isObject(record) ? record : {};
  const list = new StepList();
  list.say("system", textOf(fields.system));
  for (const [at, turn] of found.turns.entries()) {
    if (!isObject(turn)) throw new Error(`turn ${at + 1} must be an object, not ${quoted(turn)}`);
    list.atPosition(at, () => addTurn(list, turn, found.turns[at + 1]));
  }
  if (list.steps.length === 0) throw new Error("every turn is empty");
  return {
    ...readSurroundings(pickFields(fields, (key) => ![found.field, "system", "tools"].includes(key))),
    tools: readTools(fields.tools, "tools"),
    ...list.timedSteps,
    positions: list.positions,
  };
}

export const sharegpt: TraceFormat = {
  name: "sharegpt",
  title: "ShareGPT or Hermes",
  aliases: ["hermes"],
  expects: `records with "conversations", a list of {"from", "value"} turns`,
  recognises: (record) => turnsIn(record) !== null,
  read: (records, fileName) =>
    readEach("sharegpt", records, ({ value, text }) => ({
      trace: withFolder(readRecord(value), fileName),
      source: text ?? JSON.stringify(value),
    })),
};
