import { useCallback, useDeferredValue, useEffect, useEffectEvent, useMemo, useState } from "react";
import type { Entry } from "@/components/trace/parse/entries";
import { search, type Match } from "@/components/trace/parse/search";

export type TraceSearch = ReturnType<typeof useSearch>;

/** `jump` must be stable. It is called with the first match as the query changes, and with each one stepped to. */
export function useSearch(entries: readonly Entry[], jump: (entry: Entry, range: Match["range"]) => void) {
  const [{ query, from }, setSearch] = useState<{ query: string; from?: string }>({ query: "" });
  const searched = useDeferredValue(query);
  const matches = useMemo(() => search(entries, searched), [entries, searched]);
  const start = Math.max(
    0,
    matches.findIndex(({ entry }) => entry.key === from),
  );
  const [stepped, setStepped] = useState<{ matches: Match[]; position: number }>();
  const position = stepped?.matches === matches ? stepped.position : start;
  /** With `from`, the search starts at that entry's first match. */
  const setQuery = useCallback((query: string, from?: string) => setSearch({ query, from }), []);

  const jumpToStart = useEffectEvent(() => {
    const first = matches[start];
    if (first) jump(first.entry, first.range);
  });
  useEffect(() => jumpToStart(), [matches]);

  const byEntry = useMemo(() => {
    const groups = new Map<string, Match[]>();
    for (const match of matches) {
      const group = groups.get(match.entry.key);
      if (group) group.push(match);
      else groups.set(match.entry.key, [match]);
    }
    return groups;
  }, [matches]);

  function step(by: 1 | -1) {
    const next = (position + by + matches.length) % matches.length;
    const match = matches[next];
    if (!match) return;
    setStepped({ matches, position: next });
    jump(match.entry, match.range);
  }

  return { query, setQuery, settled: query === searched, count: matches.length, position, byEntry, step };
}
