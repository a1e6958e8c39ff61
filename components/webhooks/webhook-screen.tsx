"use client";

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Plus, Trash2, Webhook as WebhookIcon } from "lucide-react";
import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { Button } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { FormDialog } from "@/components/ui/form-dialog";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { toast } from "@/components/ui/toaster";
import { api } from "@/lib/client/api";
import type { Webhook } from "@/lib/core/contracts/webhooks";
import { AddWebhook } from "./add-webhook";
import { DeliveryLog } from "./delivery-log";

function WebhookCard({ id, url, events, format, goneAt }: Webhook) {
  const { slug } = useProject();
  const client = useQueryClient();
  const [removing, setRemoving] = useState(false);
  const ping = useMutation({
    mutationFn: () => api.pingWebhook(slug, id),
    onSuccess: () => client.invalidateQueries({ queryKey: ["deliveries", slug, id] }),
    onError: (error) => toast.error(error.message),
  });
  return (
    <Card>
      <CardHeader
        title={
          <span title={url} className="block truncate">
            {url}
          </span>
        }
        description={[...(format === "slack" ? ["Slack message"] : []), ...events].join(" · ")}
        actions={
          <>
            <Button size="sm" loading={ping.isPending} onClick={() => ping.mutate()}>
              Send a test
            </Button>
            <Button variant="ghost" size="icon" aria-label={`Remove ${url}`} onClick={() => setRemoving(true)}>
              <Trash2 aria-hidden />
            </Button>
          </>
        }
      />
      {goneAt && (
        <Notice tone="warning" className="m-3">
          Its receiver answered 410 Gone <Time iso={goneAt} />, so it is sent no events. A test that succeeds starts it
          again.
        </Notice>
      )}
      <DeliveryLog webhook={id} />
      {removing && (
        <FormDialog
          danger
          title="Remove this webhook?"
          description="Its delivery log is also removed, and waiting deliveries will not be sent."
          submitLabel="Remove"
          onSubmit={() =>
            api.deleteWebhook(slug, id).then(() => client.invalidateQueries({ queryKey: ["webhooks", slug] }))
          }
          onClose={() => setRemoving(false)}
        />
      )}
    </Card>
  );
}

export function WebhookScreen() {
  const { slug } = useProject();
  const [adding, setAdding] = useState(false);
  const webhooks = useQuery({
    queryKey: ["webhooks", slug],
    queryFn: () => api.listWebhooks(slug),
    refetchInterval: 5000,
  });
  return (
    <>
      <div className="flex items-center justify-between gap-6">
        <p className="text-muted">
          A webhook tells your own service, or a Slack channel, of the events that you choose. Requests contain ids,
          pseudonyms and answers, but no trace text. A failed request is retried for about a day.
        </p>
        <Button variant="primary" onClick={() => setAdding(true)}>
          <Plus aria-hidden />
          Add webhook
        </Button>
      </div>
      <Loaded query={webhooks}>
        {(all) =>
          all.length > 0 ? (
            all.map((webhook) => <WebhookCard key={webhook.id} {...webhook} />)
          ) : (
            <Card>
              <EmptyState icon={WebhookIcon} title="No webhooks yet">
                Add one, and its deliveries are listed here.
              </EmptyState>
            </Card>
          )
        }
      </Loaded>
      {adding && <AddWebhook onClose={() => setAdding(false)} />}
    </>
  );
}
