import { z } from "zod";
import { RECORD_NOUNS, type UndoneImport, type UndoPreview } from "@/lib/core/contracts/imports";
import { AppError } from "@/lib/core/errors";
import { db, takeAdvisoryLock, transaction, type Tx } from "@/lib/platform/db";
import { execute, queryRow, queryRows, sql } from "@/lib/platform/db/sql";
import type { Import } from "@/lib/platform/generated/client";
import { optionsOf, requireImport } from "@/lib/server/imports/jobs/describe";
import { discardUpload } from "@/lib/server/imports/jobs/uploads";
import { countRestorable, restoreReferences } from "@/lib/server/imports/storing/restore-references";
import { admitToOpenQueues } from "@/lib/server/queues/open-queues";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { heldBy } from "@/lib/server/shared/filters/held-by";
import { inBatches } from "@/lib/server/shared/records/batches";
import { refreshProject, refreshSummaries } from "@/lib/server/shared/summaries/summary";
import { findObstacle, hasObstacle, onlyHeldBy } from "./obstacles";
import { releaseLabels } from "./release-labels";
import { dropUnansweredQuestions, releaseVerdicts, removeEmptyJudges } from "./release-verdicts";

const BATCH_SIZE = 500;

/** A later revision repeats this import's answers beside its own, so removing this one's would not take them back. */
async function isBuiltOn(importId: number): Promise<boolean> {
  const later = sql`
    SELECT FROM "LabelHold" h JOIN "Label" l ON l.id = h."labelId"
    JOIN "Label" n ON n."traceKey" = l."traceKey" AND n."labellerId" = l."labellerId" AND n.revision > l.revision
    WHERE h."importId" = ${importId} AND cardinality(n.questions) > 1 LIMIT 1`;
  return (await execute(db(), later)) > 0;
}

async function findRefusal({ id, state, kind }: Import): Promise<string | null> {
  if (state === "running") return "This import is still running. Cancel it first.";
  if (state === "undone") return "This import has already been undone.";
  if (kind === "labels" && (await isBuiltOn(id)))
    return "A later import added answers to other questions to these labels. Undo that one first.";
  return kind === "traces" ? findObstacle(id) : null;
}

const heldCountsRow = z.object({ held: z.number(), alone: z.number() });

async function countHeld({ id: importId, kind }: Import): Promise<{ held: number; alone: number }> {
  const counts = {
    traces: sql`
      SELECT ${onlyHeldBy(importId)} AS alone FROM "Trace" t WHERE ${heldBy(importId)}`,
    verdicts: sql`
      SELECT NOT EXISTS (SELECT FROM "VerdictHold" o WHERE o."traceKey" = h."traceKey" AND o."judgeId" = h."judgeId" AND o."importId" <> h."importId"
        AND o.questions @> h.questions) AS alone
      FROM "VerdictHold" h WHERE h."importId" = ${importId}`,
    labels: sql`
      SELECT NOT EXISTS (SELECT FROM "LabelHold" o WHERE o."labelId" = h."labelId" AND o."importId" <> h."importId") AS alone
      FROM "LabelHold" h WHERE h."importId" = ${importId}`,
  };
  const found = await queryRow(
    db(),
    heldCountsRow,
    sql`
      SELECT count(*)::int AS held, (count(*) FILTER (WHERE alone))::int AS alone FROM (${counts[kind]}) each_held`,
  );
  return found;
}

/** Version 0.1.0 did not record which traces an import found already here, so no undo can spare them. */
async function findCaution({ id, projectId, kind }: Import): Promise<string | null> {
  if (kind !== "traces") return null;
  const later = await db().import.findMany({
    where: { projectId, id: { gt: id }, holdsDuplicates: false, state: { not: "undone" } },
    orderBy: { id: "asc" },
    take: 3,
  });
  if (later.length === 0) return null;
  const files = later.map((job) => optionsOf(job).file).join(", ");
  return `An earlier version of Tribunal imported ${files} later, and did not record which traces it found already here. Importing it again before this undo keeps them; afterwards, it brings them back without their verdicts.`;
}

