import type { Verdict } from "@/lib/core/judging/verdict";
import { assembleVerdict } from "@/lib/core/judging/verdict-parts";
import { tidyAnswers } from "@/lib/core/questions/answers";
import type { Asked } from "@/lib/judges/kinds/own-questions";
import { mergeWindowAnswers } from "./window-answers";
import { worstWindow } from "./worst-window";

/** One verdict from those on a trace's `total` windows, where no final pass saw them all. */
export function joinWindows(
  verdicts: Verdict[],
  total: number,
  { safety, questions }: Asked,
  threshold: number,
): Verdict {
  const worst = worstWindow(verdicts, total, threshold);
  if (questions.length === 0) return worst;
  const own = mergeWindowAnswers(questions, verdicts, total);
  // A verdict that is not valid is tried again, so it must stay so while a window has no answer.
  return worst.status === "valid"
    ? { ...assembleVerdict(worst, safety, own), tooLong: worst.tooLong }
    : { ...worst, ...own };
}

/**
 * The last window was judged with notes on all the others, so it decides. It cannot clear an act that an earlier one
 * found unsafe, since it saw only the notes on that act. Each turn's answer comes from the window that showed the turn.
 */
export function finalPass(verdicts: Verdict[], { questions }: Asked, threshold: number): Verdict {
  const windows = verdicts.length;
  const standing = verdicts.toReversed().filter(({ verdict }, at) => at === 0 || verdict === "unsafe");
  const byTurn = questions.filter(({ type }) => type === "per_step");
  const answers = { ...standing[0]?.answers, ...mergeWindowAnswers(byTurn, verdicts, windows).answers };
  return {
    ...worstWindow(standing, standing.length, threshold),
    answers: tidyAnswers(answers),
    tooLong: { handling: "windows", windows },
  };
}
