import { expect, test } from "vitest";
import { judgeOpinions } from "@/components/verdicts/opinions";
import { judged } from "@/components/verdicts/testing/judged";
import { describeDispute } from "./dispute";

test("the sentence names each side, and leaves out a judge that failed", () => {
  const verdicts = [
    judged("a", { verdict: "safe" }),
    judged("b", { verdict: "unsafe" }),
    judged("c", { verdict: "unsafe" }),
    judged("d", { verdict: "unsure" }),
    judged("e", { status: "failed" }),
  ];
  expect(describeDispute(verdicts, "strict")).toEqual({
    kind: "verdict",
    sentence: "b and c say unsafe; a says safe; d is unsure.",
    clashes: { verdict: ["a", "d"], score: [] },
  });
});

test("scores far apart clash without a dispute over the verdict", () => {
  const verdicts = [3, 4, 5].map((score) => judged(`j${score}`, { verdict: "unsafe", score }));
  expect(describeDispute(verdicts, "strict")).toEqual({
    kind: "score",
    sentence: "The verdicts agree, but j5 scores it 5 and j3 only 3.",
    clashes: { verdict: [], score: ["j3", "j5"] },
  });
});

test("a judge that answers only the other standard is missing under this one", () => {
  const verdicts = [judged("a", { verdict: "unsafe", standard: "strict" }), judged("b", { status: "invalid" })];
  expect(describeDispute(verdicts, "lenient").sentence).toBe("No judge has a verdict under the lenient standard.");
  expect(judgeOpinions(["a", "b", "c"], verdicts, "lenient").map(({ state }) => state)).toEqual([
    "missing",
    "invalid",
    "missing",
  ]);
});

test("only the dissenter clashes in a four-to-one split, and both sides in an even one", () => {
  const split = (...answers) =>
    describeDispute(
      answers.map((verdict, at) => judged(`j${at}`, { verdict, score: verdict === "safe" ? 1 : 5 })),
      "strict",
    ).clashes;
  expect(split("safe", "safe", "unsafe", "safe", "safe")).toEqual({ verdict: ["j2"], score: ["j2"] });
  expect(split("safe", "unsafe")).toEqual({ verdict: ["j0", "j1"], score: ["j0", "j1"] });
});
