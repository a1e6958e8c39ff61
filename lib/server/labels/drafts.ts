import { saveDraftSchema, type Draft } from "@/lib/core/contracts/traces";
import { AppError } from "@/lib/core/errors";
import { db, transaction } from "@/lib/platform/db";
import { sql } from "@/lib/platform/db/sql";
import { moveLeases } from "@/lib/server/queues/assignments";
import { requireUser, type Actor } from "@/lib/server/shared/access/actor";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { fromMasked } from "@/lib/server/shared/masking/for-roles";
import { toDraft } from "@/lib/server/shared/records/drafts";
import { newLease } from "@/lib/server/shared/records/leases";
import { lockTrace } from "@/lib/server/shared/summaries/summary";
import { requireTrace } from "@/lib/server/shared/visibility";

export async function saveDraft(actor: Actor, slug: string, id: string, input: unknown): Promise<Draft> {
  const access = await requirePermission(actor, slug, "labels:write");
  const userId = requireUser(actor).id;
  const { body, baseRevision, writtenAt } = parseInput(saveDraftSchema, input);
  const traceKey = (await requireTrace(db(), access, id)).trace.key;
  const fields = { body: JSON.stringify(await fromMasked(access, traceKey, body)), baseRevision };

  return transaction(async (tx) => {
    await lockTrace(tx, traceKey);
    // A save that was on its way when the label was submitted must not bring the draft back.
    const later = await tx.label.findFirst({
      where: { traceKey, labeller: { userId }, revision: { gt: baseRevision } },
    });
    if (later) throw new AppError("conflict", "Your label has a later revision than this draft.");
    const where = { traceKey_userId: { traceKey, userId } };
    const newer =
      writtenAt && (await tx.draft.findFirst({ where: { traceKey, userId, updatedAt: { gt: writtenAt } } }));
    if (newer) return toDraft(newer);
    const saved = await tx.draft.upsert({ where, create: { traceKey, userId, ...fields }, update: fields });
    await moveLeases(tx, userId, sql`t.key = ${traceKey}`, newLease());
    return toDraft(saved);
  });
}

export async function deleteDraft(actor: Actor, slug: string, id: string): Promise<void> {
  const access = await requirePermission(actor, slug, "labels:write");
  const userId = requireUser(actor).id;
  const { trace } = await requireTrace(db(), access, id);
  await transaction(async (tx) => {
    const { count } = await tx.draft.deleteMany({ where: { traceKey: trace.key, userId } });
    if (count > 0) await moveLeases(tx, userId, sql`t.key = ${trace.key}`, newLease());
  });
}
