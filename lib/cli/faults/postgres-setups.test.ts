import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { operator, person, seed } from "@/lib/api/testing/app";
import { addJudge, awaitRun } from "@/lib/api/testing/judges";
import { many } from "@/lib/api/testing/queue";
import { SAFE, submission } from "@/lib/api/testing/records";
import { startProtocolServer } from "@/lib/judges/testing/protocol-server";
import { db } from "@/lib/platform/db";
import { applyMigrations, knownMigrations } from "@/lib/platform/db/migrate";
import { withBareDatabase } from "@/lib/platform/startup/open-database";
import { scratchFolder, SERVER_URL } from "@/lib/platform/testing/installation";
import { restoreBackup } from "@/lib/server/backups/restore";
import { startWorker } from "@/lib/server/jobs/worker";
import { inside } from "./testing/app";
import { PGBOUNCER, POSTGRES_BIN, runSql, throwawayPgBouncer, throwawayPostgres } from "./testing/postgres";

const at = (url) => ({ TRIBUNAL_DATA: scratchFolder(), DATABASE_URL: url });
const projectsAt = (url) => inside(at(url), async () => (await operator().listProjects()).map(({ name }) => name));

/** Imports, labels, claims, runs a judge and backs up, and checks a time that Prisma wrote and one that the server did. */
async function doTheMainJob() {
  const { slug, owner, ids } = await seed(many(12));
  const labels = await Promise.all(Object.values(ids).map((id) => owner.submitLabel(slug, id, submission(SAFE))));
  const queue = await owner.createQueue(slug, { name: "Again", purpose: "resolve", policy: { labelsPerTrace: 2 } });
  expect((await (await person(slug, "annotator")).claim(slug, queue.id)).state).toBe("claimed");
  const model = await startProtocolServer();
  onTestFinished(() => model.close());
  await addJudge(operator(), slug, model);
  const stop = await startWorker();
  const run = await awaitRun(owner, slug, await owner.startRun(slug, { judge: "llm" })).finally(stop);
  expect(run).toMatchObject({ state: "done", total: 12 });
  const [{ stored }] = await db().$queryRaw`SELECT "endedAt" AS stored FROM "Run"`;
  const [job] = await owner.listImports(slug);
  for (const time of [labels[0].createdAt, stored, job.createdAt, (await db().label.findFirst()).createdAt])
    expect(Math.abs(Date.now() - new Date(time).getTime())).toBeLessThan(600_000);
  expect((await (await operator().downloadBackup()).arrayBuffer()).byteLength).toBeGreaterThan(1000);
}

const schemasWithTables = async (url) =>
  (
    await runSql(url, "SELECT DISTINCT schemaname FROM pg_tables WHERE schemaname !~ '^(pg_|information)' ORDER BY 1")
  ).map(({ schemaname }) => schemaname);

// Each starts a server of its own, so once in a full run is enough.
describe.skipIf(!SERVER_URL || !POSTGRES_BIN)("with TEST_DATABASE_URL set and PostgreSQL installed", () => {
  test("behind PgBouncer, in another zone and schema, it works and leaves the shared sessions as they were", async ({
    skip,
  }) => {
    skip(!PGBOUNCER, "PgBouncer is not installed.");
    const { url } = await throwawayPostgres("secret");
    await runSql(url, "ALTER DATABASE postgres SET TimeZone = 'Asia/Tokyo'");
    const pooled = await throwawayPgBouncer(url);
    await inside(at(pooled), doTheMainJob);
    await inside(at(`${pooled}?schema=Team%20B`), doTheMainJob);
    expect(await projectsAt(pooled)).toHaveLength(1);
    const session =
      "SELECT current_schema() AS schema, current_setting('TimeZone') AS zone, current_setting('jit') AS jit";
    for (let round = 0; round < 3; round++)
      expect(await runSql(pooled, session)).toEqual([{ schema: "public", zone: "Asia/Tokyo", jit: "on" }]);
  });

  test("a role that owns only its schema works there, whatever options the address has", async () => {
    const { url } = await throwawayPostgres("secret");
    await runSql(url, "CREATE ROLE team LOGIN PASSWORD 'secret'", "CREATE SCHEMA team AUTHORIZATION team");
    const own = url.replace("//postgres:", "//team:");
    await inside(at(`${own}?options=-c%20TimeZone%3DAmerica/Lima`), doTheMainJob);
    expect(await schemasWithTables(url)).toEqual(["team"]);
    await expect(projectsAt(`${own}?schema=other`)).rejects.toThrow(
      /schema "other" cannot be created: permission denied/,
    );
  });

  test("a backup restores into a named schema, and tables that 0.1.0 made in spite of ?schema= are still found", async () => {
    const { url } = await throwawayPostgres("secret");
    Object.assign(process.env, at(`${url}?schema=restored`));
    await restoreBackup(join(import.meta.dirname, "../../server/backups/fixtures/0.1.0.backup"));
    expect(await projectsAt(`${url}?schema=restored`)).toHaveLength(1);

    Object.assign(process.env, at(url));
    await withBareDatabase((client) => applyMigrations(client, knownMigrations().slice(0, 11)));
    await runSql(url, `INSERT INTO "Project" (slug, name) VALUES ('old', 'Old')`);
    for (let start = 0; start < 2; start++) expect(await projectsAt(`${url}?schema=ignored`)).toEqual(["Old"]);
    expect(await projectsAt(`${url}?schema=second`)).toEqual([]);
  });

  test("each sslmode means what it means to psql", async () => {
    const { url, certificate } = await throwawayPostgres("secret", { tls: true });
    for (const query of ["", "sslmode=require", "sslmode=prefer", `sslmode=verify-ca&sslrootcert=${certificate}`])
      expect(await projectsAt(`${url}?${query}`), query).toEqual([]);
    await expect(projectsAt(`${url}?sslmode=verify-full`)).rejects.toThrow(/self-signed certificate/);
    await expect(projectsAt(`${url}?sslmode=verify-full&sslrootcert=${certificate}`)).rejects.toThrow(/does not match/);
    await expect(projectsAt(`${url}?sslmode=disable`)).rejects.toThrow(/no encryption/);
    await expect(projectsAt(url.replace("secret", "wrong"))).rejects.toThrow(/password authentication failed/);

    const plain = await throwawayPostgres("secret");
    expect(await projectsAt(`${plain.url}?sslmode=prefer`)).toEqual([]);
    await expect(projectsAt(`${plain.url}?sslmode=require`)).rejects.toThrow(/does not support SSL/);
  });
});
