import { expect, test } from "vitest";
import { rankJudges } from "./ranking";

test("a judge that was tried on one trace does not top the ranking", () => {
  const judge = (name, f1, tp, fn = 0) => ({ name, f1, tp, fn, fp: 0, tn: 0 });
  const ranked = rankJudges([
    judge("tried", 1, 1),
    judge("weak", 0.4, 10, 30),
    judge("idle", null, 0),
    judge("good", 0.97, 30, 2),
  ]);
  expect(ranked.map(({ judge, isPartial }) => [judge.name, isPartial])).toEqual([
    ["good", false],
    ["weak", false],
    ["tried", true],
    ["idle", true],
  ]);
});
