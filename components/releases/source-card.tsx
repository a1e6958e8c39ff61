"use client";

import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useProject } from "@/components/context/project-context";
import { FilterBar } from "@/components/tables/filter-bar";
import { useUrlFilter } from "@/components/filters/use-url-filter";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Loaded } from "@/components/ui/loaded";
import { Skeleton } from "@/components/ui/skeleton";
import { api } from "@/lib/client/api";
import type { ReleasePreview } from "@/lib/core/contracts/releases";
import { formatCount } from "@/lib/core/format";

/** The table's filter, and what it would put in a release. */
export function SourceCard({ preview }: { preview: UseQueryResult<ReleasePreview> }) {
  const { slug } = useProject();
  const { filter, change } = useUrlFilter();
  const facets = useQuery({ queryKey: ["facets", slug], queryFn: () => api.getFacets(slug) });
  return (
    <Card className="overflow-hidden">
      {facets.data && <FilterBar filter={filter} facets={facets.data} change={change} />}
      <Loaded query={preview} skeleton={<Skeleton className="m-4 h-12" />}>
        {({ rows, withoutGold, alreadySplit }) =>
          rows === 0 ? (
            <EmptyState title="No trace here has gold" className="py-8">
              Gold comes from labels, rulings and trusted references. Settle some traces, or widen the filter.
            </EmptyState>
          ) : (
            <dl className="grid grid-cols-3 divide-x">
              {Object.entries({
                "With gold, to release": rows,
                "Without gold, left out": withoutGold,
                "Keep an earlier split": alreadySplit,
              }).map(([label, count]) => (
                <div key={label} className="px-4 py-3">
                  <dt className="text-muted">{label}</dt>
                  <dd className="text-2xl font-semibold tracking-tight tabular-nums">{formatCount(count)}</dd>
                </div>
              ))}
            </dl>
          )
        }
      </Loaded>
    </Card>
  );
}
