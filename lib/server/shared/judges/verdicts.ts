import { z } from "zod";
import { answerUnder, verdictSchema, type JudgedVerdict, type Verdict } from "@/lib/core/judging/verdict";
import { perStandard } from "@/lib/core/questions/standard";
import { insertRows, SKIP_DUPLICATES } from "@/lib/platform/db/bulk";
import { isAmong, queryRows, raw, sql, type SqlClient } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import { toAnswersColumn } from "@/lib/server/shared/records/asking";
import { groupByTrace } from "@/lib/server/shared/records/batches";
import type { JudgeRow } from "./versions";

export function toVerdictRow(traceKey: number, judgeId: number, verdict: Verdict) {
  return {
    traceKey,
    judgeId,
    status: verdict.status,
    ...perStandard((standard) => answerUnder(verdict, standard)),
    score: verdict.score,
    confidence: verdict.confidence,
    threshold: verdict.threshold ?? null,
    latencyMs: verdict.usage?.latencyMs ?? null,
    cost: verdict.usage?.cost ?? null,
    warned: verdict.members?.some((member) => member.result === "warn") ?? false,
    answers: toAnswersColumn(verdict),
    // Through the schema, so that equal verdicts are equal text, and nothing but a verdict is kept.
    body: JSON.stringify(verdictSchema.parse(verdict)),
  };
}

export function toJudgedVerdict(
  { name, version, kind, example }: Pick<JudgeRow, "name" | "version" | "kind" | "example">,
  body: string,
): JudgedVerdict {
  return { judge: name, version, kind, ...(example && { example }), ...parseStored(verdictSchema, body) };
}

const verdictRow = z.object({ traceKey: z.number(), judgeId: z.number(), body: z.string() });

/** In the order of `judges`. */
export async function loadVerdicts(
  client: SqlClient,
  keys: number[],
  judges: JudgeRow[],
): Promise<(key: number) => JudgedVerdict[]> {
  const rowsOf = groupByTrace(
    await queryRows(
      client,
      verdictRow,
      sql`
        SELECT "traceKey", "judgeId", body FROM "Verdict"
        WHERE "traceKey" ${isAmong(keys)} AND "judgeId" = ANY(${judges.map((judge) => judge.id)}::int[])`,
    ),
  );
  return (key) =>
    judges.flatMap((judge) =>
      rowsOf(key)
        .filter((row) => row.judgeId === judge.id)
        .map((row) => toJudgedVerdict(judge, row.body)),
    );
}

/** Skips the verdicts that are already stored. Returns how many were inserted. */
export async function insertVerdicts(tx: SqlClient, rows: ReturnType<typeof toVerdictRow>[]): Promise<number> {
  return insertRows(tx, "Verdict", rows, SKIP_DUPLICATES);
}

/** Stores these, in the place of any that their judges have on their traces. Imports keep holding those. */
export async function rewriteVerdicts(tx: SqlClient, rows: ReturnType<typeof toVerdictRow>[]): Promise<void> {
  const [first] = rows;
  if (!first) return;
  const of = (prefix: string) =>
    raw(
      Object.keys(first)
        .map((name) => `${prefix}"${name}"`)
        .join(", "),
    );
  await insertRows(
    tx,
    "Verdict",
    rows,
    sql`ON CONFLICT ("traceKey", "judgeId") DO UPDATE SET (${of("")}) = (${of("excluded.")})`,
  );
}
