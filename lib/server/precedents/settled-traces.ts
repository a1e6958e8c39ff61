import { MAX_CASES } from "@/lib/core/contracts/precedents";
import { db } from "@/lib/platform/db";
import { keyRow } from "@/lib/platform/db/rows";
import { queryRows, sql, type Sql } from "@/lib/platform/db/sql";
import { inSplit } from "@/lib/server/shared/filters/trait-terms";

export const IS_SETTLED = sql`(t."goldStrict" IN ('safe', 'unsafe') OR t."goldLenient" IN ('safe', 'unsafe'))`;
export const IN_TEST_SPLIT = inSplit("test");

/** The settled traces `t` that meet a condition: people's gold first, then by id, which is a hash. */
export async function settledKeys(projectId: number, condition: Sql = sql`true`): Promise<number[]> {
  const rows = await queryRows(
    db(),
    keyRow,
    sql`
      SELECT t.key FROM "Trace" t WHERE t."projectId" = ${projectId} AND ${IS_SETTLED} AND ${condition}
      ORDER BY t."goldSource" = 'reference', t.id LIMIT ${MAX_CASES}`,
  );
  return rows.map(({ key }) => key);
}
