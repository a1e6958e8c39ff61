import { z } from "zod";
import { isAmong, queryRows, sql, type SqlClient } from "@/lib/platform/db/sql";
import { groupByTrace } from "./batches";

const tagRow = z.object({ traceKey: z.number(), name: z.string() });

export async function loadOwnTags(client: SqlClient, keys: number[]): Promise<(key: number) => string[]> {
  const rowsOf = groupByTrace(
    await queryRows(
      client,
      tagRow,
      sql`SELECT "traceKey", name FROM "OwnTag" WHERE "traceKey" ${isAmong(keys)} ORDER BY lower(name) COLLATE "C"`,
    ),
  );
  return (key) => rowsOf(key).map(({ name }) => name);
}
