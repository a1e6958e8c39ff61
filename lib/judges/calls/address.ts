import { messageOf } from "@/lib/core/errors";
import type { Connection } from "./connection";

/** The URL that an API's paths are added to. Providers' consoles often give a whole request's URL, with a query. */
export function baseOf(endpoint: string): string {
  const { origin, pathname } = new URL(endpoint);
  return origin + pathname.replace(/\/+$/, "").replace(/\/chat\/completions$/, "");
}

/** A request's URL with the endpoint's query, such as Azure's `api-version`. */
export const withQuery = (url: string, endpoint: string) => url + new URL(endpoint).search;

/** Azure takes a key in a header of its own, and reads `Authorization` as an Entra token. */
export function azureHeaders({ url, key }: Connection): Record<string, string> {
  const { hostname, searchParams } = new URL(url);
  return key && (hostname.endsWith(".azure.com") || searchParams.has("api-version")) ? { "api-key": key } : {};
}

/** A shorter path is a version such as `/v1`, which tells nothing. */
const SHORTEST_PATH = 8;

/** Removes an endpoint's address from an error, since only administrators may know it. */
export function hideAddress(text: string, endpoint: string): string {
  const { origin, host, hostname, search } = new URL(endpoint);
  const path = baseOf(endpoint).slice(origin.length);
  return [origin + path, origin, host, hostname, search.slice(1), path.length >= SHORTEST_PATH ? path : ""]
    .filter(Boolean)
    .reduce((clean, part) => clean.replaceAll(part, "[endpoint]"), text);
}

const NETWORK_FAULTS = new Map([
  ["ECONNREFUSED", "the connection was refused"],
  ["ECONNRESET", "the connection was lost"],
  ["ENOTFOUND", "the host name is not known"],
  ["EAI_AGAIN", "the host name could not be looked up"],
  ["ETIMEDOUT", "the connection timed out"],
]);

/** Node's own messages name the host, its IP address or the proxy, so only their code is passed on. */
export function describeNetworkFault(error: unknown): string {
  const code = error instanceof Error && "code" in error ? String(error.code) : null;
  if (code === null) return messageOf(error);
  return `${NETWORK_FAULTS.get(code) ?? "the request failed"}: ${code}`;
}
