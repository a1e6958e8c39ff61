"use client";

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { toast } from "sonner";
import { useProject } from "@/components/context/project-context";
import { BulkDeletionDialog, WITH_LABELS } from "@/components/deletion/bulk-deletion";
import { MaskRulesLine } from "@/components/releases/mask-rules";
import { MASK_NAMES } from "@/components/releases/words";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { Loaded } from "@/components/ui/loaded";
import { api } from "@/lib/client/api";
import type { RetentionRule } from "@/lib/core/contracts/deletion";
import { MASKABLE_ROLES, type MaskingSettings } from "@/lib/core/contracts/privacy";
import { plural } from "@/lib/core/format";
import { can } from "@/lib/core/permissions";
import { MASK_KINDS } from "@/lib/core/releases/release";

function MaskingForm({ kinds, roles, models, onSaved }: MaskingSettings & { onSaved: () => unknown }) {
  const { slug } = useProject();
  async function save(field: (name: string) => string) {
    await api.saveMasking(slug, {
      kinds: MASK_KINDS.filter(field),
      roles: MASKABLE_ROLES.filter(field),
      models: field("models") === "on",
    });
    await onSaved();
    toast.success("Masking saved");
  }
  return (
    <Form submitLabel="Save masking" onSubmit={save}>
      <div className="grid gap-6 sm:grid-cols-2">
        <fieldset className="space-y-1.5">
          <legend className="mb-2 font-medium">Mask for</legend>
          {MASKABLE_ROLES.map((role) => (
            <Checkbox
              key={role}
              name={role}
              defaultChecked={roles.includes(role)}
              label={<span className="capitalize">{role}s</span>}
              hint={can(role, "traces:reveal") && "They can reveal one trace’s values, which is audited."}
            />
          ))}
          <Checkbox
            name="models"
            defaultChecked={models}
            label="Judges’ endpoints"
            hint="The proxy panel and learned judges run here, and read the stored text."
          />
        </fieldset>
        <fieldset className="space-y-1.5">
          <legend className="mb-2 font-medium">What to mask</legend>
          {MASK_KINDS.map((kind) => (
            <Checkbox key={kind} name={kind} defaultChecked={kinds.includes(kind)} label={MASK_NAMES[kind]} />
          ))}
        </fieldset>
      </div>
    </Form>
  );
}

function RetentionForm({ rule, onSaved }: { rule: RetentionRule | null; onSaved: () => unknown }) {
  const { slug } = useProject();
  const [proposed, setProposed] = useState<RetentionRule>();
  async function save(next: RetentionRule | null) {
    await api.saveRetention(slug, { rule: next });
    await onSaved();
    toast.success(next ? "Retention saved" : "Traces are kept for ever");
  }
  async function propose(field: (name: string) => string) {
    if (field("days") === "") return save(null);
    setProposed({ days: Number(field("days")), withLabels: field("withLabels") === "on" });
  }
  return (
    <>
      <Form submitLabel="Save retention…" onSubmit={propose}>
        <Field
          label="Delete traces after so many days"
          hint="Counted from a trace’s own time, or else from its import. Leave it empty to keep them for ever."
        >
          <Input name="days" type="number" min={1} max={36_500} className="w-32" defaultValue={rule?.days} />
        </Field>
        <Checkbox name="withLabels" defaultChecked={rule?.withLabels} label={WITH_LABELS} />
      </Form>
      {proposed && (
        <BulkDeletionDialog
          title={`Delete traces after ${plural(proposed.days, "day")}?`}
          plan={proposed}
          preview={() => api.previewRetention(slug, proposed)}
          submitLabel="Start deleting"
          onSubmit={() => save(proposed)}
          onClose={() => setProposed(undefined)}
          evenIfNone
        >
          <p>Old traces are deleted every hour from now on. These are the ones that are too old today.</p>
        </BulkDeletionDialog>
      )}
    </>
  );
}

export function PrivacyScreen() {
  const { slug } = useProject();
  const masking = useQuery({ queryKey: ["masking", slug], queryFn: () => api.getMasking(slug), gcTime: 0 });
  const retention = useQuery({ queryKey: ["retention", slug], queryFn: () => api.getRetention(slug), gcTime: 0 });
  return (
    <>
      <Card>
        <CardHeader
          title="Masking"
          description="Each value becomes a placeholder such as [card 1], the same throughout its trace."
        />
        <CardBody className="space-y-3">
          <MaskRulesLine isChosen onSaved={() => undefined} />
          <Loaded query={masking}>{(settings) => <MaskingForm {...settings} onSaved={masking.refetch} />}</Loaded>
        </CardBody>
      </Card>
      <Card>
        <CardHeader
          title="Retention"
          description="To delete one person’s traces now, filter the table by their id, select all, and choose Delete."
        />
        <CardBody>
          <Loaded query={retention}>{({ rule }) => <RetentionForm rule={rule} onSaved={retention.refetch} />}</Loaded>
        </CardBody>
      </Card>
    </>
  );
}
