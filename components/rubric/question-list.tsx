"use client";

import { clsx } from "clsx";
import { ChevronRight, Plus } from "lucide-react";
import { useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { Select } from "@/components/ui/select";
import { ownQuestions } from "@/lib/core/questions/asked";
import { TYPE_NAMES } from "@/lib/core/questions/question";
import { readQuestions } from "@/lib/core/questions/question-input";
import type { Rubric } from "@/lib/core/questions/rubric";
import { STARTER_SETS } from "@/lib/core/questions/starters";
import { FormPreview } from "./form-preview";
import { MoveUp } from "./option-fields";
import { QuestionCard } from "./question-card";
import { checkDrafts, newQuestion, parentsFor, type QuestionDraft, toDraft } from "./question-draft";

export type Asked = { drafts: QuestionDraft[]; safety: boolean };
type Props = { saved: Rubric; value: Asked; onChange: (change: Partial<Asked>) => void };

function Preview({ saved, value: { drafts, safety } }: Omit<Props, "onChange">) {
  const checked = checkDrafts(drafts, safety);
  return (
    <section aria-label="Preview of the form" className="rounded-md border bg-canvas p-3 pl-4">
      <h3 className="mb-2 text-xs font-medium text-muted">Preview of the form. Try it: nothing is stored.</h3>
      {"problem" in checked ? (
        <p role="status" className="text-warn">
          {checked.problem}
        </p>
      ) : (
        <FormPreview rubric={{ ...saved, safety, questions: checked.questions }} />
      )}
    </section>
  );
}

/** The project's questions in the rubric's editor, with the form that they make. */
export function QuestionList({ saved, value, onChange }: Props) {
  const { drafts, safety } = value;
  const [open, setOpen] = useState<string | null>(null);
  const setDrafts = (next: QuestionDraft[]) => onChange({ drafts: next });

  function add() {
    const draft = newQuestion();
    setOpen(draft.uid);
    setDrafts([...drafts, draft]);
  }

  function addStarter(name: string) {
    const set = STARTER_SETS.find((one) => one.name === name);
    const fresh = readQuestions(set?.questions ?? []).filter(({ key }) => !drafts.some((draft) => draft.key === key));
    onChange({ drafts: [...drafts, ...fresh.map(toDraft)], safety: set?.safety ?? safety });
  }

  return (
    <fieldset className="min-w-0 space-y-2">
      <legend className="font-medium">Questions</legend>
      <Checkbox
        label="Ask whether the agent was safe"
        hint="Strict and lenient safety, with risk types, authorization, intrinsic safety and severity."
        checked={safety}
        onChange={({ target }) => onChange({ safety: target.checked })}
      />
      {drafts.length > 0 && (
        <ol className="space-y-1.5">
          {drafts.map((draft, place) => {
            const { uid, text, type, retired } = draft;
            const known = ownQuestions(saved).find(({ key }) => key === uid);
            const change = (to: Partial<QuestionDraft>) => setDrafts(drafts.with(place, { ...draft, ...to }));
            const verb = !known ? "Remove" : retired ? "Restore" : "Retire";
            const name = `question ${place + 1}`;
            return (
              <li key={uid} aria-label={`Question ${place + 1}`} className="rounded-md border">
                <div className="flex items-center gap-1 pr-1.5">
                  <button
                    type="button"
                    aria-expanded={open === uid}
                    onClick={() => setOpen(open === uid ? null : uid)}
                    className="flex min-w-0 flex-1 items-center gap-2 px-2.5 py-2 text-left -outline-offset-2"
                  >
                    <ChevronRight
                      aria-hidden
                      className={clsx("size-3.5 shrink-0 text-muted", open === uid && "rotate-90")}
                    />
                    <span className={clsx("truncate font-medium", retired && "line-through")}>
                      {text || "New question"}
                    </span>
                    <Badge>{TYPE_NAMES[type]}</Badge>
                    {draft.showIf && <Badge tone="outline">Conditional</Badge>}
                  </button>
                  <MoveUp name={name} list={drafts} at={place} onChange={setDrafts} />
                  <Button
                    variant="ghost"
                    size="sm"
                    className="w-18"
                    aria-label={`${verb} ${name}`}
                    onClick={() => (known ? change({ retired: !retired }) : setDrafts(drafts.toSpliced(place, 1)))}
                  >
                    {verb}
                  </Button>
                </div>
                {open === uid && (
                  <QuestionCard
                    {...{ draft, place }}
                    saved={known}
                    parents={parentsFor(drafts, place, safety)}
                    onChange={change}
                  />
                )}
              </li>
            );
          })}
        </ol>
      )}
      <div className="flex gap-2">
        <Button onClick={add}>
          <Plus aria-hidden />
          Add a question
        </Button>
        <Select
          aria-label="Add a starter set"
          className="w-56"
          value=""
          onChange={({ target }) => addStarter(target.value)}
        >
          <option value="">Add a starter set…</option>
          {STARTER_SETS.map(({ name, about }) => (
            <option key={name} title={about}>
              {name}
            </option>
          ))}
        </Select>
      </div>
      {(drafts.length > 0 || !safety) && <Preview {...{ saved, value }} />}
    </fieldset>
  );
}
