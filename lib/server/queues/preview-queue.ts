import { z } from "zod";
import { previewQueueSchema, type QueuePreview } from "@/lib/core/contracts/queues";
import { allocateRound, roundSize } from "@/lib/core/gold/sampling";
import { own } from "@/lib/core/questions/answers";
import { keyOf } from "@/lib/core/questions/asked";
import { db } from "@/lib/platform/db";
import { queryRows, sql } from "@/lib/platform/db/sql";
import { randomToken } from "@/lib/platform/security/crypto";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { summaryColumn } from "@/lib/server/shared/answer-columns";
import { parseInput } from "@/lib/server/shared/input";
import { askingOf } from "@/lib/server/shared/records/asking";
import { planQuestions } from "./asked";
import { labelsWanted } from "./draw";
import { layOut } from "./lay-out";
import { definePopulation, type Population } from "./population";
import { countSpare, isSpare, trialsOf, type Trials } from "./trials";

function fillInOrder(sizes: number[], count: number): number[] {
  let left = count;
  return sizes.map((size) => {
    const taken = Math.min(size, left);
    left -= taken;
    return taken;
  });
}

const spareRow = z.object({ key: z.number(), labelCount: z.number(), ruled: z.boolean() });

/** How many of the traces that could serve for practice and checks the queue would need for itself. */
async function countSpareTaken(
  population: Population,
  trials: Trials,
  { purpose, size: wanted, policy, seed = randomToken(6) }: z.infer<typeof previewQueueSchema>,
  drawn: number[],
): Promise<number> {
  const spare = await queryRows(
    db(),
    spareRow,
    sql`
      SELECT t.key, ${trials.labels} AS "labelCount", ${summaryColumn("source", trials.subject)} = 'ruling' AS ruled
      FROM "Trace" t WHERE ${population.where} AND ${isSpare(trials)}`,
  );
  if (spare.length === 0) return 0;
  const byKey = new Map(spare.map((trace) => [trace.key, trace]));
  const { items, size } = await layOut(population, seed, wanted);
  return items.filter(({ traceKey, stratum, rank }) => {
    const trace = byKey.get(traceKey);
    if (!trace) return false;
    if (rank < (drawn[stratum] ?? 0)) return !trace.ruled && trace.labelCount < labelsWanted(policy, rank);
    // A later wave may draw it.
    return purpose === "measure" && rank < size;
  }).length;
}

const groupRow = z.object({ name: z.string(), count: z.number(), referenced: z.number(), seen: z.number() });

export async function previewQueue(actor: Actor, slug: string, input: unknown): Promise<QueuePreview> {
  const access = await requirePermission(actor, slug, "queues:manage");
  const given = parseInput(previewQueueSchema, input);
  const asked = { ...given, questions: planQuestions(access, given.questions) };
  const trials = trialsOf(access.project, asked);
  const since = own(askingOf(access.project).since, keyOf(trials.subject)) ?? 0;
  const { purpose } = asked;
  const defined = await definePopulation(access, asked);
  const { where, group, stratify } = defined;
  const groups = await queryRows(
    db(),
    groupRow,
    sql`
      SELECT ${group} AS name, count(*)::int AS count, (count(*) FILTER (WHERE ${summaryColumn("source", trials.subject)} = 'reference'))::int AS referenced, count(s."userId")::int AS seen
      FROM "Trace" t LEFT JOIN "Sight" s ON s."traceKey" = t.key AND s."userId" = ${actor.kind === "user" ? actor.id : ""} AND s.through >= ${since}
      WHERE ${where} GROUP BY 1`,
  );

  const population = groups.reduce((total, { count }) => total + count, 0);
  const size = Math.min(asked.size ?? population, population);
  const strata = stratify(new Map(groups.map(({ name, count }) => [name, count])), size);
  const drawn =
    purpose === "measure"
      ? allocateRound(
          strata.map((stratum) => ({ size: stratum.size, drawn: 0, unsafe: 0, safe: 0 })),
          roundSize(0, size),
        )
      : fillInOrder(
          strata.map((stratum) => stratum.size),
          size,
        );
  return {
    population,
    size,
    strata: strata.map((stratum, at) => ({
      name: stratum.name,
      size: stratum.size,
      drawn: drawn[at] ?? 0,
      probability: purpose === "measure" ? (drawn[at] ?? 0) / stratum.size : null,
    })),
    withReferenceGold: groups.reduce((total, { referenced }) => total + referenced, 0),
    seenByYou: groups.reduce((total, { seen }) => total + seen, 0),
    settled: Math.max(0, (await countSpare(db(), trials)) - (await countSpareTaken(defined, trials, asked, drawn))),
  };
}
