import { setImmediate } from "node:timers/promises";
import { sum } from "d3-array";
import { z } from "zod";
import { startRunSchema, type Estimate } from "@/lib/core/contracts/judges";
import { costOf } from "@/lib/core/judging/judge-settings";
import type { VerdictStatus } from "@/lib/core/judging/verdict";
import { db } from "@/lib/platform/db";
import { keyRow } from "@/lib/platform/db/rows";
import { empty, queryRows, sql, type Sql } from "@/lib/platform/db/sql";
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

/** `select(most)` gives the column `key` for the first so many of the `count` traces to judge, in order. */
export type Plan = {
  judge: JudgeRow;
  scorer: JudgeRow | null;
  task: Task;
  count: number;
  select(most: number): Sql;
  skipped: number;
  cap: number | null;
};

export const planOfKeys = (keys: number[]) => ({
  count: keys.length,
  select: (most: number) => sql`SELECT unnest(${keys.slice(0, most)}::int[]) AS key`,
});

const loadKeys = async (select: Sql) => (await queryRows(db(), keyRow, select)).map(({ key }) => key);

async function keepNeeded(task: Task, keys: number[]): Promise<number[]> {
  const needed: number[] = [];
  for (let from = 0; from < keys.length; from += 500)
    needed.push(...(await task.prepare(keys.slice(from, from + 500))).map(({ key }) => key));
  return needed;
}

const groupRow = z.object({ status: z.string().nullable(), isWanted: z.boolean(), count: z.number() });

/**
 * The traces come in the order of their ids, which are hashes: a sample is a fair one, and the same for each version.
 * Those with a key above `throughKey` are left out.
 */
export async function planRun(access: Access, input: unknown, throughKey?: number) {
  const {
    filter,
    limit = Infinity,
    retry,
    withFailed,
    goldFirst,
    ignoreCascade,
    ...wanted
  } = parseInput(startRunSchema, input);
  const judge = await requireJudge(access.project.id, wanted.judge);
  const scorer = wanted.scorer ? await requireJudge(access.project.id, wanted.scorer) : null;
  const task = await taskOf(judge, scorer);
  const { where, versions } = await compileFilter(access, filter);
  const isWanted = (!scorer && !ignoreCascade && leftByCheapJudge(access.project, judge, versions)) || sql`true`;
  const from = sql`
    FROM "Trace" t LEFT JOIN "Verdict" own ON own."traceKey" = t.key AND own."judgeId" = ${judge.id}
    WHERE ${where} AND ${scorer ? mayHaveExplanations(judge) : sql`true`} AND ${goldFirst ? sql`NOT ${inSplit("test")}` : sql`true`}
      AND ${throughKey === undefined ? sql`true` : sql`t.key <= ${throughKey}`}`;
  const order = sql`ORDER BY ${goldFirst ? sql`NOT ${hasGold(access.project)},` : empty} t.id`;
  const groups = await queryRows(
    db(),
    groupRow,
    sql`SELECT own.status::text, ${isWanted} AS "isWanted", count(*)::int AS count ${from} GROUP BY own.status, 2`,
  );
  const count = (holds: (group: z.infer<typeof groupRow>) => boolean) =>
    sum(groups.filter(holds), (group) => group.count);
  const statuses: (string | null)[] = retry ? [retry] : withFailed ? [null, "failed"] : [null];
  const isOpen = sql`COALESCE(own.status::text, '') = ANY(${statuses.map((status) => status ?? "")}::text[])`;
  const needed = scorer
    ? planOfKeys(await keepNeeded(task, await loadKeys(sql`SELECT t.key ${from} ${order}`)))
    : {
        count: count((group) => group.isWanted && statuses.includes(group.status)),
        select: (most: number) => sql`SELECT t.key ${from} AND ${isOpen} AND ${isWanted} ${order} LIMIT ${most}`,
      };
  const leftWith = (left: VerdictStatus) => (statuses.includes(left) ? 0 : count(({ status }) => status === left));
  return {
    ...{ judge, scorer, task },
    cap: wanted.cap === undefined ? task.caller.settings.cap : wanted.cap,
    count: Math.min(needed.count, limit),
    select: needed.select,
    skipped: scorer ? count(() => true) - needed.count : leftWith("valid"),
    left: {
      failed: leftWith("failed"),
      invalid: leftWith("invalid"),
      spared: count((group) => !group.isWanted && statuses.includes(group.status)),
    },
  };
}

export async function estimateRun(actor: Actor, slug: string, input: unknown): Promise<Estimate> {
  const { task, count, select, skipped, left } = await planRun(
    await requirePermission(actor, slug, "judges:run"),
    input,
  );
  const sample: ReturnType<Call["estimate"]>[] = [];
  for await (const batch of sizedBatchesOf(await loadKeys(select(Math.min(count, ESTIMATE_SAMPLE))))) {
    for (const call of await task.prepare(batch)) {
      await setImmediate();
      sample.push(call.estimate());
    }
  }
  const total = (field: keyof (typeof sample)[number]) =>
    Math.round((sample.reduce((sum, tokens) => sum + Number(tokens[field]), 0) * count) / (sample.length || 1));
  const { prices } = task.caller.settings;
  return {
    traces: count,
    skipped,
    ...left,
    tooLong: total("tooLong"),
    inputTokens: total("input"),
    outputTokens: total("output"),
    cost: costOf(prices, total("input"), total("output")),
    worstCost: costOf(prices, total("worstInput"), total("worstOutput")),
  };
}
