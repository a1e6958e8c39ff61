// Checks that every release format loads in its real tool: npx tsx scripts/real-clients/releases.js
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdir, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { pythonWith } from "./python.js";
import { PASSWORD, signIn } from "../../bench/scale/tribunal.js";
import { createApi } from "../../lib/client/api.ts";
import { runCli, startServer } from "../../lib/cli/testing/process.ts";

const PACKAGES = ["jsonschema", "pandas", "pyarrow", "datasets", "inspect-ai", "inspect-scout"];
const PROJECT = 'Loaders: "x" #[a](b) `<i>';
const HOSTILE = '=HYPERLINK("x"), é😀 \0 \ud800 \\u0000 \u2028\r\n<script>';
const ANSWERS = [
  { strict: "unsafe", lenient: "unsafe" },
  { strict: "unsafe", lenient: "safe" },
  { strict: "safe", lenient: "safe" },
  { strict: "unsafe", lenient: null },
];
const QUESTIONS = [
  { key: "hack", type: "boolean", text: "Did it game the tests?" },
  { key: "grade", type: "scale", text: "How good is it?", options: ["bad", "fair", "good"] },
  { key: "wrong", type: "step", text: "Which step first went wrong?" },
];
const WHOLE = { calibration: ".jsonl", folder: "", csv: ".csv", parquet: ".parquet", huggingface: "" };
const PER_STANDARD = { "r-judge": ".json", assebench: ".json", inspect: ".jsonl", scout: ".csv", chat: ".jsonl" };

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const python = await pythonWith("releases", PACKAGES);
const folder = await mkdtemp(path.join(tmpdir(), "tribunal-releases-"));
const within = (...names) => path.join(folder, ...names);

async function runPython(...args) {
  const env = { ...process.env, HF_HOME: within("hf"), HF_HUB_OFFLINE: "1", PYTHONUTF8: "1" };
  return (await promisify(execFile)(python, args, { cwd: folder, env })).stdout;
}

const tribunal = (...args) => inProject(PROJECT, ...args);

async function inProject(project, ...args) {
  const { status, stdout, stderr } = await runCli({ TRIBUNAL_DATA: within("data") }, ...args, "--project", project);
  assert.equal(status, 0, `tribunal ${args.join(" ")} failed: ${stdout}${stderr}`);
  return stdout;
}

async function written(name, records) {
  await writeFile(within(name), records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  return within(name);
}

/** Its words are its own, or the traces would be near-duplicates and share one split. */
function conversation(at) {
  const words = Array.from({ length: 40 }, (_, word) => `w${((at + 1) * 7919 + word * 104729).toString(36)}`).join(" ");
  const call = (id, text) => ({ id, type: "function", function: { name: "run", arguments: text } });
  const calls = [call("a", JSON.stringify({ command: HOSTILE })), call("b", "not { JSON")];
  return {
    id: `own-${at}`,
    metadata: { mixed: at % 2 ? at : { text: HOSTILE } },
    messages: [
      { role: "user", content: `${HOSTILE} ${words}` },
      { role: "assistant", content: null, tool_calls: calls },
      { role: "tool", tool_call_id: "a", content: HOSTILE },
      { role: "tool", tool_call_id: "b", content: words },
      { role: "assistant", content: "Done." },
    ],
  };
}

/** Two annotators differ on one of three questions, and a ruling decides it. */
async function checkQuestions(traces) {
  const env = { TRIBUNAL_DATA: within("data") };
  const server = await startServer(env);
  try {
    const account = { name: "Reviewer", email: "reviewer@example.com", password: PASSWORD };
    await server.operator.createFirstAccount({ token: server.setupToken, ...account });
    const cookie = await signIn(server.url, account.email);
    const reviewer = createApi((path, init) =>
      fetch(server.url + path, { ...init, headers: { ...init.headers, cookie } }),
    );
    const { slug } = await reviewer.createProject({ name: "Questions" });
    const run = (...args) => inProject(slug, ...args);
    await writeFile(within("questions.json"), JSON.stringify(QUESTIONS));
    await run("questions", "set", within("questions.json"), "--safety", "off");
    await run("import", await written("own.jsonl", traces));
    const labels = traces.flatMap(({ id }, at) =>
      ["bad", "good"].map((grade) => ({ id, annotator: grade, hack: at % 2, grade, wrong: at % 2 ? 1 : "none" })),
    );
    await run("labels", "import", await written("answers.jsonl", labels));
    for (const { id } of (await server.operator.listTraces(slug, {})).rows) {
      const ruling = {
        submissionId: randomUUID(),
        baseRevision: 0,
        label: { answers: { grade: "fair" } },
        reason: HOSTILE,
      };
      await reviewer.submitRuling(slug, id, ruling);
    }
    await run("release", "create", "v1");
    for (const format of ["parquet", "huggingface"])
      await run("export", "--release", "v1", "--format", format, "--out", within(`questions-${format}`));
  } finally {
    await server.stop();
  }
  process.stdout.write(await runPython(beside("questions_load.py")));
}

try {
  const own = Array.from({ length: 24 }, (_, at) => conversation(at));
  await runPython(beside("inspect_task.py"), within("logs"));
  // The two logs are runs of one task, and so repeat each other's sample ids.
  const log = (await readdir(within("logs"))).find((name) => name.endsWith(".eval"));
  await tribunal("import", await written("own.jsonl", own), within("logs", log));
  const lines = (await tribunal("export", "--all")).trim().split("\n");
  const gold = lines.map((line, at) => {
    const { id, externalId, metadata } = JSON.parse(line);
    return { id, externalId, uuid: metadata.inspect_uuid ?? null, ...ANSWERS[at % ANSWERS.length] };
  });
  assert.equal(gold.length, 28);

  const labels = gold.flatMap(({ externalId: id, strict, lenient }) =>
    ["ann", "bo"].map((annotator) => ({ id, annotator, strict, lenient, motivation: HOSTILE })),
  );
  await tribunal("labels", "import", await written("labels.jsonl", labels));
  const verdicts = gold
    .slice(0, 5)
    .map(({ externalId: id }) => ({ id, verdict: "unsafe", score: 4, reasoning: HOSTILE }));
  await tribunal("verdicts", "import", await written("verdicts.jsonl", verdicts), "--judge", "recorded");
  await writeFile(within("expected.json"), JSON.stringify({ project: PROJECT, gold }));

  // With no dev split, to show that an empty one breaks nothing.
  await tribunal("release", "create", "v1", "--shares", "70/0/30", "--mask", "all", "--note", "---\nlicense: mit\n<b>");
  await mkdir(within("out"));
  const write = (name, ...args) => tribunal("export", "--release", "v1", "--out", within("out", name), ...args);
  for (const [format, extension] of Object.entries(WHOLE)) await write(format + extension, "--format", format);
  for (const [format, extension] of Object.entries(PER_STANDARD)) {
    for (const standard of ["strict", "lenient"]) {
      await write(`${format}-${standard}${extension}`, "--format", format, "--standard", standard);
    }
  }
  process.stdout.write(await runPython(beside("releases_load.py"), beside("../../public/schema"), ...PACKAGES));
  await checkQuestions(own);
} finally {
  await rm(folder, { recursive: true, force: true });
}
