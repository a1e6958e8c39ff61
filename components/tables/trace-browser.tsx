"use client";

import { useQuery } from "@tanstack/react-query";
import { Download, ListPlus, Package, SearchX } from "lucide-react";
import { useMemo, useState } from "react";
import { judgesOn, pickedQuestion } from "@/components/answers/question-picker";
import { useProject } from "@/components/context/project-context";
import { NoTraces } from "@/components/projects/no-traces";
import { stepKey } from "@/components/trace/parse/entries";
import { Button, ButtonLink } from "@/components/ui/button";
import { useCommands } from "@/components/ui/commands";
import { EmptyState } from "@/components/ui/empty-state";
import { ErrorState } from "@/components/ui/error-state";
import { Skeleton } from "@/components/ui/skeleton";
import { useRemembered } from "@/components/ui/use-remembered";
import { api } from "@/lib/client/api";
import { filterSearch } from "@/lib/client/filter";
import type { Facets } from "@/lib/core/contracts/projects";
import { columnsSchema, type View } from "@/lib/core/contracts/table";
import type { TraceRow } from "@/lib/core/contracts/traces";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { can } from "@/lib/core/permissions";
import { liveQuestions } from "@/lib/core/questions/asked";
import { isMeasured } from "@/lib/core/questions/question";
import { BulkBar } from "./bulk-bar";
import { ColumnMenu } from "./column-menu";
import { ExportDialog } from "./export-dialog";
import { FilterBar } from "./filter-bar";
import { NO_CONDITIONS } from "@/components/filters/filter-terms";
import { Pager } from "./pager";
import { optionalColumns, traceColumns, type Shown } from "./trace-columns";
import { TraceTable } from "./trace-table";
import { useSelection } from "./use-selection";
import { useUrlFilter } from "@/components/filters/use-url-filter";
import { ViewMenu } from "./view-menu";

const NO_FACETS: Facets = { datasets: [], judges: [], metadata: [], tags: [], hasTimes: false };

const LOADING = (
  <div role="status" aria-label="Loading" className="space-y-2 p-4">
    {Array.from({ length: 14 }, (_, row) => (
      <Skeleton key={row} className="h-7" />
    ))}
  </div>
);

export function TraceBrowser() {
  const { slug, role, rubric } = useProject();
  const { filter, page, change } = useUrlFilter();
  const [exporting, setExporting] = useState<TraceFilter>();
  const [chosenColumns, chooseColumns] = useRemembered(`tribunal:columns:${slug}`, columnsSchema);
  const { metadata, hidden } = chosenColumns;
  const facets = useQuery({ queryKey: ["facets", slug], queryFn: () => api.getFacets(slug) });
  const traces = useQuery({
    queryKey: ["traces", slug, filter, page, metadata],
    queryFn: () => api.listTraces(slug, { ...filter, page, metadata }),
    // Rows of another question would be drawn as answers to this one.
    placeholderData: (earlier, query) =>
      (query?.queryKey[2] as TraceFilter | undefined)?.question === filter.question ? earlier : undefined,
  });
  const known = facets.data ?? NO_FACETS;
  const selection = useSelection(filter, traces.data?.total ?? 0);
  const allColumns = useMemo(() => {
    const { question: key, gate } = filter;
    const shown: Shown = {
      judges: judgesOn(known.judges, key),
      question: pickedQuestion(rubric, key),
      others: liveQuestions(rubric).filter((question) => isMeasured(question) && question.key !== key),
      metadata,
      tags: known.tags.length > 0,
      time: known.hasTimes || filter.since !== undefined || filter.until !== undefined,
      dataset: known.datasets.length > 1,
      gate: key === undefined || gate !== undefined,
    };
    const placeOf = ({ match }: TraceRow) => (match?.step == null ? "" : `#${stepKey(match.step)}`);
    return traceColumns(shown, (row) => `/p/${slug}/traces/${row.id}${filterSearch(filter)}${placeOf(row)}`);
  }, [known, rubric, slug, filter, metadata]);
  const columns = useMemo(() => allColumns.filter(({ id }) => !hidden.includes(id)), [allColumns, hidden]);

  function openView(view: View) {
    chooseColumns(view.columns);
    change({ ...NO_CONDITIONS, question: undefined, ...view.filter });
  }

  useCommands([{ label: "Export these traces", group: "Traces", icon: Download, run: () => setExporting(filter) }]);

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
    return <TraceTable rows={traces.data.rows} {...{ columns, filter, change, selection }} />;
  }

  return (
    <>
      <h1 className="sr-only">Traces</h1>
      <FilterBar
        filter={filter}
        facets={known}
        change={change}
        actions={
          <>
            <ViewMenu filter={filter} columns={chosenColumns} onOpen={openView} />
            <ColumnMenu
              usual={optionalColumns(allColumns)}
              metadata={known.metadata.map(({ key }) => key)}
              columns={chosenColumns}
              onChange={chooseColumns}
            />
            {can(role, "queues:manage") && (
              <ButtonLink href={`/p/${slug}/queues/new${filterSearch(filter)}`} title="Make a queue of these traces">
                <ListPlus aria-hidden />
                <span className="max-xl:sr-only">Make a queue</span>
              </ButtonLink>
            )}
            {can(role, "releases:write") && (
              <ButtonLink
                href={`/p/${slug}/releases/new${filterSearch(filter)}`}
                title="Make a release of these traces"
              >
                <Package aria-hidden />
                <span className="max-2xl:sr-only">Make a release</span>
              </ButtonLink>
            )}
            <Button title="Export these traces" onClick={() => setExporting(filter)}>
              <Download aria-hidden />
              <span className="max-xl:sr-only">Export</span>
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
      {selection.count > 0 && (
        <BulkBar
          selection={selection}
          total={traces.data?.total ?? 0}
          facets={known}
          onExport={() => setExporting(selection.filter)}
        />
      )}
      {traces.data && <Pager selectable {...traces.data} page={page} onPage={(to) => change({ page: to })} />}
      {exporting && <ExportDialog filter={exporting} onClose={() => setExporting(undefined)} />}
    </>
  );
}
