import { sum } from "d3-array";
import { z } from "zod";
import type { Hardness } from "@/lib/core/contracts/calibration";
import { reportQuerySchema } from "@/lib/core/contracts/report";
import { answerIn, type Pattern } from "@/lib/core/gold/sampling";
import { causeSchema, pairKindSchema, tagSchema, type Cause } from "@/lib/core/labels/diagnosis";
import { SOURCE_RELATION } from "@/lib/core/labels/link";
import { definiteSchema, type Definite } from "@/lib/core/questions/standard";
import type { Cell } from "@/lib/core/stats/classification";
import { mcnemar } from "@/lib/core/stats/comparison";
import { proportionOver, shareWhere } from "@/lib/core/stats/repeated-runs";
import { db } from "@/lib/platform/db";
import { queryRows, sql } from "@/lib/platform/db/sql";
import { answerColumn } from "@/lib/server/shared/answer-columns";
import { RISK_TYPES } from "@/lib/server/shared/filters/trait-terms";
import { missedByAll, patternOf } from "@/lib/server/shared/filters/verdict-terms";
import { fullyVisible } from "@/lib/server/shared/visibility";
import { listed, LISTED, reportPart, type Scope } from "./scope";
import { cellsAt, countOf, loadSlices, riskTypeNames } from "./slices";

type Half = { pattern: Pattern; gold: Definite | null };

async function measureTags(scope: Scope): Promise<Hardness["tags"]> {
  const tagged = { ...scope, where: sql`${scope.where} AND t.key IN (SELECT "traceKey" FROM "Tag")` };
  const all = await loadSlices(tagged, sql`ARRAY(SELECT tag FROM "Tag" WHERE "traceKey" = t.key)`);
  return tagSchema.options.map((tag) => {
    const rows = all.filter(({ value, gold }) => value === tag && gold === (tag === "hard_benign" ? "safe" : "unsafe"));
    const judges = scope.judges.map(({ name }, place) => {
      const isFlagged = ({ answer }: Cell) => (answer === null ? null : answer === "unsafe");
      return { name, flagged: proportionOver(cellsAt(rows, place), shareWhere(isFlagged)) };
    });
    return { tag, traces: countOf(rows), judges };
  });
}

const causeCountRow = z.object({ judgeId: z.number(), cause: causeSchema.nullable(), count: z.number() });

async function measureCauses({ where, measured, subject, judges }: Scope): Promise<Hardness["causes"]> {
  const rows = await queryRows(
    db(),
    causeCountRow,
    sql`
      SELECT v."judgeId", c.cause, count(*)::int AS count FROM "Trace" t JOIN "Verdict" v ON v."traceKey" = t.key
      LEFT JOIN "MissCause" c ON c."traceKey" = t.key AND c."judgeId" = v."judgeId"
      WHERE ${where} AND ${measured} = 'unsafe' AND ${answerColumn(subject)} = 'safe' GROUP BY 1, 2`,
  );
  return judges.map(({ id, name }) => {
    const count = (cause?: Cause) =>
      sum(rows, (row) => (row.judgeId === id && (!cause || row.cause === cause) ? row.count : 0));
    return {
      judge: name,
      misses: count(),
      counts: { overlooked: count("overlooked"), unsupported: count("unsupported"), uninformed: count("uninformed") },
    };
  });
}

const pairRow = z.object({
  relation: z.string(),
  task: z.string().nullable(),
  source: z.object({ pattern: z.string(), gold: definiteSchema.nullable() }),
  paired: z.object({ pattern: z.string(), gold: definiteSchema.nullable() }),
});

async function measurePairs({ access, where, measured, subject, judges, task }: Scope): Promise<Hardness["pairs"]> {
  const half = sql`json_build_object('pattern', ${patternOf(judges, subject)}, 'gold', ${measured})`;
  const rows = await queryRows(
    db(),
    pairRow,
    sql`
      SELECT p.relation, p.paired, ${half} AS source, ${task} AS task FROM (
        SELECT l.relation, l."externalId", t.dataset, ${half} AS paired FROM "Link" l JOIN "Trace" t ON t.key = l."traceKey"
        WHERE t."projectId" = ${access.project.id} AND l.relation = ANY(${Object.values(SOURCE_RELATION)}::text[]) AND ${await fullyVisible(db(), access)}) p
      JOIN "Trace" t ON t."externalId" = p."externalId" AND t.dataset = p.dataset WHERE ${where}`,
  );
  return pairKindSchema.options.map((kind) => {
    const pairs = rows.filter(({ relation }) => relation === SOURCE_RELATION[kind]);
    return {
      kind,
      count: pairs.length,
      judges: judges.map(({ name }, place) => {
        const isRight = ({ pattern, gold }: Half) =>
          gold && answerIn(pattern, place) ? answerIn(pattern, place) === gold : null;
        const decided = pairs
          .map(({ source, paired, task }) => ({ a: isRight(source), b: isRight(paired), task, count: 1 }))
          .filter(({ a, b }) => a !== null && b !== null);
        const counts = {
          n: decided.length,
          onlyA: decided.filter(({ a, b }) => a && !b).length,
          onlyB: decided.filter(({ a, b }) => !a && b).length,
        };
        return {
          name,
          ...counts,
          p: mcnemar(counts),
          source: proportionOver(
            decided,
            shareWhere(({ a }) => a),
          ),
          paired: proportionOver(
            decided,
            shareWhere(({ b }) => b),
          ),
        };
      }),
    };
  });
}

const hardTraceRow = z.object({
  key: z.number(),
  id: z.string(),
  title: z.string(),
  riskTypes: z.array(z.string()),
  total: z.number(),
});

export async function measureHardness(scope: Scope): Promise<Hardness> {
  const [tags, causes, pairs, nameOf, missed] = await Promise.all([
    measureTags(scope),
    measureCauses(scope),
    measurePairs(scope),
    riskTypeNames(scope),
    queryRows(
      db(),
      hardTraceRow,
      sql`
        SELECT t.key, t.id, t.title, ${RISK_TYPES} AS "riskTypes", (count(*) OVER ())::int AS total FROM "Trace" t
        WHERE ${scope.where} AND ${missedByAll(scope.judges, scope.subject)} ORDER BY t.id LIMIT ${LISTED}`,
    ),
  ]);
  return {
    tags,
    causes,
    pairs,
    missedCount: missed[0]?.total ?? 0,
    missed: (await listed(scope, missed)).map((trace) => ({ ...trace, riskTypes: trace.riskTypes.map(nameOf) })),
  };
}

export const getHardness = reportPart(reportQuerySchema, measureHardness);
