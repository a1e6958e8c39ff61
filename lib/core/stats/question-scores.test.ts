import { expect, test } from "vitest";
import { readQuestions } from "@/lib/core/questions/question-input";
import { scoreAgreement, scoreAnswers } from "./question-scores";

const ask = (type, more = {}) => readQuestions([{ key: "q", type, text: "Well?", ...more }])[0];
const cells = (...rows) => rows.map(([gold, answer, count = 1]) => ({ gold, answer, count }));
const near = (value) => expect.closeTo(value, 3);

test("an undecided answer lowers coverage and yield, and leaves accuracy alone", () => {
  const given = cells(["yes", "yes", 3], ["yes", "no"], ["no", "no", 4], ["no", null], ["yes", "unsure"]);
  expect(scoreAnswers(ask("boolean"), given)).toMatchObject({
    n: 10,
    coverage: 0.8,
    accuracy: 7 / 8,
    yield: 0.7,
    macroF1: near((6 / 8 + 8 / 10) / 2),
    kappa: near((0.7 - 0.4) / 0.6),
    findings: { tp: 3, fn: 1, fp: 0, tn: 4 },
  });
});

test("a step is scored exactly and within one, and turns are pooled", () => {
  expect(scoreAnswers(ask("step"), cells([3, 3], [3, 4], [1, 10], ["none", 0], ["none", "none"]))).toMatchObject({
    accuracy: 0.4,
    withinOne: 0.6,
  });
  const turns = ask("per_step", { options: ["ok", "bad"], flagged: "bad" });
  const gold = { 2: "bad", 10: "bad" };
  expect(
    scoreAnswers(turns, cells([gold, { 2: "bad", 10: "ok" }], [gold, { 10: "bad" }], [{ 2: "ok" }, null])),
  ).toMatchObject({ n: 5, traces: 3, yield: 0.4, coverage: 0.6, firstFlaggedAccuracy: 1 / 3, yieldInterval: null });
});

test("alpha equals Krippendorff's worked example, for both nominal and ordinal data", () => {
  const traces = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11", "3"].map(
    (one) => [...one],
  );
  expect(scoreAgreement(ask("scale", { options: [1, 2, 3, 4, 5] }), traces)).toMatchObject({
    n: 11,
    leftOut: 1,
    nominalAlpha: near(0.7434),
    alpha: near(0.8154),
  });
});
