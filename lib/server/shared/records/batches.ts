import { z } from "zod";
import { db, type Tx } from "@/lib/platform/db";
import { isAmong, queryRow, queryRows, sql, type Sql } from "@/lib/platform/db/sql";

/** The driver reads and writes this much without holding up requests, and a few such batches fit in memory at once. */
const BATCH_BYTES = 4_000_000;

export function* chunksOf<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let from = 0; from < items.length; from += size) yield items.slice(from, from + size);
}

/** Splits items, in order, into batches of at most `BATCH_BYTES`. An item that is larger is a batch by itself. */
export function* splitByBytes<T>(items: readonly T[], bytesOf: (item: T) => number): Generator<T[]> {
  let [batch, bytes]: [T[], number] = [[], 0];
  for (const item of items) {
    if (batch.length > 0 && bytes + bytesOf(item) > BATCH_BYTES) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(item);
    bytes += bytesOf(item);
  }
  if (batch.length > 0) yield batch;
}

const sizeRow = z.object({ key: z.number(), bytes: z.number() });

/** These traces in batches whose contents can be loaded at once, with at most `size` in each. */
export async function* sizedBatchesOf(keys: readonly number[], size = 200): AsyncGenerator<number[]> {
  for (const chunk of chunksOf(keys, size)) {
    // PostgreSQL keeps a long value's length beside its pointer, so this reads no step.
    const rows = await queryRows(
      db(),
      sizeRow,
      sql`
        SELECT "traceKey" AS key, sum(bytes)::int AS bytes FROM (
          SELECT "traceKey", octet_length(body) AS bytes FROM "StepPage" WHERE "traceKey" ${isAmong(chunk)}
          UNION ALL SELECT "traceKey", octet_length(tools) + octet_length(metadata) FROM "TraceBody" WHERE "traceKey" ${isAmong(chunk)}
        ) parts GROUP BY 1`,
    );
    const sizes = new Map(rows.map(({ key, bytes }) => [key, bytes]));
    yield* splitByBytes(chunk, (key) => sizes.get(key) ?? 0);
  }
}

/** As many of the first of these traces as can be loaded at once. */
export async function firstSizedBatchOf(keys: readonly number[]): Promise<number[]> {
  for await (const batch of sizedBatchesOf(keys, keys.length)) return batch;
  return [];
}

const keysRow = z.object({ keys: z.array(z.number()).nullable() });

/**
 * Walks a project's traces (alias `t`) in import order, a short query at a time, so that others get the connection in
 * between. For work that loads their contents, use `inSizedBatches`.
 */
export async function* inBatches(projectId: number, size: number, where: Sql = sql`true`): AsyncGenerator<number[]> {
  let after = 0;
  for (;;) {
    const { keys } = await queryRow(
      db(),
      keysRow,
      sql`
        SELECT json_agg(key ORDER BY key) AS keys FROM (
          SELECT t.key FROM "Trace" t WHERE t."projectId" = ${projectId} AND t.key > ${after} AND ${where}
          ORDER BY t.key LIMIT ${size}) batch`,
    );
    if (!keys) return;
    yield keys;
    after = keys.at(-1) ?? after;
  }
}

/** As `inBatches`, in batches whose contents can be loaded at once. */
export async function* inSizedBatches(projectId: number, size: number, where?: Sql): AsyncGenerator<number[]> {
  for await (const keys of inBatches(projectId, size, where)) yield* sizedBatchesOf(keys, size);
}

const countRow = z.object({ count: z.number() });

/** How many traces `inBatches` would walk. */
export async function countTraces(projectId: number, where: Sql): Promise<number> {
  const query = sql`SELECT count(*)::int AS count FROM "Trace" t WHERE t."projectId" = ${projectId} AND ${where}`;
  return (await queryRow(db(), countRow, query)).count;
}

export function groupByTrace<T extends { traceKey: number }>(rows: readonly T[]): (key: number) => T[] {
  const groups = new Map<number, T[]>();
  for (const row of rows) {
    const group = groups.get(row.traceKey);
    if (group) group.push(row);
    else groups.set(row.traceKey, [row]);
  }
  return (key) => groups.get(key) ?? [];
}

/** The key of the project's latest trace, or 0. Every trace that arrives later has a higher one. */
export async function newestKey(tx: Tx, projectId: number): Promise<number> {
  return (await tx.trace.aggregate({ where: { projectId }, _max: { key: true } }))._max.key ?? 0;
}
