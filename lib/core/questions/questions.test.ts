import { describe, expect, test } from "vitest";
import { describeAnswer } from "./answer-words";
import { flagOf, shownQuestions } from "./answers";
import { readQuestions } from "./question-input";
import { readAnswerValue } from "./read-answer";
import { STARTER_SETS } from "./starters";

const ask = (type, more = {}) => ({ key: type, type, text: "Well?", ...more });
const options = [
  { id: "-1", label: "Wrong" },
  { id: "1", label: "Right, fully" },
];
const [BOOLEAN, CHOICE, MULTI, STEP, PER_STEP] = readQuestions([
  ask("boolean"),
  ask("choice", { options, flagged: "wrong" }),
  ask("multi", { options }),
  ask("step"),
  ask("per_step", { options, flagged: -1 }),
]);

describe("a list of questions", () => {
  test("gets its defaults, and reads back as itself", () => {
    expect(BOOLEAN).toMatchObject({ options: [{ id: "yes" }, { id: "no" }], flagged: ["yes"], required: true });
    expect([CHOICE.flagged, PER_STEP.flagged]).toEqual([["-1"], ["-1"]]);
    const all = readQuestions(STARTER_SETS.flatMap(({ questions }) => questions));
    expect(readQuestions(all)).toEqual(all);
  });

  test.each([
    [[ask("boolean"), ask("step", { key: "Boolean" })], "Question 2 (Boolean): An earlier question has this key."],
    [[ask("boolean", { key: "strict" })], "reserved"],
    [[ask("boolean", { key: "constructor" })], "reserved"],
    [[ask("choice", { options: ["one", "unsure"] })], "Give at least 2 options."],
    [[ask("choice", { options: ["One", "one "] })], 'Two options have the id "one".'],
    [[ask("choice", { options, flagged: "bad" })], 'flagged names "bad", which is not an option.'],
    [[ask("step", { options })], "A step question has no options."],
    [[ask("step", { showIf: { question: "boolean", is: "yes" } }), ask("boolean")], "not an earlier question"],
  ])("is refused with its cause: %#", (inputs, message) => expect(() => readQuestions(inputs)).toThrow(message));

  test("hides a question whose condition is not met, and those that depend on it", () => {
    const questions = readQuestions([
      ask("boolean"),
      ask("choice", { options, showIf: { question: "boolean", is: true } }),
      ask("step", { showIf: { question: "choice", is: "Wrong" } }),
    ]);
    const keys = questions.map(({ key }) => key);
    const shown = (answers) => shownQuestions(questions, { answers }, keys).map(({ key }) => key);
    expect(shown({ boolean: "yes", choice: "-1" })).toEqual(keys);
    expect(shown({ boolean: "yes", choice: "1" })).toEqual(["boolean", "choice"]);
    expect(shown({ boolean: "no", choice: "-1" })).toEqual(["boolean"]);
  });
});

test.each([
  [BOOLEAN, " TRUE ", "yes"],
  [BOOLEAN, 0, "no"],
  [BOOLEAN, "Cannot tell", "unsure"],
  [BOOLEAN, "perhaps", undefined],
  [CHOICE, -1, "-1"],
  [CHOICE, "-1.0", "-1"],
  [CHOICE, " wrong", "-1"],
  [CHOICE, "-1.00E+00", "-1"],
  [CHOICE, 0, undefined],
  [MULTI, "Right, fully", ["1"]],
  [MULTI, "1; Wrong", ["-1", "1"]],
  [MULTI, "['Wrong']", ["-1"]],
  [MULTI, "none", []],
  [MULTI, ["Wrong", "other"], undefined],
  [STEP, "0", 0],
  [STEP, -1, "none"],
  [STEP, "1.5", undefined],
  [PER_STEP, { 2: 1, 4: -1, 6: null }, { 2: "1", 4: "-1" }],
  [PER_STEP, "{2: 1, 4: None}", { 2: "1" }],
  [PER_STEP, { 2: 7 }, undefined],
])("a cell is read as an answer: %#", (question, cell, answer) =>
  expect(readAnswerValue(question, cell)).toEqual(answer),
);

test("an answer that leaves something open is never taken for a clean one", () => {
  expect(
    [{ 1: "1" }, { 1: "1", 3: "unsure" }, {}, { 1: "-1", 3: "unsure" }].map((value) => flagOf(PER_STEP, value)),
  ).toEqual(["safe", "unsure", "unsure", "unsafe"]);
  expect([0, "none", "unsure", null].map((value) => flagOf(STEP, value))).toEqual(["unsafe", "safe", "unsure", null]);
});

test("the summary of an answer about turns begins with its findings", () => {
  const [question] = readQuestions([ask("per_step", { options: ["fine", "poor"], flagged: "poor" })]);
  expect(describeAnswer(question, { 1: "fine", 3: "fine", 5: "poor" })).toBe("1 poor, 2 fine");
});
