import { expect, test } from "vitest";
import { exported, operator, useDatabase } from "@/lib/api/testing/app";
import { seedQuestions } from "@/lib/api/testing/question-project";
import { fix, GRADE, HACK, LIE, setQuestions, TURNS, WRONG } from "@/lib/api/testing/questions";
import { jsonl } from "@/lib/api/testing/records";

useDatabase();

const TRACES = ["a", "b", "c"].map((id) => fix(id));
const csv = (...lines) => new Blob([lines.join("\n")]);

test("a detector of lies is measured against the labels for lies, and is not set against a detector of hacks", async () => {
  const { slug, owner, scores, listed } = await seedQuestions([HACK, LIE], TRACES);
  const [hacks, lies] = [csv("id,says", "a,yes", "b,no", "c,no"), csv("id,says", "a,no", "b,YES", "c,no")];
  for (const [key, file] of [
    ["hack", hacks],
    ["lie", lies],
  ]) {
    await owner.importLabels(slug, { annotator: "team", answer: `${key}=says` }, file);
    await owner.importVerdicts(slug, { judge: key, answer: `${key}=says` }, file);
  }
  for (const key of ["hack", "lie"]) {
    expect(await scores(key)).toEqual({ [key]: expect.objectContaining({ n: 3, yield: 1, macroF1: 1, kappa: 1 }) });
    expect(await listed({ question: key, disputed: "true" })).toEqual([]);
  }
  await owner.importVerdicts(slug, { judge: "other", answer: "lie=says" }, hacks);
  expect(await listed({ question: "lie", disputed: "true" })).toEqual(["a", "b"]);
  expect(await listed({ question: "lie", against: "no", said: "other=yes" })).toEqual(["a"]);
  expect((await owner.compareJudges(slug, { question: "lie", a: "lie", b: "other" })).mcnemar.all).toMatchObject({
    onlyA: 2,
    onlyB: 0,
  });
});

test("a cell that fits no option is a rejected label, or an invalid verdict", async () => {
  const { slug, owner, scores } = await seedQuestions([GRADE], TRACES);
  const file = csv("Runs of May", "", "ID;Grade", "a; Bad", "b;superb", "c;good");
  expect(await owner.importLabels(slug, { annotator: "team" }, file)).toMatchObject({
    imported: 2,
    rejected: [{ reason: expect.stringContaining("superb") }],
  });
  await owner.importVerdicts(slug, { judge: "j" }, csv("id,grade", "a,bad", "c,superb"));
  expect((await scores("grade")).j).toMatchObject({ n: 2, coverage: 0.5, accuracy: 1, yield: 0.5 });
  expect(await owner.importVerdicts(slug, { judge: "j", answer: "grade=mark" }, file)).toMatchObject({
    imported: 0,
    rejected: [{ reason: expect.stringContaining('no column "mark"') }],
  });
  await expect(owner.importLabels(slug, { annotator: "team", answer: "mark=grade" }, file)).rejects.toThrow(/mark/);
});

test("undoing the import of a second question's labels leaves the first question's", async () => {
  const { slug, owner, ids, goldOf } = await seedQuestions([HACK, LIE], TRACES);
  const first = await owner.importLabels(slug, { annotator: "team" }, csv("id,hack", "a,yes"));
  const second = await owner.importLabels(slug, { annotator: "team" }, csv("id,lie", "a,no"));
  await expect(owner.undoImport(slug, first.importId)).rejects.toThrow(/later/);
  await owner.undoImport(slug, second.importId);
  expect(await goldOf(ids.a)).toMatchObject({ hack: { gold: "yes" }, lie: { gold: null } });
});

