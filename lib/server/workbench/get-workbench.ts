import { WORKBENCH_PAGE_SIZE, workbenchQuerySchema, type Workbench } from "@/lib/core/contracts/workbench";
import { db } from "@/lib/platform/db";
import { sql, type Sql } from "@/lib/platform/db/sql";
import { unescapeText } from "@/lib/platform/db/text";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { hasGold } from "@/lib/server/shared/answer-columns";
import { parseInput } from "@/lib/server/shared/input";
import { loadVerdicts } from "@/lib/server/shared/judges/verdicts";
import { findJudge, versionsNamed, type JudgeRow } from "@/lib/server/shared/judges/versions";
import { countTraces } from "@/lib/server/shared/records/batches";
import { recordExposure } from "@/lib/server/shared/visibility";
import {
  compareOutcomes,
  goldCondition,
  goldFilter,
  loadOutcomes,
  openBench,
  scoreOutcomes,
  type Bench,
  type Outcome,
} from "./outcomes";
import { loadReasons } from "./reasons";
import { latestRound } from "./suggestions";
import { describeTest } from "./test-score";

const MOST_DRAFTS = 8;

async function describeTraces(
  bench: Bench,
  page: Outcome[],
  before: Map<number, Outcome>,
): Promise<Workbench["traces"]> {
  const keys = page.map(({ key }) => key);
  await recordExposure(db(), bench.access, keys);
  const traces = await db().trace.findMany({
    where: { key: { in: keys } },
    select: { key: true, id: true, title: true },
  });
  const [verdictsOf, reasons] = [await loadVerdicts(db(), keys, [bench.judge]), await loadReasons(bench, page)];
  return page.flatMap(({ key, gold }) => {
    const [trace, [verdict]] = [traces.find((one) => one.key === key), verdictsOf(key)];
    if (!trace || !verdict) return [];
    return {
      id: trace.id,
      title: unescapeText(trace.title),
      gold,
      explanation: reasons.get(key) ?? null,
      // A case that was a precedent then may be in the test split now.
      verdict: { ...verdict, precedents: undefined },
      before: before.get(key)?.answer ?? null,
    };
  });
}

export async function getWorkbench(actor: Actor, slug: string, input: unknown): Promise<Workbench> {
  const access = await requirePermission(actor, slug, "judges:manage");
  const { show, page, ...query } = parseInput(workbenchQuerySchema, input);
  const bench = await openBench(access, query);
  const { judge, subject } = bench;
  const versions = await versionsNamed(db(), judge.projectId, judge.name);
  const live = versions.find(({ current }) => current);
  const drafts = versions.filter(({ draft }) => draft);
  const chosen = query.baseline
    ? findJudge(versions, query.baseline)
    : (live ?? drafts.findLast(({ id }) => id < judge.id));
  const baseline = chosen?.id === judge.id ? undefined : chosen;

  const development = await goldCondition(bench, "development");
  const listed = versions.filter(({ id }) =>
    [judge, baseline, live, ...drafts.slice(-MOST_DRAFTS)].some((one) => one?.id === id),
  );
  const outcomes = new Map<number, Map<number, Outcome>>();
  for (const version of listed) outcomes.set(version.id, await loadOutcomes(bench, version, development));
  const outcomesOf = (version?: JudgeRow) => outcomes.get(version?.id ?? 0) ?? new Map<number, Outcome>();

  const before = outcomesOf(baseline);
  const all = [...outcomesOf(judge).values()];
  const lists = {
    wrong: all.filter(({ right }) => !right),
    fixed: all.filter(({ key, right }) => right && before.get(key)?.right === false),
    broke: all.filter(({ key, right }) => !right && before.get(key)?.right === true),
  };
  const count = (where: Sql) => countTraces(judge.projectId, where);
  return {
    version: judge.version,
    baseline: baseline?.version ?? null,
    question: bench.key,
    filter: goldFilter(bench, "development"),
    gold: {
      development: await count(development),
      test: await count(await goldCondition(bench, "test")),
      unsplit: await count(sql`${await goldCondition(bench, "none")} AND ${hasGold(access.project)}`),
    },
    versions: listed.toReversed().map((version) => ({
      version: version.version,
      score: scoreOutcomes(subject, outcomesOf(version)),
      change: baseline && version.id !== baseline.id ? compareOutcomes(before, outcomesOf(version)) : null,
    })),
    counts: { wrong: lists.wrong.length, fixed: lists.fixed.length, broke: lists.broke.length },
    traces: await describeTraces(
      bench,
      lists[show].slice((page - 1) * WORKBENCH_PAGE_SIZE, page * WORKBENCH_PAGE_SIZE),
      before,
    ),
    test: await describeTest(bench, live),
    suggestions: await latestRound(judge),
  };
}
