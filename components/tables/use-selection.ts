import { useState } from "react";
import { toast } from "@/components/ui/toaster";
import { filterSearch } from "@/lib/client/filter";
import { MOST_IDS, type TraceFilter } from "@/lib/core/filters/trace-filter";

export type RowSelection = ReturnType<typeof useSelection>;

type Chosen = { filter: string; ids: readonly string[] | "all" };

/** The chosen rows, on any page. A change of the filter's conditions clears them, so that none is acted on unseen. */
export function useSelection(filter: TraceFilter, total: number) {
  const conditions = filterSearch({ ...filter, sort: undefined, order: undefined });
  const [chosen, setChosen] = useState<Chosen>({ filter: conditions, ids: [] });
  if (chosen.filter !== conditions) setChosen({ filter: conditions, ids: [] });
  const { ids } = chosen;
  const set = (next: Chosen["ids"]) => setChosen({ filter: conditions, ids: next });
  const { standard, question, sort, order } = filter;
  return {
    count: ids === "all" ? total : ids.length,
    isAll: ids === "all",
    has: (id: string) => ids === "all" || ids.includes(id),
    /** `onPage` is what stays of "all" once a row is taken out of it. */
    choose(changed: readonly string[], isChosen: boolean, onPage: readonly string[]) {
      const before = ids === "all" ? onPage : ids;
      const next = isChosen ? [...new Set([...before, ...changed])] : before.filter((id) => !changed.includes(id));
      if (next.length <= MOST_IDS) set(next);
      else toast(`You can pick up to ${MOST_IDS} traces one by one. For more, narrow the filter and select all.`);
    },
    chooseAll: () => set("all"),
    clear: () => set([]),
    /** Selects exactly the chosen traces. */
    filter: ids === "all" || ids.length === 0 ? filter : { standard, question, sort, order, ids: ids.join(",") },
  };
}
