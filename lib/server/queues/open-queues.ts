import { db, takeAdvisoryLock, transaction } from "@/lib/platform/db";
import { sql } from "@/lib/platform/db/sql";
import type { Project } from "@/lib/platform/generated/client";
import { OPERATOR } from "@/lib/server/shared/access/actor";
import { inBatches } from "@/lib/server/shared/records/batches";
import { toQueue, type StoredQueue } from "@/lib/server/shared/records/queues";
import { lockTraces, refreshSummaries } from "@/lib/server/shared/summaries/summary";
import { insertItems } from "./draw";
import { definePopulation, placeTraces } from "./population";

/** Takes in the traces that came after the queue and match its filter now, or moves them up if doubt has grown. */
export async function admitNewTraces(project: Project, queue: StoredQueue): Promise<void> {
  if (queue.openAfterKey === null || queue.closed) return;
  const population = await definePopulation({ actor: OPERATOR, project, role: "owner" }, queue);
  const { where, group } = population;
  // A cascade may accept a trace long after it came, once its judge has run.
  const after = queue.filter.cascade ? 0 : queue.openAfterKey;
  const arrived = sql`${where} AND t.key > ${after} AND NOT EXISTS (
    SELECT FROM "QueueItem" i WHERE i."queueId" = ${queue.id} AND i."traceKey" = t.key AND i.stratum <= (${group})::int)`;

  for await (const keys of inBatches(project.id, 1000, arrived)) {
    await transaction(async (tx) => {
      await takeAdvisoryLock(tx, "claims", project.id);
      await lockTraces(tx, keys);
      const traces = await placeTraces(tx, population, queue, sql`t.key = ANY(${keys}::int[])`);
      const size = (await tx.queue.findUnique({ where: { id: queue.id } }))?.size;
      // The queue may have been deleted meanwhile.
      if (size === undefined) return;
      const moved = await tx.queueItem.deleteMany({ where: { queueId: queue.id, traceKey: { in: keys } } });
      await insertItems(
        tx,
        queue,
        traces.map((trace, at) => ({ ...trace, rank: size + at })),
      );
      await tx.queue.update({ where: { id: queue.id }, data: { size: size + traces.length - moved.count } });
      await refreshSummaries(tx, keys);
    });
  }
}

/** Call once traces or verdicts have come in. */
export async function admitToOpenQueues(project: Project): Promise<void> {
  const queues = await db().queue.findMany({
    where: { projectId: project.id, closed: false, openAfterKey: { not: null } },
  });
  for (const queue of queues) await admitNewTraces(project, toQueue(queue));
}
