import { FilterPicker } from "@/components/filters/filter-picker";
import { versionRef } from "@/components/judges/common/versions";
import { DEFAULT_FILTER } from "@/lib/client/filter";
import type { JudgeDetail } from "@/lib/client/types";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { useProject } from "@/components/context/project-context";
import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { Input } from "@/components/ui/input";
import { Loaded } from "@/components/ui/loaded";
import { Select } from "@/components/ui/select";
import { api } from "@/lib/client/api";
import type { Run, StartRun } from "@/lib/core/contracts/judges";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { formatCost, plural } from "@/lib/core/format";
import { numberOf } from "./judge-draft";
import { RunEstimate } from "./run-estimate";

/** With `scorers`, the run rates the judge's explanations, and the user chooses which scorer does it. */
export type RunPlan = { retry?: StartRun["retry"]; scorers?: JudgeDetail[] };

type Props = RunPlan & {
  judge: JudgeDetail;
  onStarted: (run: Run) => Promise<unknown>;
  onClose: () => void;
  /** The traces, where they have been chosen already. `children` then take the place of that choice. */
  filter?: TraceFilter;
  children?: ReactNode;
};

export function RunDialog({ judge, retry, scorers, filter, children, onStarted, onClose }: Props) {
  const { slug } = useProject();
  const [picked, setPicked] = useState(DEFAULT_FILTER);
  const [ignoreCascade, setIgnoreCascade] = useState(false);
  const [scorer, setScorer] = useState(scorers?.find(({ name }) => name !== judge.name) ?? scorers?.[0]);
  const [cap, setCap] = useState("");

  const request: StartRun = {
    judge: versionRef(judge),
    retry,
    withFailed: true,
    ignoreCascade,
    scorer: scorer?.name,
    filter: filter ?? picked,
  };
  const estimate = useQuery({
    queryKey: ["run-estimate", slug, request],
    queryFn: () => api.estimateRun(slug, request),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  const { traces = 0, spared = 0, cost = null } = estimate.data ?? {};
  const usualCap = (scorer ?? judge).settings?.cap ?? null;
  const capInForce = numberOf(cap) ?? usualCap;
  return (
    <FormDialog
      title={scorers ? "Score the explanations" : retry ? `Retry ${retry} verdicts` : "Run the judge"}
      size={filter || scorers ? "md" : "lg"}
      description="The run continues if you leave this page."
      submitLabel={traces > 0 ? `Run on ${plural(traces, "trace")}` : "Run"}
      disabled={traces === 0 || estimate.isPlaceholderData}
      onSubmit={async () => onStarted(await api.startRun(slug, { ...request, cap: numberOf(cap) ?? undefined }))}
      onClose={onClose}
    >
      {filter ? (
        children
      ) : scorers ? (
        <Field label="Scorer" hint="That judge’s model and prices are used, with a prompt for scoring.">
          <Select value={scorer?.name} onChange={({ target }) => setScorer(scorers[target.selectedIndex])}>
            {scorers.map(({ name }) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
      ) : (
        <FilterPicker filter={picked} setFilter={setPicked} />
      )}
      {(spared > 0 || ignoreCascade) && (
        <Checkbox
          label="Also judge the traces that the cascade does not need it for"
          hint="Otherwise it judges only what the cheap judge has answered and left undecided."
          checked={ignoreCascade}
          onChange={({ target }) => setIgnoreCascade(target.checked)}
        />
      )}
      <div aria-live="polite" aria-busy={estimate.isPlaceholderData}>
        <Loaded query={estimate}>{(data) => <RunEstimate estimate={data} />}</Loaded>
      </div>
      {cost !== null && (
        <Field
          label="Spending cap ($)"
          hint={
            capInForce !== null && capInForce < cost
              ? "That is below the estimate: the run will probably stop early. It can be resumed."
              : "The run stops at this amount. You can resume it later."
          }
        >
          <Input
            type="number"
            min={0}
            step="any"
            placeholder={usualCap === null ? "No cap" : formatCost(usualCap)}
            value={cap}
            onChange={({ target }) => setCap(target.value)}
          />
        </Field>
      )}
    </FormDialog>
  );
}
