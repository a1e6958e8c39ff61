import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { z } from "zod";
import { formatCount } from "@/lib/core/format";
import { baseOf } from "@/lib/judges/calls/address";
import { InputTooLong, ParameterRefused } from "@/lib/judges/calls/errors";
import type { LlmConfig } from "./config";
import type { Caller } from "@/lib/judges/calls/caller";
import type { Connection } from "@/lib/judges/calls/connection";
import { tokensIn, wasCut } from "@/lib/judges/input/tokens";
import { schemaFor, type ReplySchema } from "./reply-schema";
import { completeBody, type Refused } from "./request-body";

export type Turn = { role: "user" | "assistant"; text: string };
export type Chat = { system: string; turns: Turn[]; schema?: ReplySchema; maxOutputTokens: number };
/** `reasoned`: part of the output went into reasoning that is not in the text. */
export type Completion = { text: string; cutOff: boolean; refused: boolean; reasoned: boolean };

/** The SDK passes on OpenAI's refusals as ordinary text. */
const refusalSchema = z.object({ choices: z.tuple([z.object({ message: z.object({ refusal: z.string().min(1) }) })]) });
const totalSchema = z.object({ usage: z.object({ prompt_tokens: z.number(), total_tokens: z.number() }) });

export function modelAt({ protocol, url, key }: Connection, model: string, carry: typeof fetch) {
  // An empty key, unlike a missing one, keeps the SDK from looking in the environment.
  const settings = { baseURL: baseOf(url), apiKey: key ?? "", fetch: carry };
  if (protocol === "openai") return createOpenAI(settings).chat(model);
  if (protocol === "anthropic") return createAnthropic(settings).messages(model);
  return createOpenAICompatible({ ...settings, name: "compatible", supportsStructuredOutputs: true }).chatModel(model);
}

/** Gemini counts thinking only in the total, and bills it as output. */
export function outputOf({ total, reasoning }: { total?: number; reasoning?: number }, body: unknown) {
  const usage = totalSchema.safeParse(body).data?.usage;
  const uncounted = usage ? usage.total_tokens - usage.prompt_tokens - (total ?? 0) : 0;
  return uncounted > 0 ? { output: (total ?? 0) + uncounted, reasoning: uncounted } : { output: total, reasoning };
}

/** Calls the provider's model directly, which neither retries nor logs. */
async function complete(caller: Caller, config: LlmConfig, chat: Chat, refused: Refused): Promise<Completion> {
  const { system, turns, maxOutputTokens } = chat;
  const { connection } = caller;
  const sent = [system, ...turns.map(({ text }) => text)].join("\n");
  const input = tokensIn(sent);
  const schema = chat.schema && !refused.has("schema") ? schemaFor(connection.protocol, chat.schema) : null;
  const strictness = { strictJsonSchema: chat.schema?.strict };
  const { content, finishReason, usage, response } = await caller.through(
    (carry) =>
      modelAt(connection, config.model, (url, init) =>
        carry(url, { ...init, body: completeBody(String(init?.body), config, connection.protocol, refused) }),
      ).doGenerate({
        prompt: [
          ...(system ? [{ role: "system" as const, content: system }] : []),
          ...turns.map(({ role, text }) => ({ role, content: [{ type: "text" as const, text }] })),
        ],
        maxOutputTokens,
        temperature: config.temperature ?? undefined,
        ...(schema && {
          responseFormat: { type: "json", schema },
          providerOptions: {
            openai: strictness,
            compatible: strictness,
            anthropic: { structuredOutputMode: "outputFormat" },
          },
        }),
      }),
    { input, output: maxOutputTokens },
  );
  const text = content.map((part) => (part.type === "text" ? part.text : "")).join("");
  const { total: read, cacheRead: cached } = usage.inputTokens;
  const written = outputOf(usage.outputTokens, response?.body);
  await caller.record({ model: response?.modelId, input: read, cached, ...written }, { input, output: tokensIn(text) });
  if (read && connection.protocol !== "anthropic" && wasCut(sent, read))
    throw new InputTooLong(`the server read only ${formatCount(read)} of about ${formatCount(input)} tokens`, read);
  return {
    text,
    cutOff: finishReason.unified === "length",
    refused: finishReason.unified === "content-filter" || refusalSchema.safeParse(response?.body).success,
    reasoned: Boolean(written.reasoning) || content.some(({ type }) => type === "reasoning"),
  };
}

/** A connection lasts as long as a run's lane, so each lane learns once what its server refuses. */
const refusals = new WeakMap<Connection, Refused>();

/** Sends the request again without a parameter that the server refuses. */
export async function chat(caller: Caller, config: LlmConfig, request: Chat): Promise<Completion> {
  const known = refusals.get(caller.connection) ?? new Set();
  refusals.set(caller.connection, known);
  for (const refused = new Set(known); ;) {
    try {
      const completion = await complete(caller, config, request, refused);
      for (const parameter of refused) known.add(parameter);
      return completion;
    } catch (error) {
      if (!(error instanceof ParameterRefused) || refused.has(error.parameter)) throw error;
      refused.add(error.parameter);
    }
  }
}
