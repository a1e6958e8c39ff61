import { isObject, type JsonObject } from "@/lib/core/json";
import { own } from "@/lib/core/questions/answers";
import { ParameterRefused } from "@/lib/judges/calls/errors";
import type { LlmConfig } from "./config";

/** What a server has refused so far, and is not sent again. */
export type Refused = Set<ParameterRefused["parameter"]>;

/** Tribunal sets these. Others could send another prompt, or spend more than a cap has set aside. */
const RESERVED = "model models messages system stream n tools max_tokens max_completion_tokens".split(" ");

export function findOptionProblem({ seed, providerOptions = {} }: LlmConfig, protocol: string): string | null {
  if (seed !== undefined && protocol === "anthropic") return "Anthropic's API takes no seed.";
  const reserved = Object.keys(providerOptions).find((key) => RESERVED.includes(key));
  return reserved === undefined ? null : `providerOptions: Tribunal sets "${reserved}" itself.`;
}

function merge(body: JsonObject, more: JsonObject): JsonObject {
  const merged = Object.entries(more).map(([key, value]) => {
    const known = own(body, key);
    return [key, isObject(known) && isObject(value) && key === "output_config" ? { ...known, ...value } : value];
  });
  return { ...body, ...Object.fromEntries(merged.map(([key, value]) => [key, value ?? undefined])) };
}

/**
 * Adds the judge's options to the body that the SDK wrote. The SDK would drop those that it does not expect a model to
 * take; this way the provider's own refusal is seen.
 */
export function completeBody(written: string, config: LlmConfig, protocol: string, refused: Refused): string {
  const { topP, seed, reasoningEffort: effort, providerOptions = {} } = config;
  const body = JSON.parse(written) as JsonObject;
  const options = {
    ...(refused.has("limit") && { max_tokens: body.max_completion_tokens, max_completion_tokens: body.max_tokens }),
    top_p: topP,
    seed,
    ...(effort && (protocol === "anthropic" ? { output_config: { effort } } : { reasoning_effort: effort })),
  };
  return JSON.stringify(merge(merge(body, options), providerOptions));
}
