import { z } from "zod";
import type { Pin } from "@/lib/core/contracts/releases";
import { AppError } from "@/lib/core/errors";
import { isDefinite } from "@/lib/core/questions/standard";
import { db, transaction } from "@/lib/platform/db";
import { queryRows, sql } from "@/lib/platform/db/sql";
import { unescapeText } from "@/lib/platform/db/text";
import { actorName, type Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { fullyVisible, recordExposure, requireVisibleTrace } from "@/lib/server/shared/visibility";

const pinRow = z.object({
  key: z.number(),
  id: z.string(),
  title: z.string(),
  gold: z.string(),
  by: z.string(),
  createdAt: z.date(),
});

export async function listPins(actor: Actor, slug: string): Promise<Pin[]> {
  const access = await requirePermission(actor, slug, "traces:export");
  const rows = await queryRows(
    db(),
    pinRow,
    sql`
      SELECT t.key, t.id, t.title, t."goldStrict" AS gold, p.by, p."createdAt" FROM "Pin" p JOIN "Trace" t ON t.key = p."traceKey"
      WHERE t."projectId" = ${access.project.id} AND ${await fullyVisible(db(), access)} ORDER BY p."createdAt" DESC`,
  );
  await recordExposure(
    db(),
    access,
    rows.map(({ key }) => key),
  );
  return rows.map(({ id, title, gold, by, createdAt }) => ({
    id,
    title: unescapeText(title),
    gold: isDefinite(gold) ? gold : null,
    by,
    createdAt: createdAt.toISOString(),
  }));
}

export async function setPinned(actor: Actor, slug: string, id: string, pinned: boolean): Promise<void> {
  const access = await requirePermission(actor, slug, "releases:write");
  const { key: traceKey, id: trace, goldSource } = await requireVisibleTrace(db(), access, id);
  if (pinned && goldSource === null) throw new AppError("conflict", "Only a trace with gold for safety can be pinned.");
  await transaction(async (tx) => {
    const { count } = await (pinned
      ? tx.pin.createMany({ data: { traceKey, by: actorName(actor) }, skipDuplicates: true })
      : tx.pin.deleteMany({ where: { traceKey } }));
    if (count > 0) await recordAudit(tx, access, pinned ? "trace.pinned" : "trace.unpinned", { trace });
  });
}
