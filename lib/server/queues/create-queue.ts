import { z } from "zod";
import { createQueueSchema, type QueueDetail } from "@/lib/core/contracts/queues";
import { AppError } from "@/lib/core/errors";
import { SAFETY } from "@/lib/core/questions/question";
import { db, transaction } from "@/lib/platform/db";
import { parseStored } from "@/lib/platform/db/stored-json";
import type { ActiveJob } from "@/lib/platform/jobs/kind";
import { randomToken } from "@/lib/platform/security/crypto";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { requireRepeatable } from "@/lib/server/shared/filters/compile-filter";
import { parseInput } from "@/lib/server/shared/input";
import { requireJobAccess, runJob, type JobDefinition } from "@/lib/server/shared/jobs";
import { newestKey } from "@/lib/server/shared/records/batches";
import { isInQueue, toQueue } from "@/lib/server/shared/records/queues";
import { markStale, refreshProject } from "@/lib/server/shared/summaries/summary";
import { planQuestions } from "./asked";
import { describeQueueInFull } from "./describe-queues";
import { drawWave, insertItems } from "./draw";
import { layOut } from "./lay-out";
import { definePopulation } from "./population";
import { requireLabellers } from "./update-queue";

const inputSchema = z.object({
  ...createQueueSchema.shape,
  seed: z.string(),
  recurring: z.object({ id: z.number(), since: z.string(), until: z.string() }).optional(),
});

/** The whole queue is stored in one transaction, which also ends the job. */
async function makeQueue(job: ActiveJob): Promise<QueueDetail> {
  const access = await requireJobAccess(job.row, "queues:manage");
  const {
    name,
    purpose,
    filter,
    policy,
    stayOpen,
    doubtOf,
    size: wanted,
    seed,
    questions = [SAFETY],
    recurring,
  } = parseStored(inputSchema, job.row.input);
  const projectId = access.project.id;
  await requireLabellers(db(), projectId, policy.participants ?? []);

  job.stage("Choosing traces");
  const population = await definePopulation(access, { purpose, filter, questions, doubtOf });
  const newest = await newestKey(db(), projectId);
  const { size, strata, items } = await layOut(population, seed, wanted);
  if (items.length === 0 && !stayOpen) throw new AppError("invalid", "No trace matches this filter.");

  job.stage("Storing the queue").signal.throwIfAborted();
  const { queue, waiting } = await transaction(async (tx) => {
    if (recurring) {
      const { id, since, until } = recurring;
      const { count } = await tx.recurringQueue.updateMany({
        where: { id, drawnUntil: since },
        data: { drawnUntil: until },
      });
      if (count === 0)
        throw new AppError("conflict", "This period has its queue already, or the queue no longer recurs.");
    }
    const json = {
      filter: JSON.stringify(filter),
      policy: JSON.stringify(policy),
      strata: JSON.stringify(strata.map((stratum) => stratum.name)),
    };
    const openAfterKey = stayOpen ? newest : null;
    const created = toQueue(
      await tx.queue.create({
        data: { projectId, name, purpose, seed, size, openAfterKey, doubtOf, questions, ...json },
      }),
    );
    await insertItems(tx, created, purpose === "measure" ? items : items.slice(0, size));
    if (purpose === "measure") await drawWave(tx, created);
    const waiting = purpose === "measure" ? 0 : await markStale(tx, projectId);
    await recordAudit(tx, access, "queue.created", { queue: created.id, name, purpose, size });
    await job.setSubject(tx, created.id);
    await job.complete(tx);
    return { queue: created, waiting };
  });
  await refreshProject(projectId, { traces: isInQueue(queue.id), waiting });
  return describeQueueInFull(access, queue);
}

export const queueJob: JobDefinition<QueueDetail> = {
  name: "queue",
  permission: "queues:manage",
  describe: ({ input, subjectId }) => ({
    title: `Create the queue “${parseStored(inputSchema, input).name}”`,
    page: subjectId === null ? null : `queues/${subjectId}`,
  }),
  work: makeQueue,
};

export async function createQueue(actor: Actor, slug: string, input: unknown): Promise<QueueDetail> {
  const access = await requirePermission(actor, slug, "queues:manage");
  const { seed = randomToken(6), ...wanted } = parseInput(createQueueSchema, input);
  if (wanted.stayOpen && wanted.purpose === "measure")
    throw new AppError("invalid", "A queue that measures the judges freezes its traces, so it cannot stay open.");
  if (wanted.stayOpen) requireRepeatable(wanted.filter, "A queue that stays open", access);
  return runJob(queueJob, access, { ...wanted, seed, questions: planQuestions(access, wanted.questions) });
}