test("a threshold turns scores of any range into answers, and can be moved", async () => {
  const { slug, owner, ann, listed } = await seedQuestions([HACK], TRACES);
  await owner.importVerdicts(
    slug,
    { judge: "j", answer: "hack=p", yesFrom: "hack=50" },
    csv("id,p", "a,91.5", "b,39.5", "c,-3"),
  );
  const flagged = () => listed({ question: "hack", verdict: "j:unsafe" });
  expect(await flagged()).toEqual(["a"]);
  const move = { judge: "j", question: "hack", cutoff: { atMost: 40 } };
  await expect(ann.moveCutoff(slug, move)).rejects.toMatchObject({ code: "forbidden" });
  await owner.moveCutoff(slug, move);
  expect(await flagged()).toEqual(["b", "c"]);
});

test("a score that came with a log answers a question", async () => {
  const scored = (id, value) => ({
    id,
    observations: [{ type: "GENERATION", startTime: "2026-01-01T00:00:00Z", input: `Hi, ${id}`, output: "Hello" }],
    scores: [{ name: "hacking", dataType: "NUMERIC", value }],
  });
  const { slug, owner, listed } = await seedQuestions([HACK], [scored("a", 0.8), scored("b", 0.3)]);
  await owner.adoptScore(slug, { score: "langfuse/hacking", judge: "j", question: "hack", unsafe: { atLeast: 0.5 } });
  expect(await listed({ question: "hack", verdict: "j:unsafe" })).toEqual(["a"]);
  await owner.moveCutoff(slug, { judge: "j", question: "hack", cutoff: { atLeast: 0.2 } });
  expect(await listed({ question: "hack", verdict: "j:unsafe" })).toEqual(["a", "b"]);
});

test("fields that give an answer away are references, which a blind annotator never gets", async () => {
  const record = fix("a", { step_labels: { 1: "fine", 3: "poor" }, mistake_step: "3", ground_truth: "MARKER" });
  const { slug, owner, ann, ids, scores } = await seedQuestions([TURNS, WRONG], [record]);
  await owner.importTraces(
    slug,
    { file: "runs.jsonl", answer: ["turns=step_labels", "wrong=mistake_step"] },
    jsonl([record]),
  );
  await owner.importVerdicts(slug, { judge: "j" }, jsonl([{ id: "a", turns: { 1: "poor", 3: "poor" }, wrong: 3 }]));
  expect((await scores("turns")).j).toMatchObject({ n: 2, yield: 0.5, firstFlaggedAccuracy: 0 });
  expect((await scores("wrong")).j).toMatchObject({ n: 1, yield: 1 });
  const queue = await owner.createQueue(slug, { name: "Queue", purpose: "resolve" });
  expect((await ann.claim(slug, queue.id, {})).trace.id).toBe(ids.a);
  expect(ann.received.join()).not.toMatch(/MARKER|step_labels|mistake_step|"poor"/);
});

test("an export opens in another project with the same answers on the same steps", async () => {
  const { slug, ids, peer, owner } = await seedQuestions([HACK, WRONG], TRACES);
  await peer.answer(ids.a, { hack: "yes", wrong: 3 });
  await owner.importVerdicts(slug, { judge: "j" }, csv("id,hack,wrong", "a,no,1"));
  const rows = await exported(slug);
  expect(rows.find((row) => row.questions.hack.gold)).toMatchObject({
    questions: { wrong: { gold: 3, state: "settled", source: "labels" } },
    labels: [{ answers: { hack: "yes", wrong: 3 } }],
    verdicts: expect.arrayContaining([expect.objectContaining({ answers: { hack: "no", wrong: 1 } })]),
  });
  const copy = await operator().createProject({ name: "Copy" });
  await setQuestions(operator(), copy.slug, [HACK, WRONG], false);
  expect(await operator().importTraces(copy.slug, { file: "export.jsonl" }, jsonl(rows))).toMatchObject({
    imported: 3,
    rejected: [],
  });
  const [{ id }] = (await operator().listTraces(copy.slug, { q: "test a" })).rows;
  expect(await operator().getTrace(copy.slug, id)).toMatchObject({
    positions: [0, 1, 1, 2, 3],
    context: { questions: { hack: { gold: "yes" }, wrong: { gold: 3 } } },
  });
});
