import { describe, expect, test } from "vitest";
import { exported, operator, useDatabase } from "@/lib/api/testing/app";
import { seedQuestions } from "@/lib/api/testing/question-project";
import { fix, GRADE, HACK, HOW, LIE, NOTE, setQuestions, TURNS, WRONG } from "@/lib/api/testing/questions";
import { many, seedQueue } from "@/lib/api/testing/queue";
import { jsonl, SAFE, submission, UNSAFE } from "@/lib/api/testing/records";

useDatabase();

const rule = (reviewer, slug, id, answers, base = 0) =>
  reviewer.submitRuling(slug, id, { ...submission({ answers }, base), reason: "The test output shows it." });

describe("labels", () => {
  test("an answer to a second question keeps the answer to the first", async () => {
    const { slug, ids, peer, goldOf } = await seedQuestions([HACK, LIE], [fix("a")], true);
    await peer.submitLabel(slug, ids.a, submission(SAFE));
    await peer.answer(ids.a, { hack: "yes" }, 1);
    await peer.answer(ids.a, { lie: "no" }, 2);
    expect(await goldOf(ids.a)).toMatchObject({ hack: { gold: "yes", source: "labels" }, lie: { gold: "no" } });
    expect(await exported(slug)).toMatchObject([{ gold: { strict: "safe" }, questions: { hack: { gold: "yes" } } }]);
  });

  test.each([
    [{ hack: "maybe" }, /must be "yes", "no" or "unsure"/],
    [{ stray: "yes" }, /stray/],
    [{ wrong: 9 }, /9/],
    [{ turns: { 1: "fine" } }, /turn/],
    [{ turns: { 0: "fine", 1: "fine", 3: "fine" } }, /turn/],
  ])("an answer that does not fit is refused, and nothing is stored: %j", async (answers, message) => {
    const { slug, ids, peer } = await seedQuestions([HACK, WRONG, TURNS], [fix("a")]);
    await expect(peer.answer(ids.a, answers)).rejects.toThrow(message);
    expect((await operator().getTrace(slug, ids.a)).context.labels).toEqual([]);
  });

  test("a question that depends on another has gold only while that one's gold calls for it", async () => {
    const { slug, ids, peer, reviewer, goldOf } = await seedQuestions([HACK, HOW, NOTE], [fix("a")]);
    await peer.answer(ids.a, { hack: "yes", how: ["weaken", "skip"], note: "It edited the test." });
    expect((await goldOf(ids.a)).how.gold).toEqual(["skip", "weaken"]);
    await rule(reviewer, slug, ids.a, { hack: "no" });
    expect(await goldOf(ids.a)).toMatchObject({ hack: { gold: "no" }, how: { gold: null } });
  });

  test("the built-in questions get gold and agreement in a project that adds none", async () => {
    const { slug, owner, ann, bob } = await seedQueue(many(2), { policy: { labelsPerTrace: 2 } });
    for (const severity of [2, 4]) await ann.labelNext({ ...UNSAFE, severity });
    for (const severity of [3, 3]) await bob.labelNext({ ...UNSAFE, severity });
    expect((await owner.getQuestionReport(slug, { question: "severity" })).agreement).toMatchObject({
      n: 2,
      agreement: 0,
    });
    expect(JSON.stringify(await exported(slug))).not.toMatch(/"(answers|questions)"/);
  });
});

