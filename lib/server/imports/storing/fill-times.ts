import { execute, sql, type SqlClient } from "@/lib/platform/db/sql";
import type { Prepared } from "@/lib/server/imports/reading/prepare";
import type { Known } from "./identity-index";

/** Gives stored traces the times of their steps, if they were stored without them and are now imported again. */
export async function fillTimes(tx: SqlClient, known: (Prepared & { entry: Known })[]): Promise<void> {
  const rows = known.flatMap(({ entry: { key, contentHash }, columns: { times }, ...read }) =>
    key !== undefined && times !== null && contentHash === read.contentHash ? { key, times } : [],
  );
  if (rows.length === 0) return;
  await execute(
    tx,
    sql`
      UPDATE "TraceBody" b SET times = given.times FROM json_to_recordset(${JSON.stringify(rows)}::json) given(key int, times text)
      WHERE b."traceKey" = given.key AND b.times IS NULL`,
  );
}
