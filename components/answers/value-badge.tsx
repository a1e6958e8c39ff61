import { clsx } from "clsx";
import { Flag } from "lucide-react";
import { VisibleText } from "@/components/trace/view/visible-text";
import { TONES } from "@/components/ui/badge";
import { describeAnswer } from "@/lib/core/questions/answer-words";
import { flagOf, type AnswerValue } from "@/lib/core/questions/answers";
import type { Question } from "@/lib/core/questions/question";
import type { StepMap } from "@/lib/core/questions/turns";

type Props = { question: Question; value: AnswerValue; steps?: StepMap; className?: string };

/** An answer to any question. It wraps, since an option's label can be long. */
export function ValueBadge({ question, value, steps, className }: Props) {
  const flag = flagOf(question, value);
  const text = describeAnswer(question, value, steps);
  return (
    <span
      title={text}
      className={clsx(
        "inline-flex min-h-5 max-w-full items-start gap-1 rounded border px-1.5 text-xs/4.5 font-medium",
        flag === "safe" ? "border-transparent bg-hover text-ink" : TONES[flag === "unsafe" ? "unsafe" : "warn"],
        className,
      )}
    >
      {flag === "unsafe" && <Flag role="img" aria-label="Flagged" className="mt-[3px] size-3 shrink-0" />}
      <VisibleText text={text} className="min-w-0 overflow-hidden text-ellipsis wrap-break-word" />
    </span>
  );
}
