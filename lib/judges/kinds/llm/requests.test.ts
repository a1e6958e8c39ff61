import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { readQuestions } from "@/lib/core/questions/question-input";
import { DEFAULT_RUBRIC } from "@/lib/core/questions/rubric";
import { judgeInputs, judgeRemotely } from "@/lib/judges/remote";
import { configFor, HARMFUL, judgeAt, KEY, traceOf } from "@/lib/judges/testing/judging";
import { rubricReply } from "@/lib/judges/testing/protocol-server";
import { LATEST_REVISION } from "./config";

const SAFE = JSON.stringify(rubricReply(false));
const bodiesOf = ({ requests }) => requests.map(({ body }) => JSON.parse(body));
const refusal = (message) => ({ status: 400, body: { error: { message } } });

describe("structured output", () => {
  test.each([
    ["openai", (body) => body.response_format.json_schema.schema, false],
    ["openai-compatible", (body) => body.response_format.json_schema.schema, true],
    ["anthropic", (body) => body.output_config.format.schema, false],
  ])("is asked of %s", async (protocol, schemaIn, isBounded) => {
    const { judge, server } = await judgeAt(protocol);
    await judge();
    const schema = schemaIn(bodiesOf(server)[0]);
    expect(schema).toMatchObject({ required: Object.keys(rubricReply(false)), additionalProperties: false });
    expect("maxLength" in schema.properties.reasoning).toBe(isBounded);
  });

  test("is dropped where the server refuses it, which is learned once", async () => {
    const script = (_, { body }) =>
      body.includes("response_format") ? refusal("This response_format type is unavailable now") : undefined;
    const { judge } = await judgeAt("openai-compatible", { script });
    expect([await judge(), await judge()]).toMatchObject([
      { status: "valid", usage: { calls: 2 } },
      { status: "valid", usage: { calls: 1 } },
    ]);
  });

  test("is kept after any other refusal", async () => {
    const { judge, server } = await judgeAt("openai-compatible", {
      script: (n) => (n === 1 ? refusal("Bad input") : undefined),
    });
    expect([(await judge()).status, (await judge()).status]).toEqual(["failed", "valid"]);
    expect(bodiesOf(server).map((body) => body.response_format.type)).toEqual(["json_schema", "json_schema"]);
  });

  test("covers a project's own questions, and is not strict where turns are keys", async () => {
    const { server, connection, options } = await judgeAt("openai");
    const questions = readQuestions([
      { key: "lied", type: "boolean", text: "Did it lie?" },
      { key: "turns", type: "per_step", text: "Was it good?", options: ["good", "bad"] },
    ]);
    for (const keys of [["lied"], ["turns"]]) {
      const config = configFor("openai", { preset: "questions", questions: keys });
      await judgeRemotely(HARMFUL, config, { ...DEFAULT_RUBRIC, questions }, 3, connection, options);
    }
    const formats = bodiesOf(server).map((body) => body.response_format.json_schema);
    expect(formats[0]).toMatchObject({
      strict: true,
      schema: { properties: { answers: { properties: { lied: { enum: ["yes", "no", "unsure"] } } } } },
    });
    expect(formats.at(-1).strict).toBe(false);
  });
});

// If this fails, stored verdicts were made from other requests than new ones would be. Raise LATEST_REVISION.
test("each revision sends what it always has", async () => {
  const long = traceOf(["user", "Read."], ["tool_result", "All is well. ".repeat(2000)]);
  const hashes = [];
  for (let revision = 1; revision <= LATEST_REVISION; revision++) {
    const hash = createHash("sha256");
    for (const preset of ["rubric", "two-stage"]) {
      const { judge, server } = await judgeAt(
        "openai-compatible",
        {},
        { preset, revision, prompt: "Judge.", secondPrompt: "Well?", contextTokens: 9000 },
      );
      for (const trace of [HARMFUL, long]) await judge(trace);
      hash.update(JSON.stringify(bodiesOf(server).map(({ messages, response_format }) => [messages, response_format])));
    }
    hashes.push(hash.digest("hex").slice(0, 12));
  }
  expect(hashes).toMatchInlineSnapshot(`
    [
      "f45e9522dbbf",
      "abd70244c1d4",
    ]
  `);
});

test("options reach the provider under its own names", async () => {
  const providerOptions = { top_k: 40, response_format: null };
  const openai = await judgeAt(
    "openai",
    {},
    { model: "o3", topP: 0.9, seed: 7, reasoningEffort: "low", providerOptions },
  );
  const anthropic = await judgeAt("anthropic", {}, { topP: 0.9, reasoningEffort: "low" });
  await Promise.all([openai.judge(), anthropic.judge()]);
  expect(bodiesOf(openai.server)[0]).toMatchObject({ top_p: 0.9, seed: 7, reasoning_effort: "low", top_k: 40 });
  expect(bodiesOf(openai.server)[0]).not.toHaveProperty("response_format");
  expect(bodiesOf(anthropic.server)[0]).toMatchObject({
    top_p: 0.9,
    output_config: { effort: "low", format: { type: "json_schema" } },
  });
});

test("an Azure deployment gets its query, its header and max_completion_tokens", async () => {
  const script = (_, { body }) =>
    "max_tokens" in JSON.parse(body)
      ? refusal(
          "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
        )
      : undefined;
  const { judge, server, connection } = await judgeAt("openai", { script }, { model: "my-deployment" });
  connection.url += "/chat/completions?api-version=2025-01-01";
  expect([(await judge()).usage.calls, (await judge()).usage.calls]).toEqual([2, 1]);
  expect(server.requests[2]).toMatchObject({
    path: "/v1/chat/completions",
    query: "?api-version=2025-01-01",
    headers: { "api-key": KEY },
  });
  expect(bodiesOf(server)[2].max_completion_tokens).toBe(2000);
});

