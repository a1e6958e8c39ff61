import { z } from "zod";
import { isObject } from "@/lib/core/json";
import type { Subject } from "@/lib/core/questions/asked";
import { answerSchema } from "@/lib/core/questions/standard";
import type { Opinion } from "@/lib/judges/kinds/learned/features";
import { findKind } from "@/lib/judges/registry";
import { db, type Tx } from "@/lib/platform/db";
import { queryRow, queryRows, sql, type Sql } from "@/lib/platform/db/sql";
import { answerColumn, valueColumn } from "@/lib/server/shared/answer-columns";
import { answering, currentJudges, type JudgeRow } from "@/lib/server/shared/judges/versions";
import { groupByTrace } from "@/lib/server/shared/records/batches";

/** An LLM judge that came with an export has no config, but its verdicts name their precedents. */
async function hasMemory({ id, kind, config }: JudgeRow): Promise<boolean> {
  const parsed: unknown = JSON.parse(config ?? "null");
  if (isObject(parsed)) return Boolean(parsed.memory);
  const where = { judgeId: id, body: { contains: '"precedents":[' } };
  return kind === "llm" && (await db().verdict.findFirst({ where, select: { traceKey: true } })) !== null;
}

/** The judges whose verdicts may be features. Those of a learned judge, or of one with memory, carry gold. */
export async function inputJudges(projectId: number, subject: Subject): Promise<JudgeRow[]> {
  const judges = [];
  for (const judge of answering(await currentJudges(db(), projectId), subject))
    if (!findKind(judge.kind).learnsFromGold && !(await hasMemory(judge))) judges.push(judge);
  return judges;
}

const validOf = (judgeIds: number[]) => sql`v."judgeId" = ANY(${judgeIds}::int[]) AND v.status = 'valid'`;

/** A text that changes whenever these judges' opinions of the trace `t` do. */
export const saidOf = (judgeIds: number[], subject: Subject): Sql => sql`COALESCE((
  SELECT string_agg(concat_ws(':', v."judgeId", v.strict, v.lenient, v.score, v.confidence, ${typeof subject === "string" ? sql`NULL` : valueColumn(subject)}), ' ' ORDER BY v."judgeId")
  FROM "Verdict" v WHERE v."traceKey" = t.key AND ${validOf(judgeIds)}), '')`;

const saidRow = z.object({ key: z.number(), said: z.string() });

export async function loadSaid(
  client: Tx,
  keys: number[],
  judgeIds: number[],
  subject: Subject,
): Promise<Map<number, string>> {
  const rows = await queryRows(
    client,
    saidRow,
    sql`
      SELECT t.key, ${saidOf(judgeIds, subject)} AS said FROM "Trace" t WHERE t.key = ANY(${keys}::int[])`,
  );
  return new Map(rows.map(({ key, said }) => [key, said]));
}

const opinionRow = z.object({
  judge: z.string(),
  answer: answerSchema.nullable(),
  score: z.number().nullable(),
  confidence: z.number().nullable(),
  traceKey: z.number(),
});

/** A judge that answers only the other standard still says something of this one, and training finds how much. */
export async function loadOpinions(
  keys: number[],
  judgeIds: number[],
  subject: Subject,
): Promise<(key: number) => Opinion[]> {
  const opinion =
    typeof subject === "string"
      ? sql`COALESCE(${answerColumn(subject)}, v.strict::text, v.lenient::text) AS answer, v.score`
      : sql`${answerColumn(subject)} AS answer, NULL::float8 AS score`;
  return groupByTrace(
    await queryRows(
      db(),
      opinionRow,
      sql`
        SELECT v."traceKey", j.name AS judge, ${opinion}, v.confidence
        FROM "Verdict" v JOIN "Judge" j ON j.id = v."judgeId" WHERE v."traceKey" = ANY(${keys}::int[]) AND ${validOf(judgeIds)}
        ORDER BY j.name`,
    ),
  );
}

const digestRow = z.object({ digest: z.string() });

/** Changes when traces come or go, or these judges' verdicts do, and is far cheaper than comparing them one by one. */
export async function digestOf(projectId: number, judgeIds: number[]): Promise<string> {
  const { digest } = await queryRow(
    db(),
    digestRow,
    sql`
      SELECT concat_ws(' ',
        (SELECT concat_ws(' ', count(*), max(key)) FROM "Trace" WHERE "projectId" = ${projectId}),
        (SELECT concat_ws(' ', count(*), sum(v."traceKey") FILTER (WHERE v.strict = 'unsafe'), sum(hashtext(v.answers::text))) FROM "Verdict" v WHERE ${validOf(judgeIds)})
      ) AS digest`,
  );
  return digest;
}
