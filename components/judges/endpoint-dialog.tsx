import type { Endpoint } from "@/lib/client/types";
import { useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { Dialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { Loaded } from "@/components/ui/loaded";
import { Segmented } from "@/components/ui/segmented";
import { Select } from "@/components/ui/select";
import { api } from "@/lib/client/api";
import type { ProtocolDescription } from "@/lib/core/contracts/judge-kinds";
import { useRemoteKinds } from "./common/queries";
import { EndpointLimits, limitsOf, limitsToSave } from "./endpoint-limits";

const KEY_SOURCES = [
  { value: "stored", label: "Paste a key" },
  { value: "variable", label: "Environment variable" },
  { value: "none", label: "No key" },
] as const;

type Draft = {
  name: string;
  protocol: string;
  url: string;
  source: (typeof KEY_SOURCES)[number]["value"];
  keyVariable: string;
};

const BLANK: Draft = { name: "", protocol: "", url: "", source: "none", keyVariable: "" };

function presetsOf(protocols: ProtocolDescription[]): Draft[] {
  return protocols.flatMap(({ id: protocol, services }) =>
    services.map(({ name, url, needsKey, keyVariable = "" }): Draft => ({
      name,
      protocol,
      url,
      keyVariable,
      source: needsKey ? "stored" : "none",
    })),
  );
}

function draftOf({ name, protocol, url, key, keyVariable }: Endpoint): Draft {
  return {
    name,
    protocol,
    url: url ?? "",
    keyVariable: keyVariable ?? "",
    source: key === "missing" ? "variable" : key,
  };
}

type Props = { endpoint?: Endpoint; onSaved?: (endpoint: Endpoint) => void; onClose: () => void };

function EndpointForm({ endpoint, protocols, onSaved, onClose }: Props & { protocols: ProtocolDescription[] }) {
  const presets = presetsOf(protocols);
  const client = useQueryClient();
  const [draft, setDraft] = useState(endpoint ? draftOf(endpoint) : (presets[0] ?? BLANK));
  const [limits, setLimits] = useState(limitsOf(endpoint));
  const change = (part: Partial<Draft>) => setDraft({ ...draft, ...part });
  const { name, protocol, url, source, keyVariable } = draft;
  const hasKey = endpoint?.key === "stored";
  const keepsKey = hasKey && url === endpoint.url;

  async function save(field: (name: string) => string) {
    const input = {
      ...{ name, protocol, url },
      ...limitsToSave(limits),
      key: source === "stored" ? field("key") || undefined : null,
      keyVariable: source === "variable" ? keyVariable.trim() : null,
    };
    const saved = await (endpoint ? api.updateEndpoint(endpoint.id, input) : api.createEndpoint(input));
    await client.invalidateQueries({ queryKey: ["endpoints"] });
    onSaved?.(saved);
    onClose();
  }

  return (
    <Form submitLabel={endpoint ? "Save endpoint" : "Add endpoint"} onSubmit={save}>
      <div className="grid grid-cols-2 gap-4">
        {!endpoint && (
          <Field label="Start from" className="col-span-2">
            <Select onChange={({ target }) => setDraft(presets[target.selectedIndex] ?? draft)}>
              {presets.map((preset) => (
                <option key={preset.name}>{preset.name}</option>
              ))}
            </Select>
          </Field>
        )}
        <Field label="Name">
          <Input required maxLength={100} value={name} onChange={({ target }) => change({ name: target.value })} />
        </Field>
        <Field label="Protocol">
          <Select
            disabled={endpoint !== undefined}
            value={protocol}
            onChange={({ target }) => change({ protocol: target.value })}
          >
            {protocols.map((one) => (
              <option key={one.id} value={one.id}>
                {one.name}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      <Field label="URL" hint={protocols.find(({ id }) => id === protocol)?.urlHint}>
        <Input required type="url" value={url} onChange={({ target }) => change({ url: target.value })} />
      </Field>
      <Segmented
        label="Where the key comes from"
        className="self-start"
        value={source}
        onChange={(value) => change({ source: value })}
        options={KEY_SOURCES}
      />
      {source === "stored" && (
        <Field
          label="API key"
          hint={
            keepsKey
              ? "Leave empty to keep the stored key."
              : hasKey
                ? "The URL has changed, so enter the key again: a key is sent only to the URL that it was saved for."
                : "Stored encrypted, and never shown again."
          }
        >
          <Input name="key" type="password" autoComplete="new-password" required={!keepsKey} />
        </Field>
      )}
      {source === "variable" && (
        <Field
          label="Variable"
          hint="Its name must start with TRIBUNAL_KEY_. A provider’s usual variable also works, but only with that provider’s URL."
        >
          <Input
            required
            className="font-mono"
            value={keyVariable}
            onChange={({ target }) => change({ keyVariable: target.value })}
          />
        </Field>
      )}
      <EndpointLimits limits={limits} onChange={setLimits} />
    </Form>
  );
}

export function EndpointDialog(props: Props) {
  const { endpoint, onClose } = props;
  const kindQuery = useRemoteKinds();
  return (
    <Dialog
      open
      size="lg"
      onOpenChange={onClose}
      title={endpoint ? "Edit endpoint" : "New endpoint"}
      description="The traces that a judge is run on are sent there."
    >
      <Loaded query={kindQuery}>
        {(kinds) => <EndpointForm {...props} protocols={kinds.flatMap((kind) => kind.protocols)} />}
      </Loaded>
    </Dialog>
  );
}
