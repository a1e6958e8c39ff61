"use client";

import { functionalUpdate, useTable } from "@tanstack/react-table";
import { clsx } from "clsx";
import { sum } from "d3-array";
import { ArrowDown, ArrowUp } from "lucide-react";
import { useMemo, useRef, type MouseEvent } from "react";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import type { TraceRow } from "@/lib/core/contracts/traces";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { features, type TraceColumns } from "./trace-columns";
import { followRowLink, LINKED_ROW_CLASS, useRowKeys } from "./use-row-keys";
import type { RowSelection } from "./use-selection";
import type { FilterChange } from "@/components/filters/use-url-filter";

type Props = {
  rows: TraceRow[];
  columns: TraceColumns;
  filter: TraceFilter;
  change: FilterChange;
  selection: RowSelection;
};

/** In pixels. The request gets more where it has the text of a match to show. */
const LEAST_WIDTH = { checkbox: 40, request: 240, match: 480 };
const CHECKBOX = "block size-4 accent-accent";
const SORTS = { asc: { word: "ascending", Icon: ArrowUp }, desc: { word: "descending", Icon: ArrowDown } } as const;
const CELL = "border-b px-2.5 first:pl-4 last:pr-4";

export function TraceTable({ rows, columns, filter, change, selection }: Props) {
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

  const ids = rows.map(({ id }) => id);
  const lastChosen = useRef<string>(undefined);
  /** With Shift, the rows since the last one that was clicked follow it. */
  function toggle(id: string, asRange = false) {
    const ends = [ids.indexOf(id), ids.indexOf((asRange && lastChosen.current) || id)].filter((at) => at >= 0);
    selection.choose(ids.slice(Math.min(...ends), Math.max(...ends) + 1), !selection.has(id), ids);
    lastChosen.current = id;
  }
  useShortcuts({
    x() {
      const id = document.activeElement?.closest<HTMLElement>("[data-trace]")?.dataset.trace;
      if (id) toggle(id);
    },
  });
  const isPageChosen = ids.every(selection.has);

  return (
    <table
      aria-label="Traces"
      className="w-full table-fixed border-separate border-spacing-0 text-left"
      style={{
        minWidth:
          LEAST_WIDTH.checkbox +
          sum(columns, ({ meta }) => meta?.width ?? (filter.search ? LEAST_WIDTH.match : LEAST_WIDTH.request)),
      }}
    >
      <thead className="sticky top-0 z-10 bg-canvas text-xs text-muted">
        <tr>
          <th style={{ width: LEAST_WIDTH.checkbox }} className={CELL}>
            <input
              type="checkbox"
              aria-label="Select this page"
              checked={isPageChosen}
              onChange={() => (selection.isAll ? selection.clear() : selection.choose(ids, !isPageChosen, ids))}
              className={CHECKBOX}
            />
          </th>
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
          <tr
            key={row.id}
            data-trace={row.id}
            onClick={followRowLink}
            className={clsx(LINKED_ROW_CLASS, "has-checked:bg-accent-soft/60")}
          >
            <td className="border-b p-0">
              <label className="flex h-9 cursor-pointer items-center pl-4">
                <input
                  type="checkbox"
                  aria-label={`Select ${row.original.externalId}`}
                  checked={selection.has(row.id)}
                  onChange={({ nativeEvent }) =>
                    toggle(row.id, nativeEvent instanceof MouseEvent && nativeEvent.shiftKey)
                  }
                  className={CHECKBOX}
                />
              </label>
            </td>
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
