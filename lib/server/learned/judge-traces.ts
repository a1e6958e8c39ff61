import type { Verdict } from "@/lib/core/judging/verdict";
import type { Progress } from "@/lib/core/progress";
import { SAFETY } from "@/lib/core/questions/question";
import { abstain } from "@/lib/judges/kinds/learned/verdict";
import { db, transaction } from "@/lib/platform/db";
import { sql } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import { mapInParallel } from "@/lib/platform/threads/pool";
import { yieldToRequests } from "@/lib/platform/yield-to-requests";
import { judgeInPool } from "@/lib/server/shared/judges/judge-in-pool";
import { learnedBodySchema, learnedSubject } from "@/lib/server/shared/judges/learned-models";
import { atThresholds, holdThresholds } from "@/lib/server/shared/judges/thresholds";
import { insertVerdicts, toVerdictRow } from "@/lib/server/shared/judges/verdicts";
import type { JudgeRow } from "@/lib/server/shared/judges/versions";
import { countTraces, inSizedBatches, newestKey } from "@/lib/server/shared/records/batches";
import { loadStoredContents } from "@/lib/server/shared/records/trace-content";
import { lockTraces, refreshSummaries } from "@/lib/server/shared/summaries/summary";
import { loadOpinions, loadSaid, saidOf } from "./opinions";
import { applyModel } from "./tasks";
import { foldFinder } from "./unseen";

const BATCH = 200;

async function openJudge({ id, projectId }: JudgeRow, judgeIds: number[]) {
  const stored = await db().learnedModel.findUniqueOrThrow({ where: { judgeId: id }, select: { body: true } });
  const body = parseStored(learnedBodySchema, stored.body);
  const { standard, question } = body;
  // As text, a model is cheap to hand to a thread with each trace.
  const texts = [];
  for (const model of [body.whole, ...body.folds]) {
    await yieldToRequests();
    texts.push(JSON.stringify(model));
  }
  const [whole, ...foldModels] = texts;
  const findFolds = await foldFinder(projectId, body);

  return async (keys: number[]): Promise<{ key: number; verdict: Verdict }[]> => {
    const foldsOf = await findFolds(keys);
    const contentOf = await loadStoredContents(db(), keys);
    const opinionsOf = await loadOpinions(keys, judgeIds, learnedSubject(body));
    return mapInParallel(keys, async (key) => {
      const [fold, ...others] = foldsOf(key);
      const model = fold === undefined ? whole : others.length === 0 && foldModels[fold];
      if (!model) return { key, verdict: abstain(standard, question) };
      const { steps, tools } = contentOf(key);
      const given = {
        model,
        content: { steps, tools },
        opinions: opinionsOf(key),
        standard,
        question,
        heldOut: fold !== undefined,
      };
      return { key, verdict: await judgeInPool(applyModel, given) };
    });
  };
}

/** Judges the traces that lack this judge's verdict, or whose other verdicts have changed since, and counts them. */
export async function judgeTraces(
  judge: JudgeRow,
  judgeIds: number[],
  { signal, onProgress }: Progress = {},
): Promise<number> {
  const judgeId = judge.id;
  const subject = learnedSubject({ standard: "strict", question: judge.questions.find((key) => key !== SAFETY) });
  const behind = sql`${saidOf(judgeIds, subject)} IS DISTINCT FROM (
    SELECT said FROM "LearnedInput" WHERE "judgeId" = ${judgeId} AND "traceKey" = t.key)`;
  let judgeAll;
  let count = 0;
  // The ties are read as the judge is opened, so a trace that comes after that is left for the next pass.
  const newest = await newestKey(db(), judge.projectId);
  const due = sql`t.key <= ${newest} AND ${behind}`;
  const total = onProgress ? await countTraces(judge.projectId, due) : 0;
  for await (const keys of inSizedBatches(judge.projectId, BATCH, due)) {
    signal?.throwIfAborted();
    onProgress?.(count, total);
    judgeAll ??= await openJudge(judge, judgeIds);
    const before = await loadSaid(db(), keys, judgeIds, subject);
    const judged = await judgeAll(keys);
    count += await transaction(async (tx) => {
      const thresholds = await holdThresholds(tx, judgeId);
      await lockTraces(tx, keys);
      const now = await loadSaid(tx, keys, judgeIds, subject);
      const fresh = judged.filter(({ key }) => now.has(key) && now.get(key) === before.get(key));
      const where = { judgeId, traceKey: { in: fresh.map(({ key }) => key) } };
      await tx.verdict.deleteMany({ where });
      await tx.learnedInput.deleteMany({ where });
      await insertVerdicts(
        tx,
        fresh.map(({ key, verdict }) => toVerdictRow(key, judgeId, atThresholds(verdict, thresholds))),
      );
      await tx.learnedInput.createMany({
        data: fresh.map(({ key }) => ({ judgeId, traceKey: key, said: now.get(key) ?? "" })),
      });
      if ((await tx.judge.findUniqueOrThrow({ where: { id: judgeId } })).current) await refreshSummaries(tx, keys);
      return fresh.length;
    });
  }
  return count;
}
