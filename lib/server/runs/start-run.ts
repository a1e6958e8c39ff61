import { setTimeout as sleep } from "node:timers/promises";
import { resumeRunSchema, type Run } from "@/lib/core/contracts/judges";
import { AppError } from "@/lib/core/errors";
import { db, transaction, type Tx } from "@/lib/platform/db";
import { sql } from "@/lib/platform/db/sql";
import { endJob, insertJob, reopenJob } from "@/lib/platform/jobs/records";
import { sendHeartbeat } from "@/lib/platform/jobs/runner";
import { requireEndpointFor } from "@/lib/server/endpoints/endpoints";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { newJob } from "@/lib/server/shared/jobs";
import { toConfigured } from "@/lib/server/shared/judges/configured";
import type { JudgeRow } from "@/lib/server/shared/judges/versions";
import { newestKey } from "@/lib/server/shared/records/batches";
import { requireRun } from "./describe-runs";
import { insertItems, LARGE_RUN, type Unlisted } from "./list-items";
import { planRun, type Plan } from "./plan-run";
import { BUSY, hasRun, IS_WORKED, isBusy, judgeRunJob, reopenRun } from "./run-job";
import { requireRunnable } from "./tasks";

/** How many calls one lane makes at once. A run with more is split into lanes, which several workers can share. */
const LANE_WIDTH = 16;
const WIND_DOWN_MS = 5000;

async function awaitWindDown(judgeId: number): Promise<void> {
  const windingDown = sql`r.state <> 'running' AND ${IS_WORKED}`;
  for (const deadline = Date.now() + WIND_DOWN_MS; Date.now() < deadline && (await hasRun(db(), judgeId, windingDown));)
    await sleep(100);
}

function insertRunJob(tx: Tx, actor: Actor | null, judge: JudgeRow, runId: number, lanes: number) {
  const start = { subjectId: runId, input: { judge: judge.name } };
  return insertJob(tx, { ...newJob(judgeRunJob, { actor, project: { id: judge.projectId } }, start), lanes });
}

/** With no actor, the run is an automatic one. With `unlisted`, its job lists its items. */
export async function insertRun(tx: Tx, plan: Plan, actor: Actor | null, unlisted?: Unlisted): Promise<number> {
  const { judge, scorer, task, count, skipped, cap } = plan;
  const { concurrency, requestsPerMinute } = task.caller.settings;
  const lanes = Math.min(count, Math.ceil(concurrency / LANE_WIDTH));
  const { id } = await tx.run.create({
    data: {
      ...{ skipped, cap, concurrency, requestsPerMinute },
      automatic: actor === null,
      judgeId: judge.id,
      scorerId: scorer?.id,
      total: count,
      unlisted: unlisted && JSON.stringify(unlisted),
      state: lanes > 0 ? "running" : "done",
      endedAt: lanes > 0 ? null : new Date(),
      reserved: Array<number>(lanes).fill(0),
    },
  });
  if (lanes > 0) await insertRunJob(tx, actor, judge, id, lanes);
  if (unlisted) return id;
  // A trace may have been judged or deleted since it was counted.
  const total = await insertItems(tx, id, lanes, plan);
  if (total !== count) await tx.run.update({ where: { id }, data: { total } });
  return id;
}

export async function startRun(actor: Actor, slug: string, input: unknown): Promise<Run> {
  const access = await requirePermission(actor, slug, "judges:run");
  const throughKey = await newestKey(db(), access.project.id);
  const plan = await planRun(access, input, throughKey);
  const { config, settings } = plan.task.caller;
  if (plan.cap !== null && !settings.prices) throw new AppError("invalid", "A spending cap needs the model's prices.");
  requireRunnable(plan.judge);
  await requireEndpointFor(config.endpointId, access.project.id);
  await awaitWindDown(plan.judge.id);

  const id = await transaction(async (tx) => {
    if (await isBusy(tx, plan.judge.id)) throw new AppError("conflict", BUSY);
    await recordAudit(tx, access, "run.started", { judge: plan.judge.name, count: plan.count, cap: plan.cap });
    const isLarge = plan.count >= LARGE_RUN && !plan.scorer;
    return insertRun(tx, plan, actor, isLarge ? { actor, role: access.role, input, throughKey } : undefined);
  });
  return requireRun(access, id);
}

export async function cancelRun(actor: Actor, slug: string, id: string): Promise<Run> {
  const access = await requirePermission(actor, slug, "judges:run");
  const run = await requireRun(access, id);
  await transaction(async (tx) => {
    if (await endJob(tx, judgeRunJob, { subjectId: run.id }, "cancelled"))
      await recordAudit(tx, access, "run.cancelled", { judge: run.judge, run: run.id });
  });
  await sendHeartbeat();
  return requireRun(access, id);
}

export async function resumeRun(actor: Actor, slug: string, id: string, input: unknown): Promise<Run> {
  const access = await requirePermission(actor, slug, "judges:run");
  const { cap } = parseInput(resumeRunSchema, input);
  const run = await requireRun(access, id);
  if (run.state === "running" || run.state === "done") return run;
  const { judge, reserved, scorerId } = await db().run.findUniqueOrThrow({
    where: { id: run.id },
    include: { judge: true },
  });
  const payer = await db().judge.findUniqueOrThrow({ where: { id: scorerId ?? judge.id } });
  if (typeof cap === "number" && !toConfigured(payer)?.settings.prices)
    throw new AppError("invalid", "A spending cap needs the model's prices.");
  await awaitWindDown(judge.id);

  await transaction(async (tx) => {
    // A run outlives its job, which is removed some days after it ends.
    if (await insertRunJob(tx, actor, judge, run.id, reserved.length)) await reopenRun(tx, run.id);
    else if (!(await reopenJob(tx, judgeRunJob, { subjectId: run.id }, JSON.stringify(actor)))) return;
    if (cap !== undefined) await tx.run.update({ where: { id: run.id }, data: { cap } });
    await recordAudit(tx, access, "run.resumed", { judge: run.judge, run: run.id, cap });
  });
  return requireRun(access, id);
}

/** Call once a change has archived some of a project's versions. */
export async function cancelArchivedRuns(projectId: number): Promise<void> {
  const runs = await db().run.findMany({
    where: { state: "running", judge: { projectId, current: false, draft: false } },
  });
  for (const { id } of runs) await transaction((tx) => endJob(tx, judgeRunJob, { subjectId: id }, "cancelled"));
  await sendHeartbeat();
}
