import { setFlagsFromString } from "node:v8";
import pg from "pg";
import { AppError, messageOf } from "@/lib/core/errors";
import { backUpBeforeMigration } from "@/lib/platform/backup/automatic";
import { createClient } from "@/lib/platform/db/client";
import { setDb } from "@/lib/platform/db/current";
import { startEmbedded } from "@/lib/platform/db/embedded";
import { migrate } from "@/lib/platform/db/migrate";
import { planConnection, unreachable, type Connection } from "@/lib/platform/db/postgres";
import { log } from "@/lib/platform/observability/log";
import { settings } from "@/lib/platform/settings";

type Opened = Omit<Connection, "config"> & { pool: pg.Pool; closePool: () => Promise<void> };

/**
 * The embedded database and Prisma's query compiler are WebAssembly. By default V8 optimises so much of them, a hundred
 * times sooner than this, that the compiling takes more time and memory than it saves.
 */
const OPTIMISE_ONLY_HOT_CODE = "--wasm-tiering-budget=200000000";

async function openPool(restoring = false): Promise<Opened> {
  setFlagsFromString(OPTIMISE_ONLY_HOT_CODE);
  const url = settings.databaseUrl();
  const { config, stop, ...kind } = url
    ? { ...(await planConnection(url)), stop: undefined }
    : { ...(await startEmbedded(restoring)), schema: "public", pooled: false };
  const pool = new pg.Pool(config);
  pool.on("error", (error) => log.warn({ err: error }, "An idle database connection was lost."));
  // A lent connection that is lost fails its query. Unheard, the event would also end the process.
  pool.on("connect", (client) => client.on("error", () => undefined));
  async function closePool(): Promise<void> {
    await pool.end();
    await stop?.();
  }
  return { pool, closePool, ...kind };
}

const connect = (pool: pg.Pool) => pool.connect().catch((error: unknown) => Promise.reject(unreachable(error)));

/** Lends a restore a connection to the database as it is, unmigrated, and closes it again. */
export async function withBareDatabase<T>(use: (client: pg.PoolClient) => Promise<T>): Promise<T> {
  const { pool, closePool, pooled } = await openPool(true);
  try {
    if (pooled) {
      const cause = "Behind a connection pooler, a restore cannot tell whether the database is in use.";
      throw new AppError("invalid", `${cause} Set DATABASE_URL to the PostgreSQL server itself for this command.`);
    }
    const client = await connect(pool);
    return await use(client).finally(() => client.release());
  } finally {
    await closePool();
  }
}

async function prepare(pool: pg.Pool): Promise<void> {
  const client = await connect(pool);
  try {
    if (!settings.databaseUrl()) await backUpBeforeMigration(client);
    await migrate(client);
  } catch (error) {
    throw error instanceof AppError
      ? error
      : new AppError("unavailable", `The database cannot be migrated: ${messageOf(error)}`);
  } finally {
    client.release();
  }
}

/** Connects to DATABASE_URL or starts the embedded database, migrates it, and returns the way to close it. */
export async function openDatabase(): Promise<() => Promise<void>> {
  const { pool, closePool, ...kind } = await openPool();
  const database = createClient(pool, kind);

  async function close(): Promise<void> {
    setDb(undefined);
    await database.prisma.$disconnect();
    await closePool();
  }

  try {
    await prepare(pool);
  } catch (error) {
    await close();
    throw error;
  }
  setDb(database);
  return close;
}
