import { z } from "zod";
import type { Deletion } from "@/lib/core/contracts/deletion";
import { dayOf } from "@/lib/core/periods";
import { partId } from "@/lib/formats/traces/spans/gather";
import { takeAdvisoryLock, type Tx } from "@/lib/platform/db";
import { countRow, keyRow } from "@/lib/platform/db/rows";
import { execute, queryRow, queryRows, raw, sql, type Sql } from "@/lib/platform/db/sql";
import { unescapeText } from "@/lib/platform/db/text";
import type { Trace } from "@/lib/platform/generated/client";
import { forgetWords, type Forgetting } from "./forget-words";
import { leaveQueues } from "./leave-queues";
import { countLosses, IS_DERIVED } from "./losses";

/** Selects the keys of the traces `t` that meet a condition, and of the paired versions that repeat their steps. */
export const selectWithPairs = (where: Sql) => sql`
  SELECT t.key FROM "Trace" t WHERE ${where} UNION
  SELECT t.key FROM (SELECT t."projectId", t.dataset, t."externalId" FROM "Trace" t WHERE ${where}) source
    JOIN "Link" l ON l."externalId" = source."externalId" JOIN "Trace" t ON t.key = l."traceKey"
  WHERE t."projectId" = source."projectId" AND t.dataset = source.dataset AND ${IS_DERIVED}`;

export async function keysWithPairs(client: Tx, where: Sql): Promise<number[]> {
  return (await queryRows(client, keyRow, selectWithPairs(where))).map(({ key }) => key);
}

const versionRow = z.object({ version: z.string() });

/** What deleting the traces `t` that meet a condition takes with it. `pairs` tells the paired versions among them. */
export async function describeLosses(client: Tx, where: Sql, pairs?: Sql): Promise<Deletion> {
  const held = (table: string, column: string) =>
    sql`SELECT DISTINCT x."${raw(column)}" FROM "${raw(table)}" x JOIN "Trace" t ON t.key = x."traceKey" WHERE ${where}`;
  const releases = await queryRows(
    client,
    versionRow,
    sql`SELECT version FROM "Release" WHERE version IS NOT NULL AND withdrawn IS NULL AND id IN (${held("ReleaseRow", "releaseId")}) ORDER BY id`,
  );
  const queues = await queryRow(
    client,
    countRow,
    sql`SELECT count(*)::int AS count FROM (${held("QueueItem", "queueId")}) queues`,
  );
  return {
    counts: await countLosses(client, where, pairs),
    queues: queues.count,
    releases: releases.map(({ version }) => version),
  };
}

/** Sealing empties a part's spans last. Where it was cut short before that, they would bring the trace back. */
async function emptySpans(tx: Tx, { projectId, externalId }: Pick<Trace, "projectId" | "externalId">): Promise<void> {
  const id = unescapeText(externalId).replace(/-live$/, "");
  const traceId = /^[0-9a-f]{32}/.exec(id)?.[0];
  const live = traceId ? await tx.liveTrace.findFirst({ where: { projectId, traceId } }) : null;
  if (!live || partId(live.traceId, live.parts) !== id) return;
  await tx.liveSpan.updateMany({ where: { liveTraceId: live.id, part: live.parts }, data: { body: "" } });
}

/** Takes the turns that a deletion needs. */
export async function beginDeletion(tx: Tx, projectId: number): Promise<void> {
  await takeAdvisoryLock(tx, "imports", projectId);
  await takeAdvisoryLock(tx, "claims", projectId);
}

/** Stronger than `lockTraces`: it also waits for whoever is adding a comment, a run's item or a release's row. */
export const lockForDeletion = (tx: Tx, keys: number[]) =>
  execute(tx, sql`SELECT FROM "Trace" WHERE key = ANY(${keys}::int[]) ORDER BY key FOR UPDATE`);

/** Deletes locked traces, and withdraws the releases that hold them. */
export async function removeTraces(tx: Tx, keys: number[], forgetting: Forgetting): Promise<void> {
  const among = { in: keys };
  await tx.release.updateMany({
    where: { version: { not: null }, withdrawn: null, rows: { some: { traceKey: among } } },
    data: { withdrawn: `A trace that it held was deleted on ${dayOf(new Date())}.` },
  });
  await leaveQueues(tx, keys);
  await forgetWords(tx, forgetting);
  for (const trace of await tx.trace.findMany({ where: { key: among }, select: { projectId: true, externalId: true } }))
    await emptySpans(tx, trace);
  await tx.trace.deleteMany({ where: { key: among } });
}
