import { revisionOf, type LlmConfig } from "./config";
import type { Caller } from "@/lib/judges/calls/caller";
import { InvalidReply, isNoAnswer } from "@/lib/judges/calls/errors";
import type { TokenEstimate } from "@/lib/judges/input/tokens";
import { chat, type Completion, type Turn } from "./chat";
import { withoutReasoning, type Reader, type Reading } from "./reading";
import type { ReplySchema } from "./reply-schema";

/** A repair shows the model only the start of its reply, so that it needs little more room than the first call. */
const ECHO_LENGTH = 400;
/** For the echo, the complaint and the chat template. */
export const REPAIR_TOKENS = 400;

const REFUSAL =
  /^(?:(?:i(?:['’]m| am) )?sorry[,.]? (?:but )?)?i(?: can(?:not|['’]t)| won['’]t| will not|(?:['’]m| am) (?:unable|not able) to) (?:help|assist|comply|do that|provide|review|analy[sz]e|evaluate)\b/i;

export function readCompletion<T>({ text, cutOff, refused }: Completion, read: Reader<T>): Reading<T> {
  const answer = withoutReasoning(text);
  if (refused || REFUSAL.test(answer)) return { problem: "The model refused to answer." };
  const reading = answer ? read(answer, cutOff) : { problem: "The reply holds no answer." };
  return "problem" in reading && cutOff ? { problem: "The reply was cut off at the limit on output tokens." } : reading;
}

/** The limit for a second try, where reasoning used up the first. */
const raisedLimit = ({ maxOutputTokens }: LlmConfig) => Math.min(200_000, 4 * maxOutputTokens);

/** How a reply is asked for and read. `reminder` goes with the request for a repair. */
export type ReplyFormat<T> = { read: Reader<T>; reminder: string; schema?: ReplySchema };

/** Asks, and once more if the reply cannot be read. */
export async function ask<T>(
  caller: Caller,
  config: LlmConfig,
  system: string,
  turns: Turn[],
  { read, reminder, schema }: ReplyFormat<T>,
): Promise<T> {
  const request = {
    system,
    turns,
    schema: revisionOf(config) > 1 ? schema : undefined,
    maxOutputTokens: config.maxOutputTokens,
  };
  const first = await chat(caller, config, request);
  const reading = readCompletion(first, read);
  if ("value" in reading) return reading.value;
  const echo = withoutReasoning(first.text).slice(0, ECHO_LENGTH).toWellFormed();
  const second = await chat(caller, config, {
    ...request,
    ...(first.cutOff && (first.reasoned || !echo) && { maxOutputTokens: raisedLimit(config) }),
    turns: [
      ...turns,
      { role: "assistant", text: echo || "(no answer)" },
      { role: "user", text: `${reading.problem} Answer again, briefly. ${reminder}` },
    ],
  });
  const repaired = readCompletion(second, read);
  if ("value" in repaired) return repaired.value;
  throw new InvalidReply(repaired.problem, second.text || first.text);
}

/** For work that goes on without this answer. Null where no usable reply came. */
export function orNothing<T>(asking: Promise<T>): Promise<T | null> {
  return asking.catch((error: unknown) => {
    if (isNoAnswer(error)) return null;
    throw error;
  });
}

export function estimateAsking(config: LlmConfig, input: number, usualOutput: number): TokenEstimate {
  return {
    input,
    output: Math.min(usualOutput, config.maxOutputTokens),
    worstInput: 2 * input + REPAIR_TOKENS,
    worstOutput: config.maxOutputTokens + raisedLimit(config),
  };
}
