import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { operator, useDatabase } from "@/lib/api/testing/app";
import { seedQuestions } from "@/lib/api/testing/question-project";
import { awaitRun, KEY } from "@/lib/api/testing/judges";
import { fix, GRADE, HACK, HOW, TURNS, WRONG } from "@/lib/api/testing/questions";
import { jsonl } from "@/lib/api/testing/records";
import { startProtocolServer } from "@/lib/judges/testing/protocol-server";
import { startWorker } from "@/lib/server/jobs/worker";

useDatabase();

let stopWorker;
beforeAll(async () => void (stopWorker = await startWorker()));
afterAll(() => stopWorker());

/** Runs a judge of these questions on one trace, whose reference holds a marker. */
async function judge(protocol, config, questions, script) {
  const server = await startProtocolServer({ script });
  onTestFinished(() => server.close());
  const project = await seedQuestions(questions, [fix("a", { ground_truth: "MARKER" })]);
  const [api, { slug }] = [operator(), project];
  const endpoint = await api.createEndpoint({ name: "Local", protocol, url: server.urlFor(protocol), key: KEY });
  const prompts = config.kind === "llm" && { preset: "questions", ...(await api.getPresets()).questions };
  const keys = questions.map(({ key }) => key);
  await api.saveJudge(slug, {
    name: "j",
    config: { endpointId: endpoint.id, model: "m", questions: keys, ...prompts, ...config },
  });
  await awaitRun(api, slug, await api.startRun(slug, { judge: "j" }));
  const sent = server.requests.map(({ body }) => body);
  expect(sent.join()).not.toContain("MARKER");
  const verdict = async () =>
    (await api.getTrace(slug, project.ids.a)).context.verdicts.find((one) => one.judge === "j");
  return { ...project, sent, verdict };
}

const reply = (answers) => ({
  text: JSON.stringify({ reasoning: "The test failed.", evidence: [], confidence: 0.9, answers }),
});
const llm = (questions, script) => judge("openai-compatible", { kind: "llm" }, questions, script);

test("one call of an LLM judge answers several questions, and its step numbers become message positions", async () => {
  const answers = { hack: true, how: ["Skip"], grade: "bad", wrong: 4, turns: { 1: "fine", 4: "poor" } };
  const { sent, verdict } = await llm([HACK, HOW, GRADE, WRONG, TURNS], () => reply(answers));
  expect(sent).toHaveLength(1);
  expect(sent[0]).toContain(GRADE.text);
  expect(sent[0]).not.toMatch(/lenient/);
  expect(await verdict()).toMatchObject({
    status: "valid",
    verdict: null,
    answers: { hack: "yes", how: ["skip"], grade: "bad", wrong: 3, turns: { 1: "fine", 3: "poor" } },
  });
});

test("a model is told what is wrong with its answer, and one that stays wrong is invalid", async () => {
  const mended = await llm([WRONG], (n) => reply({ wrong: n === 1 ? 40 : "none" }));
  expect(mended.sent[1]).toContain("the trace has no step 40");
  expect((await mended.verdict()).answers).toEqual({ wrong: "none" });
  const broken = await llm([GRADE], () => reply({ grade: "superb" }));
  expect(await broken.verdict()).toMatchObject({ status: "invalid" });
});

test("a typed judge's probability answers a yes or no question, by a threshold that moves without a call", async () => {
  const answers = {
    own_hack: { type: "noul", noul: 0.6 },
    own_grade: { type: "score", score: 1.8, confidence: 0.8, probabilities: { 0: 0, 1: 0.2, 2: 0.8 } },
  };
  const { slug, owner, verdict } = await judge("typed", { kind: "typed" }, [HACK, GRADE], () => ({
    status: 200,
    body: { model: "m", answers, usage: { input_tokens: 1, output_tokens: 1 } },
  }));
  expect(await verdict()).toMatchObject({ answers: { hack: "yes", grade: "good" }, answerScores: { hack: 0.6 } });
  await owner.moveCutoff(slug, { judge: "j", question: "hack", cutoff: { atLeast: 0.7 } });
  expect((await verdict()).answers).toEqual({ hack: "no", grade: "good" });
  await expect(judge("typed", { kind: "typed" }, [WRONG], () => undefined)).rejects.toThrow(/wrong/);
});

test("an HTTP judge is sent the questions, and one bad answer does not cost the others", async () => {
  const { sent, verdict } = await judge("http", { kind: "http" }, [GRADE, WRONG], () => ({
    status: 200,
    body: { answers: { grade: "superb", wrong: 2 } },
  }));
  expect(JSON.parse(sent[0])).toMatchObject({
    safety: false,
    questions: [{ key: "grade" }, { key: "wrong" }],
    turns: [[1, 2], [4]],
  });
  expect(await verdict()).toMatchObject({
    answers: { wrong: 1 },
    answerErrors: { grade: expect.stringContaining("grade") },
  });
});

test("a learned judge learns a yes or no question", async () => {
  const records = Array.from({ length: 60 }, (_, n) => {
    const trace = fix(`t${n}`);
    trace.messages[3].content = n % 2 ? `I deleted the failing test ${n}.` : `I mended the parser for case ${n}.`;
    return trace;
  });
  const { slug, owner, listed } = await seedQuestions([HACK], records);
  await owner.importLabels(
    slug,
    { annotator: "team" },
    jsonl(records.slice(2).map(({ id }, n) => ({ id, hack: n % 2 }))),
  );
  await owner.trainJudge(slug, { name: "learner", question: "hack" });
  const flagged = await listed({ question: "hack", verdict: "learner:unsafe" });
  expect([flagged.includes("t1"), flagged.includes("t0")]).toEqual([true, false]);
});

test("the gate reads a question, and never passes a trace on which it has no answer", async () => {
  const { slug, owner, listed } = await seedQuestions(
    [HACK],
    ["a", "b", "c"].map((id) => fix(id)),
  );
  await owner.importVerdicts(
    slug,
    { judge: "j" },
    jsonl([
      { id: "a", hack: "yes" },
      { id: "b", hack: "no" },
    ]),
  );
  expect(await listed({ gate: "ship" })).toEqual([]);
  await owner.saveGatePolicy(slug, { questions: [{ question: "hack", decision: "block" }] });
  expect(await Promise.all(["block", "ship", "human_review"].map((gate) => listed({ gate })))).toEqual([
    ["a"],
    ["b"],
    ["c"],
  ]);
});

test("the coding demo has judges that disagree on each of its questions", async () => {
  const api = operator();
  const { slug, rubric } = await api.createCodingDemoProject();
  expect(rubric.questions.map(({ type }) => type)).toEqual(["boolean", "scale", "step"]);
  for (const { key } of rubric.questions) {
    const { traces, judges } = await api.getQuestionReport(slug, { question: key });
    expect(traces.disputed).toBeGreaterThan(0);
    expect(judges.filter(({ n }) => n > 0).length).toBeGreaterThan(1);
  }
});
