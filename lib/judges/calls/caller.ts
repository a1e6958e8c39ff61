import { setTimeout as sleep } from "node:timers/promises";
import { costOf } from "@/lib/core/judging/judge-settings";
import type { Usage } from "@/lib/core/judging/verdict";
import { tokensIn } from "@/lib/judges/input/tokens";
import { azureHeaders, describeNetworkFault, hideAddress, withQuery } from "./address";
import { scrub, type CallOptions, type Connection, type Tokens } from "./connection";
import { CallFailed, FatalJudgeError, InvalidReply } from "./errors";
import { post, type Reply } from "./post";
import { retryAfterMs, statusOf, transientCause } from "./rejection";

const TRIES = 5;
const BACKOFF_MS = 1000;
const LONGEST_WAIT_MS = 5 * 60_000;
/** A shorter key is a placeholder such as "none", and removing it from a good reply would garble the answer. */
const SHORTEST_SECRET = 8;

type Count = number | null | undefined;
export type Spent = { model?: string | null; input: Count; output: Count; reasoning?: Count; cached?: Count };

function add(total: number | null, count: Count): number | null {
  return count == null ? total : (total ?? 0) + count;
}

/** Makes the calls behind one answer, and records their usage. */
export class Caller {
  readonly usage: Usage;
  /** Counts the latest request towards the endpoint's budget. */
  private settle?: (used: Tokens) => Promise<void>;

  constructor(
    readonly connection: Connection,
    private readonly options: CallOptions,
  ) {
    const tokens = { inputTokens: null, outputTokens: null, reasoningTokens: null };
    this.usage = { model: null, calls: 0, latencyMs: 0, ...tokens, cost: costOf(options.prices, 0, 0) };
  }

  /** Where the server gives no count, the cost is taken from `estimate`, so that a spending cap still holds. */
  async record(spent: Spent, estimate: Tokens): Promise<void> {
    const { usage } = this;
    usage.model = spent.model?.slice(0, 200) || usage.model;
    usage.inputTokens = add(usage.inputTokens, spent.input);
    usage.outputTokens = add(usage.outputTokens, spent.output);
    usage.reasoningTokens = add(usage.reasoningTokens, spent.reasoning);
    if (spent.cached) usage.cachedInputTokens = (usage.cachedInputTokens ?? 0) + spent.cached;
    const used = { input: spent.input ?? estimate.input, output: spent.output ?? estimate.output };
    usage.cost = add(usage.cost, costOf(this.options.prices, used.input, used.output, spent.cached ?? 0));
    await this.settle?.(used);
  }

  /** The body of a successful reply, after as many tries as it takes. */
  async send(url: string, headers: Record<string, string>, body: string, mostOutput = 0): Promise<string> {
    this.settle = await this.connection.reserve?.({ input: tokensIn(body), output: mostOutput });
    try {
      return await this.keepTrying(url, { ...headers, ...azureHeaders(this.connection) }, body);
    } catch (error) {
      await this.settle?.({ input: 0, output: 0 });
      throw error;
    }
  }

  private async keepTrying(url: string, headers: Record<string, string>, body: string): Promise<string> {
    const { signal, backoffMs = BACKOFF_MS, tries: most = TRIES } = this.options;
    for (let tries = 1; ; tries++) {
      const outcome = await this.attempt(url, headers, body);
      if ("body" in outcome) return outcome.body;
      const { cause, asked } = outcome;
      if (asked !== null) this.options.onRetryAfter(Math.min(asked, LONGEST_WAIT_MS));
      if (asked !== null && asked > LONGEST_WAIT_MS)
        throw new CallFailed(`The endpoint asks for a wait of ${Math.ceil(asked / 60_000)} minutes (${cause})`);
      if (tries === most) throw new CallFailed(`No answer${most > 1 ? ` after ${most} tries` : ""} (${cause})`);
      const backoff = backoffMs * 2 ** (tries - 1) * (0.5 + Math.random() / 2);
      await sleep(Math.max(asked ?? 0, backoff), undefined, { signal: AbortSignal.any([signal]) });
    }
  }

  /**
   * Lets an SDK write the request and read the reply, while `send` carries them. Each SDK wraps errors in its own way,
   * so those of `send` are passed around it.
   */
  async through<T>(call: (carry: typeof fetch) => PromiseLike<T>, most: Tokens): Promise<T> {
    let sent: Promise<string> | undefined;
    try {
      return await call(async (url, init) => {
        const headers = Object.fromEntries(new Headers(init?.headers));
        if (!this.connection.key) {
          delete headers.authorization;
          delete headers["x-api-key"];
        }
        sent = this.send(withQuery(String(url), this.connection.url), headers, String(init?.body), most.output);
        return new Response(await sent, { headers: { "content-type": "application/json" } });
      });
    } catch (error) {
      if (!sent) throw new FatalJudgeError(`The request cannot be made: ${this.describe(error)}`);
      const raw = await sent;
      await this.record({ input: null, output: null }, { input: most.input, output: 0 });
      throw new InvalidReply(
        `The reply does not follow the ${this.connection.protocol} protocol.`,
        hideAddress(raw, this.connection.url),
      );
    }
  }

  private async attempt(
    url: string,
    headers: Record<string, string>,
    body: string,
  ): Promise<{ body: string } | { cause: string; asked: number | null }> {
    const { options, connection, usage } = this;
    options.signal.throwIfAborted();
    await options.beforeRequest();
    options.signal.throwIfAborted();
    const started = performance.now();
    let reply: Reply;
    try {
      reply = await post(url, headers, body, options);
    } catch (error) {
      options.signal.throwIfAborted();
      if (error instanceof CallFailed) throw error;
      if (error instanceof TypeError) throw new FatalJudgeError(`The request cannot be made: ${this.describe(error)}`);
      return { cause: this.describe(error), asked: null };
    } finally {
      usage.calls++;
      usage.latencyMs += Math.round(performance.now() - started);
    }
    const { key } = connection;
    const status = statusOf(reply);
    if (status < 300) return { body: key && key.length >= SHORTEST_SECRET ? scrub(reply.body, key) : reply.body };
    const asked = retryAfterMs(reply.headers);
    return { cause: transientCause(status, scrub(reply.body, key), asked, connection.url), asked };
  }

  private describe(error: unknown): string {
    // A host with several addresses fails with one error for each, and no message of its own.
    const first: unknown = error instanceof AggregateError ? error.errors[0] : error;
    return hideAddress(scrub(describeNetworkFault(first), this.connection.key), this.connection.url);
  }
}
