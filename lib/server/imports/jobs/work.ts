import { z } from "zod";
import type { ImportKind } from "@/lib/core/contracts/imports";
import { AppError } from "@/lib/core/errors";
import { db, transaction } from "@/lib/platform/db";
import { analyzeGrownTables } from "@/lib/platform/db/analyze-tables";
import { insertRows } from "@/lib/platform/db/bulk";
import { isRowGone } from "@/lib/platform/db/races";
import { execute, sql } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import type { Import, Job } from "@/lib/platform/generated/client";
import { JobStopped, type ActiveJob } from "@/lib/platform/jobs/kind";
import { openSpooled, type Spooled } from "@/lib/platform/uploads/spool";
import { yieldToRequests } from "@/lib/platform/yield-to-requests";
import { reportProgress, type Upload } from "@/lib/server/imports/reading/upload";
import { settleProject } from "@/lib/server/imports/storing/store-imported";
import { EMPTY_TALLY } from "@/lib/server/imports/storing/tally";
import type { Access } from "@/lib/server/shared/access/permissions";
import { prepareJob, requireJobAccess, subjectOf, type JobDefinition } from "@/lib/server/shared/jobs";
import { STORE_BATCHES, type Work } from "./kinds";
import { discardUpload, keepsUpload } from "./uploads";

const inputSchema = z.looseObject({ file: z.string() });

/** The requests in this process that follow an import, by the import's id. */
const followers = new Map<number, Upload["onProgress"]>();

const loadImport = (job: Job) => db().import.findUniqueOrThrow({ where: { id: subjectOf(job) } });

/** Each batch goes in with the import's counts, so the next attempt continues at the very next record. */
async function readIn(job: ActiveJob, access: Access, row: Import, file: Spooled): Promise<void> {
  const { signal, onProgress } = job.stage("Reading the file");
  const save: Work["save"] = async (tx, tally, rejected) => {
    await job.checkpoint(tx);
    const counts = JSON.stringify({ ...tally, bytesRead: file.bytesRead });
    await execute(tx, sql`UPDATE "Import" SET tally = ${counts} WHERE id = ${row.id}`);
    const rejections = rejected.map((rejection) => ({ importId: row.id, body: JSON.stringify(rejection) }));
    await insertRows(tx, "Rejection", rejections);
  };
  for await (const { reads } of STORE_BATCHES[row.kind]({ access, job: row, file, save })) {
    reportProgress({ onProgress: followers.get(row.id) }, file, reads);
    onProgress(file.bytesRead, file.size);
    signal.throwIfAborted();
    await yieldToRequests();
  }
  await analyzeGrownTables();
}

async function work(job: ActiveJob): Promise<void> {
  const row = await loadImport(job.row);
  const access = await requireJobAccess(job.row, "data:import").catch((error: unknown) => {
    if (!(error instanceof AppError)) throw error;
    throw new AppError("forbidden", "The person who began this import may no longer import.");
  });
  const file = await openSpooled(row.upload);
  try {
    await readIn(job, access, row, file);
  } catch (error) {
    const stopped = error instanceof JobStopped || job.signal.aborted;
    // After a shutdown or a lost race, another attempt follows. Otherwise what is stored stays, and needs its verdicts.
    if (isRowGone(error) || (stopped && (await loadImport(job.row)).state === "running")) throw error;
    if (!stopped) await discardUpload(row);
    await settleProject(access, { importId: row.id });
    throw error;
  }
  const { onProgress } = job.stage("Applying the proxy rules");
  // Without the signal, so that the traces of an import that is cancelled at this point still get their verdicts.
  await settleProject(access, { importId: row.id }, { onProgress });
  await transaction((tx) => job.complete(tx));
  await file.remove();
}

export const importJob: JobDefinition<void> = {
  name: "import",
  permission: "data:import",
  failureMessage: "The server failed; its log has the cause. Import the file again to go on.",
  describe: (job) => ({ title: `Import “${parseStored(inputSchema, job.input).file}”`, page: "import" }),
  async canWorkHere(job) {
    const { upload } = await loadImport(job);
    return upload !== "" && openSpooled(upload).then(Boolean, () => false);
  },
  work,
  onEnd: (tx, job) =>
    tx.import.updateMany({
      where: { id: subjectOf(job) },
      data: { state: job.state, error: job.error, endedAt: job.endedAt },
    }),
  async onResume(tx, job) {
    const { count } = await tx.import.updateMany({
      where: { id: subjectOf(job), ...keepsUpload() },
      data: { state: "running", error: null, endedAt: null },
    });
    if (count === 0) throw new AppError("conflict", "The server no longer has this import's file. Import it again.");
  },
};

/**
 * Sets to work on an upload in this process, which has the file. `reading` is all that decides how it is read. `ended`
 * never rejects: the import's row says how it ended.
 */
export async function launchImport(
  access: Access,
  kind: ImportKind,
  reading: { file: string },
  file: Spooled,
  onProgress?: Upload["onProgress"],
): Promise<{ job: Import; ended: Promise<unknown> }> {
  const { job, begin } = await transaction(async (tx) => {
    const job = await tx.import.create({
      data: {
        projectId: access.project.id,
        kind,
        actor: JSON.stringify(access.actor),
        options: JSON.stringify(reading),
        upload: file.name,
        state: "running",
        bytesTotal: file.size,
        tally: JSON.stringify({ ...EMPTY_TALLY, bytesRead: 0 }),
      },
    });
    return {
      job,
      begin: await prepareJob(tx, importJob, access, { subjectId: job.id, input: { file: reading.file } }),
    };
  });
  followers.set(job.id, onProgress);
  const ended = begin()
    .catch(() => undefined)
    .finally(() => followers.delete(job.id));
  return { job, ended };
}
