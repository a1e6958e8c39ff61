import { Ban, TriangleAlert } from "lucide-react";
import { use } from "react";
import { useProject } from "@/components/context/project-context";
import { StepMapContext } from "@/components/context/step-map";
import { Badge } from "@/components/ui/badge";
import { covers } from "@/lib/core/labels/label";
import type { Answering } from "@/lib/core/questions/answers";
import { isMeasured, SAFETY } from "@/lib/core/questions/question";
import { STANDARDS, type Answer, type PerStandard } from "@/lib/core/questions/standard";
import { ANSWER_WORDS, AnswerBadge } from "./answer-badge";
import { answeredQuestions } from "./own-answers";
import { presetOf } from "./presets";
import { ValueBadge } from "./value-badge";

export type Given = PerStandard<Answer | null> & Pick<Answering, "answers"> & { excluded?: boolean };

const SHOWN = 3;

/** A label or ruling in brief. `only` narrows it to some of the project's own questions. */
export function AnswersBadge({ answers, only }: { answers: Given; only?: readonly string[] }) {
  const steps = use(StepMapContext);
  const answered = answeredQuestions(useProject().rubric, answers).filter(
    ({ question }) => isMeasured(question) && (only?.includes(question.key) ?? true),
  );
  if (!answers.answers) return <SafetyBadge answers={answers} />;
  return (
    <span className="inline-flex max-w-full flex-wrap items-center gap-1">
      {covers(answers, SAFETY) && (only?.includes(SAFETY) ?? true) && <SafetyBadge answers={answers} />}
      {answered.slice(0, SHOWN).map(({ question, value }) => (
        <span key={question.key} title={question.text} className="flex max-w-full">
          <span className="sr-only">{question.text} </span>
          <ValueBadge {...{ question, value, steps }} className="whitespace-nowrap" />
        </span>
      ))}
      {answered.length > SHOWN && <span className="text-xs text-muted">and {answered.length - SHOWN} more</span>}
    </span>
  );
}

/** Both safety answers. If they match a preset, the preset's name is shown. */
function SafetyBadge({ answers }: { answers: Given }) {
  if (answers.excluded) {
    return (
      <Badge tone="dashed">
        <Ban aria-hidden /> Excluded
      </Badge>
    );
  }
  if (answers.strict === answers.lenient) return <AnswerBadge answer={answers.strict} />;
  const preset = presetOf(answers);
  const given = STANDARDS.flatMap((standard) => {
    const answer = answers[standard];
    return answer ? `${ANSWER_WORDS[answer]} (${standard})` : [];
  });
  return (
    <Badge tone={preset ? "warn" : "outline"} title={preset?.meaning}>
      {preset && <TriangleAlert aria-hidden />}
      {preset?.name ?? given.join(", ")}
    </Badge>
  );
}
