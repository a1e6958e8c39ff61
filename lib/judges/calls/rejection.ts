import { z } from "zod";
import { maybeJson } from "@/lib/core/json";
import { hideAddress } from "./address";
import { CallFailed, FatalJudgeError, InputTooLong, ParameterRefused } from "./errors";
import type { Reply } from "./post";

const NO_CREDIT =
  /insufficient[_ ](quota|credits?|funds|balance)|credit balance|billing_(hard_limit|not_active)|reached your specified .{0,20}usage limits/i;
const BAD_KEY = /api[_ ]key[_ ](not valid|invalid|expired)|pass a valid api key/i;
const UNKNOWN_MODEL =
  /model_not_found|(unknown|invalid|unsupported|no such|not a valid) model|\bmodel\b.{0,120}(not found|does not exist)/i;
const TOO_LONG =
  /context[_ ](length|size|window|limit)|max_tokens_exceeded|(prompt|input) is too long|maximum model length|too many (input )?tokens|input token count.{0,20} exceeds/i;
/** OpenAI's 429 for one request that is above the limit for a whole minute, which no wait helps. */
const OVER_RATE_LIMIT = /request too large/i;
/** OpenRouter's 402 while the requests under way have used up the credit that it sets aside. */
const IN_FLIGHT = /in_flight_budget/;
const NO_SCHEMA = /response_?format|json[_ ]schema|output_(config|format)|structured[_ ]output|guided[_ ]decoding/i;
const OTHER_LIMIT = /(unsupported|unrecognized|not supported).{0,120}max_completion_tokens/i;

const worded = z.object({ message: z.string() }).transform(({ message }) => message);
const said = z.union([z.string(), worded]);
const errorSchema = z.union([
  z.object({ error: said }).transform(({ error }) => error),
  z.object({ detail: said }).transform(({ detail }) => detail),
  worded,
]);
/** Gemini sends its error in a list, and OpenRouter sends a provider's as the first choice. */
const firstOf = <T>(item: z.ZodType<T>): z.ZodType<T> =>
  z.union([
    item,
    z.tuple([item], z.unknown()).transform(([first]) => first),
    z.object({ choices: z.tuple([item], z.unknown()) }).transform(({ choices }) => choices[0]),
  ]);
const messageSchema = firstOf(errorSchema);
const wrappedSchema = firstOf(z.object({ error: z.object({ code: z.number().min(400).max(599).catch(502) }) }));

/** Some gateways send 200 before the model has answered, and put the real status in the body. */
export function statusOf({ status, body }: Reply): number {
  if (status !== 200 || !body.includes('"error"')) return status;
  return wrappedSchema.safeParse(maybeJson(body)).data?.error.code ?? status;
}

/**
 * Throws what a status outside 2xx means, unless another try may help: then it returns the cause. `asked` is the wait
 * that the server asked for.
 */
export function transientCause(status: number, body: string, asked: number | null, endpoint: string): string {
  const head = body.slice(0, 4000);
  const message = hideAddress(messageSchema.safeParse(maybeJson(body)).data ?? head, endpoint)
    .replace(/\s+/g, " ")
    .trim()
    .slice(0, 400);
  const cause = message ? `HTTP ${status}: ${message}` : `HTTP ${status}`;
  const rejected = `The endpoint rejected the request (${cause})`;
  if (status < 400) throw new FatalJudgeError(`The endpoint redirects (HTTP ${status}). Give its final URL instead.`);
  if (status === 401 || (status === 400 && BAD_KEY.test(head)))
    throw new FatalJudgeError(`The endpoint refused the key (${cause})`);
  if (status === 402 && (asked !== null || IN_FLIGHT.test(head))) return cause;
  // A firewall or a guardrail objects to one trace, and the next may pass.
  if (status === 403) throw new CallFailed(`The endpoint denied this request (${cause})`);
  if (status === 402 || (status < 500 && NO_CREDIT.test(head)))
    throw new FatalJudgeError(`The account has no credit, or has reached its spending limit (${cause})`);
  if (status === 413 || (status === 429 ? OVER_RATE_LIMIT : TOO_LONG).test(head)) throw new InputTooLong(cause);
  if (status === 408 || status === 429) return cause;
  if (OTHER_LIMIT.test(head)) throw new ParameterRefused(rejected, "limit");
  if (status <= 501 && NO_SCHEMA.test(head)) throw new ParameterRefused(rejected, "schema");
  if (status === 404 || status === 405 || (status === 400 && UNKNOWN_MODEL.test(head)))
    throw new FatalJudgeError(`The endpoint does not know this model or URL (${cause})`);
  if (status >= 500) return cause;
  throw new CallFailed(rejected);
}

/** How long the server asks to be left alone; null if it does not say. */
export function retryAfterMs(headers: Reply["headers"]): number | null {
  const [ms, after] = [headers["retry-after-ms"], headers["retry-after"]];
  if (ms && Number(ms) >= 0) return Number(ms);
  if (typeof after !== "string" || !after) return null;
  const wait = Number.isNaN(Number(after)) ? Date.parse(after) - Date.now() : Number(after) * 1000;
  return Number.isNaN(wait) ? null : Math.max(0, wait);
}
