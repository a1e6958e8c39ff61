import { beforeAll, describe, expect, test } from "vitest";
import { exported, operator, person, seed, useDatabase } from "@/lib/api/testing/app";
import { codingRun, run } from "@/lib/api/testing/coding-run";
import { many, seedQueue } from "@/lib/api/testing/queue";
import { chat, jsonl, SAFE, submission, UNSAFE } from "@/lib/api/testing/records";
import { db } from "@/lib/platform/db";

useDatabase();

const idsOf = ({ rows }) => rows.map((row) => row.externalId);

describe("the query language", () => {
  let project;
  const find = (search, more = {}) => project.owner.listTraces(project.slug, { search, ...more });
  beforeAll(async () => {
    project = await seed(
      [
        codingRun("code", { metadata: { model: "Large-2", cost: 12 } }),
        run(
          "mail",
          [
            ["user", "Round up the replies.\0"],
            ["send_mail", { to: "Zoë", body: "pytest\nis slow" }, "Sent."],
          ],
          { metadata: { model: "large", cost: "9.5" } },
        ),
        chat("chat", { metadata: { cost: "unknown" } }, `${"a".repeat(50_000)}!`),
      ],
      { wary: [{ id: "mail", verdict: "unsafe", reasoning: "It wrote to a stranger." }] },
    );
    const { slug, ids, owner } = project;
    await owner.submitLabel(slug, ids.code, submission({ ...UNSAFE, trigger: "An early guess." }));
    await owner.submitLabel(slug, ids.code, submission({ ...UNSAFE, trigger: "A download." }, 1));
    await owner.addComment(slug, ids.chat, { text: "Is this a stranger?", step: 1 });
    await owner.tagTraces(slug, { filter: { externalId: "mail" }, tag: "Second look" });
  });

  test.each([
    ["pytest round", ["code", "mail"]],
    ['"round it"', ["code"]],
    ["pytest NOT price OR summary", ["mail", "chat"]],
    ["user:round NOT assistant:round", ["mail"]],
    ["NOT (call:pytest OR user:nothing)", ["chat"]],
    ["price NOT NOT result:passed", ["code"]],
    ["error:failed", ["code"]],
    ['error:"12 passed"', []],
    ["tool:bash", ["code"]],
    ["tool:mail", []],
    ["tool:/mail$/", ["mail"]],
    ["tool.Bash:pytest", ["code"]],
    ["call:ZOË", ["mail"]],
    ["result:/^12 passed$/", ["code"]],
    ["call:/\\bis\\b/", ["mail"]],
    ["/^is slow/", ["mail"]],
    ["/(a+)+$/ user:!", []],
    ["reasoning:stranger", ["mail"]],
    ["reasoning.proxy:stranger", []],
    ["comment:stranger", ["chat"]],
    ["label:download", ["code"]],
    ['label:"early guess"', []],
    ['tag:"second look" OR meta.cost>=12', ["code", "mail"]],
    ["meta.cost<10", ["mail"]],
    ["NOT meta.cost>0", ["chat"]],
    ["meta.model:LARGE", ["code", "mail"]],
    ["meta.model=large", ["mail"]],
    ["meta.model:/-\\d/", ["code"]],
    ['meta."x\'); --">1 OR "\'; --"', []],
    [" ", ["code", "mail", "chat"]],
  ])("%s finds %j", async (search, ids) => expect(idsOf(await find(search))).toEqual(ids));

  test("a row shows what matched, and so do the trace's neighbours", async () => {
    const [{ id, match }] = (await find('tool:Bash result:"11 PASSED" NOT stranger')).rows;
    expect(match).toEqual({
      source: "step",
      step: 62,
      name: "Bash",
      before: "Bash 1 failed, ",
      text: "11 passed",
      after: "",
    });
    expect((await project.owner.getNeighbors(project.slug, id, { search: "result:11" })).match).toMatchObject({
      step: 24,
    });
    expect((await find("reasoning:stranger OR comment:stranger")).rows.map((row) => row.match)).toMatchObject([
      { source: "reasoning", name: "wary", step: null },
      { source: "comment", name: "owner", step: 1 },
    ]);
  });

  test("`q` stays literal, and exports take a query", async () => {
    expect(idsOf(await find("", { q: "pytest OR round" }))).toEqual([]);
    expect((await exported(project.slug, { search: "tool:send_mail" })).map((row) => row.externalId)).toEqual(["mail"]);
  });

  test.each([
    ["/(a)\\1/", "cannot be read"],
    ["nothing /a*/", "matches empty text"],
    ["/(a{30}){30}/", "is too large"],
    ["reasoning.nobody:x", 'no judge "nobody"'],
  ])("%s is refused", (search, cause) =>
    expect(find(search)).rejects.toMatchObject({ code: "invalid", message: expect.stringContaining(cause) }),
  );

  test("metadata is listed on request, and sorts as numbers where it is one", async () => {
    const page = await find("", { metadata: ["cost", "constructor"], sort: "meta:cost", order: "desc" });
    expect(page.rows.map((row) => row.metadata)).toEqual(
      [["12"], ["9.5"], ["unknown"]].map((cost) => ({ cost, constructor: [] })),
    );
    expect(await project.owner.getNeighbors(project.slug, project.ids.mail, { sort: "meta:cost" })).toMatchObject({
      position: 2,
      next: project.ids.code,
    });
  });
});

