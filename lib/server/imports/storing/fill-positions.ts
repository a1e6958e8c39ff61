import { keyRow } from "@/lib/platform/db/rows";
import { execute, isAmong, join, queryRows, raw, sql, type SqlClient } from "@/lib/platform/db/sql";
import type { Prepared } from "@/lib/server/imports/reading/prepare";
import type { Known } from "./identity-index";

export const POSITIONS_UNKNOWN =
  "the trace was stored without its messages' positions, so an answer cannot name its steps. Import the trace's own file again first";

/**
 * Gives stored traces the positions that they were stored without, unless answers have come to name their steps by index
 * meanwhile. Returns the keys of those that still have none.
 */
export async function fillPositions(
  tx: SqlClient,
  stepKeys: string[],
  known: (Prepared & { entry: Known })[],
): Promise<Set<number>> {
  const keys = known.flatMap(({ entry }) => entry.key ?? []);
  if (keys.length === 0) return new Set();
  const lacking = sql`SELECT "traceKey" AS key FROM "TraceBody" WHERE "traceKey" ${isAmong(keys)} AND positions IS NULL`;
  const unknown = new Set((await queryRows(tx, keyRow, lacking)).map(({ key }) => key));
  const answered = ["Label", "Ruling", "Verdict"].map(
    (table) =>
      sql`EXISTS (SELECT FROM ${raw(`"${table}"`)} WHERE "traceKey" = b."traceKey" AND jsonb_exists_any(answers, ${stepKeys}::text[]))`,
  );
  for (const {
    entry: { key, contentHash },
    columns: { positions },
    ...read
  } of known) {
    if (key === undefined || !unknown.has(key) || positions === null || contentHash !== read.contentHash) continue;
    const fill = sql`UPDATE "TraceBody" b SET positions = ${positions} WHERE "traceKey" = ${key} AND NOT (${join(answered, " OR ")})`;
    if ((await execute(tx, fill)) > 0) unknown.delete(key);
  }
  return unknown;
}
