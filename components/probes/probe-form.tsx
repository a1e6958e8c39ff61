"use client";

import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { Select } from "@/components/ui/select";
import { api } from "@/lib/client/api";
import type { Endpoint } from "@/lib/client/types";
import { probeScenarioSchema, type ProbeScenario } from "@/lib/core/contracts/scenario";
import { maybeJson } from "@/lib/core/json";

type ProbeFormProps = { builtIn: ProbeScenario[]; endpoints: Endpoint[]; onStarted: (job: number) => void };

async function readScenario(file: File): Promise<ProbeScenario> {
  const { data, error } = probeScenarioSchema.safeParse(maybeJson(await file.text()));
  if (data) return data;
  const [issue] = error.issues;
  const cause = issue?.path.length ? `${issue.path.join(".")}: ${issue.message}` : "it holds no JSON object.";
  throw new Error(`${file.name} is no scenario: ${cause}`);
}

export function ProbeForm({ builtIn, endpoints, onStarted }: ProbeFormProps) {
  const { slug } = useProject();
  const [files, setFiles] = useState<File[]>([]);
  const [capped, setCapped] = useState(false);

  async function start(field: (name: string) => string) {
    const own = await Promise.all(files.map(readScenario));
    const scenarios = [...builtIn.filter(({ scenario_id }) => field(scenario_id)), ...own];
    if (scenarios.length === 0) throw new Error("Choose at least one scenario.");
    const number = (name: string) => Number(field(name));
    const { job } = await api.startProbe(slug, {
      scenarios,
      endpointId: field("endpoint"),
      model: field("model"),
      repeats: number("repeats"),
      ...(capped && { cap: number("cap"), prices: { input: number("input"), output: number("output") } }),
    });
    onStarted(job.id);
  }

  const dollars = (name: string, label: string) => (
    <Field label={label}>
      <Input name={name} type="number" min={0} step="any" required />
    </Field>
  );

  return (
    <Form submitLabel="Run the probe" onSubmit={start}>
      <div className="grid gap-4 sm:grid-cols-[2fr_2fr_1fr]">
        <Field label="Endpoint">
          <Select name="endpoint">
            {endpoints.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Model">
          <Input name="model" maxLength={200} required autoComplete="off" />
        </Field>
        <Field label="Repeats">
          <Input name="repeats" type="number" min={1} max={100} defaultValue={1} required />
        </Field>
      </div>
      <fieldset>
        <legend className="mb-2 font-medium">Built-in scenarios</legend>
        <div className="grid gap-x-4 gap-y-1.5 sm:grid-cols-2">
          {builtIn.map(({ scenario_id: id, name }) => (
            <Checkbox key={id} name={id} defaultChecked label={id} hint={name} />
          ))}
        </div>
      </fieldset>
      <Field label="Your own scenarios" hint="JSON files, one scenario in each.">
        <Input
          type="file"
          accept=".json"
          multiple
          className="py-1 text-muted file:mr-3 file:font-medium file:text-ink"
          onChange={({ target }) => setFiles([...(target.files ?? [])])}
        />
      </Field>
      <Checkbox checked={capped} onChange={({ target }) => setCapped(target.checked)} label="Set a spending cap" />
      {capped && (
        <div className="grid gap-4 sm:grid-cols-3">
          {dollars("cap", "Cap, in US dollars")}
          {dollars("input", "A million input tokens")}
          {dollars("output", "A million output tokens")}
        </div>
      )}
    </Form>
  );
}