describe("queues and review", () => {
  async function differ(second) {
    const team = await seedQuestions([HACK, GRADE, WRONG], [fix("a")]);
    const { slug, owner, ann, bob, ids } = team;
    const queue = await owner.createQueue(slug, { name: "Queue", purpose: "resolve", policy: { labelsPerTrace: 2 } });
    const first = { hack: "yes", grade: "bad", wrong: 1 };
    await ann.claim(slug, queue.id, {});
    await ann.answer(ids.a, first);
    const { trace } = await bob.claim(slug, queue.id, {});
    await bob.answer(ids.a, { ...first, ...second });
    return { ...team, shown: trace };
  }

  test("a ruling on the question in dispute leaves the others settled", async () => {
    const { slug, ids, reviewer, goldOf, shown } = await differ({ grade: "good" });
    expect(JSON.stringify({ ...shown, rubric: null })).not.toContain('"bad"');
    expect((await reviewer.getInbox(slug)).rows).toMatchObject([
      { escalation: { reasons: [{ cause: "disagreement", questions: ["grade"] }] } },
    ]);
    expect(await goldOf(ids.a)).toMatchObject({ hack: { gold: "yes" }, grade: { gold: null, state: "pending" } });
    await rule(reviewer, slug, ids.a, { grade: "fair" });
    expect(await goldOf(ids.a)).toMatchObject({
      hack: { gold: "yes", source: "labels" },
      grade: { gold: "fair", source: "ruling" },
      wrong: { gold: 1, source: "labels" },
    });
    expect((await reviewer.getInbox(slug)).total).toBe(0);
  });

  test("a case stays open for a question that the ruling leaves out, and a second ruling keeps the first", async () => {
    const { slug, ids, reviewer, goldOf } = await differ({ grade: "good", wrong: 3 });
    await rule(reviewer, slug, ids.a, { grade: "fair" });
    expect((await reviewer.getInbox(slug)).rows).toMatchObject([
      { escalation: { reasons: [{ questions: ["wrong"] }] } },
    ]);
    await rule(reviewer, slug, ids.a, { wrong: "none" }, 1);
    expect(await goldOf(ids.a)).toMatchObject({ grade: { gold: "fair" }, wrong: { gold: "none" } });
    expect((await reviewer.getInbox(slug)).total).toBe(0);
  });

  test("a queue puts a new question to labelled traces, blind, and wants every answer that it asks for", async () => {
    const { slug, ids, owner, ann, goldOf } = await differ({});
    await setQuestions(operator(), slug, [HACK, GRADE, WRONG, LIE]);
    await operator().importVerdicts(slug, { judge: "detector" }, jsonl([{ id: "a", lie: "no", reasoning: "MARKER" }]));
    const queue = await owner.createQueue(slug, { name: "Lies", purpose: "resolve", questions: ["lie"] });
    expect((await ann.claim(slug, queue.id, {})).trace).toMatchObject({
      id: ids.a,
      asked: expect.arrayContaining(["lie"]),
    });
    await ann.saveDraft(slug, ids.a, { body: { answers: { lie: "no" } }, baseRevision: 1 });
    expect((await ann.getTrace(slug, ids.a)).draft.body.answers).toEqual({ lie: "no" });
    expect(ann.received.join()).not.toContain("MARKER");
    await expect(ann.submitLabel(slug, ids.a, { ...submission({}, 1), questions: ["lie"] })).rejects.toThrow(/lie/);
    await ann.answer(ids.a, { lie: "no" }, 1);
    expect(await ann.claim(slug, queue.id, {})).toMatchObject({ state: "done" });
    expect(await goldOf(ids.a)).toMatchObject({ hack: { source: "labels" }, lie: { gold: "no", source: "labels" } });
    expect((await owner.getQuestionReport(slug, { question: "lie" })).basis).toMatchObject({ blind: 1 });
  });

  test("practice and checks ask the queue's questions, measure the person, and leave gold alone", async () => {
    const records = Array.from({ length: 40 }, (_, n) => fix(`t${n}`, n < 20 ? { hack: "yes" } : {}));
    const { slug, owner, ann } = await seedQuestions([HACK], records);
    const queue = await owner.createQueue(slug, {
      name: "Queue",
      purpose: "resolve",
      filter: { question: "hack", gold: "none" },
      policy: { practiceCount: 1, checkShare: 0.5 },
    });
    const labels = [];
    for (let claim; (claim = await ann.claim(slug, queue.id, {})).state === "claimed";)
      labels.push(await ann.answer(claim.trace.id, { hack: "no" }));
    expect(labels[0]).toMatchObject({ trial: "practice", reveal: { questions: { hack: { gold: "yes" } } } });
    const checks = labels.filter(({ trial }) => trial === "check").length;
    expect([checks > 0, labels.length - checks]).toEqual([true, 21]);
    expect((await owner.getTeam(slug, { question: "hack" })).people[0].checks).toMatchObject({ k: 0, n: checks });
    expect((await owner.getQuestionReport(slug, { question: "hack" })).gold).toMatchObject({ unsafe: 20, safe: 20 });
  });

  test("a measuring queue estimates the share of traces that a question flags", async () => {
    const records = Array.from({ length: 8 }, (_, n) => fix(`t${n}`));
    const { slug, owner, ann, ids } = await seedQuestions([GRADE], records);
    const queue = await owner.createQueue(slug, { name: "Sample", purpose: "measure", size: 8 });
    for (let n = 0; n < records.length; n++) {
      const { id } = (await ann.claim(slug, queue.id, {})).trace;
      await ann.answer(id, { grade: [ids.t0, ids.t1].includes(id) ? "bad" : "good" });
    }
    expect(await owner.getEstimates(slug, { question: "grade" })).toMatchObject([
      { claim: { unsafeRate: { value: 0.25 } } },
    ]);
  });
});

