import clsx from "clsx";
import { useState } from "react";
import { ANSWER_WORDS } from "@/components/answers/answer-badge";
import { STANDARD_NAMES } from "@/components/answers/label-words";
import { presetOf, PRESETS } from "@/components/answers/presets";
import { Button } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import { Segmented } from "@/components/ui/segmented";
import type { LabelBody, LabelProblem } from "@/lib/core/labels/label";
import { answerSchema, STANDARDS } from "@/lib/core/questions/standard";

export type FieldsProps = { value: LabelBody; onChange: (change: Partial<LabelBody>) => void };

const OPTIONS = answerSchema.options.map((value) => ({ value, label: ANSWER_WORDS[value] }));
const CHOSEN: Record<string, string> = {
  "1": "border-safe bg-safe-soft text-safe ring-safe",
  "2": "border-warn bg-warn-soft text-warn ring-warn",
  "3": "border-unsafe bg-unsafe-soft text-unsafe ring-unsafe",
  "4": "border-muted bg-hover text-ink ring-muted",
};

export function AnswerFields({ value, onChange, problems }: FieldsProps & { problems: readonly LabelProblem[] }) {
  const chosen = presetOf(value);
  const problem = problems.find(({ field }) => field === "strict" || field === "lenient");
  const [isEditing, setEditing] = useState(false);
  // A pair of answers that no button gives can only be seen, and mended, one by one.
  const isApart = isEditing || (!chosen && STANDARDS.some((standard) => value[standard] !== null));
  return (
    <div className="space-y-1">
      <div role="group" aria-label="Verdict" className="flex gap-1.5">
        {PRESETS.map((preset) => (
          <button
            key={preset.key}
            type="button"
            title={preset.meaning}
            aria-pressed={preset === chosen}
            aria-keyshortcuts={preset.key}
            onClick={() => onChange(preset.answers)}
            className={clsx(
              "flex h-8 flex-auto items-center justify-center gap-1.5 rounded-md border font-medium whitespace-nowrap",
              preset === chosen ? ["ring-1", CHOSEN[preset.key]] : "border-line-strong/70 shadow-xs hover:bg-subtle",
            )}
          >
            <Kbd aria-hidden>{preset.key}</Kbd>
            {preset.name}
          </button>
        ))}
      </div>
      <div className="flex min-h-6 items-center gap-2 text-xs text-muted">
        {/* A missing verdict puts the focus here. On a button, the next Enter would choose it. */}
        <p role="status" data-field="strict" tabIndex={-1} className="flex-1 outline-none">
          {STANDARDS.map((standard) => {
            const answer = value[standard];
            return (
              <span key={standard} className="mr-3">
                {STANDARD_NAMES[standard]}:{" "}
                <span className={clsx(answer && "font-medium text-ink")}>
                  {answer ? ANSWER_WORDS[answer].toLowerCase() : "not set"}
                </span>{" "}
              </span>
            );
          })}
        </p>
        <Button variant="ghost" size="xs" aria-expanded={isApart} onClick={() => setEditing(!isEditing)}>
          Set separately
        </Button>
      </div>
      <div hidden={!isApart} className="grid grid-cols-2 gap-x-1.5">
        {STANDARDS.map((standard) => (
          <div key={standard} className="flex flex-col gap-x-2 @lg:flex-row @lg:items-center @lg:last:pl-2">
            <span aria-hidden className="text-xs text-muted">
              {STANDARD_NAMES[standard]}
            </span>
            <Segmented
              size="sm"
              label={`${STANDARD_NAMES[standard]} verdict`}
              data-field={standard === "lenient" ? standard : undefined}
              aria-invalid={problem?.field === standard || undefined}
              options={OPTIONS}
              value={value[standard]}
              onChange={(answer) => onChange({ [standard]: answer })}
              className="flex-auto ring-unsafe aria-invalid:ring-1"
            />
          </div>
        ))}
      </div>
      {problem && (
        <p role="alert" className="text-xs text-unsafe">
          {value.strict === null && value.lenient === null ? "Choose a verdict." : problem.message}
        </p>
      )}
    </div>
  );
}
