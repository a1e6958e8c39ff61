import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";

/** A PostgreSQL server on which the benchmarks may create databases. `.ci/with-postgres` starts one. */
export const SERVER_URL = process.env.TEST_DATABASE_URL;

/** The one that is named, or each that there is. */
export function chooseDatabases(wanted) {
  if (!SERVER_URL) console.log("PostgreSQL is skipped: set TEST_DATABASE_URL, or run this under .ci/with-postgres.");
  return [...(SERVER_URL ? ["postgres"] : []), "embedded"]
    .filter((name) => !wanted || name === wanted)
    .map((name) => ({ embedded: name === "embedded" }));
}

export async function queryOnce(url, statement) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(statement).finally(() => client.end())).rows;
}

/** Waits until a table has this many rows. */
export async function awaitRows(url, table, count) {
  while (Number((await queryOnce(url, `SELECT count(*) FROM ${table}`))[0].count) < count) await sleep(250);
}

const administer = (statement) => queryOnce(SERVER_URL, statement);

/** Runs `work` on a subject that has a scratch folder and, unless it is embedded, a new database. Both are removed after. */
export async function withSubject(start, { embedded }, work) {
  if (!embedded && !SERVER_URL) throw new Error("Set TEST_DATABASE_URL, or run this under .ci/with-postgres.");
  const folder = mkdtempSync(join(tmpdir(), "tribunal-bench-"));
  const name = `tribunal_bench_${randomBytes(4).toString("hex")}`;
  if (!embedded) await administer(`CREATE DATABASE ${name}`);
  let subject;
  try {
    const databaseUrl = embedded ? undefined : Object.assign(new URL(SERVER_URL), { pathname: name }).href;
    subject = await start({ folder, databaseUrl });
    return await work(subject, folder, databaseUrl);
  } finally {
    await subject?.stop();
    if (!embedded) await administer(`DROP DATABASE ${name} WITH (FORCE)`);
    rmSync(folder, { recursive: true, force: true });
  }
}
