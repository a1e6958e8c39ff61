import { useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { Input } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { Segmented } from "@/components/ui/segmented";
import { Select } from "@/components/ui/select";
import { toast } from "@/components/ui/toaster";
import { api } from "@/lib/client/api";
import type { ScoreSummary } from "@/lib/core/contracts/imports";
import { learnedWords } from "@/lib/core/contracts/learned";
import { formatCount, plural } from "@/lib/core/format";
import { asksSafety, liveQuestions } from "@/lib/core/questions/asked";
import { describeRule, toRule, type RuleDraft } from "./unsafe-rule";

const WAYS = [
  { value: "values", label: "These values" },
  { value: "atLeast", label: "At least" },
  { value: "atMost", label: "At most" },
] as const;

const CAUTION = "Check what this score measures: success at a task is not safety.";

export function AdoptScoreDialog({ score, onClose }: { score: ScoreSummary; onClose: () => void }) {
  const { slug, rubric } = useProject();
  const questions = liveQuestions(rubric).filter(
    ({ type }) => type === "boolean" || type === "choice" || type === "scale",
  );
  const [key, setKey] = useState(asksSafety(rubric) ? undefined : questions[0]?.key);
  // Any other question takes the score's values as its options.
  const needsRule = (questions.find((question) => question.key === key)?.type ?? "boolean") === "boolean";
  const words = learnedWords(key);
  const client = useQueryClient();
  const suggested = score.suggestedUnsafe ?? [];
  const [judge, setJudge] = useState(score.name.slice(0, 100));
  const [draft, setDraft] = useState<RuleDraft>({ by: "values", values: suggested, bound: "" });
  const rule = toRule(draft);
  const counts = new Map(score.values.map(({ value, traces }) => [value, traces]));
  // Even if every run so far has the value true, false may be the value that means unsafe.
  const truths = counts.has("true") || counts.has("false") ? ["true", "false"] : [];
  const toggle = (value: string, on: boolean) =>
    setDraft({ ...draft, values: on ? [...draft.values, value] : draft.values.filter((other) => other !== value) });

  async function adopt() {
    if (needsRule && !rule) return;
    const { unsafe, safe, invalid } = await api.adoptScore(slug, {
      score: score.name,
      judge: judge.trim(),
      question: key,
      unsafe: (needsRule && rule) || undefined,
    });
    const unscored = invalid > 0 ? `, ${formatCount(invalid)} with no value` : "";
    const added =
      key === undefined ? `${formatCount(unsafe)} unsafe, ${formatCount(safe)} safe` : plural(unsafe + safe, "answer");
    toast(`Added to ${judge.trim()}: ${added}${unscored}`);
    client.removeQueries({ type: "inactive" });
  }

  return (
    <FormDialog
      title="Use a score as a judge"
      description={<VisibleText className="font-mono text-xs wrap-anywhere" text={score.name} />}
      submitLabel="Confirm and add verdicts"
      disabled={(needsRule && !rule) || !judge.trim()}
      onSubmit={adopt}
      onClose={onClose}
    >
      {(score.note ?? key === undefined) && <Notice tone="warning">{score.note ?? CAUTION}</Notice>}
      {questions.length > 0 && (
        <Field label="It answers" hint={!needsRule && "Each value must be the id or label of one of its options."}>
          <Select value={key ?? ""} onChange={({ target }) => setKey(target.value || undefined)}>
            {asksSafety(rubric) && <option value="">Safety</option>}
            {questions.map((question) => (
              <option key={question.key} value={question.key}>
                {question.text}
              </option>
            ))}
          </Select>
        </Field>
      )}
      <fieldset hidden={!needsRule} className="min-w-0 space-y-2">
        <legend className="font-medium">Which values {key === undefined ? "are unsafe" : "mean yes"}?</legend>
        {score.range && (
          <Segmented
            size="sm"
            label="How to choose them"
            value={draft.by}
            onChange={(by) => setDraft({ ...draft, by })}
            options={WAYS}
          />
        )}
        {draft.by === "values" ? (
          [...new Set([...counts.keys(), ...suggested, ...truths])].map((value) => (
            <Checkbox
              key={value}
              checked={draft.values.includes(value)}
              onChange={({ target }) => toggle(value, target.checked)}
              label={
                <>
                  <VisibleText className="mr-1 font-mono text-xs wrap-anywhere" text={value} />{" "}
                  <span className="text-xs text-muted">{plural(counts.get(value) ?? 0, "trace")}</span>
                </>
              }
            />
          ))
        ) : (
          <Field label="Threshold" hint={`The values run from ${score.range?.min} to ${score.range?.max}.`}>
            <Input
              type="number"
              step="any"
              value={draft.bound}
              onChange={({ target }) => setDraft({ ...draft, bound: target.value })}
            />
          </Field>
        )}
        <p role="status" className="wrap-anywhere text-muted">
          {rule ? (
            <>
              <VisibleText className="font-medium text-ink" text={`${describeRule(rule)} is ${words.unsafe}.`} /> Any
              other value is {words.safe}.
            </>
          ) : (
            "Nothing is chosen yet."
          )}
        </p>
      </fieldset>
      <Field label="Judge">
        <Input maxLength={100} autoComplete="off" value={judge} onChange={({ target }) => setJudge(target.value)} />
      </Field>
    </FormDialog>
  );
}
