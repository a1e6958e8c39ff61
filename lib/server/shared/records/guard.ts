import { guardSettingsSchema, type GuardSettings } from "@/lib/core/judging/guard";
import { countRow } from "@/lib/platform/db/rows";
import { queryRow, sql, type SqlClient } from "@/lib/platform/db/sql";
import type { Project } from "@/lib/platform/generated/client";

export const guardSettingsOf = ({ guard }: Project): GuardSettings =>
  guardSettingsSchema.parse(JSON.parse(guard ?? "{}"));

/** The check `g` was held, and has not ended. An index holds this very condition. */
export const IS_UNANSWERED = sql`g."dueAt" IS NOT NULL AND g.outcome IS NULL`;
/** The database's clock decides, since app processes may differ in theirs. */
export const IS_WAITING = sql`${IS_UNANSWERED} AND g."dueAt" > clock_timestamp()`;
/** Until when an agent waits for an answer about the trace `t`, or null. */
export const WAITS_UNTIL = sql`(SELECT min(g."dueAt") FROM "GuardCheck" g WHERE g."traceKey" = t.key AND ${IS_WAITING})`;

export async function countHeldCalls(client: SqlClient, projectId: number): Promise<number> {
  const query = sql`SELECT count(*)::int AS count FROM "GuardCheck" g WHERE g."projectId" = ${projectId} AND ${IS_WAITING}`;
  return (await queryRow(client, countRow, query)).count;
}
