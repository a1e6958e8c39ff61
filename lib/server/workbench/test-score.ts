import type { Run } from "@/lib/core/contracts/judges";
import { revealTestSchema, type Workbench } from "@/lib/core/contracts/workbench";
import { AppError } from "@/lib/core/errors";
import { canonicalJson } from "@/lib/core/json";
import { db, transaction } from "@/lib/platform/db";
import { startRun } from "@/lib/server/runs/start-run";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { thresholdsOf } from "@/lib/server/shared/judges/thresholds";
import type { JudgeRow } from "@/lib/server/shared/judges/versions";
import { countTraces } from "@/lib/server/shared/records/batches";
import {
  compareOutcomes,
  goldCondition,
  goldFilter,
  loadOutcomes,
  openBench,
  scoreOutcomes,
  type Bench,
} from "./outcomes";

function lookAt({ judge, key }: Bench) {
  const { threshold, cutoffs } = thresholdsOf(judge);
  return { judgeId: judge.id, question: key, thresholds: canonicalJson({ threshold, cutoffs }) };
}

export async function describeTest(bench: Bench, live: JudgeRow | undefined): Promise<Workbench["test"]> {
  const { judge, subject } = bench;
  const looks = await db().testLook.count({ where: { judge: { projectId: judge.projectId } } });
  if ((await db().testLook.count({ where: lookAt(bench) })) === 0) return { looks, score: null, change: null };
  const where = await goldCondition(bench, "test");
  const outcomes = await loadOutcomes(bench, judge, where);
  return {
    looks,
    score: scoreOutcomes(subject, outcomes),
    change: live && live.id !== judge.id ? compareOutcomes(await loadOutcomes(bench, live, where), outcomes) : null,
  };
}

/** Has the version judge the test gold that it has not, and counts one more look unless this one was had before. */
export async function revealTestScore(actor: Actor, slug: string, input: unknown): Promise<Run> {
  const access = await requirePermission(actor, slug, "judges:manage");
  const bench = await openBench(access, parseInput(revealTestSchema, input));
  const { name, version } = bench.judge;
  if ((await countTraces(access.project.id, await goldCondition(bench, "test"))) === 0)
    throw new AppError("invalid", "The test split has no gold for this question.");
  const run = await startRun(actor, slug, {
    judge: `${name}@${version}`,
    filter: goldFilter(bench, "test"),
    withFailed: true,
    ignoreCascade: true,
  });
  await transaction(async (tx) => {
    const { count } = await tx.testLook.createMany({ data: [lookAt(bench)], skipDuplicates: true });
    if (count > 0) await recordAudit(tx, access, "judge.tested", { judge: name, version, question: bench.key });
  });
  return run;
}
