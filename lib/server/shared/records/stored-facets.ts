import { z } from "zod";
import { isAmong, queryRows, sql, type SqlClient } from "@/lib/platform/db/sql";

const facetsRow = z.object({ key: z.number(), facets: z.record(z.string(), z.array(z.string())) });

export async function loadFacets(
  client: SqlClient,
  keys: number[],
): Promise<(key: number) => Record<string, string[]>> {
  const rows = await queryRows(client, facetsRow, sql`SELECT key, facets FROM "Trace" WHERE key ${isAmong(keys)}`);
  const byKey = new Map(rows.map(({ key, facets }) => [key, facets]));
  return (key) => byKey.get(key) ?? {};
}
