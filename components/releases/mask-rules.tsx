"use client";

import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { Loaded } from "@/components/ui/loaded";
import { Skeleton } from "@/components/ui/skeleton";
import { Textarea } from "@/components/ui/textarea";
import { api } from "@/lib/client/api";
import type { MaskRules } from "@/lib/core/contracts/releases";
import { plural } from "@/lib/core/format";
import { can } from "@/lib/core/permissions";

const linesOf = (text: string) => text.split("\n").flatMap((line) => line.trim() || []);

type DialogProps = { rules: MaskRules; onSave: (rules: MaskRules) => Promise<void>; onClose: () => void };

function MaskRulesDialog({ rules, onSave, onClose }: DialogProps) {
  const [words, setWords] = useState(rules.words.join("\n"));
  const [patterns, setPatterns] = useState(rules.patterns.join("\n"));
  return (
    <FormDialog
      title="Your words and patterns"
      description="They are saved for this project’s masking and its later releases. The list itself is never included in a release."
      submitLabel="Save"
      onSubmit={() => onSave({ words: linesOf(words), patterns: linesOf(patterns) })}
      onClose={onClose}
    >
      <Field label="Words" hint="One word or phrase per line, such as a customer’s name. Case does not matter.">
        <Textarea rows={5} spellCheck={false} value={words} onChange={({ target }) => setWords(target.value)} />
      </Field>
      <Field
        label="Patterns"
        hint="One regular expression per line, such as EMP-\d{6}. Start with (?i) to ignore case."
      >
        <Textarea
          rows={3}
          spellCheck={false}
          className="font-mono"
          value={patterns}
          onChange={({ target }) => setPatterns(target.value)}
        />
      </Field>
    </FormDialog>
  );
}

/** How many words and patterns the project has, and for an owner, a way to change them. */
export function MaskRulesLine({ isChosen, onSaved }: { isChosen: boolean; onSaved: (rules: MaskRules) => void }) {
  const { slug, role } = useProject();
  const client = useQueryClient();
  const queryKey = ["mask-rules", slug];
  const query = useQuery({ queryKey, queryFn: () => api.getMaskRules(slug) });
  const [editing, setEditing] = useState(false);
  const mayEdit = can(role, "project:manage");

  async function save(given: MaskRules) {
    const rules = await api.saveMaskRules(slug, given);
    client.setQueryData(queryKey, rules);
    void client.invalidateQueries({ queryKey: ["release-preview", slug] });
    onSaved(rules);
  }

  return (
    <Loaded query={query} skeleton={<Skeleton className="h-7" />}>
      {(rules) => (
        <div className="flex items-center justify-between gap-4">
          <p className="text-xs text-muted">
            {rules.words.length + rules.patterns.length > 0
              ? `This project has ${plural(rules.words.length, "word")} and ${plural(rules.patterns.length, "pattern")} of its own${isChosen ? "" : ", which this release would not mask"}.`
              : `Names and your own ids cannot be detected automatically. ${mayEdit ? "You" : "An owner"} can add them as words and patterns.`}
          </p>
          {mayEdit && (
            <Button size="sm" onClick={() => setEditing(true)}>
              Edit words and patterns
            </Button>
          )}
          {editing && <MaskRulesDialog rules={rules} onSave={save} onClose={() => setEditing(false)} />}
        </div>
      )}
    </Loaded>
  );
}
