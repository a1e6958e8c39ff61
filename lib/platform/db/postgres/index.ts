import pg from "pg";
import { AppError, messageOf } from "@/lib/core/errors";
import { settings } from "@/lib/platform/settings";
import { readDatabaseUrl } from "./addresses";
import { pooledClient } from "./pooled-client";
import { chooseSchema } from "./schema";

/** `pooled`: a pooler such as PgBouncer is in between, so nothing may be left in a session from one transaction to the next. */
export type Connection = { config: pg.PoolConfig; schema: string; pooled: boolean };

// Prisma's adapter reads and writes times as UTC, whatever zone the server is set to.
// Compiling a report's query takes the server longer than running it, and its joins outgrow the default memory.
const SESSION = { TimeZone: "UTC", jit: "off", work_mem: "32MB" };
const CLIENT = { application_name: "tribunal", connectionTimeoutMillis: 20_000 };

export function unreachable(error: unknown): AppError {
  const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error);
  return new AppError("unavailable", `The database that DATABASE_URL names cannot be reached: ${cause}`);
}

async function connectByFirst(addresses: string[]): Promise<{ client: pg.Client; connectionString: string }> {
  const failures: unknown[] = [];
  for (const connectionString of addresses) {
    try {
      const client = new pg.Client({ connectionString, ...CLIENT }).on("error", () => undefined);
      await client.connect();
      return { client, connectionString };
    } catch (error) {
      failures.push(error);
      // A host that does not answer will not answer the other way either.
      if (!(error instanceof pg.DatabaseError) && !/SSL/.test(messageOf(error))) break;
    }
  }
  throw unreachable(
    failures.find((error) => !/does not support SSL|no encryption|SSL off/.test(messageOf(error))) ?? failures[0],
  );
}

/** The assignments that a session needs, of which the server's own settings may make none necessary. */
async function findAssignments(client: pg.Client, schema: string): Promise<string[]> {
  const { rows } = await client.query<{ name: string; value: string }>(
    `SELECT name, current_setting(name) AS value FROM unnest($1::text[]) name UNION ALL SELECT 'search_path', current_schema()`,
    [Object.keys(SESSION)],
  );
  return Object.entries({ ...SESSION, search_path: schema })
    .filter(([name, value]) => !rows.some((row) => row.name === name && row.value === value))
    .map(([name, value]) => `${name} = ${pg.escapeLiteral(value)}`);
}

/** Finds out, over one connection, how the pool must connect to the server that `url` names. */
export async function planConnection(url: string): Promise<Connection> {
  const { addresses, schema: named } = readDatabaseUrl(url, settings.databaseSslMode());
  const { client, connectionString } = await connectByFirst(addresses);
  try {
    // A pooler tells its clients a process id of its own making.
    const { rows } = await client.query<{ pid: number }>("SELECT pg_backend_pid() AS pid");
    const pooled = rows[0]?.pid !== (client as pg.Client & { processID: number }).processID;
    const schema = await chooseSchema(client, named);
    const assignments = await findAssignments(client, schema);
    const statements = (command: string) => assignments.map((assignment) => `${command} ${assignment}`).join("; ");
    const session: pg.PoolConfig = pooled
      ? { Client: pooledClient(statements("SET LOCAL")) }
      : { onConnect: (fresh) => fresh.query(statements("SET")) };
    // One named connection stays open, by which a restore sees that the database is in use.
    const config = { connectionString, ...CLIENT, min: 1, max: 10, ...(assignments.length > 0 && session) };
    return { config, schema, pooled };
  } catch (error) {
    throw error instanceof AppError ? error : unreachable(error);
  } finally {
    await client.end();
  }
}
