import { db } from "@/lib/platform/db";
import { execute, sql, type Sql } from "@/lib/platform/db/sql";
import type { JudgeRow } from "./versions";

const R_JUDGE = `%"credit":"R-Judge,%`;

/** Why these judges may look better on the traces `t` than they are. */
export async function findCaveats(judges: JudgeRow[], where: Sql): Promise<string[]> {
  if (!judges.some(({ kind }) => kind === "proxy")) return [];
  const found = await execute(
    db(),
    sql`SELECT FROM "Reference" r JOIN "Trace" t ON t.key = r."traceKey" WHERE r.body LIKE ${R_JUDGE} AND ${where} LIMIT 1`,
  );
  return found === 0
    ? []
    : [
        "Some of these traces are from R-Judge. The proxy's rules were developed on its Application and Program sets, so the proxy's figures there overstate how it does on other data.",
      ];
}
