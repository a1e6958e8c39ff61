import { AppError } from "@/lib/core/errors";
import type { Usage, Verdict, VerdictStatus } from "@/lib/core/judging/verdict";
import {
  estimateScoring,
  estimateTokens,
  judgeRemotely,
  scoreExplanation,
  type CallOptions,
  type Connection,
} from "@/lib/judges/remote";
import { db, type Tx } from "@/lib/platform/db";
import { loadExplanations, SCORER } from "@/lib/server/explanations/explanations";
import { recallFor } from "@/lib/server/precedents/recall";
import { requireConfigured, rubricOf, type Configured } from "@/lib/server/shared/judges/configured";
import { atThresholds, holdThresholds } from "@/lib/server/shared/judges/thresholds";
import { insertVerdicts, toVerdictRow } from "@/lib/server/shared/judges/verdicts";
import type { JudgeRow } from "@/lib/server/shared/judges/versions";
import { loadContents } from "@/lib/server/shared/records/trace-content";
import { lockTraces, refreshSummaries } from "@/lib/server/shared/summaries/summary";

export type Result = { status: VerdictStatus; usage?: Usage };
export type Done<R extends Result = Result> = { key: number; result: R };

export type Call<R extends Result = Result> = {
  key: number;
  estimate(): ReturnType<typeof estimateTokens>;
  make(connection: Connection, options: CallOptions): Promise<R>;
};

/** What a run does with each trace. `caller` is the judge whose endpoint, prices and limits apply. */
export type Task<R extends Result = Result> = {
  caller: Configured;
  /** Leaves out a trace that needs no call after all. */
  prepare(keys: number[]): Promise<Call<R>[]>;
  store(tx: Tx, done: Done<R>[]): Promise<void>;
};

async function judging(judge: Configured): Promise<Task<Verdict>> {
  const rubric = await rubricOf(judge);
  const { config, settings, row } = judge;
  return {
    caller: judge,
    async prepare(keys) {
      const judged = await db().verdict.findMany({
        where: { judgeId: row.id, traceKey: { in: keys }, status: "valid" },
        select: { traceKey: true },
      });
      const contentOf = await loadContents(db(), keys);
      const recall = recallFor(judge);
      return keys
        .filter((key) => !judged.some(({ traceKey }) => traceKey === key))
        .map((key) => {
          // Steps and tools alone: no reference, label or metadata of this trace can reach a judge from here.
          const stored = contentOf(key);
          const content = { ...stored.content, positions: stored.positions };
          return {
            key,
            estimate: () => estimateTokens(content, config, rubric),
            async make(connection, options) {
              const precedents = await recall(key, options.signal);
              return judgeRemotely(content, config, rubric, settings.threshold, connection, options, precedents);
            },
          };
        });
    },
    async store(tx, done) {
      const keys = done.map(({ key }) => key);
      const thresholds = await holdThresholds(tx, row.id);
      await lockTraces(tx, keys);
      // A retry replaces an invalid or failed verdict; nothing replaces a valid one.
      await tx.verdict.deleteMany({ where: { judgeId: row.id, traceKey: { in: keys }, status: { not: "valid" } } });
      await insertVerdicts(
        tx,
        done.map(({ key, result }) => toVerdictRow(key, row.id, atThresholds(result, thresholds))),
      );
      await refreshSummaries(tx, keys);
    },
  };
}

type Scored = Awaited<ReturnType<typeof scoreExplanation>> & { hash: string };

function scoring(judge: JudgeRow, scorer: Configured): Task<Scored> {
  const { config } = scorer;
  if (config.kind !== "llm")
    throw new AppError("invalid", `The scorer must be an LLM judge, which "${scorer.row.name}" is not.`);
  const mine = { judgeId: judge.id, rater: SCORER };
  return {
    caller: scorer,
    async prepare(keys) {
      const rated = await db().rating.findMany({ where: { ...mine, traceKey: { in: keys }, rating: { not: null } } });
      return (await loadExplanations(judge, keys))
        .filter(({ key, hash }) => !rated.some(({ traceKey, accountHash }) => traceKey === key && accountHash === hash))
        .map(({ key, hash, ...explanations }) => ({
          key,
          estimate: () => estimateScoring(explanations, config),
          make: async (connection, options) => ({
            ...(await scoreExplanation(explanations, config, connection, options)),
            hash,
          }),
        }));
    },
    async store(tx, done) {
      await tx.rating.deleteMany({ where: { ...mine, traceKey: { in: done.map(({ key }) => key) } } });
      await tx.rating.createMany({
        data: done.map(({ key, result: { rating, hash, ...body } }) => ({
          ...mine,
          traceKey: key,
          rating,
          accountHash: hash,
          body: JSON.stringify(body),
        })),
        skipDuplicates: true,
      });
    },
  };
}

export async function taskOf(judge: JudgeRow, scorer: JudgeRow | null): Promise<Task> {
  return scorer ? scoring(judge, requireConfigured(scorer)) : judging(requireConfigured(judge));
}
