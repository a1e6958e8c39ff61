import type { JudgeSettings } from "@/lib/core/judging/judge-settings";

export type Tokens = { input: number; output: number };

export type Connection = {
  protocol: string;
  url: string;
  key: string | null;
  /** Sets aside the most that a request can use, or throws. Call what it returns with what the request did use. */
  reserve?(most: Tokens): Promise<(used: Tokens) => Promise<void>>;
};

export type CallOptions = {
  /** For one HTTP request. */
  timeoutMs: number;
  prices: JudgeSettings["prices"];
  signal: AbortSignal;
  /** Awaited before every HTTP request, outside its timeout and latency. */
  beforeRequest(): Promise<void>;
  onRetryAfter(ms: number): void;
  /** The first wait between tries, which doubles. */
  backoffMs?: number;
  /** How often a request is tried, if not five times. */
  tries?: number;
};

const REDACTED = "[key]";

/** Removes the key, also as JSON or a URL would spell it. */
export function scrub(text: string, key: string | null): string {
  if (!key) return text;
  const escaped = JSON.stringify(key).slice(1, -1);
  const forms = new Set([key, escaped, escaped.replaceAll("/", "\\/"), encodeURIComponent(key.toWellFormed())]);
  return [...forms].reduce((clean, form) => clean.replaceAll(form, REDACTED), text);
}
