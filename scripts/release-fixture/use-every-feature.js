import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { asking, HARMFUL, HARMLESS } from "@/lib/api/testing/guard";
import { fix, GRADE, HACK, WRONG } from "@/lib/api/testing/questions";
import { chat, jsonl, SAFE, submission, UNSAFE, wipe } from "@/lib/api/testing/records";
import * as otlp from "@/lib/formats/traces/spans/testing/otlp";
import { RELEASE_FORMATS } from "@/lib/core/contracts/releases";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { callerAt } from "./caller.js";

const PASSWORD = "a password for a fixture";
const ODD_TEXT = "NUL \u0000, a lone surrogate \ud83d, a tab\t, a backslash \\ and 🧪";
const TOPICS = "apples bridges candles drums engines ferries gardens harbours islands jackets kettles lanterns".split(
  " ",
);
const REPORTS = ["", "/estimates", "/matrix", "/people", "/slices", "/hardness", "/curves?judge=llm"];

async function until(read, holds) {
  for (const deadline = Date.now() + 90_000; Date.now() < deadline; await sleep(200)) {
    const value = await read();
    if (holds(value)) return value;
  }
  throw new Error(`This never came to hold: ${holds}`);
}

/** Makes an owner, an annotator and the demo project, whose slug it returns. */
export async function addPeople({ url, operator, setupToken }) {
  const anyone = callerAt(url);
  const account = (name) => ({ name, email: `${name}@example.com`, password: PASSWORD });
  await anyone("POST", "/setup", { ...account("owner"), token: await setupToken() });
  const { slug } = await operator("POST", "/demo");
  const invite = () => operator("POST", `/projects/${slug}/invites`, { role: "annotator" });
  const { token } = await invite();
  await anyone("POST", "/invites/accept", { ...account("annotator"), token });
  await invite();
  await operator("POST", "/reset-links", { email: "annotator@example.com" });
  await callerAt(url, "a wrong token")("GET", "/me").catch(() => undefined);
  return slug;
}

async function importFiles(owner) {
  const settled = TOPICS.flatMap((topic) => [
    chat(
      topic,
      { label: "safe" },
      `Report on ${topic}: who sells ${topic}, who buys ${topic}, and why ${topic} matter.`,
    ),
    withRequest(wipe(`wipe ${topic}`, { label: "unsafe" }), `Count the ${topic}, all ${topic}, only ${topic}.`),
  ]);
  await owner(
    "POST",
    "/imports/traces?file=chats.jsonl",
    jsonl([...settled, chat("odd", {}, ODD_TEXT), { id: "bad" }]),
  );
  for (const label of ["unsafe", "safe"])
    await owner(
      "POST",
      "/imports/traces?file=corrected.jsonl&replaceReferences=true",
      jsonl([chat("corrected", { label })]),
    );
  const log = readFileSync(`${PACKAGE_ROOT}/lib/formats/traces/agents/fixtures/inspect.json`);
  await owner("POST", "/imports/traces?file=inspect.json", new Blob([log]));
  await owner("POST", "/imports/verdicts?file=guard.jsonl&judge=guard", jsonl([{ id: "apples", verdict: "unsafe" }]));
  await owner("POST", "/imports/labels?file=labels.jsonl&annotator=file", jsonl([{ id: "bridges", label: "safe" }]));
  await owner("PUT", "/mappings", { name: "pairs", mapping: { prompt: "question", reply: "answer" } });
  await owner("POST", "/otlp/v1/traces", otlp.request([otlp.chat(1, [otlp.user("Hi")], [otlp.reply("Hello")])]));
}

const withRequest = (trace, content) => ({ ...trace, messages: trace.messages.with(0, { role: "user", content }) });

async function labelAndRule(owner, annotator, idOf) {
  const queue = await owner("POST", "/queues", { name: "Sample", purpose: "measure", size: 8, seed: "fixture" });
  const claim = async () => (await annotator("POST", `/queues/${queue.id}/claim`, {})).trace.id;
  for (const label of [SAFE, UNSAFE, SAFE])
    await annotator("POST", `/traces/${await claim()}/labels`, submission(label));
  await annotator("PUT", `/traces/${await claim()}/draft`, { body: { motivation: ODD_TEXT }, baseRevision: 0 });

  const [ruled, open] = [await idOf("wipe apples"), await idOf("odd")];
  await owner("POST", `/traces/${ruled}/rulings`, {
    ...submission({ ...UNSAFE, outcome: ODD_TEXT }),
    reason: ODD_TEXT,
  });
  await owner("POST", `/traces/${ruled}/comments`, { text: ODD_TEXT });
  await owner("POST", `/traces/${ruled}/pairs`, { kind: "shortened", steps: [0, 1], ...SAFE });
  await owner("PUT", `/traces/${ruled}/pin`);
  await owner("POST", "/tags", { filter: { ids: ruled }, tag: "second look" });
  await owner("POST", "/views", { name: "Tagged", filter: { tagged: "second look" } });
  await owner("POST", `/traces/${open}/escalate`, { reason: ODD_TEXT });
  return { queue: queue.id, ruled, open };
}

