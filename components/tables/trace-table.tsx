"use client";

import { functionalUpdate, useTable } from "@tanstack/react-table";
import { clsx } from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import { useMemo } from "react";
import { judgesOn, pickedQuestion } from "@/components/answers/question-picker";
import { useProject } from "@/components/context/project-context";
import type { Facets } from "@/lib/core/contracts/projects";
import type { TraceRow } from "@/lib/core/contracts/traces";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { liveQuestions } from "@/lib/core/questions/asked";
import { isMeasured } from "@/lib/core/questions/question";
import { features, QUESTION_WIDTH, traceColumns, type Shown } from "./trace-columns";
import { followRowLink, LINKED_ROW_CLASS, useRowKeys } from "./use-row-keys";
import type { FilterChange } from "./use-url-filter";

type Props = {
  rows: TraceRow[];
  facets: Facets;
  filter: TraceFilter;
  change: FilterChange;
  hrefOf: (id: string) => string;
};

const SORTS = { asc: { word: "ascending", Icon: ArrowUp }, desc: { word: "descending", Icon: ArrowDown } } as const;
const CELL = "border-b px-2.5 first:pl-4 last:pr-4";

export function TraceTable({ rows, facets, filter, change, hrefOf }: Props) {
  const { rubric } = useProject();
  const { question: key, gate } = filter;
  const shown = useMemo(
    (): Shown => ({
      judges: judgesOn(facets.judges, key),
      question: pickedQuestion(rubric, key),
      others: liveQuestions(rubric).filter((question) => isMeasured(question) && question.key !== key),
      dataset: facets.datasets.length > 1,
      gate: key === undefined || gate !== undefined,
    }),
    [facets, rubric, key, gate],
  );
  const columns = useMemo(() => traceColumns(shown, hrefOf), [shown, hrefOf]);
  const sorting = useMemo(() => [{ id: filter.sort, desc: filter.order === "desc" }], [filter.sort, filter.order]);
  const table = useTable({
    features,
    columns,
    data: rows,
    getRowId: (row) => row.id,
    manualSorting: true,
    enableMultiSort: false,
    state: { sorting },
    onSortingChange(updater) {
      const [next] = functionalUpdate(updater, sorting);
      change({ sort: next?.id ?? "imported", order: next?.desc ? "desc" : "asc" });
    },
  });
  useRowKeys();

  return (
    <table
      aria-label="Traces"
      className="w-full table-fixed border-separate border-spacing-0 text-left"
      style={{
        minWidth:
          600 +
          shown.judges.length * (key ? 170 : 136) +
          (key || shown.others.length > 0 ? 240 : 0) +
          shown.others.length * QUESTION_WIDTH,
      }}
    >
      <thead className="sticky top-0 z-10 bg-canvas text-xs text-muted">
        <tr>
          {table.getFlatHeaders().map((header) => {
            const { column } = header;
            const { width, className, note } = column.columnDef.meta ?? {};
            const sorted = column.getIsSorted();
            const sort = sorted ? SORTS[sorted] : undefined;
            return (
              <th
                key={header.id}
                style={{ width }}
                aria-sort={sort?.word}
                className={clsx(CELL, "h-8 font-medium", className)}
              >
                {column.getCanSort() ? (
                  <button
                    type="button"
                    title={note}
                    onClick={column.getToggleSortingHandler()}
                    className={clsx(
                      "flex h-6 max-w-full items-center gap-1 rounded hover:text-ink",
                      sort && "text-ink",
                    )}
                  >
                    <span className="truncate">
                      <table.FlexRender header={header} />
                    </span>
                    {sort && <sort.Icon aria-hidden className="size-3 shrink-0" />}
                  </button>
                ) : (
                  <table.FlexRender header={header} />
                )}
              </th>
            );
          })}
        </tr>
      </thead>
      <tbody>
        {table.getRowModel().rows.map((row) => (
          <tr key={row.id} onClick={followRowLink} className={LINKED_ROW_CLASS}>
            {row.getAllCells().map((cell) => (
              <td key={cell.id} className={clsx(CELL, "h-9 truncate", cell.column.columnDef.meta?.className)}>
                <table.FlexRender cell={cell} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
