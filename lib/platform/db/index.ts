import type { Pool } from "pg";
import type { Prisma, PrismaClient } from "@/lib/platform/generated/client";
import { currentDatabase } from "./current";
import { isDeadlock, retrying } from "./races";
import { execute, sql, type SqlClient } from "./sql";

export type Tx = Prisma.TransactionClient;

export const db = (): PrismaClient => currentDatabase().prisma;
export const pool = (): Pool => currentDatabase().pool;
export const schemaName = (): string => currentDatabase().schema;

/**
 * The embedded database has one connection, so everyone waits while this runs: keep it short, and never call `db()`
 * inside it, which would wait for itself. After a deadlock `work` runs again, so it must change nothing but the database.
 */
export function transaction<T>(work: (tx: Tx) => Promise<T>): Promise<T> {
  return retrying(isDeadlock, () => db().$transaction(work));
}

/** `work` is told how many rows the last statement of `begin` gave. */
async function driverTransaction<T>(
  begin: string,
  work: (client: SqlClient, rows?: number | null) => Promise<T>,
): Promise<T> {
  const client = await pool().connect();
  try {
    const begun = [await client.query(begin)].flat();
    const result = await work(client, begun.at(-1)?.rowCount);
    await client.query("COMMIT");
    client.release();
    return result;
  } catch (error) {
    // Releasing with an error closes the connection, which may still be in the transaction.
    await client.query("ROLLBACK").then(() => client.release(), client.release);
    throw error;
  }
}

/**
 * Like `transaction`, for the busiest work, which uses only raw SQL. It runs on the driver's own connection, because Prisma
 * copies every parameter through JSON, which made an import take 40% longer.
 */
export function sqlTransaction<T>(work: (tx: SqlClient) => Promise<T>): Promise<T> {
  return retrying(isDeadlock, () => driverTransaction("BEGIN", work));
}

/** Runs raw SQL that only reads, and sees the database as it was at one moment without holding up any writer. */
export function snapshot<T>(read: (client: SqlClient) => Promise<T>): Promise<T> {
  return driverTransaction("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", read);
}

/** A transaction that takes several takes them in this order, and all before it locks a trace. */
const LOCKS = {
  accounts: 1,
  projects: 2,
  imports: 3,
  judges: 4,
  claims: 5,
  runs: 16,
  jobs: 17,
  "run items": 18,
} as const;

/** Makes transactions of one kind take turns, across processes, until this one ends. */
export async function takeAdvisoryLock(tx: SqlClient, kind: keyof typeof LOCKS, id = 0): Promise<void> {
  await execute(tx, sql`SELECT pg_advisory_xact_lock(${LOCKS[kind]}::int, ${id}::int)`);
}

/** A `sqlTransaction` that locks this trace as it begins, which saves a round trip too. `work` is told if it was there. */
export function sqlTransactionOnTrace<T>(
  key: number,
  work: (tx: SqlClient, exists: boolean) => Promise<T>,
): Promise<T> {
  const begin = `BEGIN; SELECT FROM "Trace" WHERE key = ${Math.trunc(key)} FOR NO KEY UPDATE`;
  return retrying(isDeadlock, () => driverTransaction(begin, (tx, rows) => work(tx, rows === 1)));
}

/** A `sqlTransaction` that takes this turn as it begins, which saves the busiest work a round trip. */
export function sqlTransactionInTurn<T>(
  kind: keyof typeof LOCKS,
  id: number,
  work: (tx: SqlClient) => Promise<T>,
): Promise<T> {
  // Text with two statements can have no parameters.
  const begin = `BEGIN; SELECT pg_advisory_xact_lock(${LOCKS[kind]}, ${Math.trunc(id)})`;
  return retrying(isDeadlock, () => driverTransaction(begin, work));
}
