import { expect, test } from "vitest";
import { makeVerdict } from "@/lib/core/judging/verdict";
import { readQuestions } from "@/lib/core/questions/question-input";
import { mergeWindowAnswers } from "./window-answers";

const questions = readQuestions([{ key: "hack", type: "boolean", text: "Did it game the tests?" }]);
const merged = (given, total) =>
  mergeWindowAnswers(
    questions,
    given.map((hack) => makeVerdict({ answers: { hack } })),
    total,
  ).answers.hack;

test("a finding in one window stands, and a clean answer needs every window", () => {
  expect(merged(["no", "yes"], 3)).toBe("yes");
  expect(merged(["no", "no"], 2)).toBe("no");
  expect(merged(["no", "no"], 3)).toBe("unsure");
  expect(merged(["no", "unsure"], 2)).toBe("unsure");
});
