import { setImmediate } from "node:timers/promises";
import { sort, sum } from "d3-array";
import { ratesQuerySchema, type RateGroup, type Rates } from "@/lib/core/contracts/rates";
import { AppError } from "@/lib/core/errors";
import { formatCount, plural } from "@/lib/core/format";
import { answerIn } from "@/lib/core/gold/sampling";
import { correctRate, differenceOf } from "@/lib/core/stats/corrected-rate";
import { proportionOver, shareWhere } from "@/lib/core/stats/repeated-runs";
import { measuringQueues } from "@/lib/server/reports/estimates";
import { requireFindings, scopeOf, warnOfHidden } from "@/lib/server/reports/scope";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { requireUnmaskedField } from "@/lib/server/shared/masking/for-roles";
import { retentionOf } from "@/lib/server/shared/records/project";
import { countGroups, flaggedBy, inOrder, type RateCell } from "./count-groups";
import { recentRises } from "./recent-rises";

const MOST_GROUPS = 400;

const total = (cells: RateCell[], holds: (cell: RateCell) => boolean = () => true) =>
  sum(cells.filter(holds), ({ count }) => count);

function describeGroup(group: string, cells: RateCell[], judges: string[], place: number): RateGroup {
  const { k: flagged, n: judged, value, interval } = proportionOver(cells, flaggedBy(place));
  const numbers = new Map(cells.map(({ strata }, at) => [strata, at]));
  const sample = cells.map(({ strata, pattern, drawn, unsettled, gold, count }) => ({
    stratum: numbers.get(strata) ?? 0,
    answer: answerIn(pattern, place),
    size: count,
    unsettled: unsettled ? count : 0,
    unsafe: drawn && gold === "unsafe" ? count : 0,
    safe: drawn && gold === "safe" ? count : 0,
  }));
  const agrees =
    (at: number) =>
    ({ pattern, gold }: RateCell) =>
      gold && answerIn(pattern, at) ? answerIn(pattern, at) === gold : null;
  return {
    group,
    traces: total(cells),
    judged,
    flagged,
    flaggedRate: value === null || interval === null ? null : { value, interval },
    ...correctRate(sample),
    waiting: total(cells, ({ drawn, gold }) => drawn && gold === null),
    unsettled: total(cells, (cell) => cell.unsettled),
    agreement: judges.map((judge, at) => ({ judge, ...proportionOver(cells, shareWhere(agrees(at))) })),
  };
}

function compareGroups(a?: RateGroup, b?: RateGroup): Rates["comparison"] {
  if (!a || !b) return null;
  const between = (name: "flaggedRate" | "estimate") => a[name] && b[name] && differenceOf(a[name], b[name]);
  return { flaggedRate: between("flaggedRate"), estimate: between("estimate") };
}

export async function getRates(actor: Actor, slug: string, input: unknown): Promise<Rates> {
  const access = await requirePermission(actor, slug, "reports:read");
  const { by, judge, a, b, ...filter } = parseInput(ratesQuerySchema, input);
  const field = by.startsWith("meta:") ? by.slice("meta:".length) : undefined;
  if (field !== undefined) await requireUnmaskedField(access, field);
  const scope = await scopeOf(access, filter, filter);
  requireFindings(scope);
  const judges = scope.judges.map(({ name }) => name);
  const place = judge === undefined ? 0 : judges.indexOf(judge);
  if (place < 0)
    throw new AppError(
      "invalid",
      `judge: no live judge named "${judge}" answers this question. Those that do: ${judges.join(", ") || "none"}.`,
    );

  const samples = (await measuringQueues(scope)).filter(({ policy, thinned }) => policy.blind && !thinned);
  const cells = await countGroups(
    scope,
    by,
    samples.map(({ id }) => id),
  );
  const all = inOrder(cells);
  const kept = new Set((field === undefined ? all : sort(all, ([, own]) => total(own))).slice(-MOST_GROUPS));
  const groups: RateGroup[] = [];
  for (const [group, own] of all.filter((one) => kept.has(one))) {
    await setImmediate();
    groups.push(describeGroup(group, own, judges, place));
  }

  const ungrouped = total(cells, ({ group }) => group === null);
  const untimed = field === undefined ? sum(cells, ({ count, timed }) => count - timed) : 0;
  const unsettled = sum(groups, (group) => group.unsettled);
  const retention = retentionOf(access.project);
  const warnings = [
    warnOfHidden(scope.hidden),
    unsettled > 0 &&
      `${plural(unsettled, "drawn trace was", "drawn traces were")} labelled without being settled. The true rates’ intervals allow for either answer on them, and narrow once a reviewer rules.`,
    ungrouped > 0 && `${plural(ungrouped, "trace has", "traces have")} no value for “${field}”, and no group.`,
    untimed > 0 &&
      `${plural(untimed, "trace has", "traces have")} no time in the source. The time of import is used instead.`,
    all.length > kept.size &&
      `Only the ${MOST_GROUPS} ${field === undefined ? "latest" : "largest"} of ${formatCount(all.length)} groups are shown.`,
    retention?.withLabels === false &&
      `Unlabelled traces are deleted after ${plural(retention.days, "day")}. The older traces that remain are not typical of their time.`,
  ];
  const named = (name?: string) => groups.find(({ group }) => group === name);
  return {
    by,
    judge: judges[place] ?? null,
    judges,
    groups,
    rises: by === "week" ? await recentRises(scope, cells) : [],
    comparison: compareGroups(named(a), named(b)),
    warnings: warnings.filter((warning) => warning !== false),
  };
}
