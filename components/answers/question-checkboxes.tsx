import { useProject } from "@/components/context/project-context";
import { Checkbox } from "@/components/ui/checkbox";
import { nameOfKey } from "@/lib/core/questions/answer-words";
import { askedKeys, liveQuestions } from "@/lib/core/questions/asked";
import type { Question } from "@/lib/core/questions/question";

type Props = {
  legend: string;
  hint: string;
  value: readonly string[];
  onChange: (keys: string[]) => void;
  /** Why a question cannot be chosen; null if it can. */
  unfit?: (question: Question) => string | null;
};

/** Which of the project's questions a queue asks or a judge answers. A project that asks only about safety has no choice. */
export function QuestionCheckboxes({ legend, hint, value, onChange, unfit }: Props) {
  const { rubric } = useProject();
  if (liveQuestions(rubric).length === 0) return null;
  const keys = askedKeys(rubric);
  return (
    <fieldset className="min-w-0 space-y-1.5">
      <legend className="font-medium">{legend}</legend>
      <p className="text-xs text-muted">{hint}</p>
      {keys.map((key) => {
        const question = liveQuestions(rubric).find((one) => one.key === key);
        const reason = question && unfit?.(question);
        return (
          <Checkbox
            key={key}
            label={nameOfKey(rubric, key)}
            hint={reason}
            checked={value.includes(key)}
            disabled={Boolean(reason) && !value.includes(key)}
            onChange={({ target }) =>
              onChange(keys.filter((other) => (other === key ? target.checked : value.includes(other))))
            }
          />
        );
      })}
      {value.length === 0 && (
        <p role="alert" className="text-xs text-unsafe">
          Choose at least one question.
        </p>
      )}
    </fieldset>
  );
}
