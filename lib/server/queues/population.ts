import { z } from "zod";
import { AppError } from "@/lib/core/errors";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { buildStrata, describeStratum } from "@/lib/core/gold/sampling";
import { sideWords } from "@/lib/core/questions/answer-words";
import { queryRows, sql, type Sql, type SqlClient } from "@/lib/platform/db/sql";
import type { QueuePurpose } from "@/lib/platform/generated/client";
import type { Access } from "@/lib/server/shared/access/permissions";
import { answerColumn, summaryColumn } from "@/lib/server/shared/answer-columns";
import { compileFilter } from "@/lib/server/shared/filters/compile-filter";
import { IS_PAIR } from "@/lib/server/shared/filters/trait-terms";
import { patternOf } from "@/lib/server/shared/filters/verdict-terms";
import { requireLearned } from "@/lib/server/shared/judges/learned-models";
import { answering } from "@/lib/server/shared/judges/versions";
import { isRuledOn } from "@/lib/server/shared/records/rulings";
import { queueSubject } from "./asked";

const LOW_CONFIDENCE = 0.6;

/** The order in which a queue that resolves doubt serves its traces. */
const DOUBTS = [
  "Judges disagree",
  "The gate asks for human review",
  "A judge is unsure, or failed",
  "Low confidence, or scores apart",
  "No sign of doubt",
];

/** The same, where a learned judge's confidence sets the order. */
const LEARNED_DOUBTS = ["Under 60% sure", "60 to 75% sure", "75 to 90% sure", "90% sure or more", "No probability yet"];

const inOrder = (names: string[]) => (counts: Map<string, number>) =>
  names.map((name, doubt) => ({ name, groups: [String(doubt)], size: counts.get(String(doubt)) ?? 0 }));

export type Population = {
  /** Over the alias `t`, as is `group`. */
  where: Sql;
  /** A trace's pattern of verdicts, or its kind of doubt. */
  group: Sql;
  /** Orders the traces of a group ahead of the shuffle, the least first. */
  certainty?: Sql;
  stratify(counts: Map<string, number>, size: number): { name: string; groups: string[]; size: number }[];
};

/** The traces that a queue is drawn from, and how they fall into strata. */
export async function definePopulation(
  access: Access,
  {
    purpose,
    filter,
    questions,
    doubtOf,
  }: { purpose: QueuePurpose; filter: TraceFilter; questions: string[]; doubtOf?: string | null },
): Promise<Population> {
  const { where, judges: current } = await compileFilter(access, filter);
  const subject = queueSubject(access.project, { filter, questions });
  const isPair = typeof subject === "string";
  const judges = answering(current, subject);
  const ids = judges.map((judge) => judge.id);
  const answer = answerColumn(subject);

  if (purpose === "measure") {
    if (doubtOf) throw new AppError("invalid", "doubtOf: a queue that measures the judges draws at random.");
    return {
      where: sql`${where} AND t."goldStrict" <> 'excluded' AND NOT ${IS_PAIR} AND NOT t.partial`,
      group: patternOf(judges, subject),
      stratify: (counts, size) =>
        buildStrata(counts, size).map((stratum) => ({
          name: describeStratum(
            stratum,
            judges.map((judge) => judge.name),
            sideWords(subject),
          ),
          groups: stratum.patterns,
          size: stratum.size,
        })),
    };
  }

  const unruled = sql`${where} AND NOT ${isRuledOn(sql`${questions}::text[]`)}`;
  if (doubtOf) {
    const { id } = await requireLearned(access.project.id, doubtOf);
    const certainty = sql`(SELECT confidence FROM "Verdict" WHERE "traceKey" = t.key AND "judgeId" = ${id})`;
    const group = sql`COALESCE(width_bucket(${certainty}, ARRAY[0.6, 0.75, 0.9]::float8[]), 4)::text`;
    return { where: unruled, group, certainty, stratify: inOrder(LEARNED_DOUBTS) };
  }

  const disagreement = summaryColumn("disagreement", subject);
  const any = (condition: Sql) =>
    sql`EXISTS (SELECT FROM "Verdict" v WHERE v."traceKey" = t.key AND v."judgeId" = ANY(${ids}::int[]) AND (${condition}))`;
  return {
    where: unruled,
    group: sql`CASE
      WHEN ${disagreement} = 'verdict' THEN '0'
      WHEN ${isPair}::boolean AND t.gate = 'human_review' THEN '1'
      WHEN ${any(sql`${isPair ? sql`v.status <> 'valid'` : sql`${answer} IS NULL`} OR ${answer} = 'unsure'`)} THEN '2'
      WHEN ${disagreement} = 'score' OR ${any(sql`v.confidence < ${LOW_CONFIDENCE}::float8`)} THEN '3'
      ELSE '4' END`,
    stratify: inOrder(DOUBTS),
  };
}

/** The seeded shuffle. The public id is a hash of the trace, so the order owes nothing to the order of import. */
export const shuffled = (seed: string) => sql`md5(${seed}::text || t.id)`;

export const servingOrder = ({ certainty }: Population, seed: string) =>
  certainty ? sql`${certainty}, ${shuffled(seed)}` : shuffled(seed);

const placedRow = z.object({ traceKey: z.number(), stratum: z.number() });

/** The traces that join a queue that resolves doubt, each with its kind of doubt, in their order of serving. */
export function placeTraces(tx: SqlClient, population: Population, { seed }: { seed: string }, where: Sql) {
  return queryRows(
    tx,
    placedRow,
    sql`
      SELECT t.key AS "traceKey", (${population.group})::int AS stratum FROM "Trace" t WHERE ${where} ORDER BY ${servingOrder(population, seed)}`,
  );
}
