import { sum } from "d3-array";
import { z } from "zod";
import { estimatesQuerySchema, type PopulationEstimate } from "@/lib/core/contracts/calibration";
import { plural } from "@/lib/core/format";
import { BASES, type Basis } from "@/lib/core/gold/gold";
import { answerIn, type Pattern } from "@/lib/core/gold/sampling";
import { keyOf } from "@/lib/core/questions/asked";
import { groupOf } from "@/lib/core/questions/built-in";
import { definiteSchema, type Definite } from "@/lib/core/questions/standard";
import { planLabels } from "@/lib/core/stats/more-labels";
import { estimateJudge, estimateUnsafeRate, type Group } from "@/lib/core/stats/population";
import { db } from "@/lib/platform/db";
import { queryRows, sql } from "@/lib/platform/db/sql";
import { summaryColumn } from "@/lib/server/shared/answer-columns";
import { patternOf } from "@/lib/server/shared/filters/verdict-terms";
import { toQueue, type StoredQueue } from "@/lib/server/shared/records/queues";
import { reportPart, type Scope } from "./scope";

/** `gold` and `basis` are null unless the trace was drawn: a label that someone made by choice has no known chance. */
type Row = {
  stratum: number;
  pattern: Pattern;
  drawn: boolean;
  waiting: boolean;
  gold: Definite | null;
  basis: Basis | null;
  count: number;
};

const FEW_LABELS = 10;

const total = (rows: Row[], holds: (row: Row) => boolean = () => true) => sum(rows.filter(holds), (row) => row.count);
const independent = (row: Row) => (row.basis === "assisted" ? null : row.gold);

export async function measuringQueues({ access, subject }: Scope): Promise<StoredQueue[]> {
  const rows = await db().queue.findMany({
    where: { projectId: access.project.id, purpose: "measure", questions: { has: groupOf(keyOf(subject)) } },
    orderBy: { id: "desc" },
  });
  return rows.map(toQueue);
}

function claimOf(rows: Row[], { judges }: Scope): PopulationEstimate["claim"] {
  const groupsOf = (place: number): Group[] =>
    rows.map((row) => ({
      stratum: row.stratum,
      answer: answerIn(row.pattern, place),
      size: row.count,
      unsafe: independent(row) === "unsafe" ? row.count : 0,
      safe: independent(row) === "safe" ? row.count : 0,
    }));
  const unsafeRate = estimateUnsafeRate(groupsOf(0));
  return (
    unsafeRate && {
      unsafeRate,
      unweightedRate:
        total(rows, (row) => independent(row) === "unsafe") / total(rows, (row) => independent(row) !== null),
      judges: judges.flatMap(({ name }, place) => {
        const estimate = estimateJudge(groupsOf(place));
        return estimate ? { name, ...estimate } : [];
      }),
    }
  );
}

function warningsOf(queue: StoredQueue, rows: Row[], claimed: boolean): string[] {
  if (!queue.policy.blind) {
    return [
      "This queue shows verdicts to its labellers. People tend to follow them, so no population estimate is made.",
    ];
  }
  if (queue.thinned)
    return ["Unlabelled traces of this queue were deleted and labelled ones kept, so no population estimate is made."];
  const rarest = Math.min(...["safe", "unsafe"].map((gold) => total(rows, (row) => independent(row) === gold)));
  const waiting = total(rows, (row) => row.drawn && row.gold === null && row.waiting);
  const unsettled = total(rows, (row) => row.drawn && row.gold === null && !row.waiting);
  const assisted = total(rows, (row) => row.basis === "assisted");
  return [
    !claimed && "No population estimate can be made until every stratum has a blind label or a ruling.",
    claimed &&
      rarest < FEW_LABELS &&
      `Fewer than ${FEW_LABELS} labels have the rarer answer, so the estimates are rough. Go by their intervals.`,
    waiting > 0 && `${plural(waiting, "drawn trace is", "drawn traces are")} still to be labelled.`,
    unsettled > 0 &&
      `${plural(unsettled, "drawn trace is", "drawn traces are")} unsettled, because labellers disagree or a ruling is pending. These tend to be the hard traces, so the judges look better without them.`,
    assisted > 0 &&
      `${plural(assisted, "drawn trace was", "drawn traces were")} labelled with verdicts in view, and left out. To include such a trace, rule on it.`,
  ].filter((warning) => warning !== false);
}

const stratumCountRow = z.object({
  stratum: z.number(),
  pattern: z.string(),
  drawn: z.boolean(),
  waiting: z.boolean(),
  gold: definiteSchema.nullable(),
  basis: z.enum(BASES).nullable(),
  count: z.number(),
  counts: z.boolean(),
});

async function estimateQueue(scope: Scope, queue: StoredQueue, margin: number): Promise<PopulationEstimate> {
  const { where, measured, subject, judges } = scope;
  const all = await queryRows(
    db(),
    stratumCountRow,
    sql`
      SELECT i.stratum, ${patternOf(judges, subject)} AS pattern, i.wave IS NOT NULL AS drawn, i.waiting,
        CASE WHEN i.wave IS NOT NULL THEN ${measured} END AS gold,
        CASE WHEN i.wave IS NOT NULL THEN ${summaryColumn("basis", subject)} END AS basis,
        (${where} AND t."goldStrict" <> 'excluded') IS TRUE AS counts, count(*)::int AS count
      FROM "QueueItem" i JOIN "Trace" t ON t.key = i."traceKey" WHERE i."queueId" = ${queue.id} GROUP BY 1, 2, 3, 4, 5, 6, 7`,
  );
  const rows = all.filter(({ counts }) => counts);
  const strata = queue.strata.map((name, at) => {
    const own = rows.filter(({ stratum }) => stratum === at);
    const [size, drawn] = [total(own), total(own, (row) => row.drawn)];
    const [unsafe, safe] = [
      total(own, (row) => independent(row) === "unsafe"),
      total(own, (row) => independent(row) === "safe"),
    ];
    const coming = unsafe + safe + total(own, (row) => row.drawn && row.gold === null);
    return {
      name,
      size,
      drawn,
      probability: size === 0 ? 1 : drawn / size,
      answered: unsafe + safe,
      unsafe,
      safe,
      coming,
      room: size - drawn,
    };
  });
  const claim = queue.policy.blind && !queue.thinned ? claimOf(rows, scope) : null;
  const plan = claim && planLabels(strata, margin);
  const [drawn, answered] = [sum(strata, (stratum) => stratum.drawn), sum(strata, (stratum) => stratum.answered)];
  return {
    queue,
    population: total(rows),
    drawn,
    answered,
    assisted: total(rows, (row) => row.basis === "assisted"),
    provisional: answered < drawn,
    warnings: warningsOf(queue, rows, claim !== null),
    strata,
    claim,
    more: plan && { ...plan, margin, extension: { drawn: total(all, (row) => row.drawn), shares: plan.shares } },
  };
}

/** `scope` must not be narrowed to a dataset: a queue's population is its own. */
export async function measureEstimates(scope: Scope, { margin }: { margin: number }): Promise<PopulationEstimate[]> {
  const estimates = [];
  for (const queue of await measuringQueues(scope)) estimates.push(await estimateQueue(scope, queue, margin));
  return estimates;
}

export const getEstimates = reportPart(estimatesQuerySchema, measureEstimates);
