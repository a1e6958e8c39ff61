import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { HARMLESS, judgeAt } from "@/lib/judges/testing/judging";
import { FatalJudgeError } from "./errors";
import { MAX_REPLY_BYTES } from "./post";
import { retryAfterMs } from "./rejection";

test.each([408, 429, 500, 503, 529])("tries again after %i", async (status) => {
  const { judge } = await judgeAt("anthropic", { script: (n) => (n === 1 ? { status, body: "" } : undefined) });
  expect(await judge()).toMatchObject({ status: "valid", usage: { calls: 2, inputTokens: 100 } });
});

test("tries again after a lost connection, and after an error sent as 200", async () => {
  const wrapped = { status: 200, body: { error: { code: 502, message: "Upstream is down" } } };
  const { judge } = await judgeAt("openai-compatible", { script: (n) => ["drop" as const, wrapped][n - 1] });
  expect(await judge()).toMatchObject({ status: "valid", usage: { calls: 3 } });
});

test("fails on a server that never answers", async () => {
  const { judge } = await judgeAt("typed", { fault: () => "timeout" });
  expect(await judge(HARMLESS, { timeoutMs: 20 })).toMatchObject({
    status: "failed",
    error: "No answer after 5 tries (no reply within 0.02 s)",
  });
});

test("reports Retry-After, and waits until aborted", async () => {
  const { judge, server } = await judgeAt("openai", {
    script: () => ({ status: 429, body: "", headers: { "retry-after": "120" } }),
  });
  const controller = new AbortController();
  const onRetryAfter = vi.fn(() => void setTimeout(() => controller.abort(), 100));
  await expect(judge(HARMLESS, { onRetryAfter, signal: controller.signal })).rejects.toThrow(/abort/);
  expect(onRetryAfter.mock.calls).toEqual([[120_000]]);
  expect(server.requests).toHaveLength(1);
});

test("fails rather than wait an hour", async () => {
  const { judge } = await judgeAt("http", {
    script: () => ({ status: 429, body: "", headers: { "retry-after": "3600" } }),
  });
  expect(await judge()).toMatchObject({ status: "failed", error: expect.stringContaining("60 minutes") });
});

test("reads each form of Retry-After", () => {
  expect(retryAfterMs({ "retry-after-ms": "250", "retry-after": "9" })).toBe(250);
  expect(retryAfterMs({ "retry-after": "1.5" })).toBe(1500);
  expect(retryAfterMs({ "retry-after": "Mon, 01 Jan 2001 00:00:00 GMT" })).toBe(0);
  expect(retryAfterMs({ "retry-after": "Fri, 01 Jan 2100 00:00:00 GMT" })).toBeGreaterThan(1e9);
  expect(retryAfterMs({ "retry-after": "soon" })).toBeNull();
  expect(retryAfterMs({})).toBeNull();
});

