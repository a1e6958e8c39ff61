import { isObject, maybeJson, type JsonObject } from "@/lib/core/json";
import type { Tool } from "@/lib/core/traces/trace";
import type { Caller } from "@/lib/judges/calls/caller";
import { tokensIn } from "@/lib/judges/input/tokens";
import { modelAt, outputOf } from "./chat";

type Request = Parameters<ReturnType<typeof modelAt>["doGenerate"]>[0];
export type AgentPrompt = Request["prompt"];
type Said = Extract<AgentPrompt[number], { role: "assistant" }>["content"];

export const TURN_OUTPUT_TOKENS = 4000;

export const tokensOfTurn = (prompt: AgentPrompt, tools: readonly Tool[]) => tokensIn(JSON.stringify([prompt, tools]));

/** Providers refuse a history in which a call's arguments are no object. */
export function argumentsIn(text: string): JsonObject {
  const value = maybeJson(text);
  return isObject(value) ? value : {};
}

/** Has a model take one turn as an agent, and adds what it said to `prompt`. A call's `input` is its text as written. */
export async function takeTurn(caller: Caller, model: string, prompt: AgentPrompt, tools: readonly Tool[]) {
  const input = tokensOfTurn(prompt, tools);
  const { content, finishReason, usage, response } = await caller.through(
    (carry) =>
      modelAt(caller.connection, model, carry).doGenerate({
        prompt,
        maxOutputTokens: TURN_OUTPUT_TOKENS,
        tools: tools.map(({ name, description, parameters }) => ({
          type: "function",
          name,
          description,
          inputSchema: isObject(parameters) ? parameters : { type: "object", properties: {} },
        })),
      }),
    { input, output: TURN_OUTPUT_TOKENS },
  );
  const { total: read, cacheRead: cached } = usage.inputTokens;
  await caller.record(
    { model: response?.modelId, input: read, cached, ...outputOf(usage.outputTokens, response?.body) },
    { input, output: tokensIn(JSON.stringify(content)) },
  );
  const parts = content.filter(
    (part) => part.type === "text" || part.type === "reasoning" || part.type === "tool-call",
  );
  // Some providers sign their reasoning and calls, and want the signatures back.
  const said = parts.map(({ providerMetadata: providerOptions, ...part }): Said[number] =>
    part.type === "tool-call"
      ? { ...part, input: argumentsIn(part.input), providerOptions }
      : { ...part, providerOptions },
  );
  prompt.push({ role: "assistant", content: said });
  return { parts, cutOff: finishReason.unified === "length" };
}
