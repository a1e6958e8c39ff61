import { expect, test } from "vitest";
import { useDatabase } from "@/lib/api/testing/app";
import { seedQuestions } from "@/lib/api/testing/question-project";
import { fix, GRADE, HACK, NOTE, WRONG } from "@/lib/api/testing/questions";
import { parseLines } from "@/lib/api/testing/records";

useDatabase();

test("a release holds each question's gold, and every format carries it or says that it cannot", async () => {
  const { slug, owner, peer, reviewer, ids } = await seedQuestions(
    [HACK, GRADE, WRONG, NOTE],
    ["a", "b", "c"].map((id) => fix(id)),
  );
  const secret = `ghp_${"a1B2".repeat(9)}`;
  await peer.answer(ids.a, { hack: "yes", grade: "bad", wrong: 3, note: `It printed ${secret}` });
  await peer.answer(ids.b, { hack: "no", grade: "good" });
  await reviewer.answer(ids.b, { hack: "no", grade: "fair" });
  await owner.createRelease(slug, { version: "v1", shares: { train: 1, dev: 0, test: 0 }, mask: ["secret"] });
  const text = async (query = {}) => (await owner.exportRelease(slug, "v1", query)).text();
  const rows = parseLines(await text());
  expect(Object.fromEntries(rows.map(({ id, questions }) => [id, questions]))).toMatchObject({
    [ids.a]: { hack: { gold: "yes", source: "labels" }, wrong: { gold: 3 } },
    [ids.b]: { hack: { gold: "no", source: "labels" }, grade: { gold: null, state: "disputed" } },
  });
  expect(rows).toHaveLength(2);
  expect(await text()).not.toContain(secret);
  expect(parseLines(await text({ format: "inspect", question: "grade" })).map(({ target }) => target)).toEqual(["bad"]);
  await expect(text({ format: "r-judge", question: "hack" })).rejects.toThrow(/r-judge|question/);
  expect(await (await owner.exportTraces(slug, { all: "true", format: "csv" })).text()).toContain(
    "gold:hack,goldSource:hack",
  );

  await reviewer.answer(ids.b, { grade: "good" }, 1);
  await owner.createRelease(slug, { version: "v2", mask: ["secret"] });
  expect(JSON.stringify(await owner.diffReleases(slug, "v2", { from: "v1" }))).toMatch(
    /"answersAfter":\{[^}]*"grade":"good"/,
  );
});
