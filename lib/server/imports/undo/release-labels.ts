import type { Tx } from "@/lib/platform/db";
import { labelRow } from "@/lib/platform/db/rows";
import { execute, queryRows, sql } from "@/lib/platform/db/sql";
import { reconsiderCase } from "@/lib/server/cases/escalation";

const ONLY_REVISED = String.raw`^\[(\{"cause":"revised_after_ruling"[^{}]*\},?)+\]$`;

/** A case that was opened only because a label came after the ruling is closed once no such label is left. */
async function closeNeedlessCases(tx: Tx, keys: number[]): Promise<void> {
  await execute(
    tx,
    sql`
      UPDATE "Escalation" e SET state = 'closed', reasons = '[]'
      WHERE e."traceKey" = ANY(${keys}::int[]) AND e.state <> 'closed' AND e.reasons ~ ${ONLY_REVISED}
        AND NOT EXISTS (SELECT FROM "Label" l WHERE l."traceKey" = e."traceKey" AND l.trial IS NULL
          AND l."createdAt" > (SELECT max("createdAt") FROM "Ruling" WHERE "traceKey" = e."traceKey"))`,
  );
}

/**
 * Lets go of an import's labels on locked traces, and removes the revisions that only it held, whereupon each
 * annotator's earlier revision stands again. Gives how many it removed. The caller renews the summaries.
 */
export async function releaseLabels(tx: Tx, importId: number, keys: number[]): Promise<number> {
  const removed = await queryRows(
    tx,
    labelRow,
    sql`
      DELETE FROM "Label" l USING "LabelHold" h, "Labeller" r
      WHERE h."labelId" = l.id AND h."importId" = ${importId} AND l."traceKey" = ANY(${keys}::int[])
        AND r.id = l."labellerId" AND r."userId" IS NULL
        AND NOT EXISTS (SELECT FROM "LabelHold" WHERE "labelId" = l.id AND "importId" <> ${importId})
      RETURNING l.*`,
  );
  await tx.labelHold.deleteMany({ where: { importId, label: { traceKey: { in: keys } } } });
  if (removed.length === 0) return 0;

  const changed = [...new Set(removed.map(({ traceKey }) => traceKey))];
  await closeNeedlessCases(tx, changed);
  const underReview = await tx.trace.findMany({
    where: {
      key: { in: changed },
      OR: [{ items: { some: {} } }, { escalation: { isNot: null } }],
    },
    select: { key: true },
  });
  for (const { key } of underReview) await reconsiderCase(tx, key, null);
  return removed.length;
}
