import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { ClientBase, PoolClient } from "pg";
import { AppError } from "@/lib/core/errors";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { sha256 } from "@/lib/platform/security/crypto";

const FOLDER = join(PACKAGE_ROOT, "prisma", "migrations");

// Prisma's own migrations table, so that its tools read a Tribunal database as up to date.
const CREATE_MIGRATIONS_TABLE = `CREATE TABLE IF NOT EXISTS _prisma_migrations (
  id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz,
  migration_name varchar(255) NOT NULL, logs text, rolled_back_at timestamptz,
  started_at timestamptz NOT NULL DEFAULT now(), applied_steps_count integer NOT NULL DEFAULT 0)`;

/** This version's migrations, oldest first. */
export function knownMigrations(): string[] {
  return readdirSync(FOLDER)
    .filter((name) => /^\d/.test(name))
    .sort();
}

export const migrationSql = (name: string) => readFileSync(join(FOLDER, name, "migration.sql"), "utf8");

export async function appliedMigrations(client: ClientBase): Promise<string[]> {
  const found = await client.query("SELECT WHERE to_regclass('_prisma_migrations') IS NOT NULL");
  if (found.rowCount === 0) return [];
  const applied = await client.query<{ name: string }>("SELECT migration_name AS name FROM _prisma_migrations");
  return applied.rows.map((row) => row.name).sort();
}

/** Refuses a database that a later version has migrated. */
export async function missingMigrations(client: PoolClient): Promise<string[]> {
  const [known, applied] = [knownMigrations(), await appliedMigrations(client)];
  const foreign = applied.find((name) => !known.includes(name));
  if (foreign) {
    throw new AppError(
      "unavailable",
      `The database has the migration ${foreign}, which this version lacks. Upgrade Tribunal.`,
    );
  }
  return known.filter((name) => !applied.includes(name));
}

/** One transaction, for which every process that starts meanwhile waits. */
export async function changeSchema<T>(client: PoolClient, work: () => Promise<T>): Promise<T> {
  await client.query("BEGIN");
  try {
    await client.query("SELECT pg_advisory_xact_lock(0, 0)");
    const result = await work();
    await client.query("COMMIT");
    return result;
  } catch (error) {
    await client.query("ROLLBACK");
    throw error;
  }
}

/** Call inside `changeSchema`. */
export async function applyMigrations(
  client: { query(text: string, values?: string[]): Promise<unknown> },
  names: string[],
): Promise<void> {
  await client.query(CREATE_MIGRATIONS_TABLE);
  for (const name of names) {
    const sql = migrationSql(name);
    await client.query(sql);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), sha256(sql), name],
    );
  }
}

/**
 * Applies the missing migrations in one transaction: all or none, and once however many processes start together.
 * Prisma's migration engine is a separate download, which a start should not depend on.
 */
export function migrate(client: PoolClient): Promise<void> {
  return changeSchema(client, async () => applyMigrations(client, await missingMigrations(client)));
}