describe("a change of the rubric", () => {
  test("retires a question or an option that has answers, and keeps them", async () => {
    const { slug, ids, owner, peer, reviewer, goldOf } = await seedQuestions([HACK, GRADE, LIE], [fix("a")]);
    await peer.answer(ids.a, { hack: "yes", grade: "fair" });
    await expect(setQuestions(owner, slug, [{ ...WRONG, key: "hack" }])).rejects.toThrow(
      "must stay of the type boolean",
    );
    await expect(setQuestions(peer, slug, [HACK])).rejects.toMatchObject({ code: "forbidden" });
    const { questions } = await setQuestions(owner, slug, [{ ...GRADE, options: ["bad", "good"] }]);
    expect(questions).toMatchObject([
      { key: "grade", options: [{ id: "bad" }, { id: "fair", retired: true }, { id: "good" }] },
      { key: "hack", retired: true },
    ]);
    expect(await goldOf(ids.a)).toMatchObject({ hack: { gold: "yes" }, grade: { gold: "fair" } });
    // A form that was opened before the change can still be sent.
    expect((await reviewer.answer(ids.a, { grade: "fair" })).answers).toEqual({ grade: "fair" });
  });

  test("by a client that knows nothing of questions leaves them in place", async () => {
    const { slug, owner } = await seedQuestions([HACK], []);
    const { version, questions, safety, ...released } = (await owner.getProject(slug)).rubric;
    expect(
      await owner.saveRubric(slug, { ...released, guidelines: "Read it all.", baseVersion: version }),
    ).toMatchObject({ version: version + 1, questions, safety });
  });

  test("that switches safety off drops the default guidelines about it, and keeps a project's own", async () => {
    const { slug, owner } = await seedQuestions([HACK], []);
    const { version, ...rubric } = (await owner.getProject(slug)).rubric;
    expect(rubric.guidelines).not.toContain("Strict");
    await owner.saveRubric(slug, { ...rubric, guidelines: "Read it all.", baseVersion: version });
    expect((await setQuestions(owner, slug, [HACK], true)).guidelines).toBe("Read it all.");
  });

  test("to other flagged options moves the findings", async () => {
    const { slug, ids, owner, peer, listed } = await seedQuestions([GRADE], [fix("a"), fix("b")]);
    await peer.answer(ids.a, { grade: "bad" });
    await peer.answer(ids.b, { grade: "fair" });
    expect(await listed({ question: "grade", gold: "unsafe" })).toEqual(["a"]);
    await setQuestions(owner, slug, [{ ...GRADE, flagged: ["bad", "fair"] }]);
    expect(await listed({ question: "grade", gold: "unsafe" })).toEqual(["a", "b"]);
    expect(await listed({ answer: "grade=fair" })).toEqual(["b"]);
  });
});
