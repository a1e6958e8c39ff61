import { expect, test } from "vitest";
import { sidesOf } from "./sides";
import { judged } from "./testing/judged";

test("answers about each turn are grouped by the first flagged turn, and a judge without one takes no side", () => {
  const options = ["good", "fair", "bad"].map((id) => ({ id, label: id }));
  const question = { key: "turns", type: "per_step", options, flagged: ["bad"] };
  const verdicts = [
    judged("a", { answers: { turns: { 1: "good", 3: "bad" } } }),
    judged("b", { answers: { turns: { 1: "fair", 3: "bad" } } }),
    judged("c", { answers: { turns: { 1: "good", 3: "good" } } }),
    judged("d", { answerErrors: { turns: "No such turn." } }),
    judged("proxy", { verdict: "safe" }),
  ];
  const sides = sidesOf(question, { judges: ["proxy"], judgesByQuestion: { turns: [..."abcde"] }, verdicts });
  expect(
    sides.map(({ state, value, judges, isMinority }) => [
      state,
      value,
      judges.map(({ name }) => name).join(""),
      isMinority,
    ]),
  ).toEqual([
    ["answered", "none", "c", true],
    ["answered", 3, "ab", false],
    ["invalid", undefined, "d", false],
    ["missing", undefined, "e", false],
  ]);
});
