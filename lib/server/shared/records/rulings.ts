import { z } from "zod";
import { rulingBodySchema, type Ruling, type RulingBody } from "@/lib/core/labels/ruling";
import { tidyAnswers } from "@/lib/core/questions/answers";
import { rulingRow } from "@/lib/platform/db/rows";
import { isAmong, queryRows, sql, type Sql, type SqlClient } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import type { Ruling as RulingRow } from "@/lib/platform/generated/client";
import { groupByTrace } from "./batches";
import { toLabelColumns } from "./labels";

export function toRulingColumns(body: RulingBody) {
  return {
    ...toLabelColumns(body),
    excluded: body.excluded,
    body: JSON.stringify(rulingBodySchema.parse({ ...body, answers: tidyAnswers(body.answers) })),
  };
}

export function toRuling(row: Pick<RulingRow, "body" | "revision" | "createdAt">, reviewer: string): Ruling {
  return {
    ...parseStored(rulingBodySchema, row.body),
    reviewer,
    revision: row.revision,
    createdAt: row.createdAt.toISOString(),
  };
}

const signedRulingRow = rulingRow.extend({ name: z.string(), pseudonym: z.string() });

/** Every revision, oldest first. */
export async function loadRulings(client: SqlClient, keys: number[]) {
  const rows = await queryRows(
    client,
    signedRulingRow,
    sql`
      SELECT g.*, r.name, r.pseudonym FROM "Ruling" g JOIN "Labeller" r ON r.id = g."reviewerId"
      WHERE g."traceKey" ${isAmong(keys)} ORDER BY g.revision`,
  );
  return groupByTrace(
    rows.map((row) => ({ traceKey: row.traceKey, reviewerName: row.name, ruling: toRuling(row, row.pseudonym) })),
  );
}

/** The trace `t`'s latest ruling excludes it, or decides all the questions in an array. */
export const isRuledOn = (questions: Sql) => sql`EXISTS (
  SELECT FROM "Ruling" g WHERE g."traceKey" = t.key AND (g.excluded OR g.questions @> ${questions})
    AND NOT EXISTS (SELECT FROM "Ruling" later WHERE later."traceKey" = g."traceKey" AND later.revision > g.revision))`;
