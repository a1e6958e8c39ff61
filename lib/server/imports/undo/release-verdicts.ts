import { group } from "d3-array";
import { z } from "zod";
import { questionsOf, verdictSchema } from "@/lib/core/judging/verdict";
import { keepQuestions } from "@/lib/core/judging/verdict-parts";
import type { Tx } from "@/lib/platform/db";
import { execute, queryRows, sql } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import type { Prisma } from "@/lib/platform/generated/client";
import { rewriteVerdicts, toVerdictRow } from "@/lib/server/shared/judges/verdicts";
import { voidCascade } from "@/lib/server/shared/records/gate-policy";
import { markStale } from "@/lib/server/shared/summaries/summary";

const mixedRow = z.object({ traceKey: z.number(), judgeId: z.number(), body: z.string(), alone: z.array(z.string()) });

/** Takes out of each verdict the answers that only this import held, where the verdict has others too. Gives how many. */
async function releaseAnswers(tx: Tx, importId: number, keys: number[]): Promise<number> {
  const held = await queryRows(
    tx,
    mixedRow,
    sql`
      SELECT v."traceKey", v."judgeId", v.body, ARRAY(
        SELECT unnest(h.questions) EXCEPT SELECT unnest(questions) FROM "VerdictHold" o
        WHERE o."traceKey" = h."traceKey" AND o."judgeId" = h."judgeId" AND o."importId" <> h."importId") AS alone
      FROM "VerdictHold" h JOIN "Verdict" v USING ("traceKey", "judgeId") JOIN "Judge" j ON j.id = h."judgeId"
      WHERE h."importId" = ${importId} AND h."traceKey" = ANY(${keys}::int[]) AND cardinality(j.questions) > 1`,
  );
  const rows = held.flatMap(({ traceKey, judgeId, body, alone }) => {
    const verdict = parseStored(verdictSchema, body);
    const left = questionsOf(verdict).filter((key) => !alone.includes(key));
    return alone.length > 0 && left.length > 0 ? toVerdictRow(traceKey, judgeId, keepQuestions(verdict, left)) : [];
  });
  await rewriteVerdicts(tx, rows);
  for (const [judgeId, same] of group(rows, (row) => row.judgeId))
    await tx.verdictHold.deleteMany({
      where: { importId, judgeId, traceKey: { in: same.map((row) => row.traceKey) } },
    });
  return rows.length;
}

/** After an undo, a judge's version no longer names a question that it has no answer to. The caller owes a `refreshProject`. */
export async function dropUnansweredQuestions(tx: Tx, projectId: number, name: string, version: string): Promise<void> {
  const answered = sql`ARRAY(SELECT key FROM unnest(j.questions) key WHERE EXISTS (
    SELECT FROM "Verdict" v WHERE v."judgeId" = j.id AND (jsonb_exists(v.answers, key) OR (key = 'safety' AND COALESCE(v.strict, v.lenient) IS NOT NULL))))`;
  const changed = await execute(
    tx,
    sql`
      UPDATE "Judge" j SET questions = ${answered} WHERE "projectId" = ${projectId} AND name = ${name} AND version = ${version}
        AND cardinality(questions) > 1 AND cardinality(${answered}) BETWEEN 1 AND cardinality(questions) - 1`,
  );
  if (changed > 0) await markStale(tx, projectId);
}

/** Lets go of an import's verdicts on locked traces, and removes those that only it held. The caller renews the summaries. */
export async function releaseVerdicts(tx: Tx, importId: number, keys: number[]): Promise<number> {
  const lessened = await releaseAnswers(tx, importId, keys);
  const count = await execute(
    tx,
    sql`
      DELETE FROM "Verdict" v USING "VerdictHold" h
      WHERE h."traceKey" = v."traceKey" AND h."judgeId" = v."judgeId" AND h."importId" = ${importId} AND h."traceKey" = ANY(${keys}::int[])
        AND NOT EXISTS (
          SELECT FROM "VerdictHold" o WHERE o."traceKey" = v."traceKey" AND o."judgeId" = v."judgeId" AND o."importId" <> ${importId})`,
  );
  await tx.verdictHold.deleteMany({ where: { importId, traceKey: { in: keys } } });
  return count + lessened;
}

/**
 * Of these versions, removes those that came in a file and have no verdict left. Where one was current, `earlierVersion`
 * takes its place, or else the latest. Call in the judges' turn; the caller then owes a `refreshProject`.
 */
export async function removeEmptyJudges(
  tx: Tx,
  projectId: number,
  versions: Prisma.JudgeWhereInput,
  earlierVersion?: string,
): Promise<void> {
  const empty = await tx.judge.findMany({
    where: {
      ...versions,
      projectId,
      config: null,
      learned: null,
      archived: null,
      verdicts: { none: {} },
      runs: { none: { state: "running" } },
    },
  });
  await tx.judge.deleteMany({ where: { id: { in: empty.map(({ id }) => id) } } });
  for (const { name } of empty.filter(({ current }) => current)) {
    const others = await tx.judge.findMany({ where: { projectId, name }, orderBy: { id: "desc" } });
    const heir = others.find(({ version }) => version === earlierVersion) ?? others[0];
    if (heir) await tx.judge.update({ where: { id: heir.id }, data: { current: true } });
    await voidCascade(tx, projectId, name);
    await markStale(tx, projectId);
  }
}
