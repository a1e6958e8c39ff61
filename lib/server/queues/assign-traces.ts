import { assignTracesSchema } from "@/lib/core/contracts/queues";
import { AppError } from "@/lib/core/errors";
import { takeAdvisoryLock, transaction } from "@/lib/platform/db";
import { execute, sql, type Sql } from "@/lib/platform/db/sql";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { compileFilter } from "@/lib/server/shared/filters/compile-filter";
import { parseInput } from "@/lib/server/shared/input";
import { labelledBy } from "@/lib/server/shared/records/labels";
import { requireQueue, type StoredQueue } from "@/lib/server/shared/records/queues";
import { requireLabellers } from "./update-queue";

/** The item `i` is free for this person: it is assigned to nobody else who still takes part and has yet to deal with it. */
export function isFreeFor({ projectId, policy: { participants } }: StoredQueue, userId: string): Sql {
  return sql`(i."assigneeId" IS NULL OR i."assigneeId" = ${userId}
    OR ${participants ? sql`i."assigneeId" <> ALL(${participants}::text[])` : sql`false`}
    OR EXISTS (SELECT FROM "Assignment" a WHERE a."traceKey" = i."traceKey" AND a."userId" = i."assigneeId" AND a.state <> 'held')
    OR EXISTS (SELECT FROM "Label" l JOIN "Labeller" r ON r.id = l."labellerId" WHERE l."traceKey" = i."traceKey" AND r."userId" = i."assigneeId")
    OR NOT EXISTS (SELECT FROM "Member" m JOIN "User" u ON u.id = m."userId" WHERE m."projectId" = ${projectId} AND m."userId" = i."assigneeId"
      AND m.role <> 'viewer' AND m."deactivatedAt" IS NULL AND u."deactivatedAt" IS NULL))`;
}

/** Assigning changes who labels a trace, and not whether it was drawn, so a random sample stays random. */
export async function assignTraces(
  actor: Actor,
  slug: string,
  id: string,
  input: unknown,
): Promise<{ assigned: number }> {
  const access = await requirePermission(actor, slug, "queues:manage");
  const { filter, userId } = parseInput(assignTracesSchema, input);
  const { where } = await compileFilter(access, filter);
  return transaction(async (tx) => {
    await takeAdvisoryLock(tx, "claims", access.project.id);
    const queue = await requireQueue(access, id, tx);
    if (userId !== null) {
      await requireLabellers(tx, queue.projectId, [userId]);
      if (queue.policy.participants?.includes(userId) === false)
        throw new AppError("invalid", "That person does not take part in this queue. Add them in its settings first.");
    }
    const assigned = await execute(
      tx,
      sql`
        UPDATE "QueueItem" i SET "assigneeId" = ${userId} FROM "Trace" t
        WHERE i."queueId" = ${queue.id} AND i.waiting AND t.key = i."traceKey" AND ${where}
          AND ${userId === null ? sql`i."assigneeId" IS NOT NULL` : sql`NOT ${labelledBy(userId, queue.questions)}`}`,
    );
    const person = userId === null ? null : (await tx.user.findUniqueOrThrow({ where: { id: userId } })).name;
    if (assigned > 0)
      await recordAudit(tx, access, "queue.assigned", { queue: queue.id, name: queue.name, count: assigned, person });
    return { assigned };
  });
}