export async function previewUndo(actor: Actor, slug: string, id: string): Promise<UndoPreview> {
  const job = await requireImport(await requirePermission(actor, slug, "data:import"), id);
  const { held, alone } = await countHeld(job);
  const caution = alone > 0 ? await findCaution(job) : null;
  const references = await countRestorable(job.id, sql`NOT (${onlyHeldBy(job.id)})`);
  return { removed: alone, shared: held - alone, references, refusal: await findRefusal(job), caution };
}

const remainingTraceRow = z.object({ key: z.number(), takenUp: z.boolean() });

async function undoBatch(tx: Tx, access: Access, job: Import, keys: number[]): Promise<UndoneImport> {
  const { id: importId, projectId, kind } = job;
  for (const turn of ["imports", "judges", "claims"] as const) await takeAdvisoryLock(tx, turn, projectId);
  // Stronger than `lockTraces`: it also waits for whoever is adding a draft or a comment.
  await execute(tx, sql`SELECT FROM "Trace" WHERE key = ANY(${keys}::int[]) ORDER BY key FOR UPDATE`);
  const judges = await tx.verdictHold.groupBy({ by: ["judgeId"], where: { importId, traceKey: { in: keys } } });

  const among = sql`t.key = ANY(${keys}::int[])`;
  const traces = await execute(
    tx,
    sql`
      DELETE FROM "Trace" t WHERE ${among} AND ${onlyHeldBy(importId)} AND NOT ${hasObstacle(importId)}`,
  );
  const left = await queryRows(
    tx,
    remainingTraceRow,
    sql`
      SELECT t.key, ${onlyHeldBy(importId)} AS "takenUp" FROM "Trace" t WHERE ${among} ORDER BY t.key`,
  );
  const staying = left.flatMap(({ key, takenUp }) => (takenUp ? [] : key));
  await tx.traceHold.deleteMany({ where: { importId, traceKey: { in: staying } } });
  await restoreReferences(tx, importId, staying);
  const verdicts = await releaseVerdicts(tx, importId, staying);
  const labels = await releaseLabels(tx, importId, staying);
  if (verdicts + labels > 0) await refreshSummaries(tx, staying);

  const { file, earlierVersion } = optionsOf(job);
  await removeEmptyJudges(tx, projectId, { id: { in: judges.map(({ judgeId }) => judgeId) } }, earlierVersion);
  const count = { traces, verdicts, labels }[kind];
  await recordAudit(tx, access, "import.undone", { file, count, noun: RECORD_NOUNS[kind] });
  return { removed: count, kept: left.length - staying.length };
}

/** Removes what only this import holds. It refuses to remove a trace that anyone's work stands on. */
export async function undoImport(actor: Actor, slug: string, id: string): Promise<UndoneImport> {
  const access = await requirePermission(actor, slug, "data:import");
  const job = await requireImport(access, id);
  const refusal = await findRefusal(job);
  if (refusal) throw new AppError("conflict", refusal);
  await discardUpload(job);

  const result = { removed: 0, kept: 0 };
  for await (const keys of inBatches(job.projectId, BATCH_SIZE, heldBy(job.id))) {
    const { removed, kept } = await transaction((tx) => undoBatch(tx, access, job, keys));
    result.removed += removed;
    result.kept += kept;
  }
  await transaction(async (tx) => {
    const { judge: name, version, earlierVersion } = optionsOf(job);
    for (const turn of ["imports", "judges"] as const) await takeAdvisoryLock(tx, turn, job.projectId);
    // Its verdicts may all have gone before, with their traces.
    if (name && version) {
      await removeEmptyJudges(tx, job.projectId, { name, version, kind: "imported" }, earlierVersion);
      await dropUnansweredQuestions(tx, job.projectId, name, version);
    }
    if (result.kept === 0) await tx.import.update({ where: { id: job.id }, data: { state: "undone" } });
  });
  await refreshProject(job.projectId);
  await admitToOpenQueues(access.project);
  return result;
}
