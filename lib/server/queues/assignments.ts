import { z } from "zod";
import { leasesSchema } from "@/lib/core/contracts/queues";
import { AppError } from "@/lib/core/errors";
import { db, takeAdvisoryLock, transaction, type Tx } from "@/lib/platform/db";
import { execute, queryRows, sql, type Sql } from "@/lib/platform/db/sql";
import { toStorableText } from "@/lib/platform/db/text";
import { requireUser, type Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { countLabelsOn } from "@/lib/server/shared/records/labels";
import { draftLease, holdersFor, IS_HELD, LAPSED, newLease } from "@/lib/server/shared/records/leases";
import { requireQueue } from "@/lib/server/shared/records/queues";
import { requireTrace } from "@/lib/server/shared/visibility";

/**
 * Moves the end of a person's leases on the traces `t` to `until`, or a day ahead where they have a draft. Only a lease
 * that still runs: one that has run out may be someone else's by now.
 */
export async function moveLeases(client: Tx, userId: string, traces: Sql, until: Date): Promise<void> {
  await execute(
    client,
    sql`
      UPDATE "Assignment" a SET "leaseUntil" = CASE
        WHEN EXISTS (SELECT FROM "Draft" d WHERE d."traceKey" = a."traceKey" AND d."userId" = a."userId")
        THEN ${draftLease()}::timestamptz ELSE ${until}::timestamptz END
      FROM "Trace" t WHERE t.key = a."traceKey" AND a."userId" = ${userId} AND ${IS_HELD} AND ${traces}`,
  );
}

async function setLeases(actor: Actor, slug: string, input: unknown, until: Date): Promise<void> {
  const { project } = await requirePermission(actor, slug, "labels:write");
  const ids = parseInput(leasesSchema, input).traces.map(toStorableText);
  await moveLeases(
    db(),
    requireUser(actor).id,
    sql`t."projectId" = ${project.id} AND t.id = ANY(${ids}::text[])`,
    until,
  );
}

export const renewLeases = (actor: Actor, slug: string, input: unknown) => setLeases(actor, slug, input, newLease());
export const releaseLeases = (actor: Actor, slug: string, input: unknown) => setLeases(actor, slug, input, LAPSED);

/** The trace goes to someone else. */
export async function skipTrace(actor: Actor, slug: string, id: string): Promise<void> {
  const access = await requirePermission(actor, slug, "labels:write");
  const userId = requireUser(actor).id;
  const { trace, assignment } = await requireTrace(db(), access, id);
  if (!assignment) throw new AppError("conflict", "No queue has handed you this trace.");
  await transaction(async (tx) => {
    const { count } = await tx.assignment.updateMany({
      where: { traceKey: trace.key, userId, state: "held" },
      data: { state: "skipped" },
    });
    if (count > 0) await recordAudit(tx, access, "trace.skipped", { trace: trace.id });
  });
}

const isFreeRow = z.object({ isFree: z.boolean() });

/** Takes the trace up again, unless that would hand it to more people than it lacks labels. */
export async function undoSkip(actor: Actor, slug: string, id: string): Promise<void> {
  const access = await requirePermission(actor, slug, "labels:write");
  const userId = requireUser(actor).id;
  const { trace } = await requireTrace(db(), access, id);
  await transaction(async (tx) => {
    await takeAdvisoryLock(tx, "claims", access.project.id);
    const [skipped] = await queryRows(
      tx,
      isFreeRow,
      sql`
        SELECT s.trial IS NOT NULL OR EXISTS (
          SELECT FROM "QueueItem" i JOIN "Trace" t ON t.key = i."traceKey"
          WHERE i."queueId" = s."queueId" AND t.key = s."traceKey" AND ${countLabelsOn(sql`s.questions`)} + ${holdersFor(sql`s.questions`)} < i."labelsWanted") AS "isFree"
        FROM "Assignment" s WHERE s."traceKey" = ${trace.key} AND s."userId" = ${userId} AND s.state = 'skipped'`,
    );
    if (!skipped) return;
    if (!skipped.isFree) {
      throw new AppError("conflict", "Someone else has taken this trace since. You can still open it under My labels.");
    }
    await tx.assignment.updateMany({
      where: { traceKey: trace.key, userId, state: "skipped" },
      data: { state: "held", leaseUntil: newLease() },
    });
    await recordAudit(tx, access, "trace.unskipped", { trace: trace.id });
  });
}

export async function retrySkipped(actor: Actor, slug: string, id: string): Promise<void> {
  const access = await requirePermission(actor, slug, "labels:write");
  const queue = await requireQueue(access, id);
  await db().assignment.updateMany({
    where: {
      userId: requireUser(actor).id,
      state: "skipped",
      trial: null,
      trace: { items: { some: { queueId: queue.id, waiting: true } } },
    },
    data: { state: "held", leaseUntil: LAPSED },
  });
}
