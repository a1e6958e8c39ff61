import { sum } from "d3-array";
import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Badge } from "@/components/ui/badge";
import { Input } from "@/components/ui/input";
import { Segmented } from "@/components/ui/segmented";
import { Select } from "@/components/ui/select";
import type { ColumnMapping, LabelImportResult } from "@/lib/core/contracts/imports";
import { formatCount, plural } from "@/lib/core/format";
import { own } from "@/lib/core/questions/answers";
import { liveQuestions } from "@/lib/core/questions/asked";
import type { Question } from "@/lib/core/questions/question";
import type { RowSettings } from "./row-import";

/** The pairs of a repeated KEY=VALUE setting, with one of them changed or, with null, removed. */
export const withPair = (pairs: readonly string[], key: string, value: string | null) => [
  ...pairs.filter((pair) => !pair.startsWith(`${key}=`)),
  ...(value === null ? [] : [`${key}=${value}`]),
];

export const valueOfPair = (pairs: readonly string[], key: string) =>
  pairs.find((pair) => pair.startsWith(`${key}=`))?.slice(key.length + 1);

const WAYS = [
  { value: "yesFrom", label: "At least" },
  { value: "yesUpTo", label: "At most" },
] as const;

function CutoffFields({ question: { key, text }, query, change }: RowSettings & { question: Question }) {
  const pairsOf = (way: string) => [query[way] ?? []].flat();
  const stored = WAYS.find(({ value }) => valueOfPair(pairsOf(value), key) !== undefined)?.value;
  const [draft, setDraft] = useState({
    way: stored ?? "yesFrom",
    score: valueOfPair(pairsOf(stored ?? ""), key) ?? "",
  });

  function edit(next: typeof draft) {
    setDraft(next);
    const score = /^-?\d+(\.\d+)?$/.test(next.score) ? next.score : null;
    change(
      Object.fromEntries(
        WAYS.map(({ value }) => [value, withPair(pairsOf(value), key, value === next.way ? score : null)]),
      ),
    );
  }

  return (
    <div className="col-span-full flex items-center gap-2 text-muted">
      Yes where the score is
      <Segmented
        size="sm"
        label={`Direction: ${text}`}
        value={draft.way}
        options={WAYS}
        onChange={(way) => edit({ ...draft, way })}
      />
      <Input
        aria-label={`Threshold: ${text}`}
        type="number"
        step="any"
        className="w-24"
        value={draft.score}
        onChange={({ target }) => edit({ ...draft, score: target.value })}
      />
      You can move it later.
    </div>
  );
}

/** The column that answers each of the project's own questions. */
export function AnswerColumns(props: RowSettings & { plan: ColumnMapping }) {
  const { plan, questions: open, query, change } = props;
  const questions = liveQuestions(useProject().rubric);
  if (questions.length === 0) return null;
  const given = [query.answer ?? []].flat();
  const columnOf = (key: string) => valueOfPair(given, key) ?? plan.mapping[`answer:${key}`] ?? "";
  // One choice ends all guessing, so the columns that were guessed are named with it.
  const pairs = questions.map(({ key }) => `${key}=${columnOf(key)}`);
  const hasCutoff = (key: string) =>
    open.some(({ field }) => field === `yesFrom:${key}`) ||
    WAYS.some(({ value }) => valueOfPair([query[value] ?? []].flat(), key) !== undefined);

  return (
    <section aria-label="Answers" className="space-y-2">
      <h3 className="font-medium">Answers</h3>
      <div className="divide-y rounded-md border">
        {questions.map((question) => {
          const { key, text } = question;
          return (
            <div
              key={key}
              className="grid grid-cols-[minmax(0,1fr)_13rem_9rem] items-center gap-x-3 gap-y-1.5 px-3 py-1.5"
            >
              <span aria-hidden className="wrap-anywhere">
                {text}
              </span>
              <Select
                aria-label={`Column for: ${text}`}
                value={columnOf(key)}
                onChange={({ target }) => change({ answer: withPair(pairs, key, target.value) })}
              >
                <option value="">None</option>
                {plan.columns.map(({ name }) => (
                  <option key={name}>{name}</option>
                ))}
              </Select>
              <VisibleText
                className="truncate font-mono text-xs text-muted"
                text={plan.columns.find(({ name }) => name === columnOf(key))?.samples.join(" · ") ?? ""}
              />
              {hasCutoff(key) && <CutoffFields {...props} question={question} />}
            </div>
          );
        })}
      </div>
    </section>
  );
}

/** How many rows answer each question. */
export function AnswerCounts({ results }: { results: readonly Pick<LabelImportResult, "answers">[] }) {
  return liveQuestions(useProject().rubric).map(({ key, text }) => {
    const count = (field: "answered" | "invalid") => sum(results, ({ answers }) => own(answers, key)?.[field]);
    if (count("answered") + count("invalid") === 0) return null;
    return (
      <p key={key} className="flex flex-wrap items-center gap-1.5 text-muted">
        {text} <Badge>{plural(count("answered"), "answer")}</Badge>
        {count("invalid") > 0 && (
          <Badge tone="warn">{formatCount(count("invalid"))} invalid: empty, or no option</Badge>
        )}
      </p>
    );
  });
}
