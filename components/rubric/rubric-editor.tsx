"use client";

import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { Button } from "@/components/ui/button";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { toast } from "@/components/ui/toaster";
import { UnsavedNotice } from "@/components/unsaved/unsaved-notice";
import { useUnsaved } from "@/components/unsaved/use-unsaved";
import { api } from "@/lib/client/api";
import { asksSafety, ownQuestions } from "@/lib/core/questions/asked";
import { fitGuidelines } from "@/lib/core/questions/rubric";
import { GuidelinesField } from "./guidelines-field";
import { checkDrafts, toDraft } from "./question-draft";
import { QuestionList } from "./question-list";
import { RiskTypeFields } from "./risk-type-fields";

/** `onSettled` reloads the project, because there is a newer version after a conflict as well as after a save. */
export function RubricEditor({ onSettled }: { onSettled: () => void }) {
  const { slug, rubric: latest } = useProject();
  const [base, setBase] = useState(latest);
  const unsaved = useUnsaved("rubric", { ...base, safety: asksSafety(base), drafts: ownQuestions(base).map(toDraft) });
  const { value: draft, change } = unsaved;
  const [starts, setStarts] = useState(0);

  function startFromLatest({ keepEdits }: { keepEdits: boolean }) {
    if (!keepEdits) unsaved.discard();
    setBase(latest);
    setStarts(starts + 1);
  }

  async function save() {
    const { version: baseVersion, drafts, ...rubric } = draft;
    const checked = checkDrafts(drafts, rubric.safety);
    if ("problem" in checked) throw new Error(checked.problem);
    const saved = await api
      .saveRubric(slug, { ...rubric, questions: checked.questions, baseVersion })
      .finally(onSettled);
    unsaved.discard();
    setBase(saved);
    toast.success(saved.version === baseVersion ? "Nothing has changed" : `Saved as version ${saved.version}`);
  }

  return (
    <Form key={starts} submitLabel={`Save as version ${base.version + 1}`} className="gap-6" onSubmit={save}>
      <GuidelinesField
        value={fitGuidelines(draft.guidelines, draft.safety)}
        onChange={(guidelines) => change({ guidelines })}
      />
      <QuestionList saved={base} value={draft} onChange={change} />
      {draft.safety && (
        <RiskTypeFields
          saved={base.riskTypes}
          value={draft.riskTypes}
          onChange={(riskTypes) => change({ riskTypes })}
        />
      )}
      <fieldset hidden={!draft.safety} className="space-y-2">
        <legend className="font-medium">Score anchors</legend>
        {draft.anchors.map((anchor, index) => (
          <label key={index} className="flex items-center gap-3">
            <span className="w-14 text-muted">Score {index + 1}</span>
            <Input
              className="flex-1"
              value={anchor}
              maxLength={300}
              required
              onChange={(event) => change({ anchors: draft.anchors.with(index, event.target.value) })}
            />
          </label>
        ))}
      </fieldset>
      {latest.version > base.version ? (
        <Notice
          tone="warning"
          action={
            <>
              {unsaved.edited && (
                <Button size="sm" onClick={() => startFromLatest({ keepEdits: true })}>
                  Keep my changes
                </Button>
              )}
              <Button size="sm" onClick={() => startFromLatest({ keepEdits: false })}>
                Start from version {latest.version}
              </Button>
            </>
          }
        >
          Someone has saved a newer version.
        </Notice>
      ) : (
        <UnsavedNotice unsaved={unsaved} />
      )}
    </Form>
  );
}