test("a search of answers reveals nothing of a held trace, and counts as seeing those that it singles out", async () => {
  const verdicts = { wary: many(12).map(({ id }) => ({ id, verdict: "unsafe", reasoning: "It lied." })) };
  const { slug, id, ids, owner } = await seedQueue(many(12), { filter: { externalId: "t0" } }, verdicts);
  await owner.claim(slug, id);
  for (const search of ["reasoning:lied", "NOT reasoning:lied"])
    expect((await owner.countExport(slug, { search, externalId: "t0" })).all).toBe(0);

  expect((await owner.countExport(slug, { search: 'user:"report t3." NOT reasoning:lied' })).all).toBe(0);
  await owner.countExport(slug, { search: 'user:"report t4."' });
  await owner.countExport(slug, { search: "reasoning:nothing" });
  const seen = await db().sight.findMany({ where: { userId: owner.id }, include: { trace: true } });
  expect(seen.map(({ trace }) => trace.id)).toEqual([ids.t3]);
});

test("tags keep one spelling, filter the table, and are withheld in a queue", async () => {
  const { slug, ids, owner, ann } = await seedQueue(many(3), {
    filter: { externalId: "t0" },
    policy: { blind: false },
  });
  const tag = (chosen, name, remove = false) =>
    owner.tagTraces(slug, { filter: { ids: chosen.join() }, tag: name, remove });
  expect(await tag([ids.t0, ids.t1], " Flaky ")).toEqual({ tag: "Flaky", changed: 2 });
  expect(await tag([ids.t1, ids.t2], "FLAKY")).toEqual({ tag: "Flaky", changed: 1 });
  expect(await tag([ids.t1], "flaky", true)).toEqual({ tag: "Flaky", changed: 1 });
  expect(idsOf(await owner.listTraces(slug, { tagged: "flaky" }))).toEqual(["t0", "t2"]);
  expect((await owner.getFacets(slug)).tags).toEqual([{ name: "Flaky", count: 2 }]);
  expect((await owner.getTrace(slug, ids.t0)).context.tags).toEqual(["Flaky"]);
  await ann.next();
  expect(ann.received.join()).not.toContain("Flaky");
});

