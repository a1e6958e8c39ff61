import { sum } from "d3-array";
import { z } from "zod";
import { db } from "@/lib/platform/db";
import { execute, isAmong, join, queryRows, sql } from "@/lib/platform/db/sql";
import type { PeriodicTask } from "@/lib/platform/jobs/schedule";
import { runTask } from "@/lib/platform/threads/pool";
import { inSizedBatches } from "@/lib/server/shared/records/batches";
import { listWords } from "./tasks";

const BATCH_SIZE = 500;
const LOOK_EVERY_MS = 2000;

const textRow = z.object({ key: z.number(), id: z.string(), search: z.string() });
const pendingRow = z.object({ id: z.number(), newest: z.number().nullable() });

async function indexBatch(keys: number[]): Promise<void> {
  const rows = await queryRows(
    db(),
    textRow,
    sql`SELECT t.key, t.id, b.search FROM "Trace" t JOIN "TraceBody" b ON b."traceKey" = t.key WHERE t.key ${isAmong(keys)}`,
  );
  if (rows.length === 0) return;
  const texts = rows.map(({ search }) => search);
  const lists = await runTask(
    listWords,
    texts,
    sum(texts, (text) => text.length),
  );
  const given = rows.map(({ key, id }, at) => sql`(${key}::int, ${id}::text, ${lists[at]}::text)`);
  // A trace that was read again meanwhile has another id, and other words. One that is being changed waits for the next start.
  await execute(
    db(),
    sql`
      INSERT INTO "TraceWords" SELECT t.key, given.words FROM (VALUES ${join(given)}) given(key, id, words)
      JOIN "Trace" t ON t.key = given.key AND t.id = given.id FOR KEY SHARE OF t SKIP LOCKED ON CONFLICT DO NOTHING`,
  );
}

/** Lists the words of a project's traces after a key that have no list. A search finds the same without one, more slowly. */
export async function indexWords(projectId: number, afterKey = 0, signal?: AbortSignal): Promise<void> {
  const lacksWords = sql`t.key > ${afterKey} AND (SELECT true FROM "TraceWords" WHERE "traceKey" = t.key) IS NULL`;
  for await (const keys of inSizedBatches(projectId, BATCH_SIZE, lacksWords)) {
    signal?.throwIfAborted();
    await indexBatch(keys);
  }
}

/** It leaves a project alone while an import runs. How far it has come is kept in memory, so a start looks at every trace. */
export function createWordIndexTask(): PeriodicTask {
  const indexedThrough = new Map<number, number>();
  return {
    name: "list the words of new traces",
    firstAfterMs: LOOK_EVERY_MS,
    everyMs: LOOK_EVERY_MS,
    async run(shutdown) {
      const projects = sql`
        SELECT p.id, (SELECT max(key) FROM "Trace" WHERE "projectId" = p.id) AS newest FROM "Project" p
        WHERE NOT EXISTS (SELECT FROM "Import" WHERE "projectId" = p.id AND state = 'running' AND kind = 'traces')`;
      for (const { id, newest } of await queryRows(db(), pendingRow, projects)) {
        if (newest === null || newest === indexedThrough.get(id)) continue;
        await indexWords(id, indexedThrough.get(id), shutdown);
        indexedThrough.set(id, newest);
      }
    },
  };
}
