import { z } from "zod";
import { bulkDeletionPlanSchema, deleteTracesSchema, type BulkDeletion } from "@/lib/core/contracts/deletion";
import { AppError } from "@/lib/core/errors";
import { formatCount, plural } from "@/lib/core/format";
import { db, transaction } from "@/lib/platform/db";
import { keyRow } from "@/lib/platform/db/rows";
import { execute, join, queryRows, sql, type Sql } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import type { ActiveJob } from "@/lib/platform/jobs/kind";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { compileFilter } from "@/lib/server/shared/filters/compile-filter";
import { HAS_RULED_PAIR, hasRowIn } from "@/lib/server/shared/filters/trait-terms";
import { parseInput } from "@/lib/server/shared/input";
import { requireJobAccess, runJob, type JobDefinition } from "@/lib/server/shared/jobs";
import { countTraces, newestKey, sizedBatchesOf } from "@/lib/server/shared/records/batches";
import { IS_HELD } from "@/lib/server/shared/records/leases";
import { findOwnWords } from "./forget-words";
import {
  beginDeletion,
  describeLosses,
  keysWithPairs,
  lockForDeletion,
  removeTraces,
  selectWithPairs,
} from "./remove-traces";

const BATCH_SIZE = 200;

/** The trace `t` holds someone's work, or a paired version of it does, or it is in a release. */
const HOLDS_WORK = sql`(${join(["Label", "Draft", "Ruling", "ReleaseRow"].map(hasRowIn), " OR ")} OR ${HAS_RULED_PAIR})`;
/** Work that has read the trace `t` would fail when it came to store its results. */
const IS_BUSY = sql`(EXISTS (SELECT FROM "RunItem" i JOIN "Run" r ON r.id = i."runId" WHERE i."traceKey" = t.key AND i.outcome IS NULL AND r.state = 'running')
  OR EXISTS (SELECT FROM "Import" WHERE id = t."importId" AND state = 'running')
  OR EXISTS (SELECT FROM "Memory" WHERE "projectId" = t."projectId" AND state = 'building'))`;

/** Conditions on the traces `t` that a deletion is about. */
export type DeletionScope = { matching: Sql; spared: Sql; going: Sql };

export function selectForDeletion(matching: Sql, withLabels: boolean): DeletionScope {
  const spared = withLabels
    ? sql`false`
    : sql`(${HOLDS_WORK} OR EXISTS (SELECT FROM "Assignment" a WHERE a."traceKey" = t.key AND ${IS_HELD}))`;
  return { matching, spared, going: sql`${matching} AND NOT ${spared} AND NOT ${IS_BUSY}` };
}

export async function previewSelection(
  projectId: number,
  { matching, spared, going }: DeletionScope,
): Promise<BulkDeletion> {
  return {
    ...(await describeLosses(db(), sql`t.key IN (${selectWithPairs(going)})`)),
    spared: await countTraces(projectId, sql`${matching} AND ${spared}`),
    busy: await countTraces(projectId, sql`${matching} AND NOT ${spared} AND ${IS_BUSY}`),
  };
}

/** Deletes a batch at a time. Each is checked again under its locks, so a label that has come meanwhile spares its trace. */
export async function deleteSelection(
  job: ActiveJob,
  access: Access,
  selection: DeletionScope,
  reason: "filter" | "retention",
) {
  const { matching, spared, going } = selection;
  const projectId = access.project.id;
  const { signal, onProgress } = job.stage("Deleting traces");
  // Chosen beforehand, since deleting some traces can change what a filter says of others.
  const chosen = (await queryRows(db(), keyRow, sql`SELECT t.key FROM "Trace" t WHERE ${going} ORDER BY t.key`)).map(
    ({ key }) => key,
  );
  const forgetting = await findOwnWords(projectId, chosen);
  const inQueue = (where: Sql) =>
    sql`SELECT "queueId" FROM "QueueItem" JOIN "Trace" t ON t.key = "traceKey" WHERE ${where}`;
  await execute(
    db(),
    sql`UPDATE "Queue" SET thinned = true WHERE purpose = 'measure' AND id IN (${inQueue(going)}) AND id IN (${inQueue(sql`${matching} AND ${spared}`)})`,
  );
  let done = 0;
  for await (const batch of sizedBatchesOf(chosen, BATCH_SIZE)) {
    signal.throwIfAborted();
    const isDeleted = await transaction(async (tx) => {
      await beginDeletion(tx, projectId);
      await job.checkpoint(tx);
      const among = sql`t.key = ANY(${batch}::int[])`;
      await lockForDeletion(tx, await keysWithPairs(tx, among));
      const keys = await keysWithPairs(tx, sql`${among} AND NOT ${spared} AND NOT ${IS_BUSY}`);
      if (keys.length === 0) return false;
      const { counts, releases } = await describeLosses(tx, sql`t.key = ANY(${keys}::int[])`);
      await removeTraces(tx, keys, forgetting);
      // Without the filter, which may name the very person whose data this was.
      await recordAudit(tx, access, "traces.deleted", { reason, ...counts, releases });
      return true;
    });
    if (isDeleted) forgetting.clear();
    onProgress((done += batch.length), chosen.length);
  }
}

const inputSchema = bulkDeletionPlanSchema.extend({ throughKey: z.number() });

async function select(
  access: Access,
  { filter, withLabels, throughKey }: z.infer<typeof inputSchema>,
): Promise<DeletionScope> {
  return selectForDeletion(sql`${(await compileFilter(access, filter)).where} AND t.key <= ${throughKey}`, withLabels);
}

export const deletionJob: JobDefinition<void> = {
  name: "deletion",
  permission: "project:manage",
  describe: () => ({ title: "Delete traces", page: null }),
  async work(job) {
    const access = await requireJobAccess(job.row, "project:manage");
    await deleteSelection(job, access, await select(access, parseStored(inputSchema, job.row.input)), "filter");
  },
};

/** Traces that arrive from now on are no part of it. */
async function withLastKey(projectId: number, plan: z.infer<typeof bulkDeletionPlanSchema>) {
  return { ...plan, throughKey: await newestKey(db(), projectId) };
}

export async function previewBulkDeletion(actor: Actor, slug: string, input: unknown): Promise<BulkDeletion> {
  const access = await requirePermission(actor, slug, "project:manage");
  const plan = await withLastKey(access.project.id, parseInput(bulkDeletionPlanSchema, input));
  return previewSelection(access.project.id, await select(access, plan));
}

export async function deleteTraces(actor: Actor, slug: string, input: unknown): Promise<BulkDeletion> {
  const access = await requirePermission(actor, slug, "project:manage");
  const { confirm, ...given } = parseInput(deleteTracesSchema, input);
  const plan = await withLastKey(access.project.id, given);
  const preview = await previewSelection(access.project.id, await select(access, plan));
  if (preview.counts.traces !== confirm)
    throw new AppError(
      "conflict",
      `This would now delete ${plural(preview.counts.traces, "trace")}, not ${formatCount(confirm)}. Look at the preview again.`,
    );
  await runJob(deletionJob, access, plan);
  return preview;
}
