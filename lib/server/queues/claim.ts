import { z } from "zod";
import { claimInputSchema, type Claim } from "@/lib/core/contracts/queues";
import { AppError } from "@/lib/core/errors";
import { db, sqlTransactionInTurn } from "@/lib/platform/db";
import { queryRow, queryRows, sql, type Sql, type SqlClient } from "@/lib/platform/db/sql";
import { toStorableText } from "@/lib/platform/db/text";
import type { Project } from "@/lib/platform/generated/client";
import { Trial } from "@/lib/platform/generated/enums";
import { requireUser, type Actor } from "@/lib/server/shared/access/actor";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { hasOwnQuestions } from "@/lib/server/shared/records/asking";
import { labelCountFor, labelledBy } from "@/lib/server/shared/records/labels";
import { holdersFor, IS_HELD, newLease } from "@/lib/server/shared/records/leases";
import { requireQueue, takesPart, type StoredQueue } from "@/lib/server/shared/records/queues";
import { lockTrace } from "@/lib/server/shared/summaries/summary";
import { describeTrace } from "@/lib/server/traces/get-trace";
import { isFreeFor } from "./assign-traces";
import { drawWave } from "./draw";
import { admitNewTraces } from "./open-queues";
import { pickTrial, placeInPractice, retireTrialLabel } from "./trials";

type Claimant = { project: Project; queue: StoredQueue; userId: string; except: string[] };

/** `held`: they hold it already. `again`: they had it for practice or as a check. */
const nextRow = z.object({
  key: z.number(),
  id: z.string(),
  trial: z.enum(Trial).nullable(),
  held: z.boolean(),
  again: z.boolean().optional(),
});
type Next = z.infer<typeof nextRow>;

/** They have never had the trace `t` for the queue's questions, or had it and let its lease run out. */
function mayTake({ project, queue: { questions }, userId, except }: Claimant): Sql {
  if (hasOwnQuestions(project)) {
    return sql`t.id <> ALL(${except}::text[]) AND NOT ${labelledBy(userId, questions)} AND NOT EXISTS (
      SELECT FROM "Assignment" a WHERE a."traceKey" = t.key AND a."userId" = ${userId}
        AND (a.trial IS NOT NULL OR ${IS_HELD} OR (a.state <> 'held' AND a.questions @> ${questions}::text[])))`;
  }
  return sql`t.id <> ALL(${except}::text[]) AND COALESCE(
    (SELECT a.state = 'held' AND a.trial IS NULL AND NOT ${IS_HELD} FROM "Assignment" a WHERE a."traceKey" = t.key AND a."userId" = ${userId}),
    NOT ${labelledBy(userId)})`;
}

/** They had the trace `t` only for practice or as a check, so it still lacks a label from them that counts. */
function hadAsTrial({ userId, except }: Claimant): Sql {
  return sql`t.id <> ALL(${except}::text[]) AND EXISTS (
    SELECT FROM "Assignment" a WHERE a."traceKey" = t.key AND a."userId" = ${userId} AND a.trial IS NOT NULL AND NOT ${IS_HELD})`;
}

const hasRoom = ({ project, queue }: Claimant) =>
  sql`${labelCountFor(project, queue.questions)} + ${holdersFor(sql`${queue.questions}::text[]`)} < i."labelsWanted"`;

const waitingItems = (queue: StoredQueue) =>
  sql`FROM "QueueItem" i JOIN "Trace" t ON t.key = i."traceKey" WHERE i."queueId" = ${queue.id} AND i.waiting`;

/** They have labelled or hold as many of the queue's traces as its quota allows. */
function hasQuota({ queue, userId }: Claimant): Sql {
  if (!queue.policy.quota) return sql`false`;
  return sql`((SELECT count(*) FROM "Assignment" a WHERE a."queueId" = ${queue.id} AND a."userId" = ${userId}
    AND a.trial IS DISTINCT FROM 'practice' AND (a.state = 'labelled' OR ${IS_HELD})) >= ${queue.policy.quota})`;
}

const reachedRow = z.object({ reached: z.boolean() });

async function isAtQuota(client: SqlClient, claimant: Claimant): Promise<boolean> {
  return (
    Boolean(claimant.queue.policy.quota) &&
    (await queryRow(client, reachedRow, sql`SELECT ${hasQuota(claimant)} AS reached`)).reached
  );
}

