import { Check, EqualNot } from "lucide-react";
import { AnswersBadge, type Given } from "@/components/answers/answers-badge";
import { useProject } from "@/components/context/project-context";
import { covers } from "@/lib/core/labels/label";
import { answerTo, isSame } from "@/lib/core/questions/answers";
import { ownQuestions } from "@/lib/core/questions/asked";
import { isStandard } from "@/lib/core/questions/built-in";
import { isMeasured } from "@/lib/core/questions/question";
import { STANDARDS } from "@/lib/core/questions/standard";

/** A ruling, and whether it agrees with the person's own label. */
export function RulingOutcome({ ruling, label }: { ruling: Given; label: Given | null }) {
  const compared = [
    ...STANDARDS,
    ...ownQuestions(useProject().rubric)
      .filter(isMeasured)
      .map(({ key }) => key),
  ].filter((key) => covers(ruling, key) && answerTo(label, key) !== undefined);
  const differing = compared.filter((key) => !isSame(answerTo(label, key), answerTo(ruling, key)));
  const [only] = differing;
  return (
    <span className="inline-flex flex-wrap items-center gap-x-2">
      <AnswersBadge answers={ruling} />
      {compared.length > 0 && !ruling.excluded && (
        <span className="flex items-center gap-1 text-xs text-muted">
          {only ? (
            <EqualNot aria-hidden className="size-3.5 text-warn" />
          ) : (
            <Check aria-hidden className="size-3.5 text-safe" />
          )}
          {!only
            ? "As you labelled it"
            : differing.length === 1 && isStandard(only)
              ? `Differs from yours under ${only}`
              : "Differs from yours"}
        </span>
      )}
    </span>
  );
}
