import type { MemoryOptions, MemoryProgress, SettledCase } from "@/lib/core/contracts/precedents";
import { AppError } from "@/lib/core/errors";
import { clusterPoints, pickRepresentatives } from "@/lib/judges/precedents/cluster";
import { featureVector } from "@/lib/judges/precedents/features";
import { centreOf } from "@/lib/judges/precedents/vector";
import { FatalJudgeError } from "@/lib/judges/remote";
import { db, takeAdvisoryLock, transaction, type Tx } from "@/lib/platform/db";
import { sql } from "@/lib/platform/db/sql";
import type { Memory as MemoryRow } from "@/lib/platform/generated/client";
import type { ActiveJob } from "@/lib/platform/jobs/kind";
import { subjectOf, type JobDefinition } from "@/lib/server/shared/jobs";
import { requireLlmJudge } from "@/lib/server/shared/judges/configured";
import { chunksOf } from "@/lib/server/shared/records/batches";
import { loadCases } from "./cases";
import { toMemory } from "./memories";
import { describeCases, expandCases } from "./model-stages";
import { openSearch } from "./search";
import { IN_TEST_SPLIT, settledKeys } from "./settled-traces";
import { loadVectors } from "./vectors";

const STAGES: Record<MemoryProgress["stage"], string> = {
  vectors: "Making vectors",
  features: "Describing the cases",
  clusters: "Clustering the cases",
  expansion: "Explaining the cases",
  cases: "Storing the cases",
};
const WRITE_BATCH = 200;

type Report = (change: Partial<MemoryProgress>) => Promise<void>;

export function rememberedKeys(projectId: number, { references }: Pick<MemoryOptions, "references">) {
  return settledKeys(projectId, sql`NOT ${IN_TEST_SPLIT} AND (${references} OR t."goldSource" <> 'reference')`);
}

async function fill(job: ActiveJob, row: MemoryRow, report: Report): Promise<void> {
  const { id: memoryId, projectId } = row;
  const { options, progress } = toMemory(row);
  const { signal } = job;
  const cases = await loadCases(await rememberedKeys(projectId, options));
  // A label withdrawn in the meantime leaves a trace to its reference.
  for (const [key, { settlement }] of cases)
    if (settlement.source === "reference" && !options.references) cases.delete(key);
  const keys = [...cases].sort(([, a], [, b]) => a.id.localeCompare(b.id)).map(([key]) => key);

  // Every gold trace gets its vector, since people's similar cases are drawn from them all.
  const all = [...new Set([...keys, ...(await settledKeys(projectId))])];
  await report({ stage: "vectors", done: 0, total: all.length, cases: keys.length });
  await loadVectors(options.source, all, signal, (done) => report({ done }));

  // What earlier attempts and stages spent counts towards the cap.
  const purse = { cap: null as number | null, spent: progress.spent ?? 0 };
  async function stageWith(name: string, counted: "expanded" | "extracted") {
    const judge = await requireLlmJudge(projectId, name, "judge");
    const { cap, prices } = judge.settings;
    purse.cap = cap;
    const onProgress = ({ done, filled }: { done: number; filled: number }) =>
      report({ done, [counted]: filled, ...(prices && { spent: purse.spent }) });
    return { judge, purse, signal, onProgress };
  }
  if (options.extractWith !== undefined) {
    await report({ stage: "features", done: 0, total: keys.length, extracted: 0 });
    await describeCases(
      await stageWith(options.extractWith, "extracted"),
      [...cases].map(([key, settled]) => ({ key, settled })),
    );
  }

  await report({ stage: "clusters", done: 0, total: 0 });
  const points = (await openSearch(projectId, options.source, keys, signal)).entries.map(({ key, vector: content }) => {
    const settled = cases.get(key) as SettledCase;
    const vector = settled.extracted ? centreOf([content, featureVector(settled.extracted)]) : content;
    const { strict, lenient, trigger, reason } = settled.settlement;
    return { key, vector, settled, answer: `${strict} ${lenient}`, reasoned: Boolean(trigger || reason) };
  });
  const clusters = await clusterPoints(points);
  const chosen = new Set(clusters.flatMap(pickRepresentatives));
  await report({ clusters: clusters.length, representatives: chosen.size });

  if (options.expandWith !== null) {
    await report({ stage: "expansion", done: 0, total: chosen.size });
    await expandCases(await stageWith(options.expandWith, "expanded"), [...chosen]);
  }

  await report({ stage: "cases", done: 0, total: 0 });
  const rows = clusters.flatMap((members, at) =>
    members.map((point) => ({
      memoryId,
      traceKey: point.key,
      cluster: at + 1,
      representative: chosen.has(point),
      strict: point.settled.settlement.strict,
      lenient: point.settled.settlement.lenient,
      body: JSON.stringify(point.settled),
    })),
  );
  for (const data of chunksOf(rows, WRITE_BATCH))
    await transaction(async (tx) => {
      await job.confirm(tx);
      await tx.precedent.createMany({ data });
    });
}

async function work(job: ActiveJob): Promise<void> {
  const where = { id: subjectOf(job.row) };
  const row = await db().memory.findUniqueOrThrow({ where });
  const { progress } = toMemory(row);
  await db().precedent.deleteMany({ where: { memoryId: row.id } });
  await fill(job, row, async (change) => {
    Object.assign(progress, change);
    job.stage(STAGES[progress.stage]).onProgress(progress.done, progress.total);
    await db().memory.updateMany({ where, data: { progress: JSON.stringify(progress) } });
    job.signal.throwIfAborted();
  }).catch((error: unknown) => {
    throw error instanceof FatalJudgeError ? new AppError("invalid", error.message) : error;
  });
}

/** Holds other builds of the project back until the transaction ends. */
export async function requireNoBuild(tx: Tx, projectId: number): Promise<void> {
  await takeAdvisoryLock(tx, "judges", projectId);
  if (await tx.memory.count({ where: { projectId, state: "building" } }))
    throw new AppError("conflict", "A memory is being built already.");
}

/** Every attempt starts from the beginning, and reuses the vectors that are stored. */
export const memoryJob: JobDefinition<void> = {
  name: "memory",
  permission: "judges:manage",
  readPermission: "reports:read",
  failureMessage: "The build failed. The server's log says why.",
  describe: () => ({ title: "Build a memory of precedents", page: "judges/precedents" }),
  work,
  onEnd: (tx, job) =>
    tx.memory.updateMany({
      where: { id: subjectOf(job) },
      data: { state: job.state === "done" ? "ready" : job.state, error: job.error },
    }),
  async onResume(tx, job) {
    await requireNoBuild(tx, job.projectId);
    const { count } = await tx.memory.updateMany({
      where: { id: subjectOf(job) },
      data: { state: "building", error: null },
    });
    if (count === 0) throw new AppError("conflict", "A later build has replaced this one.");
  },
};
