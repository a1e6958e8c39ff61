import { randomUUID } from "node:crypto";
import { deleteProjectSchema, type Deletion } from "@/lib/core/contracts/deletion";
import { AppError } from "@/lib/core/errors";
import { db, takeAdvisoryLock, transaction, type Tx } from "@/lib/platform/db";
import { sql } from "@/lib/platform/db/sql";
import { log } from "@/lib/platform/observability/log";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { DELETED_PREFIX } from "@/lib/server/shared/records/project";
import { countLosses } from "./losses";
import { purgeProject } from "./purge";

async function describeLosses(projectId: number): Promise<Deletion> {
  const releases = await db().release.findMany({
    where: { projectId },
    select: { version: true },
    orderBy: { id: "asc" },
  });
  return {
    counts: await countLosses(db(), sql`t."projectId" = ${projectId}`),
    queues: await db().queue.count({ where: { projectId } }),
    releases: releases.flatMap(({ version }) => version ?? []),
  };
}

/** Ends all that works for the project by itself, so that nothing more is stored, sent or paid for. */
async function stopWork(tx: Tx, projectId: number): Promise<void> {
  const cancelled = { state: "cancelled", endedAt: new Date() } as const;
  await tx.job.updateMany({ where: { projectId, state: "running" }, data: cancelled });
  await tx.import.updateMany({ where: { projectId, state: "running" }, data: cancelled });
  await tx.judge.updateMany({ where: { projectId }, data: { current: false, watchedThrough: null, promotion: null } });
  await tx.run.updateMany({ where: { judge: { projectId }, state: "running" }, data: cancelled });
  await tx.learnedModel.updateMany({ where: { judge: { projectId } }, data: { pending: false } });
  await tx.memory.updateMany({ where: { projectId, state: "building" }, data: { state: "failed" } });
  await tx.liveTrace.updateMany({ where: { projectId, waitingSince: { not: null } }, data: { waitingSince: null } });
  await tx.webhook.deleteMany({ where: { projectId } });
}

export async function previewProjectDeletion(actor: Actor, slug: string): Promise<Deletion> {
  return describeLosses((await requirePermission(actor, slug, "project:manage")).project.id);
}

/** The project is out of everyone's reach when this returns. Its rows follow in the background. */
export async function deleteProject(actor: Actor, slug: string, input: unknown): Promise<Deletion> {
  const { id: projectId, name } = (await requirePermission(actor, slug, "project:manage")).project;
  if (parseInput(deleteProjectSchema, input).confirm.trim() !== name.trim())
    throw new AppError("invalid", "That is not the project's name.");
  const losses = await describeLosses(projectId);

  await transaction(async (tx) => {
    await takeAdvisoryLock(tx, "projects", projectId);
    await takeAdvisoryLock(tx, "imports", projectId);
    const { count } = await tx.project.updateMany({
      where: { id: projectId, slug },
      data: { slug: DELETED_PREFIX + randomUUID(), name: "(being deleted)", staleChanges: 0 },
    });
    if (count === 0) throw new AppError("not_found", `There is no project "${slug}".`);
    await stopWork(tx, projectId);
    await tx.member.deleteMany({ where: { projectId } });
    await tx.invite.deleteMany({ where: { projectId } });
    await recordAudit(tx, { actor }, "project.deleted", { name, slug, ...losses.counts, releases: losses.releases });
  });
  purgeProject(projectId).catch((error: unknown) =>
    log.warn({ err: error }, "Could not start to remove a deleted project."),
  );
  return losses;
}
