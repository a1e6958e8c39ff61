"use client";

import { useQuery } from "@tanstack/react-query";
import { Download, ListPlus, Package, SearchX } from "lucide-react";
import { useCallback, useState } from "react";
import { useProject } from "@/components/context/project-context";
import { NoTraces } from "@/components/projects/no-traces";
import { Button, ButtonLink } from "@/components/ui/button";
import { useCommands } from "@/components/ui/commands";
import { EmptyState } from "@/components/ui/empty-state";
import { ErrorState } from "@/components/ui/error-state";
import { Skeleton } from "@/components/ui/skeleton";
import { api } from "@/lib/client/api";
import { filterSearch } from "@/lib/client/filter";
import type { Facets } from "@/lib/core/contracts/projects";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { can } from "@/lib/core/permissions";
import { ExportDialog } from "./export-dialog";
import { FilterBar } from "./filter-bar";
import { NO_CONDITIONS } from "./filter-terms";
import { Pager } from "./pager";
import { TraceTable } from "./trace-table";
import { useUrlFilter } from "./use-url-filter";

const NO_FACETS: Facets = { datasets: [], judges: [], metadata: [] };

const LOADING = (
  <div role="status" aria-label="Loading" className="space-y-2 p-4">
    {Array.from({ length: 14 }, (_, row) => (
      <Skeleton key={row} className="h-7" />
    ))}
  </div>
);

export function TraceBrowser() {
  const { slug, role } = useProject();
  const { filter, page, change } = useUrlFilter();
  const [exporting, setExporting] = useState(false);
  const facets = useQuery({ queryKey: ["facets", slug], queryFn: () => api.getFacets(slug) });
  const traces = useQuery({
    queryKey: ["traces", slug, filter, page],
    queryFn: () => api.listTraces(slug, { ...filter, page }),
    // Rows of another question would be drawn as answers to this one.
    placeholderData: (earlier, query) =>
      (query?.queryKey[2] as TraceFilter | undefined)?.question === filter.question ? earlier : undefined,
  });
  const hrefOf = useCallback((id: string) => `/p/${slug}/traces/${id}${filterSearch(filter)}`, [slug, filter]);
  useCommands([{ label: "Export these traces", group: "Traces", icon: Download, run: () => setExporting(true) }]);

  const clear = <Button onClick={() => change({ ...NO_CONDITIONS, sort: "imported" })}>Clear filters</Button>;
  function body() {
    const error = traces.error ?? facets.error;
    if (error)
      return (
        <ErrorState
          error={error}
          onRetry={() => void Promise.all([traces.refetch(), facets.refetch()])}
          action={clear}
        />
      );
    if (!traces.data || !facets.data) return LOADING;
    if (facets.data.datasets.length === 0) return <NoTraces />;
    if (traces.data.rows.length === 0) {
      return (
        <EmptyState
          icon={SearchX}
          title={traces.data.total === 0 ? "No trace matches" : "This page is past the end"}
          action={clear}
        />
      );
    }
    return <TraceTable rows={traces.data.rows} facets={facets.data} filter={filter} change={change} hrefOf={hrefOf} />;
  }

  return (
    <>
      <h1 className="sr-only">Traces</h1>
      <FilterBar
        filter={filter}
        facets={facets.data ?? NO_FACETS}
        change={change}
        actions={
          <>
            {can(role, "queues:manage") && (
              <ButtonLink href={`/p/${slug}/queues/new${filterSearch(filter)}`}>
                <ListPlus aria-hidden />
                Make a queue
              </ButtonLink>
            )}
            {can(role, "releases:write") && (
              <ButtonLink
                href={`/p/${slug}/releases/new${filterSearch(filter)}`}
                title="Make a release of these traces"
              >
                <Package aria-hidden />
                <span className="max-xl:sr-only">Make a release</span>
              </ButtonLink>
            )}
            <Button onClick={() => setExporting(true)}>
              <Download aria-hidden />
              Export
            </Button>
          </>
        }
      />
      <div
        key={traces.data?.page}
        aria-busy={traces.isPlaceholderData}
        className="relative flex min-h-0 flex-1 flex-col overflow-auto bg-surface aria-busy:cursor-progress"
      >
        {body()}
      </div>
      {traces.data && <Pager {...traces.data} page={page} onPage={(to) => change({ page: to })} />}
      {exporting && <ExportDialog filter={filter} onClose={() => setExporting(false)} />}
    </>
  );
}
