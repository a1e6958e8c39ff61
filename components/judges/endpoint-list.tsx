"use client";

import type { Endpoint } from "@/lib/client/types";
import { Plug, Plus } from "lucide-react";
import { useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { FormDialog } from "@/components/ui/form-dialog";
import { ListCard } from "@/components/ui/list-card";
import { api } from "@/lib/client/api";
import { formatCost, plural } from "@/lib/core/format";
import { useEndpoints, useRemoteKinds } from "./common/queries";
import { protocolName } from "./common/words";
import { EndpointDialog } from "./endpoint-dialog";

type Shown = { step: "edit"; endpoint?: Endpoint } | { step: "remove"; endpoint: Endpoint } | null;

function KeyState({ endpoint: { key, keyVariable } }: { endpoint: Endpoint }) {
  if (key === "stored") return "Stored";
  if (key === "none") return <span className="text-muted">None</span>;
  return (
    <>
      <code className="text-xs wrap-anywhere">{keyVariable}</code>{" "}
      {key === "missing" && <Badge tone="warn">Not set</Badge>}
    </>
  );
}

export function EndpointList() {
  const endpoints = useEndpoints();
  const kinds = useRemoteKinds().data;
  const [shown, setShown] = useState<Shown>(null);
  const close = () => setShown(null);
  return (
    <>
      <ListCard
        title="Model endpoints"
        description="Where judges may send traces. Only administrators see the addresses."
        actions={
          <Button onClick={() => setShown({ step: "edit" })}>
            <Plus aria-hidden />
            New endpoint
          </Button>
        }
        query={endpoints}
        empty={
          <EmptyState icon={Plug} title="No endpoints">
            To call a model, a judge needs an endpoint: a provider’s API, a model that you host, or your own guard
            service.
          </EmptyState>
        }
        columns={["Endpoint", "Protocol", "Key", "Limits"]}
      >
        {(endpoint) => (
          <>
            <th scope="row" className="wrap-anywhere">
              {endpoint.name}
              <span className="block text-xs font-normal text-muted">{endpoint.url}</span>
            </th>
            <td className="whitespace-nowrap">{protocolName(kinds, endpoint.protocol)}</td>
            <td>
              <KeyState endpoint={endpoint} />
            </td>
            <td className="text-xs text-muted">
              {endpoint.projects ? plural(endpoint.projects.length, "project") : "All projects"}
              <span className="block">
                {endpoint.budget
                  ? `${formatCost(endpoint.spent ?? 0)} of ${formatCost(endpoint.budget.monthly)} this month`
                  : "No budget"}
              </span>
            </td>
            <td data-number className="space-x-1 whitespace-nowrap">
              <Button
                size="sm"
                aria-label={`Edit ${endpoint.name}`}
                onClick={() => setShown({ step: "edit", endpoint })}
              >
                Edit
              </Button>
              <Button
                size="sm"
                variant="ghost"
                aria-label={`Remove ${endpoint.name}`}
                onClick={() => setShown({ step: "remove", endpoint })}
              >
                Remove
              </Button>
            </td>
          </>
        )}
      </ListCard>
      {shown?.step === "edit" && <EndpointDialog endpoint={shown.endpoint} onClose={close} />}
      {shown?.step === "remove" && (
        <FormDialog
          danger
          title={`Remove “${shown.endpoint.name}”?`}
          description="A key stored with it is deleted. Verdicts are kept."
          submitLabel="Remove endpoint"
          onSubmit={() => api.deleteEndpoint(shown.endpoint.id).then(() => endpoints.refetch())}
          onClose={close}
        />
      )}
    </>
  );
}
