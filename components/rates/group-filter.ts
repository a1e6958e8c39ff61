import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { addDays, dayOf, PERIOD_DAYS, type Period } from "@/lib/core/periods";

export const isPeriod = (by: string): by is Period => by === "day" || by === "week";

/** The filter that selects a group's traces. */
export function filterOfGroup(by: string, group: string): Partial<TraceFilter> {
  if (!isPeriod(by)) return { meta: `${by.slice("meta:".length)}=${group}` };
  return { since: group, until: dayOf(addDays(group, PERIOD_DAYS[by])) };
}
