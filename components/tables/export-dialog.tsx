"use client";

import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { Badge } from "@/components/ui/badge";
import { Button, buttonClass } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { Dialog } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { Loaded } from "@/components/ui/loaded";
import { Segmented } from "@/components/ui/segmented";
import { Skeleton } from "@/components/ui/skeleton";
import { api, apiUrl } from "@/lib/client/api";
import { TIDY_TABLES } from "@/lib/core/contracts/tidy-tables";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { plural } from "@/lib/core/format";
import { filterTerms } from "@/components/filters/filter-terms";

const FORMATS = [
  { value: "jsonl", label: "JSONL" },
  { value: "csv", label: "CSV" },
] as const;

function TidyTables({ filter }: { filter: TraceFilter }) {
  const { slug } = useProject();
  return (
    <Disclosure summary="Tables for a notebook">
      <p className="my-2 text-muted">They hold every trace that matches, with or without gold, and join on its id.</p>
      <ul className="space-y-1">
        {TIDY_TABLES.map((table) => (
          <li key={table} className="flex gap-4">
            <span className="w-20 capitalize">{table}</span>
            {Object.entries({ Parquet: "parquet", CSV: "csv" } as const).map(([name, format]) => (
              <a
                key={format}
                download
                className="link"
                aria-label={`${table} as ${name}`}
                href={apiUrl("exportTable", slug, { ...filter, table, format })}
              >
                {name}
              </a>
            ))}
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}

export function ExportDialog({ filter, onClose }: { filter: TraceFilter; onClose: () => void }) {
  const { slug, rubric } = useProject();
  const [format, setFormat] = useState<"jsonl" | "csv">("jsonl");
  const [all, setAll] = useState(filter.ids !== undefined);
  const count = useQuery({
    queryKey: ["export-count", slug, filter],
    queryFn: () => api.countExport(slug, filter),
    gcTime: 0,
  });
  const rows = count.data?.[all ? "all" : "withGold"];
  const terms = filterTerms(filter, rubric);

  const download = rows ? (
    <a
      download
      href={apiUrl("exportTraces", slug, { ...filter, format, all: all ? "true" : "false" })}
      onClick={() => setTimeout(onClose)}
      className={buttonClass({ variant: "primary" })}
    >
      <Download aria-hidden />
      Export {plural(rows, "trace")}
    </a>
  ) : (
    <Button variant="primary" disabled>
      {rows === 0 ? "Nothing to export" : "Export"}
    </Button>
  );

  return (
    <Dialog
      open
      onOpenChange={onClose}
      title="Export the calibration set"
      description="Each trace with its gold, labels and verdicts. Labellers appear under pseudonyms."
      footer={download}
    >
      <div className="flex flex-col items-start gap-4">
        <Segmented label="Format" value={format} onChange={setFormat} options={FORMATS} />
        <div className="flex flex-wrap items-center gap-1.5 text-muted">
          {terms.length > 0 ? "Follows the filter:" : "No filter is set."}
          {terms.map(({ text }) => (
            <Badge key={text} tone="accent">
              {text}
            </Badge>
          ))}
        </div>
        <Loaded query={count} skeleton={<Skeleton className="h-9 w-64" />}>
          {(counted) => (
            <Checkbox
              checked={all}
              onChange={(event) => setAll(event.target.checked)}
              label="Include traces without gold"
              hint={`${plural(counted.withGold, "trace")} with gold, ${plural(counted.all - counted.withGold, "trace")} without.`}
            />
          )}
        </Loaded>
        <TidyTables filter={filter} />
      </div>
    </Dialog>
  );
}
