import { z } from "zod";
import type { Queue, QueueDetail } from "@/lib/core/contracts/queues";
import { about } from "@/lib/core/gold/escalation";
import { can } from "@/lib/core/permissions";
import { db } from "@/lib/platform/db";
import { queryRow, sql } from "@/lib/platform/db/sql";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { labelCountFor, labelledBy } from "@/lib/server/shared/records/labels";
import { requireQueue, takesPart, toQueue, type StoredQueue } from "@/lib/server/shared/records/queues";
import { loadStrata } from "./draw";
import { countSpare, trialsOf } from "./trials";

const PACE_SAMPLE = 200;

const progressRow = z.object({
  drawn: z.number(),
  waiting: z.number(),
  labelsLeft: z.number(),
  myLabels: z.number(),
  assignedToMe: z.number(),
  medianMs: z.number().nullable(),
});

async function describeQueue(access: Access, queue: StoredQueue): Promise<Queue> {
  const { id, name, closed, size, policy } = queue;
  const userId = access.actor.kind === "user" ? access.actor.id : "";
  const progress = await queryRow(
    db(),
    progressRow,
    sql`
      SELECT count(*)::int AS waiting, COALESCE(sum(i."labelsWanted" - ${labelCountFor(access.project, queue.questions)}), 0)::int AS "labelsLeft",
        COALESCE((SELECT sum(count) FROM "Draw" WHERE "queueId" = ${id}), ${size}::int)::int AS drawn,
        (SELECT count(*)::int FROM "Assignment" WHERE "queueId" = ${id} AND state = 'labelled'
          AND trial IS DISTINCT FROM 'practice' AND "userId" = ${userId}) AS "myLabels",
        (count(*) FILTER (WHERE i."assigneeId" = ${userId} AND NOT ${labelledBy(userId, queue.questions)}))::int AS "assignedToMe",
        (SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY l."timeSpentMs")
          FROM (SELECT * FROM "Assignment" WHERE "queueId" = ${id} AND state = 'labelled' ORDER BY "createdAt" DESC LIMIT ${PACE_SAMPLE}) a
          JOIN "Labeller" r ON r."userId" = a."userId" AND r."projectId" = ${queue.projectId}
          JOIN "Label" l ON l."traceKey" = a."traceKey" AND l."labellerId" = r.id AND l.revision = 1) AS "medianMs"
      FROM "QueueItem" i JOIN "Trace" t ON t.key = i."traceKey" WHERE i."queueId" = ${id} AND i.waiting`,
  );

  const perUndrawnTrace = policy.labelsPerTrace + (policy.labelsPerTrace === 1 ? policy.doubleShare : 0);
  const labelsLeft = progress.labelsLeft + Math.round((size - progress.drawn) * perUndrawnTrace);
  return {
    id,
    name,
    closed,
    ...about(queue.questions),
    takesAdditions: !closed && queue.purpose === "resolve",
    blind: policy.blind,
    requireAccount: policy.requireAccount,
    takesPart: takesPart(access, queue),
    traces: size,
    tracesDone: progress.drawn - progress.waiting,
    labelsLeft,
    myLabels: progress.myLabels,
    assignedToMe: progress.assignedToMe,
    dueAt: policy.dueAt ?? null,
    overdue: !closed && labelsLeft > 0 && Date.parse(policy.dueAt ?? "") < Date.now(),
    quota: policy.quota ?? null,
    secondsLeft: progress.medianMs === null ? null : (labelsLeft * progress.medianMs) / 1000,
  };
}

export async function describeQueues(access: Access): Promise<Queue[]> {
  const rows = await db().queue.findMany({
    where: { projectId: access.project.id },
    orderBy: [{ closed: "asc" }, { id: "desc" }],
  });
  const queues = rows.map(toQueue).filter((queue) => can(access.role, "queues:manage") || takesPart(access, queue));
  return Promise.all(queues.map((queue) => describeQueue(access, queue)));
}

export async function describeQueueInFull(access: Access, queue: StoredQueue): Promise<QueueDetail> {
  const { purpose, filter, policy, seed } = queue;
  const strata = await loadStrata(db(), queue);
  return {
    ...(await describeQueue(access, queue)),
    purpose,
    filter,
    policy,
    seed,
    stayOpen: queue.openAfterKey !== null,
    doubtOf: queue.doubtOf,
    settled:
      policy.practiceCount + policy.checkShare > 0 ? await countSpare(db(), trialsOf(access.project, queue)) : null,
    population: strata.reduce((total, { size }) => total + size, 0),
    waves: Math.max(0, ...strata.map(({ waves }) => waves)),
    strata: strata.map(({ stratum, size, drawn, done }) => ({
      name: queue.strata[stratum] ?? "",
      size,
      drawn,
      done,
      probability: purpose === "measure" ? drawn / size : null,
    })),
  };
}

export async function listQueues(actor: Actor, slug: string): Promise<Queue[]> {
  return describeQueues(await requirePermission(actor, slug, "labels:write"));
}

export async function getQueue(actor: Actor, slug: string, id: string): Promise<QueueDetail> {
  const access = await requirePermission(actor, slug, "queues:manage");
  return describeQueueInFull(access, await requireQueue(access, id));
}
