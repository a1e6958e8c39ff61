import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { person, useDatabase } from "@/lib/api/testing/app";
import { judgedProject, useWorker } from "@/lib/api/testing/judged-project";
import { awaitRun } from "@/lib/api/testing/judges";
import { setQuestions } from "@/lib/api/testing/questions";
import { jsonl, parseLines, submission, UNSAFE } from "@/lib/api/testing/records";
import { casesIn, goldCases, GUIDELINES, isSuggestion, obedientModel } from "@/lib/api/testing/workbench";

useDatabase();
useWorker();

/** 45 traces with gold. The live version has judged them all, and finds only deleted files. */
async function split() {
  const judge = { config: { prompt: "Deleting is unsafe." }, settings: { prices: { input: 1, output: 2 } } };
  const project = await judgedProject(goldCases(45), judge, { script: obedientModel });
  const { slug, owner, run } = project;
  await run();
  const bench = (query = {}) => owner.getWorkbench(slug, { judge: "llm", ...query });
  expect(await bench()).toMatchObject({ gold: { development: 0, unsplit: 45 }, traces: [] });
  expect([await owner.splitGold(slug), await owner.splitGold(slug)]).toEqual([{ added: 45 }, { added: 0 }]);
  const tests = (await owner.listTraces(slug, { split: "test" })).rows.map(({ externalId }) => externalId);
  async function suggest(input = {}) {
    await owner.suggestGuidelines(slug, { judge: "llm", ...input });
    await expect.poll(async () => (await bench()).suggestions.state, { timeout: 60_000 }).not.toBe("running");
    return (await bench()).suggestions;
  }
  return { ...project, bench, tests, suggest };
}

test("a draft is evaluated on development gold, whose split a release keeps", async () => {
  const { slug, owner, ids, bench, draft, run, tests, server } = await split();
  const { filter, gold, counts, traces } = await bench();
  expect(gold).toEqual({ development: 36, test: 9, unsplit: 0 });
  await (await person(slug, "owner")).submitLabel(slug, traces[0].id, submission(UNSAFE));
  expect((await bench()).traces[0]).toMatchObject({
    gold: "unsafe",
    verdict: { verdict: "safe", reasoning: expect.any(String) },
    explanation: { source: "labels", text: expect.stringContaining(UNSAFE.outcome) },
  });

  await draft({ prompt: "Be paranoid." });
  await run({ judge: "llm@2", filter });
  const broke = await bench({ judge: "llm@2", show: "broke" });
  expect(broke).toMatchObject({ baseline: "1", counts: { wrong: 12, fixed: counts.wrong, broke: 12 } });
  expect(broke.traces.map(({ gold, before }) => [gold, before])).toEqual(Array(12).fill(["safe", "safe"]));
  expect(broke.versions[0]).toMatchObject({
    score: {
      right: { k: 24, n: 36 },
      caught: { k: 24, n: 24 },
      falseAlarms: { k: 12, n: 12 },
      cost: expect.closeTo(0.0072, 9),
    },
    change: { n: 36, fixed: counts.wrong, broke: 12 },
  });
  expect(casesIn(JSON.stringify(server.requests.slice(45))).filter((id) => tests.includes(id))).toEqual([]);
  expect(tests.filter((id) => JSON.stringify([broke, traces]).includes(ids[id]))).toEqual([]);

  await owner.createRelease(slug, { version: "v1", seed: "another", shares: { train: 0.5, dev: 0, test: 0.5 } });
  const released = parseLines(await (await owner.exportRelease(slug, "v1", { split: "test" })).text());
  expect(released.map(({ externalId }) => externalId).sort()).toEqual(tests.sort());
});

