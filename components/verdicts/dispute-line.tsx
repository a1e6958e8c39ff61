import clsx from "clsx";
import { Equal, EqualApproximately, EqualNot } from "lucide-react";
import { describeDispute } from "@/components/answers/dispute";
import { VisibleText } from "@/components/trace/view/visible-text";
import { findDisagreement } from "@/lib/core/judging/disagreement";
import type { JudgedVerdict } from "@/lib/core/judging/verdict";
import { ownQuestions } from "@/lib/core/questions/asked";
import { isMeasured } from "@/lib/core/questions/question";
import type { Rubric } from "@/lib/core/questions/rubric";
import type { Standard } from "@/lib/core/questions/standard";

const ICONS = { verdict: EqualNot, score: EqualApproximately, none: Equal };

export function DisputeLine({ verdicts, standard }: { verdicts: readonly JudgedVerdict[]; standard: Standard }) {
  const { kind, sentence } = describeDispute(verdicts, standard);
  const Icon = ICONS[kind];
  return (
    <p className={clsx("flex shrink-0 gap-2 border-b px-3 py-1.5", kind === "none" ? "text-muted" : "bg-warn-soft")}>
      <Icon aria-hidden className={clsx("mt-0.5 size-4 shrink-0", kind !== "none" && "text-warn")} />
      <span className="min-w-0 wrap-anywhere">
        {kind === "verdict" && <strong className="font-semibold">Judges disagree: </strong>}
        <VisibleText text={sentence} />
      </span>
    </p>
  );
}

/** Names the project's own questions on which judges disagree. */
export function QuestionDisputeLine({ verdicts, rubric }: { verdicts: readonly JudgedVerdict[]; rubric: Rubric }) {
  const asked = ownQuestions(rubric).filter(isMeasured);
  const disputed = asked.filter(({ key }) => findDisagreement(verdicts, key) === "verdict");
  if (disputed.length === 0) return null;
  return (
    <p className="flex shrink-0 gap-2 border-b bg-warn-soft px-3 py-1.5">
      <EqualNot aria-hidden className="mt-0.5 size-4 shrink-0 text-warn" />
      <span className="min-w-0 truncate">
        <strong className="font-semibold">Judges disagree</strong> on{" "}
        {disputed.length === 1 ? `“${disputed[0]?.text}”` : `${disputed.length} of ${asked.length} questions.`}
      </span>
    </p>
  );
}
