import { z } from "zod";
import { applyCutoffs } from "@/lib/core/judging/cutoffs";
import { questionsOf, verdictSchema, type Verdict } from "@/lib/core/judging/verdict";
import { mergeVerdicts } from "@/lib/core/judging/verdict-parts";
import { insertRows, SKIP_DUPLICATES } from "@/lib/platform/db/bulk";
import { isAmong, queryRows, sql, type SqlClient } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import { rewriteVerdicts, toVerdictRow } from "@/lib/server/shared/judges/verdicts";
import { cutoffsOf, type JudgeRow } from "@/lib/server/shared/judges/versions";
import { groupByTrace } from "@/lib/server/shared/records/batches";

const storedRow = z.object({ traceKey: z.number(), body: z.string(), held: z.array(z.string()) });

/**
 * Stores an imported judge's verdicts on locked traces. Where it has one already, the answers to new questions join it.
 * The import holds the answers that it brings, and those that it finds held. Returns how many verdicts gained any.
 */
export async function storeAnswers(
  tx: SqlClient,
  importId: number | undefined,
  judge: JudgeRow,
  given: { traceKey: number; verdict: Verdict }[],
): Promise<number> {
  const stored = await queryRows(
    tx,
    storedRow,
    sql`
      SELECT "traceKey", body, ARRAY(
        SELECT unnest(questions) FROM "VerdictHold" h WHERE h."traceKey" = v."traceKey" AND h."judgeId" = v."judgeId") AS held
      FROM "Verdict" v WHERE "judgeId" = ${judge.id} AND "traceKey" ${isAmong(given.map(({ traceKey }) => traceKey))}`,
  );
  const storedOf = groupByTrace(stored);
  const cutoffs = cutoffsOf(judge);
  const changed = [];
  const holds = [];
  for (const { traceKey, verdict } of given) {
    const [row] = storedOf(traceKey);
    const earlier = row && parseStored(verdictSchema, row.body);
    const known = earlier ? questionsOf(earlier) : [];
    const added = questionsOf(verdict).filter((key) => !known.includes(key));
    if (added.length > 0)
      changed.push(
        toVerdictRow(traceKey, judge.id, applyCutoffs(earlier ? mergeVerdicts(earlier, verdict) : verdict, cutoffs)),
      );
    const questions = questionsOf(verdict).filter((key) => added.includes(key) || row?.held.includes(key));
    if (questions.length > 0) holds.push({ traceKey, judgeId: judge.id, importId, questions });
  }
  await rewriteVerdicts(tx, changed);
  if (importId !== undefined) await insertRows(tx, "VerdictHold", holds, SKIP_DUPLICATES);
  return changed.length;
}