/** A trace that they hold already, or else one that is assigned to them, or else the queue's next. */
async function findNext(tx: SqlClient, claimant: Claimant): Promise<Next | undefined> {
  const { queue, userId, except } = claimant;
  do {
    const found = await queryRows(
      tx,
      nextRow,
      sql`
        (SELECT t.key, t.id, a.trial::text, true AS held, 0 AS turn FROM "Assignment" a JOIN "Trace" t ON t.key = a."traceKey"
          WHERE a."userId" = ${userId} AND a.state = 'held' AND a."queueId" = ${queue.id}
            AND (${IS_HELD} OR a.trial IS NOT NULL) AND t.id <> ALL(${except}::text[])
          ORDER BY a."createdAt" LIMIT 1)
        UNION ALL
        (SELECT t.key, t.id, NULL, false, 1 ${waitingItems(queue)}
            AND i."assigneeId" = ${userId} AND ${hasRoom(claimant)} AND ${mayTake(claimant)}
          ORDER BY i.position LIMIT 1)
        UNION ALL
        (SELECT t.key, t.id, NULL, false, 2 ${waitingItems(queue)}
            AND NOT ${hasQuota(claimant)} AND ${isFreeFor(queue, userId)} AND ${hasRoom(claimant)} AND ${mayTake(claimant)}
          ORDER BY i.position LIMIT 1)
        ORDER BY turn LIMIT 1`,
    );
    if (found.length > 0) return found[0];
    if (await isAtQuota(tx, claimant)) return undefined;
  } while (await drawWave(tx, queue));
  // These come last, to leave them as long as possible to people who have not seen their gold.
  const [again] = await queryRows(
    tx,
    nextRow,
    sql`
      SELECT t.key, t.id, NULL AS trial, false AS held ${waitingItems(queue)} AND ${hadAsTrial(claimant)} AND ${hasRoom(claimant)}
      ORDER BY i.position LIMIT 1`,
  );
  return again && { ...again, again: true };
}

const createdAtRow = z.object({ createdAt: z.date() });

/** Claims in a project take turns, so that two people can never both get a trace's last place. */
function takeNext(claimant: Claimant) {
  const { project, queue, userId } = claimant;
  return sqlTransactionInTurn("claims", queue.projectId, async (tx) => {
    const next = await findNext(tx, claimant);
    if (!next) return undefined;
    const picked = next.held ? next : ((await pickTrial(tx, project, queue, userId)) ?? next);
    if (picked === next && next.again) {
      await lockTrace(tx, next.key);
      await retireTrialLabel(tx, next.key, userId);
    }
    const { createdAt } = await queryRow(
      tx,
      createdAtRow,
      sql`
        INSERT INTO "Assignment" AS a ("traceKey", "userId", trial, state, "queueId", blind, "leaseUntil", "createdAt", questions)
        VALUES (${picked.key}, ${userId}, ${picked.trial}, 'held', ${queue.id}, ${queue.policy.blind}, ${newLease()}, clock_timestamp(), ${queue.questions}::text[])
        ON CONFLICT ("traceKey", "userId") DO UPDATE SET ("queueId", blind, trial, "leaseUntil", questions, "createdAt", state) = (
          excluded."queueId", excluded.blind, excluded.trial, excluded."leaseUntil", excluded.questions,
          CASE WHEN a.questions = excluded.questions THEN a."createdAt" ELSE excluded."createdAt" END,
          CASE WHEN (a.trial, a.questions) IS DISTINCT FROM (excluded.trial, excluded.questions) THEN excluded.state ELSE a.state END)
        RETURNING "createdAt"`,
    );
    return { ...picked, createdAt };
  });
}

const leftRow = z.object({ waiting: z.number(), mine: z.number(), skipped: z.number() });

async function explainNothing(claimant: Claimant): Promise<Claim> {
  const left = await queryRow(
    db(),
    leftRow,
    sql`
      SELECT count(*)::int AS waiting, (count(*) FILTER (WHERE (${mayTake(claimant)}) OR (${hadAsTrial(claimant)})))::int AS mine,
        (count(*) FILTER (WHERE EXISTS (
          SELECT FROM "Assignment" a WHERE a."traceKey" = t.key AND a."userId" = ${claimant.userId} AND a.state = 'skipped' AND a.trial IS NULL)))::int AS skipped
      ${waitingItems(claimant.queue)}`,
  );
  if (left.waiting > 0 && (await isAtQuota(db(), claimant)))
    return { state: "waiting", skipped: 0, quotaReached: true };
  return { state: left.waiting === 0 ? "done" : left.mine > 0 ? "held" : "waiting", skipped: left.skipped };
}

export async function claimNext(actor: Actor, slug: string, id: string, input: unknown): Promise<Claim> {
  const access = await requirePermission(actor, slug, "labels:write");
  const userId = requireUser(actor).id;
  const { except } = parseInput(claimInputSchema, input);
  const queue = await requireQueue(access, id);
  if (!takesPart(access, queue)) throw new AppError("forbidden", "You are not a participant in this queue.");
  if (queue.closed) return { state: "closed", skipped: 0 };

  const claimant = { project: access.project, queue, userId, except: except.map(toStorableText) };
  let taken = await takeNext(claimant);
  if (!taken && queue.openAfterKey !== null) {
    // A label or an interrupted import can bring a trace into the filter too.
    await admitNewTraces(access.project, queue);
    taken = await takeNext(claimant);
  }
  if (!taken) return explainNothing(claimant);

  const practice =
    taken.trial === "practice" ? await placeInPractice(db(), access.project, queue, userId, taken.createdAt) : null;
  return { state: "claimed", trace: await describeTrace(access, taken.id), practice };
}
