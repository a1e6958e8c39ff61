import { createRecurringQueueSchema, type RecurringQueue } from "@/lib/core/contracts/queues";
import { AppError } from "@/lib/core/errors";
import { addDays, dayOf, PERIOD_DAYS, startOfPeriod } from "@/lib/core/periods";
import { db, takeAdvisoryLock, transaction } from "@/lib/platform/db";
import { parseStored } from "@/lib/platform/db/stored-json";
import { escapeText, unescapeText } from "@/lib/platform/db/text";
import type { RecurringQueue as Row } from "@/lib/platform/generated/client";
import type { PeriodicTask } from "@/lib/platform/jobs/schedule";
import { log } from "@/lib/platform/observability/log";
import { randomToken } from "@/lib/platform/security/crypto";
import { OPERATOR, type Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { requireRepeatable } from "@/lib/server/shared/filters/compile-filter";
import { parseInput } from "@/lib/server/shared/input";
import { runJob } from "@/lib/server/shared/jobs";
import { countTraces } from "@/lib/server/shared/records/batches";
import { toId } from "@/lib/server/shared/records/ids";
import { loadProject } from "@/lib/server/shared/records/project";
import { planQuestions } from "./asked";
import { queueJob } from "./create-queue";
import { definePopulation } from "./population";
import { requireLabellers } from "./update-queue";

const HOUR_MS = 60 * 60_000;
/** A period's last traces need time to arrive and be judged. */
const SETTLE_MS = HOUR_MS;
const MOST_RECURRING = 20;

const planOf = ({ body }: Row) => parseStored(createRecurringQueueSchema, body);
const nextEndOf = (row: Row) => addDays(row.drawnUntil, PERIOD_DAYS[planOf(row).every]);
const nextDrawOf = (row: Row) => new Date(nextEndOf(row).getTime() + SETTLE_MS);

function describe(row: Row): RecurringQueue {
  const { name, every, weekday, size, dueDays } = planOf(row);
  return {
    id: row.id,
    name,
    every,
    weekday,
    size,
    dueDays,
    nextAt: row.dueAt.toISOString(),
    error: row.error && unescapeText(row.error),
  };
}

/** Makes the next period's queue, which also moves `drawnUntil` on. A period without traces gets none. */
async function drawPeriod(row: Row, now: Date): Promise<void> {
  const { name, every, size, dueDays, filter: given, policy, questions } = planOf(row);
  const access = await requirePermission(OPERATOR, (await loadProject(db(), row.projectId)).slug, "queues:manage");
  const [since, until] = [row.drawnUntil.toISOString(), nextEndOf(row).toISOString()];
  const plan = {
    purpose: "measure",
    filter: { ...given, since, until },
    questions: planQuestions(access, questions),
  } as const;
  if ((await countTraces(row.projectId, (await definePopulation(access, plan)).where)) === 0) {
    await db().recurringQueue.updateMany({ where: { id: row.id, drawnUntil: since }, data: { drawnUntil: until } });
    return;
  }
  // The usual day, unless that has passed before the queue is made.
  const dueFrom = (day: Date) => (dueDays === null ? null : new Date(addDays(day, dueDays + 1).getTime() - 1));
  const dueAt = [nextEndOf(row), startOfPeriod(now, "day")].map(dueFrom).find((time) => time && time > now);
  await runJob(queueJob, access, {
    ...plan,
    name: `${name}, ${every === "week" ? "week of " : ""}${dayOf(row.drawnUntil)}`,
    size,
    seed: randomToken(6),
    policy: { ...policy, dueAt: dueAt?.toISOString() },
    recurring: { id: row.id, since, until },
  });
}

/** Draws every period that has ended, in order. Any number of processes may call it at once. */
async function catchUp(id: number, now: Date): Promise<void> {
  const where = { id };
  const retryAt = new Date(now.getTime() + HOUR_MS);
  const taken = await db().recurringQueue.updateMany({ where: { id, dueAt: { lte: now } }, data: { dueAt: retryAt } });
  if (taken.count === 0) return;
  try {
    for (let row; (row = await db().recurringQueue.findUnique({ where })); await drawPeriod(row, now)) {
      if (nextDrawOf(row) <= now) continue;
      await db().recurringQueue.updateMany({ where, data: { dueAt: nextDrawOf(row), error: null } });
      return;
    }
  } catch (error) {
    if (!(error instanceof AppError)) log.warn({ err: error }, "A recurring queue could not be drawn.");
    const message = error instanceof AppError ? error.message : "The draw failed. The server's log has the cause.";
    await db().recurringQueue.updateMany({ where, data: { error: escapeText(message) } });
  }
}

export async function drawRecurringQueues(now: Date): Promise<void> {
  for (const { id } of await db().recurringQueue.findMany({ where: { dueAt: { lte: now } } })) await catchUp(id, now);
}

export const recurringQueuesTask: PeriodicTask = {
  name: "draw the recurring queues",
  everyMs: 60_000,
  run: () => drawRecurringQueues(new Date()),
};

export async function listRecurringQueues(actor: Actor, slug: string): Promise<RecurringQueue[]> {
  const { project } = await requirePermission(actor, slug, "queues:manage");
  return (await db().recurringQueue.findMany({ where: { projectId: project.id }, orderBy: { id: "asc" } })).map(
    describe,
  );
}

/** It begins with the last period that has ended. */
export async function createRecurringQueue(actor: Actor, slug: string, input: unknown): Promise<RecurringQueue> {
  const access = await requirePermission(actor, slug, "queues:manage");
  const plan = parseInput(createRecurringQueueSchema, input);
  const projectId = access.project.id;
  if (plan.filter.since || plan.filter.until)
    throw new AppError(
      "invalid",
      "A recurring queue chooses its own dates. Leave `since` and `until` out of its filter.",
    );
  requireRepeatable(plan.filter, "A recurring queue", access);
  await definePopulation(access, {
    purpose: "measure",
    filter: plan.filter,
    questions: planQuestions(access, plan.questions),
  });
  await requireLabellers(db(), projectId, plan.policy.participants ?? []);
  const now = new Date();
  const drawnUntil = addDays(startOfPeriod(now, plan.every, plan.weekday), -PERIOD_DAYS[plan.every]);
  const { id } = await transaction(async (tx) => {
    await takeAdvisoryLock(tx, "projects", projectId);
    const others = await tx.recurringQueue.findMany({ where: { projectId } });
    if (others.some((other) => planOf(other).name === plan.name))
      throw new AppError("conflict", `A recurring queue is named "${plan.name}" already.`);
    if (others.length >= MOST_RECURRING)
      throw new AppError("conflict", `A project can have ${MOST_RECURRING} recurring queues. Stop one first.`);
    await recordAudit(tx, access, "recurring_queue.created", { name: plan.name, every: plan.every, size: plan.size });
    return tx.recurringQueue.create({ data: { projectId, body: JSON.stringify(plan), drawnUntil, dueAt: now } });
  });
  // The first is drawn at once, even in the hour after its period has ended.
  await catchUp(id, new Date(now.getTime() + SETTLE_MS));
  return describe(await db().recurringQueue.findUniqueOrThrow({ where: { id } }));
}

export async function deleteRecurringQueue(actor: Actor, slug: string, id: string): Promise<void> {
  const access = await requirePermission(actor, slug, "queues:manage");
  await transaction(async (tx) => {
    const where = { id: toId(id), projectId: access.project.id };
    const row = await tx.recurringQueue.findFirst({ where });
    if (!row) throw new AppError("not_found", "There is no such recurring queue.");
    await tx.recurringQueue.deleteMany({ where });
    await recordAudit(tx, access, "recurring_queue.stopped", { name: planOf(row).name });
  });
}
