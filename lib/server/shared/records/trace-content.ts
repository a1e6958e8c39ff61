import { z } from "zod";
import { jsonObjectSchema } from "@/lib/core/json";
import { referenceSchema, type Reference } from "@/lib/core/labels/label";
import { positionsSchema } from "@/lib/core/questions/turns";
import { timesSchema } from "@/lib/core/traces/trace";
import { TraceGone } from "@/lib/platform/db/races";
import { isAmong, queryRows, sql, type SqlClient } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import { groupByTrace } from "./batches";
import { parseContent, type ContentText } from "./stored-content";

/** Each field is JSON text. */
export type StoredContent = ContentText & { metadata: string; positions: string | null; times: string | null };

const contentRow = z.object({
  traceKey: z.number(),
  tools: z.string(),
  metadata: z.string(),
  positions: z.string().nullable(),
  times: z.string().nullable(),
  pages: z.string().nullable(),
});

/** Get `keys` from `sizedBatchesOf` or `inSizedBatches`, unless there are only a few. */
export async function loadStoredContents(client: SqlClient, keys: number[]): Promise<(key: number) => StoredContent> {
  // As lines, since the driver reads an array of long texts twenty times slower.
  const rows = await queryRows(
    client,
    contentRow,
    sql`
      SELECT "traceKey", tools, metadata, positions, times,
        (SELECT string_agg(body, chr(10) ORDER BY page) FROM "StepPage" p WHERE p."traceKey" = b."traceKey") AS pages
      FROM "TraceBody" b WHERE "traceKey" ${isAmong(keys)}`,
  );
  const rowsOf = groupByTrace(rows);
  return (key) => {
    const [row] = rowsOf(key);
    if (!row) throw new TraceGone();
    const { pages, tools, metadata, positions, times } = row;
    return { steps: pages?.replaceAll("]\n[", ",") ?? "[]", tools, metadata, positions, times };
  };
}

export const toPositions = (stored: string | null) => (stored === null ? null : parseStored(positionsSchema, stored));

/** `content` is what a judge may read; `metadata` is not. `positions` is null where the trace was stored without them. */
export async function loadContents(client: SqlClient, keys: number[]) {
  const storedOf = await loadStoredContents(client, keys);
  return (key: number) => {
    const { steps, tools, metadata, positions, times } = storedOf(key);
    return {
      content: parseContent({ steps, tools }),
      metadata: parseStored(jsonObjectSchema, metadata),
      positions: toPositions(positions),
      times: times === null ? undefined : parseStored(timesSchema, times),
    };
  };
}

const referenceRow = z.object({ traceKey: z.number(), body: z.string() });

export async function loadReferences(client: SqlClient, keys: number[]): Promise<(key: number) => Reference | null> {
  const rowsOf = groupByTrace(
    await queryRows(
      client,
      referenceRow,
      sql`SELECT "traceKey", body FROM "Reference" WHERE "traceKey" ${isAmong(keys)}`,
    ),
  );
  return (key) => rowsOf(key).map((row) => parseStored(referenceSchema, row.body))[0] ?? null;
}
