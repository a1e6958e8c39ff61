import { z } from "zod";
import { AppError } from "@/lib/core/errors";
import { db, takeAdvisoryLock, transaction, type Tx } from "@/lib/platform/db";
import { countRow } from "@/lib/platform/db/rows";
import { queryRow, sql, type Sql } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import { JobStopped, type ActiveJob } from "@/lib/platform/jobs/kind";
import { IS_HELD } from "@/lib/platform/jobs/leases";
import { endJob } from "@/lib/platform/jobs/records";
import { admitToOpenQueues } from "@/lib/server/queues/open-queues";
import { judgePage, subjectOf, type JobDefinition } from "@/lib/server/shared/jobs";
import { loadProject } from "@/lib/server/shared/records/project";
import { clearReserve } from "./lane-records";
import { listItems } from "./list-items";
import { requireRunnable } from "./tasks";
import { callJudge } from "./work-lane";

export const BUSY = "This judge has a run under way. Wait for it, or cancel it.";
const CAPPED = "The run reached its spending cap. Raise the cap on the judge's page to continue.";

const inputSchema = z.object({ judge: z.string() });

/** Matches a run `r` that a process is working. One that was just stopped still stores the replies that were on their way. */
export const IS_WORKED = sql`EXISTS (
  SELECT FROM "Job" j JOIN "JobLane" l ON l."jobId" = j.id WHERE j.kind = 'run' AND j."subjectId" = r.id AND ${IS_HELD})`;

export async function hasRun(client: Tx, judgeId: number, where: Sql): Promise<boolean> {
  const query = sql`SELECT count(*)::int AS count FROM "Run" r WHERE r."judgeId" = ${judgeId} AND ${where}`;
  return (await queryRow(client, countRow, query)).count > 0;
}

/** Two runs of one judge would pay for the same traces twice. Holds other starts back until the transaction ends. */
export async function isBusy(tx: Tx, judgeId: number, except = 0): Promise<boolean> {
  await takeAdvisoryLock(tx, "runs", judgeId);
  return hasRun(tx, judgeId, sql`r.id <> ${except} AND (r.state = 'running' OR ${IS_WORKED})`);
}

export async function reopenRun(tx: Tx, id: number): Promise<void> {
  const run = await tx.run.findUnique({ where: { id }, include: { judge: true } });
  if (!run) throw new AppError("conflict", "This run's judge has been removed.");
  if (await isBusy(tx, run.judgeId, id)) throw new AppError("conflict", BUSY);
  requireRunnable(run.judge);
  // What stopped the run may have failed its last traces too.
  const again =
    run.state === "failed" &&
    (await tx.runItem.updateMany({ where: { runId: id, outcome: "failed" }, data: { outcome: null } }));
  await tx.run.update({
    where: { id },
    data: { state: "running", error: null, endedAt: null, ...(again && { failed: 0 }) },
  });
}

async function work(job: ActiveJob): Promise<void> {
  const runId = subjectOf(job.row);
  const held = { ...job.lease, runId };
  job.stage("Listing the traces");
  await listItems(runId);
  await clearReserve(held);
  const { capped } = await callJudge(held, job.stage("Judging traces")).finally(async () => {
    await clearReserve(held);
    await admitToOpenQueues(await loadProject(db(), job.row.projectId));
  });
  if (capped) {
    await transaction(async (tx) => {
      if (await endJob(tx, judgeRunJob, { id: job.row.id }, "failed", CAPPED))
        await tx.run.update({ where: { id: runId }, data: { state: "capped", error: null } });
    });
  }
  if (await db().runItem.findFirst({ where: { runId, lane: held.lane, outcome: null } })) throw new JobStopped();
}

export const judgeRunJob: JobDefinition<void> = {
  name: "run",
  permission: "judges:run",
  readPermission: "reports:read",
  needsWorker: true,
  failureMessage: "The worker failed; its log has the cause. Resume the run to go on.",
  describe(job) {
    const { judge } = parseStored(inputSchema, job.input);
    return { title: `Run the judge “${judge}”`, page: judgePage(judge) };
  },
  work,
  onEnd: (tx, job) =>
    tx.run.updateMany({
      where: { id: subjectOf(job), state: "running" },
      data: { state: job.state, error: job.error, endedAt: job.endedAt },
    }),
  onResume: (tx, job) => reopenRun(tx, subjectOf(job)),
};
