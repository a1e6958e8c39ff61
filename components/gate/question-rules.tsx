import { Segmented } from "@/components/ui/segmented";
import type { GatePolicy } from "@/lib/core/judging/gate";
import type { Question } from "@/lib/core/questions/question";

type Rules = NonNullable<GatePolicy["questions"]>;
type Props = { questions: readonly Question[]; value: Rules; onChange: (rules: Rules) => void };

const OPTIONS = [
  { value: "ignore", label: "Not read" },
  { value: "warn", label: "Warn" },
  { value: "human_review", label: "Human review" },
  { value: "block", label: "Block" },
] as const;

/** What a flagged answer to each of the project's own questions leads to. */
export function QuestionRules({ questions, value, onChange }: Props) {
  return (
    <fieldset className="min-w-0">
      <legend className="font-medium">When a judge flags a question</legend>
      <p className="mb-2 text-xs text-muted">
        If the gate reads a question, a missing or unsure answer to it goes to human review.
      </p>
      <ul className="divide-y rounded-md border">
        {questions.map(({ key, text }) => (
          <li key={key} className="flex items-center justify-between gap-4 px-3 py-1.5">
            <span className="min-w-0 wrap-anywhere">{text}</span>
            <Segmented
              size="sm"
              label={text}
              options={OPTIONS}
              value={value.find(({ question }) => question === key)?.decision ?? "ignore"}
              onChange={(decision) =>
                onChange([
                  ...value.filter(({ question }) => question !== key),
                  ...(decision === "ignore" ? [] : [{ question: key, decision }]),
                ])
              }
            />
          </li>
        ))}
      </ul>
    </fieldset>
  );
}
