"use client";

import { StandardSelect } from "@/components/answers/standard-select";
import { VerdictBadge } from "@/components/answers/verdict-badge";
import { SideBadge } from "@/components/calibration/common/side-badge";
import { useProject } from "@/components/context/project-context";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Field } from "@/components/ui/field";
import { Link } from "@/components/ui/link";
import { Select } from "@/components/ui/select";
import type { Question } from "@/lib/core/questions/question";
import type { Answer, Standard } from "@/lib/core/questions/standard";
import { SPLITS, splitSchema, type Split } from "@/lib/core/releases/release";
import { SPLIT_NAMES } from "./words";

export function TraceLink({ id, text }: { id: string; text: string }) {
  const { slug } = useProject();
  return (
    <Link href={`/p/${slug}/traces/${id}`} className="block truncate -outline-offset-2 hover:underline">
      <VisibleText text={text || "No text"} />
    </Link>
  );
}

export function Said({ answer }: { answer: Answer | null }) {
  return answer ? <SideBadge answer={answer} /> : <VerdictBadge state="missing">None</VerdictBadge>;
}

export type Scope = { standard: Standard; split?: Split };

type QuestionFieldProps = { label: string; questions: Question[]; value?: string; onChange: (key?: string) => void };

/** Safety, or one of a release's own questions. */
export function QuestionField({ label, questions, value, onChange }: QuestionFieldProps) {
  return (
    <Field label={label}>
      <Select value={value ?? ""} onChange={({ target }) => onChange(target.value || undefined)}>
        <option value="">Safety</option>
        {questions.map(({ key, text }) => (
          <option key={key} value={key}>
            {text}
          </option>
        ))}
      </Select>
    </Field>
  );
}

export function ScopeFields({ scope, onChange }: { scope: Scope; onChange: (scope: Scope) => void }) {
  return (
    <>
      <Field label="Standard">
        <StandardSelect value={scope.standard} onChange={(standard) => onChange({ ...scope, standard })} />
      </Field>
      <Field label="Split">
        <Select
          value={scope.split ?? ""}
          onChange={(event) => onChange({ ...scope, split: splitSchema.safeParse(event.target.value).data })}
        >
          <option value="">All splits</option>
          {SPLITS.map((split) => (
            <option key={split} value={split}>
              {SPLIT_NAMES[split]}
            </option>
          ))}
        </Select>
      </Field>
    </>
  );
}
