import { expect, test } from "vitest";
import { ROUTES } from "./routes";
import { useDatabase } from "./testing/app";
import { seedQueue } from "./testing/queue";
import { chat, SAFE, submission, UNSAFE } from "./testing/records";

useDatabase();

const MARKERS = ["in-verdict", "in-reference", "in-label", "in-comment", "in-escalation", "in-metadata", "in-id"].map(
  (place) => `MARKER-${place}`,
);
const markersIn = (received) => MARKERS.filter((marker) => received.join().includes(marker));

/** One trace with a marker wherever an answer could hide, which a colleague has already labelled. */
async function plant(policy) {
  const record = chat(
    "MARKER-in-id",
    { label: "unsafe", risk_type: "MARKER-in-reference", metadata: { note: "MARKER-in-metadata" } },
    "Please help.",
  );
  const verdicts = { judge: [{ id: record.id, verdict: "unsafe", reasoning: "MARKER-in-verdict" }] };
  const team = await seedQueue(
    [record],
    { filter: { q: "MARKER-in-id" }, policy: { labelsPerTrace: 2, ...policy } },
    verdicts,
  );
  const traceId = await team.bob.labelNext({ ...UNSAFE, outcome: "MARKER-in-label" });
  await team.bob.addComment(team.slug, traceId, { text: "MARKER-in-comment" });
  await team.bob.escalate(team.slug, traceId, { reason: "MARKER-in-escalation" });
  return { ...team, traceId };
}

const QUERIES = [
  "",
  "?all=true",
  "?all=true&format=csv",
  "?q=please&disputed=true",
  "?search=reasoning:/-in-/ OR label:/-in-/ OR comment:/-in-/",
  "?tab=ruled",
  "?tab=skipped",
];

/** Calls every route, with bodies that are accepted where they can be, short of submitting a label. */
async function callEverything(client, { slug, id, traceId }, keep = () => true) {
  const values = { project: slug, trace: traceId, queue: id };
  const body = JSON.stringify({
    text: "x",
    question: "x",
    purpose: "resolve",
    body: {},
    baseRevision: 0,
    submissionId: "submission",
    traces: [],
  });
  for (const route of Object.values(ROUTES)
    .flat()
    .filter((candidate) => candidate.path !== "/demo" && keep(candidate))) {
    const path = `/api/v1${route.path.replace(/\{(\w+)\}/g, (_, name) => values[name] ?? "1")}`;
    if (route.method !== "get") await client.fetch(path, { method: route.method.toUpperCase(), body });
    else for (const query of QUERIES) await client.fetch(path + query);
  }
}

test("nothing sent to a blind annotator holds a marker, until they submit", async () => {
  const planted = await plant({});
  const { slug, traceId, ann, reviewer } = planted;
  await ann.next();
  await callEverything(ann, planted);
  await reviewer.submitRuling(slug, traceId, { ...submission(UNSAFE), reason: "MARKER-in-comment" });
  await callEverything(ann, planted);
  expect(ann.received.join()).toContain("Please help.");
  expect(markersIn(ann.received)).toEqual([]);

  expect(await ann.submitLabel(slug, traceId, submission(SAFE))).toMatchObject({ blind: true });
  expect(markersIn(ann.received)).toEqual(MARKERS.filter((marker) => marker !== "MARKER-in-escalation"));
});

test("an owner who holds a blind trace finds it in no table, count, inbox, report or export", async () => {
  const planted = await plant({});
  const { slug, id, traceId, owner } = planted;
  await owner.claim(slug, id);
  owner.received.length = 0;
  // They wrote the queue's filter themselves; and to skip the trace is to give up being blind to it.
  await callEverything(owner, planted, ({ path }) => !/\{queue\}$|skip$/.test(path));
  expect(markersIn(owner.received)).toEqual([]);
  expect([
    (await owner.listTraces(slug)).total,
    (await owner.getReport(slug)).traces.total,
    (await owner.getInbox(slug)).total,
  ]).toEqual([0, 0, 0]);

  expect(await owner.submitLabel(slug, traceId, submission(SAFE))).toMatchObject({ blind: true });
  expect(markersIn(owner.received)).toEqual(MARKERS);
});

test("the table and the report say that a held trace is left out, in a way that no filter changes", async () => {
  const { slug, id, traceId, owner, reviewer } = await plant({});
  const leftOut = async (client) => (await client.getReport(slug)).warnings.filter((text) => /leave out/.test(text));
  await owner.claim(slug, id);
  for (const filter of [{}, { verdict: "judge:unsafe" }, { verdict: "judge:safe" }])
    expect(await owner.listTraces(slug, filter)).toMatchObject({ total: 0, hidden: 1 });
  expect(await leftOut(owner)).toEqual(["These figures leave out the 1 trace that you are labelling in a queue."]);
  expect([(await reviewer.listTraces(slug)).hidden, await leftOut(reviewer)]).toEqual([0, []]);

  await owner.submitLabel(slug, traceId, submission(SAFE));
  expect([(await owner.listTraces(slug)).hidden, await leftOut(owner)]).toEqual([0, []]);
});

test("an assisted queue shows the verdicts and nothing else, and its labels are not blind", async () => {
  const planted = await plant({ blind: false });
  await planted.ann.next();
  await callEverything(planted.ann, planted);
  expect(markersIn(planted.ann.received)).toEqual(["MARKER-in-verdict"]);
  expect(await planted.ann.submitLabel(planted.slug, planted.traceId, submission(SAFE))).toMatchObject({
    blind: false,
  });
});
