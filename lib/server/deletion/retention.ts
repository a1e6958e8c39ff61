import {
  retentionRuleSchema,
  retentionSchema,
  type BulkDeletion,
  type RetentionRule,
} from "@/lib/core/contracts/deletion";
import { addDays } from "@/lib/core/periods";
import { db, transaction } from "@/lib/platform/db";
import { sql } from "@/lib/platform/db/sql";
import type { PeriodicTask } from "@/lib/platform/jobs/schedule";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { TRACE_TIME } from "@/lib/server/shared/filters/trait-terms";
import { parseInput } from "@/lib/server/shared/input";
import { requireJobAccess, runAutomaticJob, type JobDefinition } from "@/lib/server/shared/jobs";
import { countTraces } from "@/lib/server/shared/records/batches";
import { retentionOf } from "@/lib/server/shared/records/project";
import { deleteSelection, previewSelection, selectForDeletion } from "./delete-traces";

const expiredUnder = (projectId: number, { days, withLabels }: RetentionRule) =>
  selectForDeletion(sql`t."projectId" = ${projectId} AND ${TRACE_TIME} < ${addDays(new Date(), -days)}`, withLabels);

export async function getRetention(actor: Actor, slug: string) {
  return { rule: retentionOf((await requirePermission(actor, slug, "project:manage")).project) };
}

export async function previewRetention(actor: Actor, slug: string, input: unknown): Promise<BulkDeletion> {
  const { project } = await requirePermission(actor, slug, "project:manage");
  return previewSelection(project.id, expiredUnder(project.id, parseInput(retentionRuleSchema, input)));
}

export async function saveRetention(actor: Actor, slug: string, input: unknown) {
  const access = await requirePermission(actor, slug, "project:manage");
  const { rule } = parseInput(retentionSchema, input);
  await transaction(async (tx) => {
    await tx.project.update({ where: { id: access.project.id }, data: { retention: rule && JSON.stringify(rule) } });
    await recordAudit(tx, access, "retention.changed", { ...rule });
  });
  return { rule };
}

export const retentionJob: JobDefinition<void> = {
  name: "retention",
  permission: "project:manage",
  describe: () => ({ title: "Delete traces that are past the retention period", page: "settings/privacy" }),
  async work(job) {
    const access = await requireJobAccess(job.row, "project:manage");
    const rule = retentionOf(access.project);
    if (rule) await deleteSelection(job, access, expiredUnder(access.project.id, rule), "retention");
  },
};

export async function applyRetention(shutdown?: AbortSignal): Promise<void> {
  for (const project of await db().project.findMany({ where: { retention: { not: null } } })) {
    const rule = retentionOf(project);
    if (rule && (await countTraces(project.id, expiredUnder(project.id, rule).going)) > 0)
      await runAutomaticJob(retentionJob, project.id, { subjectId: project.id }, shutdown);
  }
}

export const retentionTask: PeriodicTask = {
  name: "apply the retention periods",
  everyMs: 60 * 60_000,
  run: applyRetention,
};
