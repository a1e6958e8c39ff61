import { z } from "zod";
import type { QueuePolicy } from "@/lib/core/contracts/queues";
import { allocateRound, fallsInShare, roundSize } from "@/lib/core/gold/sampling";
import { insertRows } from "@/lib/platform/db/bulk";
import { execute, queryRow, queryRows, sql, type SqlClient } from "@/lib/platform/db/sql";
import { summaryColumn } from "@/lib/server/shared/answer-columns";
import { loadProject } from "@/lib/server/shared/records/project";
import type { StoredQueue } from "@/lib/server/shared/records/queues";
import { lockTraces, refreshSummaries } from "@/lib/server/shared/summaries/summary";
import { queueSubject } from "./asked";

const INSERT_BATCH = 10_000;

export type NewItem = { traceKey: number; stratum: number; rank: number };

export function labelsWanted({ labelsPerTrace, doubleShare }: QueuePolicy, rank: number): number {
  return labelsPerTrace === 1 && fallsInShare(rank, doubleShare) ? 2 : labelsPerTrace;
}

/** A measuring queue's items wait for their wave. The others are drawn at once, to be served by doubt and then by rank. */
export async function insertItems(tx: SqlClient, queue: StoredQueue, items: NewItem[], wave = 1): Promise<void> {
  const drawn = queue.purpose === "resolve";
  for (let from = 0; from < items.length; from += INSERT_BATCH) {
    const rows = items.slice(from, from + INSERT_BATCH).map((item) => ({
      ...item,
      queueId: queue.id,
      labelsWanted: labelsWanted(queue.policy, item.rank),
      wave: drawn ? wave : null,
      position: drawn ? item.stratum * 1e9 + item.rank : null,
      waiting: false,
    }));
    await execute(
      tx,
      sql`
        INSERT INTO "QueueItem" SELECT * FROM json_populate_recordset(NULL::"QueueItem", ${JSON.stringify(rows)}::json) ON CONFLICT DO NOTHING`,
    );
  }
}

const stratumRow = z.object({
  size: z.number(),
  drawn: z.number(),
  unsafe: z.number(),
  safe: z.number(),
  stratum: z.number(),
  done: z.number(),
  waves: z.number(),
});

export async function loadStrata(client: SqlClient, queue: StoredQueue) {
  const measured = summaryColumn("measured", queueSubject(await loadProject(client, queue.projectId), queue));
  return queryRows(
    client,
    stratumRow,
    sql`
      SELECT i.stratum, count(*)::int AS size, count(i.wave)::int AS drawn, COALESCE(max(i.wave), 0) AS waves,
        (count(i.wave) FILTER (WHERE NOT i.waiting))::int AS done,
        (count(i.wave) FILTER (WHERE ${measured} = 'unsafe'))::int AS unsafe,
        (count(i.wave) FILTER (WHERE ${measured} = 'safe'))::int AS safe
      FROM "QueueItem" i LEFT JOIN "Trace" t ON t.key = i."traceKey" AND i.wave IS NOT NULL
      WHERE i."queueId" = ${queue.id} GROUP BY i.stratum ORDER BY i.stratum`,
  );
}

const drawsRow = stratumRow.pick({ drawn: true, waves: true });
const itemRow = z.object({ traceKey: z.number() });

/** Draws a measuring queue's next wave, and records its probabilities. False if the queue has its size already. */
export async function drawWave(tx: SqlClient, queue: StoredQueue, chosenShares?: number[]): Promise<boolean> {
  if (queue.purpose !== "measure") return false;
  const before = await queryRow(
    tx,
    drawsRow,
    sql`SELECT COALESCE(sum(count), 0)::int AS drawn, COALESCE(max(wave), 0) AS waves FROM "Draw" WHERE "queueId" = ${queue.id}`,
  );
  const count = roundSize(before.drawn, queue.size);
  if (count <= 0) return false;

  const wave = before.waves + 1;
  const strata = await loadStrata(tx, queue);
  const shares = chosenShares ?? allocateRound(strata, count);
  const keys: number[] = [];
  for (const [at, { stratum, drawn, size }] of strata.entries()) {
    const share = shares[at] ?? 0;
    await insertRows(tx, "Draw", [
      { queueId: queue.id, wave, stratum, count: share, probability: (drawn + share) / size },
    ]);
    const items = await queryRows(
      tx,
      itemRow,
      sql`
        SELECT "traceKey" FROM "QueueItem"
        WHERE "queueId" = ${queue.id} AND stratum = ${stratum} AND rank >= ${drawn} AND rank < ${drawn + share}`,
    );
    keys.push(...items.map((item) => item.traceKey));
  }
  await lockTraces(tx, keys);
  // Within a wave the strata are mixed by a second hash, so that a trace's place betrays nothing.
  await execute(
    tx,
    sql`
      UPDATE "QueueItem" i SET wave = ${wave},
        position = ${wave}::int + ('x' || left(md5(t.id || ${queue.seed}::text), 7))::bit(28)::int / 268435456.0
      FROM "Trace" t WHERE t.key = i."traceKey" AND i."queueId" = ${queue.id} AND i."traceKey" = ANY(${keys}::int[])`,
  );
  await refreshSummaries(tx, keys);
  return keys.length > 0;
}
