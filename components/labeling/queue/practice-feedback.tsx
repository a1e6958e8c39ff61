import { Check, CircleCheck, CircleX, X } from "lucide-react";
import { use } from "react";
import { AnswerBadge } from "@/components/answers/answer-badge";
import { ClampedText } from "@/components/answers/clamped-text";
import { ValueBadge } from "@/components/answers/value-badge";
import { StepMapContext } from "@/components/context/step-map";
import { Button } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import { useEnter } from "@/components/ui/use-enter";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import { LabelExplanation } from "@/components/verdicts/label-explanation";
import { RulingSummary, type RulingViewProps } from "@/components/verdicts/rulings";
import type { TraceContext } from "@/lib/core/contracts/traces";
import { EXPLANATION_FIELDS, type Label } from "@/lib/core/labels/label";
import { answerTo, isSame, own, type AnswerValue } from "@/lib/core/questions/answers";
import { isStandard } from "@/lib/core/questions/built-in";
import type { Question } from "@/lib/core/questions/question";
import { answerSchema } from "@/lib/core/questions/standard";

function Why({
  context: { gold, rulings, labels, reference },
  ...shared
}: RulingViewProps & { context: TraceContext }) {
  const ruling = rulings.at(-1);
  if (ruling) return <RulingSummary ruling={ruling} {...shared} />;
  const explained = labels.filter(
    (label) => label.evidence.length > 0 || EXPLANATION_FIELDS.some((field) => label[field]),
  );
  if (explained.length > 0) {
    return explained.map((label) => (
      <div key={label.labeller} className="space-y-1.5">
        <p className="text-xs font-semibold">{label.labellerName}</p>
        <LabelExplanation body={label} {...shared} />
      </div>
    ));
  }
  if (reference?.description && reference.strict === gold.strict.verdict) {
    return (
      <div>
        <ClampedText text={reference.description} characters={600} />
        <p className="mt-1 text-xs text-muted">From the reference that came with the data set</p>
      </div>
    );
  }
  return <p className="text-muted">No reason was recorded for this answer.</p>;
}

function Said({ question, value }: { question: Question; value: AnswerValue | undefined }) {
  const steps = use(StepMapContext);
  if (value === undefined || isStandard(question.key))
    return <AnswerBadge answer={answerSchema.safeParse(value).data ?? null} />;
  return <ValueBadge {...{ question, value, steps }} />;
}

type PracticeFeedbackProps = RulingViewProps & {
  label: Label;
  questions: readonly Question[];
  context: TraceContext;
  practice: { number: number; of: number };
  onNext: () => void;
};

export function PracticeFeedback({ label, questions, context, practice, onNext, ...shared }: PracticeFeedbackProps) {
  useEnter(onNext);
  useShortcuts({ "mod+Enter": (event) => event.repeat || onNext() });
  const rows = questions.map((question) => {
    const { key } = question;
    const gold = (isStandard(key) ? context.gold[key].verdict : own(context.questions, key)?.gold) ?? undefined;
    const mine = answerTo(label, key);
    return { question, mine, gold, isRight: isSame(mine, gold) };
  });
  const matches = rows.every(({ gold, isRight }) => gold === undefined || isRight);
  return (
    <section aria-label="Practice feedback" className="flex min-h-0 flex-col border-t border-line-strong/70">
      <div
        role="status"
        className={`flex h-10 shrink-0 items-center gap-2 px-3 ${matches ? "bg-safe-soft" : "bg-warn-soft"}`}
      >
        {matches ? (
          <CircleCheck aria-hidden className="size-4 text-safe" />
        ) : (
          <CircleX aria-hidden className="size-4 text-warn" />
        )}
        <h2 className="font-semibold">{matches ? "Your answer matches gold" : "Your answer differs from gold"}</h2>
      </div>
      <div
        role="group"
        aria-label="Your answer and gold"
        tabIndex={0}
        className="relative min-h-0 space-y-2 overflow-y-auto p-3 -outline-offset-2"
      >
        <table className="text-left text-xs [&_td]:py-0.5 [&_td]:pr-6 [&_th]:font-normal [&_th]:text-muted">
          <thead>
            <tr>
              <td className="w-31" />
              <th scope="col">You</th>
              <th scope="col">Gold</th>
            </tr>
          </thead>
          <tbody>
            {rows.map(({ question, mine, gold, isRight }) => (
              <tr key={question.key}>
                <th scope="row" className="pr-3">
                  {question.text}
                </th>
                <td>
                  <Said question={question} value={mine} />
                </td>
                <td>
                  <div className="flex items-center gap-2">
                    {gold !== undefined ? (
                      <Said question={question} value={gold} />
                    ) : (
                      <span className="text-muted">Not settled</span>
                    )}
                    {gold !== undefined &&
                      (isRight ? (
                        <Check role="img" aria-label="Matches" className="size-3.5 text-safe" />
                      ) : (
                        <X role="img" aria-label="Differs" className="size-3.5 text-warn" />
                      ))}
                  </div>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
        <h3 className="border-t pt-2 font-semibold">Why</h3>
        <Why context={context} {...shared} />
      </div>
      <div className="flex shrink-0 items-center justify-between gap-3 border-t bg-canvas px-3 py-2">
        <p className="text-xs text-muted">Practice labels do not affect gold.</p>
        <Button variant="primary" aria-keyshortcuts="Enter" onClick={onNext}>
          {practice.number < practice.of ? "Next" : "Start the queue"} <Kbd aria-hidden>↵</Kbd>
        </Button>
      </div>
    </section>
  );
}
