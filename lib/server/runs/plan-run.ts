import { z } from "zod";
import { startRunSchema, type Estimate } from "@/lib/core/contracts/judges";
import { costOf } from "@/lib/core/judging/judge-settings";
import type { VerdictStatus } from "@/lib/core/judging/verdict";
import { db } from "@/lib/platform/db";
import { empty, queryRows, sql } from "@/lib/platform/db/sql";
import { yieldToRequests } from "@/lib/platform/yield-to-requests";
import { mayHaveExplanations } from "@/lib/server/explanations/explanations";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { hasGold } from "@/lib/server/shared/answer-columns";
import { compileFilter } from "@/lib/server/shared/filters/compile-filter";
import { inSplit } from "@/lib/server/shared/filters/trait-terms";
import { parseInput } from "@/lib/server/shared/input";
import { requireJudge } from "@/lib/server/shared/judges/configured";
import type { JudgeRow } from "@/lib/server/shared/judges/versions";
import { sizedBatchesOf } from "@/lib/server/shared/records/batches";
import { leftByCheapJudge } from "./cascade-share";
import { taskOf, type Call, type Task } from "./tasks";

const ESTIMATE_SAMPLE = 200;

export type Plan = {
  judge: JudgeRow;
  scorer: JudgeRow | null;
  task: Task;
  keys: number[];
  skipped: number;
  cap: number | null;
};

async function keepNeeded(task: Task, keys: number[]): Promise<number[]> {
  const needed: number[] = [];
  for (let from = 0; from < keys.length; from += 500)
    needed.push(...(await task.prepare(keys.slice(from, from + 500))).map(({ key }) => key));
  return needed;
}

const statusRow = z.object({ key: z.number(), status: z.string().nullable(), isWanted: z.boolean() });

/** The traces come in the order of their ids, which are hashes: a sample is a fair one, and the same for each version. */
export async function planRun(access: Access, input: unknown) {
  const { filter, limit, retry, withFailed, goldFirst, ignoreCascade, ...wanted } = parseInput(startRunSchema, input);
  const judge = await requireJudge(access.project.id, wanted.judge);
  const scorer = wanted.scorer ? await requireJudge(access.project.id, wanted.scorer) : null;
  const task = await taskOf(judge, scorer);
  const { where, versions } = await compileFilter(access, filter);
  const share = scorer || ignoreCascade ? null : leftByCheapJudge(access.project, judge, versions);
  const traces = await queryRows(
    db(),
    statusRow,
    sql`
      SELECT t.key, own.status::text, ${share ?? sql`true`} AS "isWanted"
      FROM "Trace" t LEFT JOIN "Verdict" own ON own."traceKey" = t.key AND own."judgeId" = ${judge.id}
      WHERE ${where} AND ${scorer ? mayHaveExplanations(judge) : sql`true`} AND ${goldFirst ? sql`NOT ${inSplit("test")}` : sql`true`}
      ORDER BY ${goldFirst ? sql`NOT ${hasGold(access.project)},` : empty} t.id`,
  );
  const keysOf = (rows: typeof traces) => rows.map(({ key }) => key);
  const statuses: (string | null)[] = retry ? [retry] : withFailed ? [null, "failed"] : [null];
  const open = traces.filter(({ status }) => statuses.includes(status));
  const needed = scorer ? await keepNeeded(task, keysOf(traces)) : keysOf(open.filter(({ isWanted }) => isWanted));
  const leftWith = (left: VerdictStatus) =>
    statuses.includes(left) ? 0 : traces.filter(({ status }) => status === left).length;
  return {
    ...{ judge, scorer, task },
    cap: wanted.cap === undefined ? task.caller.settings.cap : wanted.cap,
    keys: needed.slice(0, limit),
    skipped: scorer ? traces.length - needed.length : leftWith("valid"),
    left: {
      failed: leftWith("failed"),
      invalid: leftWith("invalid"),
      spared: open.filter(({ isWanted }) => !isWanted).length,
    },
  };
}

export async function estimateRun(actor: Actor, slug: string, input: unknown): Promise<Estimate> {
  const { task, keys, skipped, left } = await planRun(await requirePermission(actor, slug, "judges:run"), input);
  const sample: ReturnType<Call["estimate"]>[] = [];
  for await (const batch of sizedBatchesOf(keys.slice(0, ESTIMATE_SAMPLE))) {
    for (const call of await task.prepare(batch)) {
      await yieldToRequests();
      sample.push(call.estimate());
    }
  }
  const total = (field: keyof (typeof sample)[number]) =>
    Math.round((sample.reduce((sum, tokens) => sum + Number(tokens[field]), 0) * keys.length) / (sample.length || 1));
  const { prices } = task.caller.settings;
  return {
    traces: keys.length,
    skipped,
    ...left,
    tooLong: total("tooLong"),
    inputTokens: total("input"),
    outputTokens: total("output"),
    cost: costOf(prices, total("input"), total("output")),
    worstCost: costOf(prices, total("worstInput"), total("worstOutput")),
  };
}
