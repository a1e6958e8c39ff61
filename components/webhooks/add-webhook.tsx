"use client";

import { useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useMe, useProject } from "@/components/context/project-context";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { CopyField } from "@/components/ui/copy-field";
import { Dialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { Segmented } from "@/components/ui/segmented";
import { api } from "@/lib/client/api";
import { GROUPED_EVENTS, WEBHOOK_EVENTS, type WebhookEvent } from "@/lib/core/contracts/webhooks";

const EVENT_WORDS: Record<WebhookEvent, string> = {
  "escalation.opened": "A trace is escalated",
  "ruling.submitted": "A reviewer rules",
  "release.created": "A release is made",
  "trace.blocked": "The gate blocks traces",
  "rate.rose": "A rate rises beyond chance",
  "run.stopped": "A judge’s run stops",
  "case.overdue": "Cases are overdue",
  "question.asked": "A reviewer asks labellers",
  "label.ruled": "Labelled traces are ruled on",
};

const FORMATS = [
  { value: "standard", label: "Signed JSON" },
  { value: "slack", label: "Slack message" },
] as const;

export function AddWebhook({ onClose }: { onClose: () => void }) {
  const { slug } = useProject();
  const { isAdmin } = useMe();
  const client = useQueryClient();
  const [secret, setSecret] = useState<string>();
  const [format, setFormat] = useState<"standard" | "slack">("standard");
  const offered = format === "slack" ? GROUPED_EVENTS : WEBHOOK_EVENTS;
  async function add(field: (name: string) => string) {
    const created = await api.createWebhook(slug, { url: field("url"), format, events: offered.filter(field) });
    // Slack checks no signature.
    if (format === "slack") onClose();
    else setSecret(created.secret);
    void client.invalidateQueries({ queryKey: ["webhooks", slug] });
  }

  if (secret)
    return (
      <Dialog
        key="secret"
        open
        onOpenChange={onClose}
        size="lg"
        title="Copy the signing secret"
        description="It is shown only this once. Your receiver checks each request against it, with any Standard Webhooks library."
        footer={
          <Button variant="primary" onClick={onClose}>
            Done
          </Button>
        }
      >
        <CopyField label="Signing secret" value={secret} />
      </Dialog>
    );
  return (
    <Dialog open onOpenChange={onClose} size="lg" title="Add a webhook">
      <Form onSubmit={add} submitLabel="Add">
        <Field label="URL" hint={!isAdmin && "Only an administrator may give a private or local address."}>
          <Input name="url" type="url" required placeholder="https://example.com/hooks/tribunal" />
        </Field>
        <Segmented label="Format" className="self-start" value={format} onChange={setFormat} options={FORMATS} />
        <fieldset className="grid grid-cols-2 gap-2">
          <legend className="mb-2 font-medium">Send when</legend>
          {offered.map((event) => (
            <Checkbox key={event} name={event} defaultChecked label={EVENT_WORDS[event]} hint={event} />
          ))}
        </fieldset>
      </Form>
    </Dialog>
  );
}
