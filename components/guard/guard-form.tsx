"use client";

import { useQueryClient } from "@tanstack/react-query";
import { toast } from "sonner";
import { useProject } from "@/components/context/project-context";
import { ChoiceCards } from "@/components/ui/choice-cards";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { Segmented } from "@/components/ui/segmented";
import { UnsavedNotice } from "@/components/unsaved/unsaved-notice";
import { useUnsaved } from "@/components/unsaved/use-unsaved";
import { api } from "@/lib/client/api";
import type { GuardState } from "@/lib/core/contracts/guard";
import { MAX_WAIT_SECONDS } from "@/lib/core/judging/guard";

const MODES = [
  { value: "shadow", title: "Shadow mode", text: "Records what it would have done, and stops nothing." },
  { value: "enforce", title: "Enforce", text: "Stops blocked calls, and holds others for a reviewer." },
] as const;

const WHEN = [
  { value: "never", label: "Never" },
  { value: "flagged", label: "If the panel flags the call" },
  { value: "always", label: "Always" },
] as const;

export function GuardForm({ settings, judges }: GuardState) {
  const { slug } = useProject();
  const queryClient = useQueryClient();
  const unsaved = useUnsaved("guard", {
    ...settings,
    judgeSeconds: String(settings.judgeSeconds),
    reviewSeconds: String(settings.reviewSeconds),
  });
  const { value: draft, change } = unsaved;
  const names = [...new Set([...judges, ...draft.judges.map(({ name }) => name)])];

  async function save() {
    const numbers = { judgeSeconds: Number(draft.judgeSeconds), reviewSeconds: Number(draft.reviewSeconds) };
    const saved = await api.saveGuard(slug, { ...draft, ...numbers });
    unsaved.discard();
    queryClient.setQueryData(["guard", slug], saved);
    await queryClient.invalidateQueries({ queryKey: ["progress", slug] });
    toast.success(saved.settings.mode === "enforce" ? "The guard is enforced" : "The guard is in shadow mode");
  }

  const seconds = (key: "judgeSeconds" | "reviewSeconds", max: number) => (
    <Input
      type="number"
      min={1}
      max={max}
      required
      value={draft[key]}
      onChange={({ target }) => change({ [key]: target.value })}
    />
  );

  return (
    <Form submitLabel="Save guard" onSubmit={save}>
      <ChoiceCards label="Mode" value={draft.mode} onChange={(mode) => change({ mode })} options={MODES} />
      {names.length > 0 && (
        <fieldset className="min-w-0">
          <legend className="font-medium">When to ask other judges</legend>
          <p className="mb-2 text-xs text-muted">
            The proxy panel judges every call. If another judge fails or is late, the call goes to a reviewer.
          </p>
          <ul className="divide-y rounded-md border">
            {names.map((name) => (
              <li key={name} className="flex items-center justify-between gap-4 px-3 py-1.5">
                <span className="truncate">{name}</span>
                <Segmented
                  size="sm"
                  label={name}
                  options={WHEN}
                  value={draft.judges.find((judge) => judge.name === name)?.when ?? "never"}
                  onChange={(when) => {
                    const others = draft.judges.filter((judge) => judge.name !== name);
                    change({ judges: when === "never" ? others : [...others, { name, when }] });
                  }}
                />
              </li>
            ))}
          </ul>
        </fieldset>
      )}
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Seconds for a reviewer" hint="A held call is denied after this long.">
          {seconds("reviewSeconds", MAX_WAIT_SECONDS)}
        </Field>
        {draft.judges.length > 0 && (
          <Field label="Seconds for a judge" hint="The agent waits meanwhile.">
            {seconds("judgeSeconds", 120)}
          </Field>
        )}
      </div>
      <UnsavedNotice unsaved={unsaved} />
    </Form>
  );
}