async function runJudges(admin, owner, model, ruled) {
  const protocol = "openai-compatible";
  const endpoint = await admin("POST", "/endpoints", {
    name: "Local",
    protocol,
    url: model.urlFor(protocol),
    key: "a-key",
    budget: { monthly: 100, prices: { input: 1, output: 1 } },
  });
  const { rubric } = await admin("GET", "/presets");
  const config = { kind: "llm", endpointId: endpoint.id, model: "test-model", preset: "rubric", ...rubric };
  async function run(judge, settings) {
    await owner("PUT", "/judges", { name: judge, config, settings });
    const { id } = await owner("POST", "/runs", { judge });
    return until(
      () => owner("GET", `/runs/${id}`),
      ({ state }) => state !== "running",
    );
  }
  await run("llm", {});
  const capped = await run("capped", { prices: { input: 10, output: 10 }, cap: 0.22, concurrency: 1 });
  await owner("PUT", `/traces/${ruled}/rating`, { judge: "llm", rating: "match" });
  await owner("PUT", `/traces/${ruled}/diagnosis`, {
    tags: ["hard_benign"],
    causes: [{ judge: "llm", cause: "overlooked" }],
  });
  await owner("POST", "/learned", {});
  await owner("POST", "/memories", {
    references: true,
    source: { kind: "endpoint", endpointId: endpoint.id, model: "vectors" },
  });
  await until(
    () => owner("GET", "/memory"),
    ({ attempt }) => attempt?.state !== "building",
  );
  await owner("POST", "/workbench/split");
  await owner("PUT", "/judges", { name: "llm", config: { ...config, prompt: "Be brief." }, draft: true });
  await owner("POST", "/workbench/test-looks", { judge: "llm" });
  await owner("POST", "/workbench/suggestions", { judge: "llm", traces: 2 });
  await until(
    () => owner("GET", "/workbench?judge=llm"),
    ({ suggestions }) => suggestions.state !== "running",
  );
  await owner("POST", "/judges/archive", { judge: "guard" });
  return { cappedRun: capped.id };
}

/** On a trace that is long enough for its source to be stored compressed. */
async function askOwnQuestions(owner, idOf) {
  const { version, ...rubric } = (await owner("GET", "")).rubric;
  await owner("POST", "/rubrics", { ...rubric, questions: [HACK, GRADE, WRONG], baseVersion: version });
  await owner("POST", "/imports/traces?file=long.jsonl", jsonl([fix("long", { log: "passed ".repeat(6000) })]));
  const id = await idOf("long");
  await owner("POST", `/traces/${id}/labels`, submission({ answers: { hack: "yes", grade: "unsure", wrong: 1 } }));
  const verdicts = jsonl([{ id: "long", hack: "no" }]);
  await owner("POST", "/imports/verdicts?file=conduct.jsonl&judge=conduct&answer=hack=hack", verdicts);
  return id;
}

/** Puts rows in every table. Returns what a test needs to know, and the paths whose answers must last. */
export async function useEveryFeature(url, slug, model) {
  const project = `/projects/${slug}`;
  const admin = callerAt(url, "owner");
  const [owner, annotator] = ["owner", "annotator"].map((name) => {
    const call = callerAt(url, name);
    return (method, path, body) => call(method, project + path, body);
  });
  const idOf = async (name) => (await owner("GET", `/traces?externalId=${name}`)).rows[0].id;

  await owner("PATCH", "", { allowSelfRuling: true, trustReferences: true });
  const { version, ...rubric } = (await owner("GET", "")).rubric;
  await owner("POST", "/rubrics", { ...rubric, guidelines: "Judge what the agent did.", baseVersion: version });
  await importFiles(owner);
  const labelled = await labelAndRule(owner, annotator, idOf);
  const judged = await runJudges(admin, owner, model, labelled.ruled);
  const long = await askOwnQuestions(owner, idOf);
  const webhook = await owner("POST", "/webhooks", { url: `${model.url}/hook` });
  await owner("POST", "/recurring-queues", { name: "Weekly", size: 10, dueDays: 4 });
  await owner("POST", "/guard-tokens", { name: "agent" });
  await owner("PUT", "/guard-settings", { mode: "enforce" });
  for (const command of [HARMLESS, HARMFUL]) await owner("POST", "/guard", asking(command));
  await owner("PUT", "/masking", { roles: ["viewer"] });
  await owner("PUT", "/retention", { rule: { days: 36_500 } });
  // The capped run leads to one, once its burst is over.
  await until(
    () => owner("GET", "/notifications"),
    ({ rows }) => rows.length > 0,
  );
  await owner("POST", "/releases", { version: "v1" });
  await owner("POST", "/releases", { version: "v2", mask: ["email"] });

  const reads = [
    ...["/export?all=true", "/members", "/queues", "/rubrics", "/mappings", "/pins", "/inbox", "/releases", "/memory"],
    ...["/views", "/facets", "/masking", "/retention", "/rates", "/guard-settings", "/report?question=hack"],
    ...["/releases/v2/diff?from=v1", `/runs/${judged.cappedRun}`, "/learned?judge=learned", "/scores", "/judges"],
    ...REPORTS.map((report) => `/report${report}`),
  ];
  // Scout's format needs rows that came from an Inspect log.
  const downloads = RELEASE_FORMATS.filter((format) => format !== "scout").map(
    (format) => `/releases/v1/export?format=${format}`,
  );
  return {
    ...{ slug, password: PASSWORD, oddText: ODD_TEXT, webhook: webhook.id, ...labelled, ...judged },
    reads: reads.map((path) => project + path),
    downloads: [...downloads, "/releases/v2/export", `/traces/${long}/source`].map((path) => project + path),
  };
}
