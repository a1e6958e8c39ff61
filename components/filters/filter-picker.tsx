import { useQuery } from "@tanstack/react-query";
import type { Dispatch, SetStateAction } from "react";
import { useProject } from "@/components/context/project-context";
import { Button } from "@/components/ui/button";
import { Menu, MenuItem } from "@/components/ui/menu";
import { api } from "@/lib/client/api";
import { DEFAULT_FILTER } from "@/lib/client/filter";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { FilterChips } from "./filter-chips";
import { FilterMenu } from "./filter-menu";
import { filterTerms } from "./filter-terms";
import { SearchField } from "./search-field";
import type { FilterChange } from "./use-url-filter";

type Props = { filter: TraceFilter; setFilter: Dispatch<SetStateAction<TraceFilter>> };

/** The table's search, filters and saved views, for a form that chooses traces. */
export function FilterPicker({ filter, setFilter }: Props) {
  const { slug, rubric } = useProject();
  const facets = useQuery({ queryKey: ["facets", slug], queryFn: () => api.getFacets(slug) }).data;
  const views = useQuery({ queryKey: ["views", slug], queryFn: () => api.listViews(slug) }).data ?? [];
  const change: FilterChange = (changed) => setFilter((before) => ({ ...before, ...changed }));
  return (
    <fieldset className="min-w-0 space-y-2">
      <legend className="text-sm font-medium">Traces</legend>
      <div className="flex gap-2">
        <SearchField value={filter.search ?? ""} onSearch={(search) => change({ search })} />
        {facets && <FilterMenu {...{ filter, facets, change }} />}
        {views.length > 0 && (
          <Menu trigger={<Button>Saved view</Button>}>
            {views.map((view) => (
              <MenuItem key={view.id} onSelect={() => setFilter({ ...DEFAULT_FILTER, ...view.filter })}>
                {view.name}
              </MenuItem>
            ))}
          </Menu>
        )}
      </div>
      <FilterChips terms={filterTerms(filter, rubric).filter(({ key }) => key !== "search")} change={change} />
    </fieldset>
  );
}
