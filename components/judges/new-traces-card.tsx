import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { FilterPicker } from "@/components/filters/filter-picker";
import { filterTerms } from "@/components/filters/filter-terms";
import { useRefreshJudges } from "@/components/judges/common/queries";
import { Button } from "@/components/ui/button";
import { Card, CardBody } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { Input } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { api } from "@/lib/client/api";
import { filterSearch, parseFilter } from "@/lib/client/filter";
import { partOf } from "@/lib/core/judging/gate";
import type { JudgeSettings } from "@/lib/core/judging/judge-settings";
import { can } from "@/lib/core/permissions";

type Props = { name: string; settings: JudgeSettings };

const filterOf = ({ newTraceFilter }: JudgeSettings) => parseFilter(new URLSearchParams(newTraceFilter));

function NewTracesDialog({ name, settings, onClose }: Props & { onClose: () => void }) {
  const { slug } = useProject();
  const refresh = useRefreshJudges();
  const policy = useQuery({ queryKey: ["gate", slug], queryFn: () => api.getGate(slug) }).data?.policy;
  const [runOnNewTraces, setOn] = useState(true);
  const [filter, setFilter] = useState(filterOf(settings));
  const [percent, setPercent] = useState(String(Number((100 * (settings.sampleRate ?? 1)).toFixed(4))));
  const chosen = { runOnNewTraces, newTraceFilter: filterSearch(filter).slice(1), sampleRate: Number(percent) / 100 };
  const isPartial = runOnNewTraces && (chosen.newTraceFilter !== "" || chosen.sampleRate < 1);
  return (
    <FormDialog
      size="lg"
      title="Run on new traces"
      description="Runs start by themselves, without an estimate first. The judge’s cap holds for each."
      submitLabel="Save"
      onSubmit={() => api.saveJudge(slug, { name, settings: { ...settings, ...chosen } }).then(refresh)}
      onClose={onClose}
    >
      <Checkbox
        label="Judge traces as they arrive"
        checked={runOnNewTraces}
        onChange={({ target }) => setOn(target.checked)}
      />
      <FilterPicker {...{ filter, setFilter }} />
      <Field label="Sample rate, %" hint="The share of the matching traces to judge, chosen at random.">
        <Input
          required
          type="number"
          min={0.0001}
          max={100}
          step="any"
          className="w-28"
          value={percent}
          onChange={({ target }) => setPercent(target.value)}
        />
      </Field>
      {isPartial && policy && !policy.cascade && partOf(policy, name) === "required" && (
        <Notice tone="warning" title="The gate requires this judge">
          A trace that it leaves out goes to human review. To avoid that, make it optional in the gate’s policy.
        </Notice>
      )}
    </FormDialog>
  );
}

export function NewTracesCard({ name, settings }: Props) {
  const { role, rubric } = useProject();
  const [open, setOpen] = useState(false);
  const { runOnNewTraces, sampleRate } = settings;
  const terms = filterTerms(filterOf(settings), rubric).map(({ text }) => text);
  const which = `${sampleRate ? `a random ${Number((100 * sampleRate).toFixed(4))}% of the` : "all"} traces as they arrive`;
  return (
    <Card aria-label="New traces">
      <CardBody className="flex items-center gap-4">
        <div className="min-w-0 flex-1">
          <h2 className="font-semibold">New traces</h2>
          <p className="wrap-anywhere text-muted">
            {runOnNewTraces
              ? `It judges ${which}${terms.length > 0 ? `, if they match: ${terms.join(" · ")}` : "."}`
              : "It judges them only when you run it."}
          </p>
        </div>
        {can(role, "judges:manage") && (
          <Button onClick={() => setOpen(true)}>{runOnNewTraces ? "Change…" : "Run on new traces…"}</Button>
        )}
      </CardBody>
      {open && <NewTracesDialog {...{ name, settings }} onClose={() => setOpen(false)} />}
    </Card>
  );
}