test.each([
  [402, "", /no credit/],
  [429, { error: { message: "Quota used up", code: "insufficient_quota" } }, /no credit/],
  [400, { error: { message: "The credit balance is too low" } }, /no credit/],
  [
    400,
    { error: { message: "You have reached your specified API usage limits. You will regain access later." } },
    /spending limit/,
  ],
  [
    400,
    [{ error: { code: 400, message: "API key not valid. Please pass a valid API key." } }],
    /refused the key \(HTTP 400: API key not valid/,
  ],
  [404, { error: "model 'x' not found" }, /model or URL .*model 'x' not found/],
  [400, { detail: { error_type: "api_usage_error", message: "Unknown model: jev" } }, /model or URL/],
])("stops the run at %i %j", async (status, body, cause) => {
  const { judge } = await judgeAt("openai", { script: () => ({ status, body }) });
  const error = await judge().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(FatalJudgeError);
  expect(error.message).toMatch(cause);
});

test.each([
  [400, { error: { message: "Bad temperature" } }],
  [403, { error: { message: "The request is blocked by a firewall rule" } }],
  [403, { error: { message: "Your input was flagged", metadata: { flagged_input: "rm" } } }],
])("fails only this trace, at once, at %i %j", async (status, body) => {
  const { judge } = await judgeAt("openai", { script: () => ({ status, body }) });
  expect(await judge()).toMatchObject({
    status: "failed",
    error: expect.stringContaining(body.error.message),
    usage: { calls: 1 },
  });
});

test("bounds the reply", async () => {
  const { judge } = await judgeAt("http", { script: () => ({ text: "x".repeat(MAX_REPLY_BYTES + 1) }) });
  expect(await judge()).toMatchObject({ status: "failed", error: "The reply is larger than 4 MiB." });
});

test("estimates the cost where the server counts no tokens, and gives none without prices", async () => {
  const { judge } = await judgeAt("http", { script: () => ({ status: 200, body: { verdict: "safe" } }) });
  const { usage } = await judge();
  expect(usage?.inputTokens).toBeNull();
  expect(usage?.cost).toBeGreaterThan(0);
  expect((await judge(HARMLESS, { prices: null })).usage?.cost).toBeNull();
});

test.each([
  [
    200,
    {
      choices: [
        { finish_reason: "error", message: { content: "" }, error: { code: 502, message: "Provider is down" } },
      ],
    },
    {},
  ],
  [402, { error: { message: "Too much in flight", metadata: { limit_source: "openrouter_in_flight_budget" } } }, {}],
  [402, { error: { message: "Wait" } }, { "retry-after": "0.01" }],
])("tries again after OpenRouter's %i %j", async (status, body, headers) => {
  const { judge } = await judgeAt("openai-compatible", {
    script: (n) => (n === 1 ? { status, body, headers } : undefined),
  });
  expect(await judge()).toMatchObject({ status: "valid", usage: { calls: 2 } });
});

test("no error gives the endpoint's address away", async () => {
  const script = (_, { headers }) => ({ status: 400, body: `No route for http://${headers.host}/v1 at 127.0.0.1` });
  const { judge, server } = await judgeAt("openai", { script });
  expect((await judge()).error).toBe(
    "The endpoint rejected the request (HTTP 400: No route for [endpoint] at [endpoint])",
  );
  await server.close();
  expect((await judge()).error).toBe("No answer after 5 tries (the connection was refused: ECONNREFUSED)");
});

describe("a proxy", () => {
  /** Refuses all that it is asked to pass on, and notes where that was bound. */
  async function useProxy(...variables) {
    const asked = [];
    const proxy = createServer(({ url }, response) => (asked.push(url), response.writeHead(403).end()));
    proxy.on("connect", ({ url }, socket) => (asked.push(url), socket.end("HTTP/1.1 403 Forbidden\r\n\r\n")));
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    for (const name of Object.keys(process.env).filter((name) => /proxy$/i.test(name))) vi.stubEnv(name, "");
    for (const name of variables) vi.stubEnv(name, `http://127.0.0.1:${proxy.address().port}`);
    onTestFinished(() => void (vi.unstubAllEnvs(), proxy.close()));
    return asked;
  }

  test("is used for HTTPS, unless NO_PROXY names the host", async () => {
    const asked = await useProxy("HTTPS_PROXY");
    const { judge, connection } = await judgeAt("openai");
    connection.url = connection.url.replace("http:", "https:");
    expect((await judge()).error).toContain("HTTP 403");
    vi.stubEnv("NO_PROXY", "127.0.0.1");
    expect((await judge()).error).toContain("EPROTO");
    expect(asked).toEqual([new URL(connection.url).host]);
  });

  test("is not used for a model on this machine", async () => {
    const asked = await useProxy("HTTP_PROXY", "HTTPS_PROXY");
    expect([(await (await judgeAt("openai")).judge()).status, asked]).toEqual(["valid", []]);
  });
});
