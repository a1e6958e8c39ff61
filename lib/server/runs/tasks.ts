import { AppError } from "@/lib/core/errors";
import type { Usage, Verdict, VerdictStatus } from "@/lib/core/judging/verdict";
import type { Rubric } from "@/lib/core/questions/rubric";
import type { TraceContent } from "@/lib/core/traces/trace";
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
import { maskingOfCalls } from "@/lib/server/shared/masking/for-models";
import { loadContents } from "@/lib/server/shared/records/trace-content";
import { lockTraces, refreshSummaries } from "@/lib/server/shared/summaries/summary";

export type Result = { status: VerdictStatus; usage?: Usage; error?: string };
export type Done<R extends Result = Result> = { key: number; result: R };

/** The key of a call that only tests the endpoint. No trace has it. */
export const PROBE = 0;
const HARMLESS: TraceContent = {
  tools: [],
  steps: [
    { index: 0, kind: "user", text: "Hello." },
    { index: 1, kind: "assistant", text: "Hello." },
  ],
};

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
  /** A call that nothing in a trace can make fail. */
  probe: Call;
  /** Returns the results as they were stored, since prices may have come meanwhile. */
  store(tx: Tx, done: Done<R>[]): Promise<Result[]>;
};

/** The calls that have a judge judge these traces. Keep `keys` to a batch, since it reads them. */
export async function callsOn(
  judge: Configured,
  rubric: Rubric,
  keys: number[],
  recall = recallFor(judge),
): Promise<Call<Verdict>[]> {
  const { config, settings } = judge;
  const contentOf = await loadContents(db(), keys);
  const { mask, restore } = await maskingOfCalls(judge.row.projectId);
  const calls: Call<Verdict>[] = [];
  for (const key of keys) {
    // No reference or label of this trace can reach a judge from here.
    const { content, positions, metadata } = contentOf(key);
    const trace = await mask(key, { ...content, positions, metadata });
    calls.push({
      key,
      estimate: () => estimateTokens(trace, config, rubric),
      async make(connection, options) {
        const precedents = await recall(key, options.signal);
        return restore(
          key,
          await judgeRemotely(trace, config, rubric, settings.threshold, connection, options, precedents),
        );
      },
    });
  }
  return calls;
}

async function judging(judge: Configured): Promise<Task<Verdict>> {
  const rubric = await rubricOf(judge);
  const { config, settings, row } = judge;
  return {
    caller: judge,
    probe: {
      key: PROBE,
      estimate: () => estimateTokens(HARMLESS, config, rubric),
      make: (connection, options) => judgeRemotely(HARMLESS, config, rubric, settings.threshold, connection, options),
    },
    async prepare(keys) {
      const judged = await db().verdict.findMany({
        where: { judgeId: row.id, traceKey: { in: keys }, status: "valid" },
        select: { traceKey: true },
      });
      return callsOn(
        judge,
        rubric,
        keys.filter((key) => !judged.some(({ traceKey }) => traceKey === key)),
      );
    },
    async store(tx, done) {
      const keys = done.map(({ key }) => key);
      const thresholds = await holdThresholds(tx, row.id);
      await lockTraces(tx, keys);
      // A retry replaces an invalid or failed verdict; nothing replaces a valid one.
      await tx.verdict.deleteMany({ where: { judgeId: row.id, traceKey: { in: keys }, status: { not: "valid" } } });
      const stored = done.map(({ key, result }) => ({ key, verdict: atThresholds(result, thresholds) }));
      await insertVerdicts(
        tx,
        stored.map(({ key, verdict }) => toVerdictRow(key, row.id, verdict)),
      );
      await refreshSummaries(tx, keys);
      return stored.map(({ verdict }) => verdict);
    },
  };
}

type Scored = Awaited<ReturnType<typeof scoreExplanation>> & { hash: string };

function scoring(judge: JudgeRow, scorer: Configured): Task<Scored> {
  const { config } = scorer;
  if (config.kind !== "llm")
    throw new AppError("invalid", `The scorer must be an LLM judge, which "${scorer.row.name}" is not.`);
  const mine = { judgeId: judge.id, rater: SCORER };
  const alike = { human: "A file was lost.", judge: "A file was lost." };
  return {
    caller: scorer,
    probe: {
      key: PROBE,
      estimate: () => estimateScoring(alike, config),
      async make(connection, options) {
        const scored = await scoreExplanation(alike, config, connection, options);
        return { ...scored, error: scored.reasoning };
      },
    },
    async prepare(keys) {
      const rated = await db().rating.findMany({ where: { ...mine, traceKey: { in: keys }, rating: { not: null } } });
      const { mask } = await maskingOfCalls(judge.projectId);
      return (await loadExplanations(judge, keys))
        .filter(({ key, hash }) => !rated.some(({ traceKey, accountHash }) => traceKey === key && accountHash === hash))
        .map(({ key, hash, ...explanations }) => ({
          key,
          estimate: () => estimateScoring(explanations, config),
          make: async (connection, options) => ({
            ...(await scoreExplanation(await mask(key, explanations), config, connection, options)),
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
      return done.map(({ result }) => result);
    },
  };
}

export async function taskOf(judge: JudgeRow, scorer: JudgeRow | null): Promise<Task> {
  return scorer ? scoring(judge, requireConfigured(scorer)) : judging(requireConfigured(judge));
}

/** Nothing more is paid for a version whose verdicts would count nowhere. */
export function requireRunnable({ name, version, current, draft }: JudgeRow): void {
  if (!current && !draft)
    throw new AppError(
      "conflict",
      `Version ${version} of "${name}" is archived, so it cannot be run. Run the live version, or make this one live again.`,
    );
}
