import { useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { openTo, useEndpoints, useJudges } from "@/components/judges/common/queries";
import { lendsModel } from "@/components/judges/common/versions";
import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { Select } from "@/components/ui/select";
import { api } from "@/lib/client/api";
import { EMBEDDING_PROTOCOLS, type MemoryStatus } from "@/lib/core/contracts/precedents";
import { plural } from "@/lib/core/format";
import { memoryKey } from "./queries";

const SOURCE_HINTS = {
  lexical: "Needs no set-up, and sends nothing anywhere.",
  local: "Runs on this server.",
  endpoint: "An extract of each trace is sent there, without labels.",
};

export function BuildForm({ status: { current, attempt, available, localModel } }: { status: MemoryStatus }) {
  const { slug } = useProject();
  const client = useQueryClient();
  const endpoints = openTo(slug, useEndpoints().data ?? []).filter(({ protocol }) =>
    EMBEDDING_PROTOCOLS.includes(protocol),
  );
  const judges = useJudges({ all: true }).data?.filter(lendsModel) ?? [];
  const last = (attempt ?? current)?.options;
  const lastEndpoint = last?.source.kind === "endpoint" ? last.source : undefined;
  /** "lexical", "local" or an endpoint's id. */
  const [chosen, setChosen] = useState(lastEndpoint?.endpointId ?? last?.source.kind ?? "lexical");
  const endpoint = endpoints.find(({ id }) => id === chosen);
  const kind = endpoint ? "endpoint" : chosen === "local" && localModel ? "local" : "lexical";

  const models = judges.map(({ name }) => (
    <option key={name} value={name}>
      With the model of {name}
    </option>
  ));

  async function build(field: (name: string) => string) {
    await api.buildMemory(slug, {
      source: kind === "endpoint" ? { kind, endpointId: chosen, model: field("model") } : { kind },
      references: field("references") !== "",
      expandWith: field("expandWith") || null,
      extractWith: field("extractWith") || undefined,
    });
    await client.invalidateQueries({ queryKey: memoryKey(slug) });
  }

  return (
    <Form submitLabel={current ? "Rebuild memory" : "Build memory"} onSubmit={build}>
      <div className="grid grid-cols-2 gap-4">
        <Field label="Vectors" hint={SOURCE_HINTS[kind]}>
          <Select value={endpoint?.id ?? kind} onChange={({ target }) => setChosen(target.value)}>
            <option value="lexical">Words (TF-IDF)</option>
            <option value="local" disabled={!localModel}>
              {localModel ? `Local model: ${localModel}` : "Local model: none is set on this server"}
            </option>
            {endpoints.map(({ id, name }) => (
              <option key={id} value={id}>
                Endpoint: {name}
              </option>
            ))}
          </Select>
        </Field>
        <Field
          label="Expand the reasoning"
          hint="Makes one call for each representative case, at that judge’s prices and within its spending cap."
        >
          <Select name="expandWith">
            <option value="">No: use only what people wrote</option>
            {models}
          </Select>
        </Field>
        <Field
          label="Name the features"
          hint="Makes one call for each case, which names its scenario, risk type and behaviour."
        >
          <Select name="extractWith">
            <option value="">No: compare only the content</option>
            {models}
          </Select>
        </Field>
        {endpoint && (
          <Field label="Embedding model" hint="The name that the endpoint uses for the model.">
            <Input required name="model" maxLength={200} spellCheck={false} defaultValue={lastEndpoint?.model} />
          </Field>
        )}
      </div>
      <Checkbox
        name="references"
        defaultChecked={last?.references}
        label={`Also remember ${plural(available.references, "trace")} settled only by a reference label`}
        hint="A judge with memory then reads other traces’ reference labels, so its score on that data set cannot be compared with published ones."
      />
    </Form>
  );
}
