import type { ImportedTrace } from "@/lib/core/imports/imported";
import { isObject, type JsonObject } from "@/lib/core/json";
import { isBlank, pickFields, quoted } from "@/lib/formats/io/json/values";
import { addMessages } from "@/lib/formats/traces/messages";
import { isAnthropicResponse } from "@/lib/formats/traces/reader/message-lists";
import { StepList } from "@/lib/formats/traces/reader/step-list";
import { readTools } from "@/lib/formats/traces/reader/tools";
import { readSurroundings } from "./common/rollout";
import { choicesOf, converseReply, exchangeOf, holdsItems, listOf } from "./exchange";

const EARLIER_TURNS = "The run continues an earlier response, whose turns are not in the file.";

/** Messages, and the fields of the record that they came from. */
type Part = { messages: unknown[]; fields: string[] };

const asMessages = (role: string, value: unknown) =>
  typeof value === "string" ? [{ role, content: value }] : isObject(value) ? [value] : listOf(value);

function requestIn(exchange: JsonObject): Part | null {
  const { messages, instructions, input, items } = exchange;
  if (Array.isArray(messages)) return { messages, fields: ["messages"] };
  if (!isBlank(messages)) throw new Error(`"messages" must be a list, not ${quoted(messages)}`);
  if (isBlank(input) && !holdsItems(items) && !holdsItems(exchange.output)) return null;
  return {
    messages: [...asMessages("system", instructions), ...asMessages("user", input), ...listOf(items)],
    fields: ["instructions", "input", "items"],
  };
}

function responseIn(exchange: JsonObject): Part | null {
  const [reply, ...others] = choicesOf(exchange);
  if (reply) {
    const alternatives = others.map((message) => ({ type: "alternative choice", message }));
    return { messages: [{ role: "assistant", ...reply }, ...alternatives], fields: ["choices"] };
  }
  if (isAnthropicResponse(exchange))
    return { messages: [{ role: "assistant", content: exchange.content }], fields: ["type", "role", "content"] };
  const converse = converseReply(exchange);
  if (converse) return { messages: [converse], fields: ["output"] };
  const { output, messages } = exchange;
  const isReply = holdsItems(output) || (messages === undefined && !isBlank(exchange.input) && !isBlank(output));
  return isReply ? { messages: asMessages("assistant", output), fields: ["output", "output_text"] } : null;
}

/** Reads a request, a response or both, of OpenAI, Anthropic or Bedrock. */
export function readConversation(record: unknown): ImportedTrace {
  const exchange = exchangeOf(record);
  if (!exchange) throw new Error(`expected a list of messages, or an object with "messages", not ${quoted(record)}`);
  const parts = [requestIn(exchange), responseIn(exchange)].filter((part) => part !== null);
  if (parts.length === 0) throw new Error(`the record has no "messages" and no "input"`);
  const messages = parts.reduce<unknown[]>((all, part) => all.concat(part.messages), []);
  if (!holdsItems(messages)) throw new Error(`the record holds no message with a "role"`);

  const list = new StepList();
  if (!isBlank(exchange.system)) addMessages(list, [{ role: "system", content: exchange.system }]);
  const continues = !isBlank(exchange.previous_response_id);
  if (continues) list.gap("not_recorded", "earlier turns", EARLIER_TURNS);
  // The instructions stand beside the list of messages, so they have no place in it.
  const beside = parts[0]?.fields.includes("instructions") ? asMessages("system", exchange.instructions).length : 0;
  addMessages(list, messages.slice(0, beside), { callsInText: true });
  addMessages(list, messages.slice(beside), { callsInText: true, numbered: true });
  if (list.steps.length === (continues ? 1 : 0)) throw new Error("every message is empty");

  const read = ["system", "tools", "functions", "toolConfig", ...parts.flatMap((part) => part.fields)];
  const around = pickFields(exchange, (key) => !read.includes(key));
  return {
    tools: [
      ...readTools(exchange.tools, "tools"),
      ...readTools(exchange.functions, "functions"),
      ...readTools(isObject(exchange.toolConfig) ? exchange.toolConfig.tools : null, "toolConfig.tools"),
    ],
    ...list.timedSteps,
    positions: list.positions,
    ...readSurroundings(around, isObject(record) && "responses_create_params" in record),
    ...(continues && { warnings: [EARLIER_TURNS] }),
  };
}
