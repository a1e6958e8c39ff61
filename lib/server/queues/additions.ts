import { z } from "zod";
import { addToQueueSchema, queueAdditionSchema, undoneAdditionSchema } from "@/lib/core/contracts/queues";
import { AppError } from "@/lib/core/errors";
import { takeAdvisoryLock, transaction } from "@/lib/platform/db";
import { keyRow } from "@/lib/platform/db/rows";
import { queryRow, queryRows, sql } from "@/lib/platform/db/sql";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { compileFilter } from "@/lib/server/shared/filters/compile-filter";
import { parseInput } from "@/lib/server/shared/input";
import { countTraces } from "@/lib/server/shared/records/batches";
import { toId } from "@/lib/server/shared/records/ids";
import { isInQueue, requireQueue } from "@/lib/server/shared/records/queues";
import { markStale, refreshProject } from "@/lib/server/shared/summaries/summary";
import { insertItems } from "./draw";
import { definePopulation, placeTraces } from "./population";

const endRow = z.object({ wave: z.number(), rank: z.number() });

/** Adds chosen traces to a queue that resolves doubt. They make a wave of their own, by which the addition is known. */
export async function addToQueue(
  actor: Actor,
  slug: string,
  id: string,
  input: unknown,
): Promise<z.infer<typeof queueAdditionSchema>> {
  const access = await requirePermission(actor, slug, "queues:manage");
  const { filter } = parseInput(addToQueueSchema, input);
  const queue = await requireQueue(access, id);
  const { projectId, id: queueId } = queue;
  if (queue.purpose === "measure")
    throw new AppError(
      "invalid",
      "A queue that measures the judges is a random sample, so chosen traces cannot be added to it.",
    );
  const { where } = await compileFilter(access, filter);
  // The queue's own question decides how doubtful a trace is.
  const { standard, question } = queue.filter;
  const population = await definePopulation(access, {
    ...queue,
    filter: { standard, question, sort: "imported", order: "asc" },
  });
  const absent = sql`NOT EXISTS (SELECT FROM "QueueItem" WHERE "queueId" = ${queueId} AND "traceKey" = t.key)`;
  const chosen = await countTraces(projectId, where);

  const { wave, added, waiting } = await transaction(async (tx) => {
    await takeAdvisoryLock(tx, "claims", projectId);
    const { closed, size } = await requireQueue(access, queueId, tx);
    if (closed) throw new AppError("conflict", "This queue is closed. Reopen it first.");
    const traces = await placeTraces(tx, population, queue, sql`${where} AND ${population.where} AND ${absent}`);
    const end = await queryRow(
      tx,
      endRow,
      sql`SELECT COALESCE(max(wave), 1) AS wave, COALESCE(max(rank), 0) AS rank FROM "QueueItem" WHERE "queueId" = ${queueId}`,
    );
    const wave = end.wave + 1;
    if (traces.length === 0) return { wave, added: 0, waiting: 0 };
    await insertItems(
      tx,
      queue,
      traces.map((trace, at) => ({ ...trace, rank: end.rank + 1 + at })),
      wave,
    );
    await tx.queue.update({ where: { id: queueId }, data: { size: size + traces.length } });
    await recordAudit(tx, access, "queue.added", { queue: queueId, name: queue.name, count: traces.length });
    return { wave, added: traces.length, waiting: await markStale(tx, projectId) };
  });
  if (added > 0) await refreshProject(projectId, { traces: isInQueue(queueId), waiting });
  return { id: wave, added, skipped: Math.max(0, chosen - added) };
}

/** Takes an addition's traces out again, except those that someone has been handed. */
export async function undoAddition(
  actor: Actor,
  slug: string,
  id: string,
  addition: string,
): Promise<z.infer<typeof undoneAdditionSchema>> {
  const access = await requirePermission(actor, slug, "queues:manage");
  const projectId = access.project.id;
  const wave = toId(addition);
  const { keys, kept, waiting } = await transaction(async (tx) => {
    await takeAdvisoryLock(tx, "claims", projectId);
    const { id: queueId, name, purpose, size } = await requireQueue(access, id, tx);
    const all = purpose === "resolve" && wave > 1 ? await tx.queueItem.count({ where: { queueId, wave } }) : 0;
    if (all === 0) throw new AppError("not_found", "There is no such addition.");
    const waiting = await markStale(tx, projectId);
    const removed = await queryRows(
      tx,
      keyRow,
      sql`
        DELETE FROM "QueueItem" i WHERE "queueId" = ${queueId} AND wave = ${wave}
          AND NOT EXISTS (SELECT FROM "Assignment" a WHERE a."queueId" = i."queueId" AND a."traceKey" = i."traceKey")
        RETURNING "traceKey" AS key`,
    );
    await tx.queue.update({ where: { id: queueId }, data: { size: size - removed.length } });
    await recordAudit(tx, access, "queue.addition_undone", { queue: queueId, name, count: removed.length });
    return { keys: removed.map(({ key }) => key), kept: all - removed.length, waiting };
  });
  await refreshProject(projectId, { traces: sql`t.key = ANY(${keys}::int[])`, waiting });
  return { removed: keys.length, kept };
}
