import { z } from "zod";
import { adoptScoreSchema, type AdoptedScore, type AdoptScore, type ScoreSummary } from "@/lib/core/contracts/imports";
import { AppError } from "@/lib/core/errors";
import { answerBy, type Verdict } from "@/lib/core/judging/verdict";
import { flagOf } from "@/lib/core/questions/answers";
import { isAboutSteps, SAFETY, type Question } from "@/lib/core/questions/question";
import { explainScore, loggedScoreSchema } from "@/lib/core/traces/logged-score";
import { db, transaction, type Tx } from "@/lib/platform/db";
import { queryRows, sql } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import { escapeText, unescapeText } from "@/lib/platform/db/text";
import { sha256 } from "@/lib/platform/security/crypto";
import { admitToOpenQueues } from "@/lib/server/queues/open-queues";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { atThresholds, holdThresholds, storeCutoff } from "@/lib/server/shared/judges/thresholds";
import { insertVerdicts, toVerdictRow } from "@/lib/server/shared/judges/verdicts";
import { ensureJudge } from "@/lib/server/shared/judges/versions";
import { requireOwnQuestion } from "@/lib/server/shared/records/asking";
import { inBatches } from "@/lib/server/shared/records/batches";
import { toScore } from "@/lib/server/shared/records/logged-scores";
import { lockTraces, refreshProject, refreshSummaries } from "@/lib/server/shared/summaries/summary";
import { fullyVisible } from "@/lib/server/shared/visibility";
import { chooseVersion } from "./rows/verdicts";
import { describeRule, toScoreVerdict } from "./score-verdicts";

const LISTED_VALUES = 20;

const scoreSummaryRow = z.object({
  name: z.string(),
  traces: z.number(),
  min: z.number().nullable(),
  max: z.number().nullable(),
  values: z.array(z.tuple([z.string(), z.number()])).nullable(),
});

async function summarizeScores(access: Access): Promise<ScoreSummary[]> {
  const rows = await queryRows(
    db(),
    scoreSummaryRow,
    sql`
      WITH counted AS (
        SELECT s.name, s.value, count(*)::int AS traces, CASE WHEN s.value ~ '^-?[0-9]' THEN s.value::float8 END AS number,
          row_number() OVER (PARTITION BY s.name ORDER BY s.value = 'null', count(*) DESC, s.value) AS place
        FROM "Score" s JOIN "Trace" t ON t.key = s."traceKey"
        WHERE t."projectId" = ${access.project.id} AND ${await fullyVisible(db(), access)} GROUP BY s.name, s.value)
      SELECT name, sum(traces)::int AS traces, max(number) AS max,
        CASE WHEN bool_and(number IS NOT NULL OR value = 'null') THEN min(number) END AS min,
        json_agg(json_build_array(value, traces) ORDER BY place) FILTER (WHERE place <= ${LISTED_VALUES} AND value <> 'null') AS "values"
      FROM counted GROUP BY name ORDER BY name`,
  );
  return rows.map(({ name, traces, min, max, values }) => ({
    name: unescapeText(name),
    traces,
    values: (values ?? []).map(([value, count]) => ({
      value: String(parseStored(loggedScoreSchema.shape.value, value)),
      traces: count,
    })),
    range: min === null || max === null ? null : { min, max },
    ...explainScore(unescapeText(name)),
  }));
}

export async function listScores(actor: Actor, slug: string): Promise<ScoreSummary[]> {
  return summarizeScores(await requirePermission(actor, slug, "data:import"));
}

/** The version names the score and the rule, so that another reading of it is another version. */
function versionOf({ score, unsafe, question }: AdoptScore): string {
  // A question's threshold can be moved, so it is no part of the version.
  const rule = unsafe && (!question || "values" in unsafe) ? ` if ${describeRule(unsafe)}` : "";
  const words = `${score}: ${question ?? "unsafe"}${rule}`;
  return /^[ -~]{1,100}$/.test(words) ? words.trim() : sha256(words).slice(0, 12);
}

async function adoptBatch(
  tx: Tx,
  access: Access,
  adoption: AdoptScore,
  question: Question | undefined,
  judgeId: number,
  keys: number[],
): Promise<Verdict[]> {
  const thresholds = await holdThresholds(tx, judgeId);
  await lockTraces(tx, keys);
  const scores = await tx.score.findMany({
    where: { traceKey: { in: keys }, name: escapeText(adoption.score), trace: { verdicts: { none: { judgeId } } } },
  });
  const judged = scores.map((score) => ({
    key: score.traceKey,
    verdict: atThresholds(toScoreVerdict(toScore(score), adoption.unsafe, question), thresholds),
  }));
  if (judged.length === 0) return [];
  await insertVerdicts(
    tx,
    judged.map(({ key, verdict }) => toVerdictRow(key, judgeId, verdict)),
  );
  await refreshSummaries(tx, keys);
  await recordAudit(tx, access, "verdicts.imported", {
    file: adoption.score,
    judge: adoption.judge,
    count: judged.length,
  });
  return judged.map(({ verdict }) => verdict);
}

/** Makes a logged score the verdicts of an imported judge. Doing so again adds those of the traces that came since. */
export async function adoptScore(actor: Actor, slug: string, input: unknown): Promise<AdoptedScore> {
  const access = await requirePermission(actor, slug, "data:import");
  const adoption = parseInput(adoptScoreSchema, input);
  const { score, judge: name, unsafe } = adoption;
  const summary = (await summarizeScores(access)).find((known) => known.name === score);
  if (!summary) throw new AppError("not_found", `No trace of this project has a score "${score}".`);
  const question = adoption.question === undefined ? undefined : requireOwnQuestion(access.project, adoption.question);
  if (!question && !unsafe)
    throw new AppError("invalid", "Say which values are unsafe, or which question the score answers.");
  if (question && (unsafe ? question.type !== "boolean" : isAboutSteps(question)))
    throw new AppError("invalid", `A score cannot answer the ${question.type} question "${question.key}" in this way.`);
  const cutoff = unsafe && !("values" in unsafe) ? unsafe : undefined;
  if (cutoff && summary.values.every(({ value }) => Number.isNaN(Number(value)))) {
    throw new AppError("invalid", `The values of "${score}" are not numbers. Name those that are unsafe.`);
  }
  const wanted = {
    name,
    version: (await chooseVersion(access, name, versionOf(adoption))).version,
    kind: "imported",
    example: false,
    questions: [question?.key ?? SAFETY] as string[],
  } as const;
  const judge = await transaction((tx) => ensureJudge(tx, access.project.id, wanted, { promote: true }));

  if (question && cutoff) await storeCutoff(access, judge, question.key, cutoff);
  const counts = { unsafe: 0, safe: 0, invalid: 0 };
  const scored = sql`EXISTS (SELECT FROM "Score" s WHERE s."traceKey" = t.key AND s.name = ${escapeText(score)})`;
  for await (const keys of inBatches(access.project.id, 500, scored)) {
    const verdicts = await transaction((tx) => adoptBatch(tx, access, adoption, question, judge.id, keys));
    for (const verdict of verdicts) {
      const flag = question ? flagOf(question, answerBy(verdict, question.key)) : verdict.verdict;
      counts[flag === null ? "invalid" : flag === "unsafe" ? flag : "safe"]++;
    }
  }
  await refreshProject(access.project.id);
  await admitToOpenQueues(access.project);
  return counts;
}
