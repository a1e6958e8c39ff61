import { request as http, type IncomingMessage } from "node:http";
import { request as https } from "node:https";
import type { Attempt } from "@/lib/core/contracts/webhooks";
import { retryAfterMs } from "@/lib/judges/calls/rejection";
import { isPrivateLiteral, lookupPublic, PRIVATE_REFUSAL } from "./addresses";

const TIMEOUT_MS = 15_000;
const KEPT_BYTES = 1024;

export type Outcome = Omit<Attempt, "at"> & { retryAfterMs?: number };
type Options = { headers: Record<string, string>; allowPrivate: boolean; timeoutMs?: number };

async function readStart(response: IncomingMessage): Promise<string> {
  let start = Buffer.alloc(0);
  try {
    for await (const chunk of response as AsyncIterable<Buffer>) {
      start = Buffer.concat([start, chunk]);
      if (start.length >= KEPT_BYTES) break;
    }
  } catch {
    // The status has come, and it alone decides.
  }
  return start.subarray(0, KEPT_BYTES).toString("utf8");
}

/** One attempt. It follows no redirect, and the time limit covers all of it. */
export async function post(target: string, body: string, options: Options): Promise<Outcome> {
  const { headers, allowPrivate, timeoutMs = TIMEOUT_MS } = options;
  const url = new URL(target);
  if (!allowPrivate && isPrivateLiteral(url)) return { status: null, text: PRIVATE_REFUSAL };
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const settings = {
        method: "POST",
        headers: { ...headers, "content-type": "application/json", "user-agent": "Tribunal" },
        // A pooled socket would skip the lookup, and so the check.
        agent: false,
        lookup: allowPrivate ? undefined : lookupPublic,
        signal,
      };
      (url.protocol === "https:" ? https : http)(url, settings, resolve).on("error", reject).end(body);
    });
    const wait = retryAfterMs({ "retry-after": response.headers["retry-after"] ?? "" });
    return {
      status: response.statusCode ?? null,
      text: await readStart(response),
      ...(wait !== null && { retryAfterMs: wait }),
    };
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    const text = signal.aborted ? `No answer within ${timeoutMs / 1000} s.` : message || code;
    return { status: null, text: text ?? "The connection failed." };
  }
}
