import { z } from "zod";
import { escalationReasonSchema, type Escalation } from "@/lib/core/gold/escalation";
import { escalationRow } from "@/lib/platform/db/rows";
import { queryRows, sql, type SqlClient } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import type { Escalation as EscalationRow } from "@/lib/platform/generated/client";

const reasonsSchema = z.array(escalationReasonSchema);

/** Null for a case that is closed. */
export function toEscalation(row: EscalationRow | null | undefined): Escalation | null {
  if (!row || row.state === "closed") return null;
  return {
    state: row.state,
    reasons: parseStored(reasonsSchema, row.reasons),
    severity: row.severity,
    openedAt: row.openedAt.toISOString(),
  };
}

export async function loadEscalation(client: SqlClient, traceKey: number): Promise<Escalation | null> {
  const [row] = await queryRows(client, escalationRow, sql`SELECT * FROM "Escalation" WHERE "traceKey" = ${traceKey}`);
  return toEscalation(row);
}

/** The case `e`, in the project `p`, has waited for a reviewer for longer than the project allows. */
export const isOverdueAt = (now: Date) =>
  sql`(e.state = 'open' AND e."openedAt" < ${now}::timestamptz - p."caseDays" * interval '1 day')`;