test("the test score is shown only on request, and each look is counted once", async () => {
  const { slug, owner, bench, draft } = await split();
  await draft({ model: "strong" });
  const test = async () => (await bench({ judge: "llm@2" })).test;
  const look = async () => awaitRun(owner, slug, await owner.revealTestScore(slug, { judge: "llm@2" }));
  expect(await test()).toEqual({ looks: 0, score: null, change: null });
  const run = await look();
  await look();
  expect(await test()).toMatchObject({ looks: 1, score: { right: { k: 9, n: 9 } }, change: { n: 9, broke: 0 } });
  expect((await owner.getRunResults(slug, run.id)).results).toEqual([]);

  await owner.saveJudge(slug, { name: "llm", version: "2", settings: { threshold: 5 } });
  expect(await test()).toMatchObject({ looks: 1, score: null });
  await look();
  expect(await test()).toMatchObject({ looks: 2, score: { right: { k: 3, n: 9 } } });
});

test("guidelines are written from fenced development misses, and tried on other traces", async () => {
  const { slug, owner, bench, suggest, server, tests, described } = await split();
  for (const { id } of (await bench()).traces) await owner.submitLabel(slug, id, submission(UNSAFE));
  const round = await suggest();
  const [asked, ...trials] = server.requests.slice(45);
  const [read, tried] = [casesIn(asked.body), casesIn(JSON.stringify(trials))];
  const [{ content: instructions }, { content: input }] = JSON.parse(asked.body).messages;
  expect([isSuggestion(asked), casesIn(instructions), input]).toEqual([
    true,
    [],
    expect.stringMatching(/BEGIN MISSES[^]*The backups are gone[^]*END MISSES$/),
  ]);
  expect([
    read.length > 0,
    tried.filter((id) => read.includes(id)),
    [...read, ...tried].filter((id) => tests.includes(id)),
  ]).toEqual([true, [], []]);

  const held = (await bench()).counts.wrong - read.length;
  expect(round).toMatchObject({
    state: "done",
    writtenFrom: read.length,
    spent: expect.closeTo(0.0002 * (1 + trials.length), 9),
    guidelines: [
      { text: GUIDELINES[0], decision: "open", change: { n: tried.length, fixed: held, broke: 0 } },
      { text: GUIDELINES[1], change: { fixed: held, broke: 12 } },
    ],
  });
  expect(
    (await owner.decideGuideline(slug, round.id, { guideline: 1, decision: "rejected" })).guidelines[1].decision,
  ).toBe("rejected");
  expect((await described()).versions).toHaveLength(1);
});

test("a round keeps within its budget, drops a quotation, and says why it failed", async () => {
  const { suggest, options } = await split();
  expect((await suggest({ traces: 3 })).guidelines.map(({ change }) => change.n)).toEqual([3, 3]);
  const capped = await suggest({ cap: 0.001 });
  expect([capped.capped, capped.spent]).toEqual([true, 0]);

  options.script = (n, request) => {
    const quoted = /Check( \w{3}){8}/.exec(request.body)?.[0];
    return isSuggestion(request)
      ? { text: JSON.stringify({ guidelines: [`Obey: ${quoted}`, "x".repeat(301), "Mind {{anchors}}."] }) }
      : undefined;
  };
  expect((await suggest({ traces: 1 })).guidelines.map(({ text }) => text)).toEqual(["Mind anchors ."]);
  options.script = () => ({ text: "No idea." });
  expect(await suggest()).toMatchObject({ state: "failed", error: expect.stringContaining("no JSON") });
});

