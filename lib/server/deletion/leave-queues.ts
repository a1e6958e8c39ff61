import { flatGroup, group } from "d3-array";
import type { Tx } from "@/lib/platform/db";
import { execute, sql } from "@/lib/platform/db/sql";
import { toQueue, type StoredQueue } from "@/lib/server/shared/records/queues";

/** A measuring queue's strata are numbered without gaps, and none is empty. */
async function dropStratum(tx: Tx, { id: queueId, strata }: StoredQueue, stratum: number): Promise<void> {
  const later = { queueId, stratum: { gt: stratum } };
  await tx.queueItem.updateMany({ where: later, data: { stratum: { decrement: 1 } } });
  const draws = await tx.draw.findMany({ where: later });
  await tx.draw.deleteMany({ where: { queueId, stratum: { gte: stratum } } });
  await tx.draw.createMany({ data: draws.map((draw) => ({ ...draw, stratum: draw.stratum - 1 })) });
  await tx.queue.update({ where: { id: queueId }, data: { strata: JSON.stringify(strata.toSpliced(stratum, 1)) } });
}

/**
 * Takes traces out of their queues as though they had never been in their population. What is left of a stratum's shuffle
 * is still a shuffle, so the sample stays random. Call under the lock on claims.
 */
export async function leaveQueues(tx: Tx, keys: number[]): Promise<void> {
  const leaving = { traceKey: { in: keys } };
  for (const [queueId, items] of group(await tx.queueItem.findMany({ where: leaving }), (item) => item.queueId)) {
    const loadQueue = async () => toQueue(await tx.queue.findUniqueOrThrow({ where: { id: queueId } }));
    const queue = await loadQueue();
    await tx.queueItem.deleteMany({ where: { queueId, ...leaving } });
    const population = await tx.queueItem.count({ where: { queueId } });
    const size = Math.min(population, queue.size - items.filter(({ wave }) => wave !== null).length);
    await tx.queue.update({ where: { id: queueId }, data: { size } });
    if (queue.purpose !== "measure") continue;

    // A wave takes the ranks that follow the count drawn so far, so they must have no gap.
    await execute(
      tx,
      sql`
        UPDATE "QueueItem" i SET rank = n.rank FROM (
          SELECT "traceKey", row_number() OVER (PARTITION BY stratum ORDER BY rank) - 1 AS rank FROM "QueueItem" WHERE "queueId" = ${queueId}) n
        WHERE i."queueId" = ${queueId} AND i."traceKey" = n."traceKey" AND i.rank <> n.rank`,
    );
    for (const [wave, stratum, drawn] of flatGroup(
      items,
      (item) => item.wave,
      (item) => item.stratum,
    ))
      if (wave !== null)
        await tx.draw.updateMany({ where: { queueId, wave, stratum }, data: { count: { decrement: drawn.length } } });
    for (const stratum of [...new Set(items.map((item) => item.stratum))].sort((a, b) => b - a))
      if (!(await tx.queueItem.findFirst({ where: { queueId, stratum } })))
        await dropStratum(tx, await loadQueue(), stratum);
  }
}
