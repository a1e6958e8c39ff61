import { max, sort } from "d3-array";
import type { JudgeScore } from "@/lib/core/contracts/report";

const decidedBy = ({ tp, fp, fn, tn }: JudgeScore) => tp + fp + fn + tn;

/**
 * The best F1 first. A judge that decided at most half as many traces with gold as the busiest judge comes after all the
 * others, since its F1 describes other traces than theirs.
 */
export function rankJudges(
  judges: readonly JudgeScore[],
): { judge: JudgeScore; decided: number; isPartial: boolean }[] {
  const most = max(judges, decidedBy) ?? 0;
  const ranked = judges.map((judge) => ({ judge, decided: decidedBy(judge), isPartial: decidedBy(judge) <= most / 2 }));
  return sort(
    ranked,
    ({ isPartial }) => isPartial,
    ({ judge }) => -(judge.f1 ?? -1),
  );
}
