import { request as httpRequest } from "node:http";
import { request as httpsRequest } from "node:https";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";
import { getProxyForUrl } from "proxy-from-env";
import { keepRecent } from "@/lib/core/keep-recent";
import { CallFailed } from "./errors";

export const MAX_REPLY_BYTES = 4 * 1024 * 1024;

export type Reply = { status: number; headers: NodeJS.Dict<string | string[]>; body: string };

const tunnelThrough = keepRecent(4, (proxy) => new HttpsProxyAgent(proxy, { keepAlive: true }));
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Follows `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. No proxy could reach a model that runs on this machine. */
function agentFor({ href, protocol, hostname }: URL) {
  const proxy = getProxyForUrl(href);
  if (!proxy) return undefined;
  if (protocol === "https:") return tunnelThrough(proxy);
  return LOOPBACK.test(hostname) ? undefined : new HttpProxyAgent(proxy);
}

/**
 * One request, with a deadline for the whole reply. Not `fetch`, which gives up on a slow model after five minutes
 * whatever the timeout. Redirects are not followed, so a key goes only to the URL that it was saved for.
 */
export function post(
  url: string,
  headers: Record<string, string>,
  body: string,
  { timeoutMs, signal }: { timeoutMs: number; signal: AbortSignal },
): Promise<Reply> {
  return new Promise((resolve, reject) => {
    const target = new URL(url);
    const request = (target.protocol === "https:" ? httpsRequest : httpRequest)(target, {
      method: "POST",
      headers,
      agent: agentFor(target),
    });
    // A signal that many requests share would warn of a leak if each listened to it directly.
    const cancelled = AbortSignal.any([signal]);
    const timer = setTimeout(() => fail(new Error(`no reply within ${timeoutMs / 1000} s`)), timeoutMs);
    const abort = () => fail(signal.reason);
    function release() {
      clearTimeout(timer);
      cancelled.removeEventListener("abort", abort);
    }
    function fail(error: unknown) {
      release();
      reject(error);
      request.destroy();
    }
    cancelled.addEventListener("abort", abort);
    request.on("error", fail);
    request.on("response", (response) => {
      const chunks: Buffer[] = [];
      let size = 0;
      response.on("error", fail);
      response.on("data", (chunk: Buffer) => {
        size += chunk.length;
        if (size <= MAX_REPLY_BYTES) chunks.push(chunk);
        else fail(new CallFailed(`The reply is larger than ${MAX_REPLY_BYTES / 2 ** 20} MiB.`));
      });
      response.on("end", () => {
        release();
        const status = response.statusCode ?? 0;
        resolve({ status, headers: response.headers, body: Buffer.concat(chunks).toString() });
      });
    });
    request.end(body);
  });
}
