import { useProject } from "@/components/context/project-context";
import { Field } from "@/components/ui/field";
import { Select } from "@/components/ui/select";
import type { TraceImportResult } from "@/lib/core/contracts/imports";
import { describeAnswer } from "@/lib/core/questions/answer-words";
import { own } from "@/lib/core/questions/answers";
import { liveQuestions } from "@/lib/core/questions/asked";
import { valueOfPair, withPair } from "./answer-columns";

type Props = { traces: TraceImportResult["preview"]; value: readonly string[]; onChange: (pairs: string[]) => void };

/** The field of each record that holds people's answer to each of the project's own questions. */
export function ReferenceFields({ traces, value, onChange }: Props) {
  const questions = liveQuestions(useProject().rubric);
  const fields = [...new Set(traces.flatMap((trace) => trace.fields))];
  if (questions.length === 0 || fields.length === 0) return null;
  return (
    <fieldset className="min-w-0">
      <legend className="font-medium">Answers that come with the traces</legend>
      <p className="mb-2 text-xs text-muted">They become references. No judge or blind annotator sees them.</p>
      <div className="grid grid-cols-2 gap-3">
        {questions.map((question) => {
          const { key, text } = question;
          const first = traces.map(({ answers }) => own(answers, key)).find((answer) => answer !== undefined);
          return (
            <Field
              key={key}
              label={text}
              className="min-w-0"
              hint={first !== undefined && `For example: ${describeAnswer(question, first).slice(0, 80)}`}
            >
              <Select
                value={valueOfPair(value, key) ?? (fields.includes(key) ? key : "")}
                onChange={({ target }) => onChange(withPair(value, key, target.value))}
              >
                <option value="">None</option>
                {fields.map((field) => (
                  <option key={field}>{field}</option>
                ))}
              </Select>
            </Field>
          );
        })}
      </div>
    </fieldset>
  );
}
