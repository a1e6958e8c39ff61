import { deleteTraceSchema, type Deletion } from "@/lib/core/contracts/deletion";
import { AppError } from "@/lib/core/errors";
import { db, transaction, type Tx } from "@/lib/platform/db";
import { sql } from "@/lib/platform/db/sql";
import type { Trace } from "@/lib/platform/generated/client";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { requireVisibleTrace } from "@/lib/server/shared/visibility";
import { findOwnWords } from "./forget-words";
import { beginDeletion, describeLosses, keysWithPairs, lockForDeletion, removeTraces } from "./remove-traces";

const keysOf = (client: Tx, { key }: Trace) => keysWithPairs(client, sql`t.key = ${key}`);

const lossesOf = (client: Tx, trace: Trace, keys: number[]) =>
  describeLosses(client, sql`t.key = ANY(${keys}::int[])`, sql`t.key <> ${trace.key}`);

/** Work that has read the trace would fail when it came to store its results, those for other traces among them. */
async function requireAtRest(tx: Tx, { projectId, importId }: Trace, keys: number[]): Promise<void> {
  const busy = (what: string) => new AppError("conflict", `${what}. Wait for it, or cancel it, and try again.`);
  if (await tx.runItem.count({ where: { traceKey: { in: keys }, outcome: null, run: { state: "running" } } }))
    throw busy("A judge's run has yet to finish this trace");
  if (importId !== null && (await tx.import.count({ where: { id: importId, state: "running" } })))
    throw busy("The import that brought this trace is still running");
  if (await tx.memory.count({ where: { projectId, state: "building" } }))
    throw busy("A memory of precedents is being built");
}

export async function previewTraceDeletion(actor: Actor, slug: string, id: string): Promise<Deletion> {
  const trace = await requireVisibleTrace(db(), await requirePermission(actor, slug, "project:manage"), id);
  return lossesOf(db(), trace, await keysOf(db(), trace));
}

export async function deleteTrace(actor: Actor, slug: string, id: string, input: unknown): Promise<Deletion> {
  const access = await requirePermission(actor, slug, "project:manage");
  if (parseInput(deleteTraceSchema, input).confirm !== id)
    throw new AppError("invalid", "confirm: give the trace's id.");
  const projectId = access.project.id;
  const forgetting = await findOwnWords(projectId, await keysOf(db(), await requireVisibleTrace(db(), access, id)));

  return transaction(async (tx) => {
    await beginDeletion(tx, projectId);
    const trace = await requireVisibleTrace(tx, access, id);
    const keys = await keysOf(tx, trace);
    await lockForDeletion(tx, keys);
    await requireAtRest(tx, trace, keys);
    const losses = await lossesOf(tx, trace, keys);
    await removeTraces(tx, keys, forgetting);
    await recordAudit(tx, access, "trace.deleted", { deleted: trace.id, ...losses.counts, releases: losses.releases });
    return losses;
  });
}