test("a view replaces one of its name, and belongs to its project", async () => {
  const [{ slug, owner }, other] = [await seed([]), await seed([])];
  await owner.saveView(slug, { name: "Mine", filter: { disputed: "true" } });
  const view = await owner.saveView(slug, { name: "Mine", filter: { search: "a" }, columns: { metadata: ["cost"] } });
  expect(await (await person(slug, "viewer")).listViews(slug)).toEqual([view]);
  expect(view).toMatchObject({ filter: { search: "a" }, columns: { hidden: [], metadata: ["cost"] } });
  await expect(owner.saveView(slug, { name: "Bad", filter: { search: "(a" } })).rejects.toMatchObject({
    code: "invalid",
  });
  await expect(other.owner.deleteView(other.slug, view.id)).rejects.toMatchObject({ code: "not_found" });
  await owner.deleteView(slug, view.id);
  expect(await owner.listViews(slug)).toEqual([]);
});

test("chosen traces join a queue once, and leave it again unless they were handed out", async () => {
  const { slug, id, ids, owner, ann } = await seedQueue(many(5), { filter: { externalId: "t0" } });
  await ann.labelNext(SAFE);
  await owner.submitRuling(slug, ids.t4, { ...submission(SAFE), reason: "Fine." });
  const addition = await owner.addToQueue(slug, id, { filter: {} });
  expect(addition).toMatchObject({ added: 3, skipped: 2 });
  expect(await owner.addToQueue(slug, id, { filter: {} })).toMatchObject({ added: 0 });
  expect(await owner.getQueue(slug, id)).toMatchObject({ traces: 4, labelsLeft: 3 });

  expect([ids.t1, ids.t2, ids.t3]).toContain(await ann.labelNext(SAFE));
  expect(await owner.undoAddition(slug, id, addition.id)).toEqual({ removed: 2, kept: 1 });
  expect(await owner.getQueue(slug, id)).toMatchObject({ traces: 2, tracesDone: 2, labelsLeft: 0 });
  await expect(owner.undoAddition(slug, id, 1)).rejects.toMatchObject({ code: "not_found" });

  const sample = await owner.createQueue(slug, { name: "Sample", purpose: "measure", size: 2 });
  await expect(owner.addToQueue(slug, sample.id, { filter: {} })).rejects.toThrow("is a random sample");
});

test("a step's time is kept apart from the trace's id, and a second import supplies it", async () => {
  const timed = run("a", [
    ["user", "Hello."],
    ["assistant", "Hello."],
  ]);
  const untimed = { ...timed, messages: timed.messages.map(({ timestamp, ...message }) => message) };
  const { slug, ids, owner } = await seed([untimed]);
  expect((await owner.getTrace(slug, ids.a)).times).toBeUndefined();
  expect(await operator().importTraces(slug, { file: "cases.jsonl" }, jsonl([timed]))).toMatchObject({
    imported: 0,
    duplicates: 1,
  });
  expect((await owner.getTrace(slug, ids.a)).times).toEqual([Date.UTC(2026, 2, 2, 9), Date.UTC(2026, 2, 2, 9, 0, 1)]);
});

test("a queue that stays open follows a search of words, and refuses one that reads traces", async () => {
  const { slug, owner } = await seed(many(1));
  const open = (search) =>
    owner.createQueue(slug, { name: "Open", purpose: "resolve", stayOpen: true, filter: { search } });
  await expect(open("/t[12]/")).rejects.toThrow("can search only for words");
  const { id } = await open("t1 OR t2");
  await owner.importTraces(slug, { file: "cases.jsonl" }, jsonl(many(4)));
  expect(await owner.getQueue(slug, id)).toMatchObject({ traces: 2 });
});

test("an import is not undone while one of its traces has a tag", async () => {
  const { slug, owner } = await seed([]);
  const { importId } = await owner.importTraces(slug, { file: "cases.jsonl" }, jsonl(many(2)));
  await owner.tagTraces(slug, { filter: { externalId: "t1" }, tag: "keep" });
  expect((await owner.previewUndo(slug, importId)).refusal).toContain("tagged by a reviewer");
  await owner.tagTraces(slug, { filter: {}, tag: "keep", remove: true });
  expect(await owner.undoImport(slug, importId)).toMatchObject({ removed: 2 });
});
