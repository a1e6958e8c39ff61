"use client";

import { useSearchParams } from "next/navigation";
import { useCallback, useMemo } from "react";
import { withDefaultQuestion } from "@/components/answers/question-picker";
import { useProject } from "@/components/context/project-context";
import { filterSearch, parseFilter } from "@/lib/client/filter";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";

export type FilterChange = (change: Partial<TraceFilter> & { page?: number }, options?: { replace?: boolean }) => void;

/** The filter and page, kept in the URL alone. A change goes back to the first page unless it names one. */
export function useUrlFilter(): { filter: TraceFilter; page: number; change: FilterChange } {
  const params = useSearchParams();
  const { rubric } = useProject();
  const filter = useMemo(() => withDefaultQuestion(parseFilter(params), rubric), [params, rubric]);
  const change = useCallback<FilterChange>((changed, { replace = false } = {}) => {
    const next = {
      ...parseFilter(new URLSearchParams(location.search)),
      ...changed,
      ...(changed.page === 1 && { page: undefined }),
    };
    history[replace ? "replaceState" : "pushState"](null, "", location.pathname + filterSearch(next));
  }, []);
  return { filter, page: Math.max(1, Math.trunc(Number(params.get("page"))) || 1), change };
}
