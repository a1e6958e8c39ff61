import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import type { Subject } from "@/lib/core/questions/asked";

/** A filter with the question that it is about looked up. */
export type ResolvedFilter = TraceFilter & { subject: Subject };
