import type { UseQueryResult } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Pager } from "@/components/tables/pager";
import { followRowLink, LINKED_ROW_CLASS, useRowKeys } from "@/components/tables/use-row-keys";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { ErrorState } from "@/components/ui/error-state";
import { Link } from "@/components/ui/link";
import { Segmented } from "@/components/ui/segmented";
import { Skeleton } from "@/components/ui/skeleton";
import { formatCount } from "@/lib/core/format";
import type { TabbedUrl } from "./use-tabbed-url";

export type Column<Row> = { name: string; className: string; cell: (row: Row) => ReactNode };
export type TabLook = { name: string; empty: string; about: string };

type TabbedListProps<T extends string, Row> = {
  title: string;
  url: TabbedUrl<T>;
  looks: Record<T, TabLook>;
  query: UseQueryResult<{ rows: Row[]; counts: Record<T, number>; total: number; pageSize: number }>;
  hrefOf: (row: Row) => string;
  /** A second line under the trace's title. */
  noteOf: (row: Row) => string | null | undefined;
  columns: readonly Column<Row>[];
  actions?: ReactNode;
};

/** A full-height list of traces under tabs, walked by `j` and `k`. */
export function TabbedList<T extends string, Row extends { id: string; title: string }>(
  props: TabbedListProps<T, Row>,
) {
  const { title, url, looks, query, hrefOf, noteOf, columns, actions } = props;
  const { data } = query;
  useRowKeys();

  function body() {
    if (query.error) return <ErrorState error={query.error} onRetry={query.refetch} />;
    if (!data || query.isPlaceholderData) {
      return (
        <div role="status" aria-label="Loading" className="space-y-2 p-4">
          {Array.from({ length: 8 }, (_, row) => (
            <Skeleton key={row} className="h-9" />
          ))}
        </div>
      );
    }
    if (data.total === 0) return <EmptyState title={looks[url.tab].empty}>{looks[url.tab].about}</EmptyState>;
    if (data.rows.length === 0) {
      return (
        <EmptyState
          icon={SearchX}
          title="This page is past the end"
          action={<Button onClick={() => url.go(url.tab)}>Go to the first page</Button>}
        />
      );
    }
    return (
      // In a narrow window, a row's cells wrap under its title.
      <table
        aria-label={title}
        className="w-full table-fixed border-separate border-spacing-0 text-left max-lg:block lg:[&_:is(td,th)]:border-b lg:[&_:is(td,th)]:px-2.5 lg:[&_:is(td,th):first-child]:pl-4 lg:[&_:is(td,th):last-child]:pr-4"
      >
        <thead className="sticky top-0 z-10 bg-canvas text-xs text-muted max-lg:sr-only">
          <tr className="h-8 *:font-medium">
            <th scope="col">Trace</th>
            {columns.map(({ name, className }) => (
              <th key={name} scope="col" className={className}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="max-lg:block">
          {data.rows.map((row) => {
            const note = noteOf(row);
            return (
              <tr
                key={row.id}
                onClick={followRowLink}
                className={`${LINKED_ROW_CLASS} items-center gap-x-3 gap-y-1 max-lg:flex max-lg:flex-wrap max-lg:border-b max-lg:px-4 max-lg:py-2 lg:h-10 lg:*:py-1.5`}
              >
                <td className="min-w-0 basis-full">
                  <Link data-row-link href={hrefOf(row)} className="block truncate font-medium outline-none">
                    <VisibleText text={row.title || "Untitled trace"} />
                  </Link>
                  {note && <VisibleText text={note} className="block truncate text-xs text-muted" />}
                </td>
                {columns.map(({ name, className, cell }) => (
                  <td key={name} className={`${className} max-lg:w-auto`}>
                    {cell(row) || <span className="text-muted">–</span>}
                  </td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
    );
  }

  const options = url.tabs.map((value) => ({
    value,
    title: looks[value].about,
    label: (
      <>
        {looks[value].name}{" "}
        {data && <span className="text-xs font-normal text-muted tabular-nums">{formatCount(data.counts[value])}</span>}
      </>
    ),
  }));
  return (
    <>
      <div className="flex min-h-12 shrink-0 flex-wrap items-center gap-x-4 gap-y-1.5 border-b bg-surface px-4 py-1.5">
        <h1 className="text-base font-semibold">{title}</h1>
        <Segmented label="Show" value={url.tab} onChange={url.go} options={options} />
        <div className="ml-auto">{actions}</div>
      </div>
      <div key={url.search} className="relative flex min-h-0 flex-1 flex-col overflow-auto bg-surface">
        {body()}
      </div>
      {data && data.total > 0 && (
        <Pager total={data.total} pageSize={data.pageSize} page={url.page} onPage={(page) => url.go(url.tab, page)} />
      )}
    </>
  );
}
