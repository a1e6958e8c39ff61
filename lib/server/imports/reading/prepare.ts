import { isPartial } from "@/lib/core/traces/partial";
import { traceTitle } from "@/lib/core/traces/trace";
import { tokensIn } from "@/lib/judges/input/tokens";
import { escapeText } from "@/lib/platform/db/text";
import { deriveColumns } from "@/lib/server/shared/records/derived-columns";
import { toFacets } from "@/lib/server/shared/records/facets";
import { toSourceColumns } from "@/lib/server/shared/records/source-text";
import { toStepPages } from "@/lib/server/shared/records/stored-content";
import { publicId, type Identified } from "./identity";
import { originColumns } from "./origin-columns";

export type Incoming = Identified & { file: string; record: number; format: string; source: string | null };

/**
 * Works out the columns that depend on the trace alone, so that no transaction has to wait for them. The steps, tools and
 * source are left only in those columns, since all of this is copied from the thread that read the file.
 */
export function prepare(incoming: Incoming) {
  const { trace, source, ...known } = incoming;
  const { steps, tools, positions = [], times, ...carried } = trace;
  // Here and on the rest of a trace's way in, a spread comes last: Node.js 20 is slow to add fields after one.
  return {
    columns: {
      id: publicId(incoming),
      title: escapeText(traceTitle(steps)),
      stepCount: steps.length,
      partial: isPartial(steps),
      tokens: steps.reduce((total, step) => total + tokensIn(step.text), 0),
      facets: toFacets(trace.metadata),
      tools: JSON.stringify(tools),
      metadata: JSON.stringify(trace.metadata),
      positions: positions && JSON.stringify(positions),
      times: times ? JSON.stringify(times) : null,
      origin: originColumns(trace),
      pages: toStepPages(steps),
      source: source ? toSourceColumns(source) : null,
      ...deriveColumns(incoming.externalId, trace),
    },
    trace: carried,
    ...known,
  };
}

export type Prepared = ReturnType<typeof prepare>;
