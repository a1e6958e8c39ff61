import { z } from "zod";
import { judgeNameSchema } from "@/lib/core/contracts/judges";
import { promoteJudgeSchema } from "@/lib/core/contracts/promotion";
import { AppError } from "@/lib/core/errors";
import type { JudgeDetail } from "@/lib/judges/contracts";
import { db, takeAdvisoryLock, transaction, type Tx } from "@/lib/platform/db";
import { sql } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import { restAfter, type PeriodicTask } from "@/lib/platform/jobs/schedule";
import { restoreProxyRules } from "@/lib/server/gate/rules";
import { describeJudgeInFull } from "@/lib/server/judges/describe-judges";
import { finishChange, makeLive } from "@/lib/server/judges/make-live";
import { hasRun } from "@/lib/server/runs/run-job";
import { startRun } from "@/lib/server/runs/start-run";
import { actorSchema, type Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { hasVerdict } from "@/lib/server/shared/filters/verdict-terms";
import { parseInput } from "@/lib/server/shared/input";
import { requireConfigured, requireJudge, toConfigured } from "@/lib/server/shared/judges/configured";
import { leadOf, refuseArchived, versionsNamed, type JudgeRow } from "@/lib/server/shared/judges/versions";
import { countTraces, newestKey } from "@/lib/server/shared/records/batches";
import { toPolicy } from "@/lib/server/shared/records/gate-policy";
import { loadProject } from "@/lib/server/shared/records/project";
import { policyAfter } from "./preview-change";

const LOOK_EVERY_MS = 1000;

/** `Judge.promotion`. */
const waitingSchema = z.object({ actor: actorSchema, through: z.number() });

/** Whether and on what a judge runs by itself belongs to the judge, not to one version. */
async function inheritedFrom(tx: Tx, lead: JudgeRow | undefined, judge: JudgeRow, through = Infinity) {
  const own = toConfigured(judge)?.settings;
  if (!own) return {};
  const { runOnNewTraces, newTraceFilter, sampleRate } = (lead && !lead.draft && toConfigured(lead)?.settings) || own;
  const from = (lead?.current ? lead.watchedThrough : null) ?? (await newestKey(tx, judge.projectId));
  return {
    settings: JSON.stringify({ ...own, runOnNewTraces, newTraceFilter, sampleRate }),
    watchedThrough: runOnNewTraces ? Math.min(from, through) : null,
  };
}

/** `waiting` is the promotion that this fulfils. Nothing happens if that has been called off meanwhile. */
async function promote(access: Access, { id, projectId, name }: JudgeRow, waiting?: string): Promise<void> {
  await transaction(async (tx) => {
    await takeAdvisoryLock(tx, "judges", projectId);
    const versions = await versionsNamed(tx, projectId, name);
    const [judge, lead] = [versions.find((version) => version.id === id), leadOf(versions)];
    if (!judge || judge.current || (waiting && judge.promotion !== waiting)) return;
    if (lead?.archived) {
      const policy = policyAfter(toPolicy((await loadProject(tx, projectId)).gatePolicy), lead, false);
      await tx.project.update({ where: { id: projectId }, data: { gatePolicy: JSON.stringify(policy) } });
    }
    await tx.judge.updateMany({ where: { projectId, name, draft: true }, data: { draft: false } });
    await makeLive(tx, judge);
    const through = waiting ? parseStored(waitingSchema, waiting).through : undefined;
    await tx.judge.update({ where: { id }, data: await inheritedFrom(tx, lead, judge, through) });
    await recordAudit(tx, access, "judge.promoted", { judge: name, version: judge.version });
  });
  await finishChange(projectId);
}

async function promoteLater(access: Access, judge: JudgeRow, cap: number | null | undefined): Promise<void> {
  const { id, projectId, name, version } = judge;
  requireConfigured(judge);
  const promotion = await transaction(async (tx) => {
    await takeAdvisoryLock(tx, "judges", projectId);
    refuseArchived(await versionsNamed(tx, projectId, name));
    await tx.judge.updateMany({ where: { id, current: false }, data: { draft: true } });
    return JSON.stringify({ actor: access.actor, through: await newestKey(tx, projectId) });
  });
  await startRun(access.actor, access.project.slug, { judge: `${name}@${version}`, withFailed: true, cap });
  await transaction(async (tx) => {
    await takeAdvisoryLock(tx, "judges", projectId);
    await tx.judge.updateMany({ where: { projectId, name }, data: { promotion: null } });
    await tx.judge.updateMany({ where: { id, draft: true }, data: { promotion } });
    await recordAudit(tx, access, "judge.promotion_planned", { judge: name, version });
  });
}

export async function promoteJudge(actor: Actor, slug: string, input: unknown): Promise<JudgeDetail> {
  const access = await requirePermission(actor, slug, "judges:manage");
  const { judge: ref, wait, cap } = parseInput(promoteJudgeSchema, input);
  const judge = await requireJudge(access.project.id, ref);
  if (await db().learnedModel.count({ where: { judgeId: judge.id, pending: true } }))
    throw new AppError("conflict", "This version is still judging the traces, and becomes live by itself.");
  if (judge.kind === "proxy") await restoreProxyRules(access, judge);
  await (wait && !judge.current ? promoteLater(access, judge, cap) : promote(access, judge));
  return describeJudgeInFull(access, await requireJudge(access.project.id, judge.name));
}

export async function cancelPromotion(actor: Actor, slug: string, input: unknown): Promise<void> {
  const access = await requirePermission(actor, slug, "judges:manage");
  const { projectId, name } = await requireJudge(access.project.id, parseInput(judgeNameSchema, input).judge);
  await transaction(async (tx) => {
    await takeAdvisoryLock(tx, "judges", projectId);
    const { count } = await tx.judge.updateMany({
      where: { projectId, name, promotion: { not: null } },
      data: { promotion: null },
    });
    if (count > 0) await recordAudit(tx, access, "judge.promotion_cancelled", { judge: name });
  });
}

async function promoteIfReady(judge: JudgeRow, waiting: string): Promise<void> {
  const { actor, through } = parseStored(waitingSchema, waiting);
  const unjudged = sql`t.key <= ${through} AND NOT ${hasVerdict([judge], sql`v.status = 'valid'`)}`;
  if ((await hasRun(db(), judge.id, sql`r.state = 'running'`)) || (await countTraces(judge.projectId, unjudged)) > 0)
    return;
  const { slug } = await loadProject(db(), judge.projectId);
  const access = await requirePermission(actor, slug, "judges:manage").catch(async (error: unknown) => {
    // Whoever asked for it may no longer do so.
    if (error instanceof AppError) await db().judge.update({ where: { id: judge.id }, data: { promotion: null } });
    throw error;
  });
  await promote(access, judge, waiting);
}

export const promotionsTask: PeriodicTask = {
  name: "promote the versions that have judged every trace",
  everyMs: LOOK_EVERY_MS,
  async run() {
    const start = Date.now();
    for (const judge of await db().judge.findMany({ where: { promotion: { not: null } } }))
      if (judge.promotion !== null) await promoteIfReady(judge, judge.promotion);
    return restAfter(start, LOOK_EVERY_MS);
  },
};