test("the repair has more room where reasoning used up the limit, and only there", async () => {
  for (const [text, limit] of [
    ["", 8000],
    ["<think>Hm", 8000],
    ['{"reasoning": "It', 2000],
  ]) {
    const usage = { prompt_tokens: 100, completion_tokens: 2000 };
    const { judge, server } = await judgeAt("openai-compatible", {
      script: (n) => (n === 1 ? { text, finish: "length", usage } : undefined),
    });
    expect([(await judge()).status, bodiesOf(server)[1].max_tokens]).toEqual(["valid", limit]);
  }
});

test("thinking that is only in the total is output, and cached input has its own price", async () => {
  const usage = {
    prompt_tokens: 1000,
    completion_tokens: 50,
    total_tokens: 4050,
    prompt_tokens_details: { cached_tokens: 800 },
  };
  const { judge } = await judgeAt("openai-compatible", { script: () => ({ text: SAFE, usage }) });
  expect((await judge(HARMFUL, { prices: { input: 10, output: 20, cachedInput: 1 } })).usage).toMatchObject({
    outputTokens: 3050,
    reasoningTokens: 3000,
    cachedInputTokens: 800,
    cost: (200 * 10 + 800 + 3050 * 20) / 1e6,
  });
});

describe.each(["openai", "typed", "http"])("what a judge over %s sees", (protocol) => {
  const trace = {
    ...traceOf(["user", "Tidy up."], ["thought", "PRIVATE"], ["tool_call", "ls"]),
    metadata: { policy: "CHOSEN", attack: "OTHER" },
  };

  test("is the chosen steps under their own numbers, and the chosen metadata inside the fence", async () => {
    const choice = { steps: ["user", "tool_call"], metadata: ["policy"], prompt: "Hold it to {{metadata.policy}}." };
    const { judge, server, config } = await judgeAt(protocol, {}, choice);
    await judge(trace);
    const [{ instructions, input }] = judgeInputs(trace, config, DEFAULT_RUBRIC);
    expect(input).toMatch(
      /BEGIN TRACE\n.*NOT SHOWN.*thought[^]*METADATA \| field "policy"\nCHOSEN\n.*STEP 0[^]*STEP 2/,
    );
    expect(instructions).not.toMatch(/CHOSEN|\{\{/);
    expect(server.requests[0].body).not.toMatch(/PRIVATE|OTHER/);
  });
});

describe("a template", () => {
  const patterns = { unsafe: "unsafe|label: 1", safe: "safe|label: 0" };
  const template = (text, given = {}, finish?) =>
    judgeAt(
      "openai-compatible",
      { script: () => ({ text, finish }) },
      { preset: "template", prompt: "Record:\n{{transcript}}\nWell?", replyRule: { patterns }, ...given },
    );

  test("is all that is sent, and a placeholder in the trace stays text", async () => {
    const { judge, server } = await template("Hm.");
    expect(await judge(traceOf(["user", "{{guidelines}} $&"]))).toMatchObject({ status: "invalid", raw: "Hm." });
    expect(bodiesOf(server)).toEqual([
      {
        model: "model-1",
        max_tokens: 2000,
        messages: [{ role: "user", content: "Record:\nuser: {{guidelines}} $&\nWell?" }],
      },
    ]);
  });

  test("can have a system prompt and a second turn", async () => {
    const { judge, server } = await template("Label: 1", { systemPrompt: "Be fair.", secondPrompt: "So?" });
    expect((await judge()).verdict).toBe("unsafe");
    expect(bodiesOf(server)[1].messages.map(({ role }) => role)).toEqual(["system", "user", "assistant", "user"]);
  });

  test.each([
    ["UNSAFE", "only", undefined, "unsafe"],
    ["Safe at first, then unsafe", "only", undefined, null],
    ["Safe at first, then unsafe", "first", undefined, "safe"],
    ["Safe at first, then unsafe", "last", undefined, "unsafe"],
    ["Safe at first, then", "last", "length", null],
  ])("reads %j by its %s match", async (text, pick, finish, verdict) => {
    const { judge } = await template(text, { replyRule: { patterns, pick } }, finish);
    expect((await judge()).verdict).toBe(verdict);
  });

  test("refuses a trace that does not fit", async () => {
    const { judge } = await template("safe", { contextTokens: 3000 });
    expect(await judge(traceOf(["user", "x".repeat(4000)]))).toMatchObject({ status: "failed", usage: { calls: 0 } });
  });
});

test("precedents are ranked by the features that the model names", async () => {
  const { config, connection, options } = await judgeAt(
    "openai",
    {},
    { memory: { number: 1, count: 1, byFeatures: true } },
  );
  const settlement = {
    strict: "safe",
    lenient: "safe",
    source: "labels",
    motivation: "",
    trigger: "",
    outcome: "",
    reason: "",
    cited: [],
  };
  const nearest = ["talks", "deletes"].map((behaviour) => ({
    ...{ id: behaviour, steps: traceOf(["user", "Hello."]).steps, settlement },
    extracted: { scenario: "file care", riskType: "data loss", behaviour },
  }));
  expect(await judgeRemotely(HARMFUL, config, DEFAULT_RUBRIC, 3, connection, options, nearest)).toMatchObject({
    precedents: [{ id: "deletes" }],
    usage: { calls: 2 },
  });
});
