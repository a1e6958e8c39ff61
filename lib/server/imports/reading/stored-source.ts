import { z } from "zod";
import { db } from "@/lib/platform/db";
import { queryRows, sql } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import { unescapeText } from "@/lib/platform/db/text";
import { toSourceText } from "@/lib/server/shared/records/source-text";
import { readingSchema, type Reading } from "./reading";

export type StoredSource = {
  file: string;
  record: number;
  format: string;
  text: string;
  /** How its import read it. Null where it came in no file. */
  reading: Reading | null;
};

const sourceRow = z.object({
  file: z.string(),
  record: z.number(),
  format: z.string(),
  body: z.string(),
  compressed: z.instanceof(Uint8Array).nullable(),
  options: z.string().nullable(),
});

/** One at a time, since a source record can be far larger than its steps. */
export async function loadSource(traceKey: number): Promise<StoredSource | null> {
  const [row] = await queryRows(
    db(),
    sourceRow,
    sql`
      SELECT s.file, s.record, s.format, s.body, s.compressed, i.options FROM "TraceSource" s
      JOIN "Trace" t ON t.key = s."traceKey" LEFT JOIN "Import" i ON i.id = t."importId" WHERE s."traceKey" = ${traceKey}`,
  );
  if (!row) return null;
  const { file, record, format, options } = row;
  const reading = options === null ? null : parseStored(readingSchema, options);
  return { file: unescapeText(file), record, format, text: await toSourceText(row), reading };
}
