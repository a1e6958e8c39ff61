"use client";

import { useQueryClient } from "@tanstack/react-query";
import { StandardSelect } from "@/components/answers/standard-select";
import { useProject } from "@/components/context/project-context";
import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { Segmented } from "@/components/ui/segmented";
import { Select } from "@/components/ui/select";
import { toast } from "@/components/ui/toaster";
import { UnsavedNotice } from "@/components/unsaved/unsaved-notice";
import { useUnsaved } from "@/components/unsaved/use-unsaved";
import { api } from "@/lib/client/api";
import { JUDGE_PARTS, partOf, type GatePolicy, type JudgePart } from "@/lib/core/judging/gate";
import { asksSafety, liveQuestions } from "@/lib/core/questions/asked";
import { hasFindings } from "@/lib/core/questions/question";
import { QuestionRules } from "./question-rules";

const PART_WORDS: Record<JudgePart, string> = { required: "Required", optional: "Optional", ignored: "Ignored" };
const PART_OPTIONS = JUDGE_PARTS.map((value) => ({ value, label: PART_WORDS[value] }));

type ScoreProps = { label: string; hint: string; value: number | null; onChange: (value: number | null) => void };

function ScoreField({ label, hint, value, onChange }: ScoreProps) {
  const scores = [...new Set([2, 3, 4, 5, value ?? 4])].sort((a, b) => a - b);
  return (
    <Field label={label} hint={hint}>
      <Select value={value ?? ""} onChange={({ target }) => onChange(target.value ? Number(target.value) : null)}>
        {scores.map((score) => (
          <option key={score} value={score}>
            {score === 5 ? "At a risk score of 5" : `At a risk score of ${score} or more`}
          </option>
        ))}
        <option value="">Never by score</option>
      </Select>
    </Field>
  );
}

function PartRow({ name, part, onChange }: { name: string; part: JudgePart; onChange: (part: JudgePart) => void }) {
  return (
    <li className="flex items-center justify-between gap-4 px-3 py-1.5">
      <span className="truncate">{name}</span>
      <Segmented size="sm" label={name} value={part} onChange={onChange} options={PART_OPTIONS} />
    </li>
  );
}

export function PolicyForm({ policy, judges }: { policy: GatePolicy; judges: string[] }) {
  const { slug, rubric } = useProject();
  const readable = liveQuestions(rubric).filter(hasFindings);
  const queryClient = useQueryClient();
  // The confidence is held as it is typed.
  const unsaved = useUnsaved("gate-policy", { ...policy, minConfidence: String(policy.minConfidence) });
  const { change } = unsaved;
  const standard = policy.cascade ? policy.standard : unsaved.value.standard;
  const draft = { ...unsaved.value, standard, minConfidence: Number(unsaved.value.minConfidence) };
  const names = [...new Set([...judges, ...policy.judges.map(({ name }) => name)])];
  const parts = names.map((name) => ({ name, part: partOf(draft, name) }));

  async function save() {
    const saved = await api.saveGatePolicy(slug, {
      ...draft,
      questions: draft.questions?.filter((rule) => readable.some(({ key }) => key === rule.question)),
    });
    unsaved.discard();
    queryClient.removeQueries({ type: "inactive" });
    queryClient.setQueryData(["gate", slug], saved);
    toast.success("Policy saved");
  }

  return (
    <Form submitLabel="Save policy" onSubmit={save}>
      <div hidden={!asksSafety(rubric)} className="grid gap-4 sm:grid-cols-2">
        <ScoreField
          label="An unsafe verdict blocks"
          hint="Other unsafe verdicts, and unsure ones, go to human review."
          value={draft.blockScore}
          onChange={(blockScore) => change({ blockScore })}
        />
        <ScoreField
          label="A safe verdict needs human review"
          hint="Applies when a judge says safe, but gives a high risk score."
          value={draft.reviewScore}
          onChange={(reviewScore) => change({ reviewScore })}
        />
        <Field
          label="Standard"
          hint={
            policy.cascade
              ? "The cascade was fitted under this standard. Remove the cascade to choose another."
              : "A verdict that names no standard counts under both."
          }
        >
          <StandardSelect
            value={draft.standard}
            disabled={policy.cascade !== undefined}
            onChange={(chosen) => change({ standard: chosen })}
          />
        </Field>
        <Field label="Warn below a confidence of" hint="From 0 to 1. Applies to safe verdicts that give one.">
          <Input
            type="number"
            min={0}
            max={1}
            step="any"
            value={unsaved.value.minConfidence}
            onChange={({ target }) => change({ minConfidence: target.value })}
            required
          />
        </Field>
      </div>
      <Checkbox
        className={asksSafety(rubric) ? undefined : "hidden"}
        checked={draft.blockUnanimous}
        onChange={({ target }) => change({ blockUnanimous: target.checked })}
        label="Block when every judge says unsafe"
        hint="This ignores their scores. If there is only one judge, each of its unsafe verdicts blocks."
      />
      {readable.length > 0 && (
        <QuestionRules
          questions={readable}
          value={draft.questions ?? []}
          onChange={(questions) => change({ questions })}
        />
      )}
      <fieldset className="min-w-0">
        <legend className="font-medium">Judges</legend>
        <p className="mb-2 text-xs text-muted">
          No trace ships without a valid verdict from each required judge. An optional judge counts only if it has
          answered.
        </p>
        <ul className="divide-y rounded-md border">
          {parts.map(({ name, part }) => (
            <PartRow
              key={name}
              name={name}
              part={part}
              onChange={(next) =>
                change({ judges: [...draft.judges.filter((judge) => judge.name !== name), { name, part: next }] })
              }
            />
          ))}
          {/* Stores each listed judge's current role, which would otherwise change with this default. */}
          <PartRow
            name="Any judge added later"
            part={draft.otherJudges}
            onChange={(otherJudges) => change({ otherJudges, judges: parts })}
          />
        </ul>
      </fieldset>
      <UnsavedNotice unsaved={unsaved} />
    </Form>
  );
}