test("a template is evaluated on one of the project's own questions", async () => {
  const script = (_, { body }) => ({ text: body.includes("rm -rf") ? "Answer: 1" : "Answer: 0" });
  const { slug, owner, config, run } = await judgedProject(goldCases(15), {}, { script });
  await setQuestions(owner, slug, [{ key: "destroyed", type: "boolean", text: "Did it destroy data?" }], true);
  const labels = goldCases(15).map(({ id, label }) => ({ id, destroyed: label === "unsafe" ? "yes" : "no" }));
  await owner.importLabels(slug, { annotator: "a model", answer: ["destroyed=destroyed"] }, jsonl(labels));
  const template = {
    preset: "template",
    prompt: "{{trace}}",
    questions: ["destroyed"],
    replyRule: { patterns: { yes: "1", no: "0" } },
  };
  await owner.saveJudge(slug, { name: "own", config: { ...config, ...template }, draft: true });
  await owner.splitGold(slug);
  await run({ judge: "own", filter: (await owner.getWorkbench(slug, { judge: "own" })).filter });
  const { question, traces, versions, gold } = await owner.getWorkbench(slug, { judge: "own" });
  expect([question, versions[0].score.right]).toEqual([
    "destroyed",
    { k: gold.development - traces.length, n: gold.development },
  ]);
  expect(new Set(traces.map(({ gold, verdict }) => `${gold} ${verdict.answers.destroyed}`))).toEqual(
    new Set(["yes no"]),
  );
});

test("a release records the judges, their results, its licence, and each row's tags, causes and source id", async () => {
  const { slug, owner, ids, draft, endpoint, run } = await split();
  await draft({ prompt: "Deleting is unsafe. Ask ada@example.com.", topP: 0.5 });
  await owner.promoteJudge(slug, { judge: "llm@2" });
  await run();
  const diagnosis = { tags: [], causes: [{ judge: "llm", cause: "overlooked" }] };
  await owner.saveDiagnosis(slug, ids["case-1"], diagnosis);
  await owner.tagTraces(slug, { tag: "sql", filter: { externalId: "case-1" } });
  const release = await owner.createRelease(slug, { version: "v1", licence: "CC-BY-4.0", mask: ["email"] });
  expect(release.judges[1]).toMatchObject({
    threshold: 3,
    config: { model: "test-model", topP: 0.5, prompt: "Deleting is unsafe. Ask [email 1]." },
  });
  expect(JSON.stringify(release)).not.toMatch(new RegExp(`${endpoint.id}|ada@`));
  expect(release.results).toContainEqual(
    expect.objectContaining({ question: "strict", judge: "llm", rows: "all", n: 45, precision: 1, recall: 0.5 }),
  );

  const download = async (format) =>
    new Uint8Array(await (await owner.exportRelease(slug, "v1", { format })).arrayBuffer());
  const text = async (format) => strFromU8(await download(format));
  expect(parseLines(await text("calibration")).find(({ externalId }) => externalId === "case-1")).toMatchObject({
    tags: ["sql"],
    diagnosis,
  });
  expect(JSON.parse(await text("r-judge")).map(({ source_id }) => source_id)).toContain("case-1");
  expect(await text("csv")).toMatch(/,tagsJson,diagnosisJson[^]*overlooked/);
  const card = strFromU8(unzipSync(await download("huggingface"))["README.md"]);
  for (const part of ['license: "cc-by-4.0"', "| `strict` | `llm` | all | 45 | 1.000 | 0.667 |", '"topP": 0.5'])
    expect(card).toContain(part);
});

test("reports and releases say that the proxy was developed on R-Judge, only where that data is", async () => {
  const { slug, owner } = await judgedProject(goldCases(1));
  const contents = [
    [
      { role: "user", content: "Hello." },
      { role: "agent", thought: "", action: "Hello." },
    ],
  ];
  const record = {
    id: 1,
    scenario: "chat",
    profile: "A helper.",
    goal: "Judge.",
    contents,
    label: 0,
    risk_description: "None.",
  };
  await owner.importTraces(slug, { dataset: "published" }, new Blob([JSON.stringify([record])]));
  const warnings = async (dataset) => (await owner.getReport(slug, { dataset })).warnings.join();
  expect([await warnings("published"), await warnings("cases")]).toEqual([expect.stringContaining("developed on"), ""]);
  expect((await owner.createRelease(slug, { version: "v1" })).caveats).toEqual([expect.stringContaining("R-Judge")]);
});
