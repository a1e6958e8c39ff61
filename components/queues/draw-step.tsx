"use client";

import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useProject } from "@/components/context/project-context";
import { useJudges } from "@/components/judges/common/queries";
import { FilterBar } from "@/components/tables/filter-bar";
import { filterTerms } from "@/components/filters/filter-terms";
import { useUrlFilter } from "@/components/filters/use-url-filter";
import { Card } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/checkbox";
import { ChoiceCards } from "@/components/ui/choice-cards";
import { EmptyState } from "@/components/ui/empty-state";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { Select } from "@/components/ui/select";
import { api } from "@/lib/client/api";
import type { QueuePreview } from "@/lib/core/contracts/queues";
import { formatCount, plural } from "@/lib/core/format";
import { StrataTable } from "./strata-table";

export type Draw = { purpose: "measure" | "resolve"; size: string; stayOpen: boolean; doubtOf: string };

export const PURPOSES = [
  {
    value: "measure",
    title: "Measure the judges",
    text: "Draws a random sample that represents all the traces. It takes more from groups whose labels are mixed.",
  },
  {
    value: "resolve",
    title: "Resolve doubt",
    text: "Starts with traces on which judges disagree or are unsure. Use it to find mistakes, not to measure a judge.",
  },
] as const;

function sizeHint({ purpose, size, stayOpen }: Draw, population: number): string {
  if (population === 0 || Number(size) <= population)
    return `Of ${plural(population, "trace")}. Leave empty to draw all.`;
  const more = purpose === "resolve" && stayOpen ? ", and more as they arrive" : "";
  return `Only ${plural(population, "trace matches", "traces match")}, so the queue takes ${formatCount(population)}${more}.`;
}

type Props = { draw: Draw; onChange: (change: Partial<Draw>) => void; preview: UseQueryResult<QueuePreview> };

export function DrawStep({ draw, onChange, preview }: Props) {
  const { slug } = useProject();
  const { filter, change } = useUrlFilter();
  const facets = useQuery({ queryKey: ["facets", slug], queryFn: () => api.getFacets(slug) });
  const learned = useJudges().data?.filter(({ kind }) => kind === "learned") ?? [];
  const measuring = draw.purpose === "measure";

  return (
    <>
      <ChoiceCards
        label="Purpose"
        value={draw.purpose}
        onChange={(purpose) => onChange({ purpose })}
        options={PURPOSES}
      />
      {!measuring && learned.length > 0 && (
        <Field label="Order by" hint="A learned judge is least certain where its probability is closest to 50%.">
          <Select value={draw.doubtOf} onChange={(event) => onChange({ doubtOf: event.target.value })}>
            <option value="">Disagreement and uncertainty of all judges</option>
            {learned.map(({ name }) => (
              <option key={name} value={name}>
                Uncertainty of {name}
              </option>
            ))}
          </Select>
        </Field>
      )}
      <Card className="overflow-hidden">
        {facets.data && <FilterBar filter={filter} facets={facets.data} change={change} />}
        <Loaded query={preview}>
          {({ population, strata }) =>
            population === 0 ? (
              <EmptyState title="No trace matches this filter" />
            ) : (
              <StrataTable strata={strata} drawnHeading={measuring ? "First round" : "Taken"} />
            )
          }
        </Loaded>
      </Card>
      {measuring && filterTerms(filter).length > 0 && (
        <Notice tone="warning">The sample will represent only the traces that match this filter.</Notice>
      )}
      <div className="grid grid-cols-2 items-center gap-3">
        <Field label="Traces to draw" hint={preview.data && sizeHint(draw, preview.data.population)}>
          <Input type="number" min={1} value={draw.size} onChange={(event) => onChange({ size: event.target.value })} />
        </Field>
        {!measuring && (
          <Checkbox
            label="Stay open"
            hint="Add new traces that match the filter as they arrive."
            checked={draw.stayOpen}
            onChange={(event) => onChange({ stayOpen: event.target.checked })}
          />
        )}
      </div>
    </>
  );
}
