import { z } from "zod";
import { db, takeAdvisoryLock, transaction } from "@/lib/platform/db";
import { execute, queryRows, raw, sql, type Sql } from "@/lib/platform/db/sql";
import type { ActiveJob } from "@/lib/platform/jobs/kind";
import type { PeriodicTask } from "@/lib/platform/jobs/schedule";
import { discardUpload, keepsUpload } from "@/lib/server/imports/jobs/uploads";
import { runAutomaticJob, type JobDefinition } from "@/lib/server/shared/jobs";
import { inSizedBatches } from "@/lib/server/shared/records/batches";
import { DELETED_PREFIX } from "@/lib/server/shared/records/project";

const TRACE_BATCH = 200;
const ROW_BATCH = 1000;
const LOOK_EVERY_MS = 60_000;

/** What can be large without hanging on a trace. */
const bulkOf = (id: number): [table: string, where: Sql][] => [
  ["LiveSpan", sql`"liveTraceId" IN (SELECT id FROM "LiveTrace" WHERE "projectId" = ${id})`],
  ["LiveTrace", sql`"projectId" = ${id}`],
  ["Rejection", sql`"importId" IN (SELECT id FROM "Import" WHERE "projectId" = ${id})`],
  ["GuardCheck", sql`"projectId" = ${id}`],
  ["AuditEvent", sql`"projectId" = ${id}`],
];

async function purge(job: ActiveJob): Promise<void> {
  const { signal } = job;
  const id = job.row.projectId;
  for (const stopped of await db().import.findMany({ where: { projectId: id, ...keepsUpload() } }))
    await discardUpload(stopped);
  for await (const keys of inSizedBatches(id, TRACE_BATCH)) {
    signal.throwIfAborted();
    await transaction(async (tx) => {
      await takeAdvisoryLock(tx, "imports", id);
      await job.checkpoint(tx);
      await execute(tx, sql`DELETE FROM "Trace" WHERE key = ANY(${keys}::int[])`);
    });
  }
  for (const [name, where] of bulkOf(id)) {
    const table = raw(`"${name}"`);
    const batch = sql`DELETE FROM ${table} WHERE ctid = ANY(ARRAY(SELECT ctid FROM ${table} WHERE ${where} LIMIT ${ROW_BATCH}))`;
    while ((await execute(db(), batch)) > 0) signal.throwIfAborted();
  }
  await db().project.deleteMany({ where: { id } });
}

/** Removes the rows of a deleted project, a short transaction at a time. The job's own row goes with the project's. */
export const purgeJob: JobDefinition<void> = {
  name: "purge",
  permission: "project:manage",
  describe: () => ({ title: "Remove the deleted project's data", page: null }),
  work: purge,
};

export const purgeProject = (id: number, shutdown?: AbortSignal) =>
  runAutomaticJob(purgeJob, id, { subjectId: id }, shutdown);

const projectIdRow = z.object({ id: z.number() });

/** Starts again what a failure has left. */
export async function purgeDeletedProjects(shutdown?: AbortSignal): Promise<void> {
  const query = sql`SELECT id FROM "Project" WHERE starts_with(slug, ${DELETED_PREFIX})`;
  for (const { id } of await queryRows(db(), projectIdRow, query)) await purgeProject(id, shutdown);
}

export const purgeTask: PeriodicTask = {
  name: "remove deleted projects",
  everyMs: LOOK_EVERY_MS,
  run: purgeDeletedProjects,
};
