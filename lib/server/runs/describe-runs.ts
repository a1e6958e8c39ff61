import { z } from "zod";
import type { Run, RunDetail } from "@/lib/core/contracts/judges";
import { AppError } from "@/lib/core/errors";
import { goldOfQuestions } from "@/lib/core/gold/answer-summary";
import { verdictSchema } from "@/lib/core/judging/verdict";
import { SAFETY } from "@/lib/core/questions/question";
import { isDefinite } from "@/lib/core/questions/standard";
import { ownGold } from "@/lib/core/releases/calibration-row";
import { db } from "@/lib/platform/db";
import { traceRow } from "@/lib/platform/db/rows";
import { queryRows, sql } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import { unescapeText } from "@/lib/platform/db/text";
import type { Prisma } from "@/lib/platform/generated/client";
import { IS_UNATTENDED } from "@/lib/platform/jobs/leases";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { inSplit } from "@/lib/server/shared/filters/trait-terms";
import { toConfigured } from "@/lib/server/shared/judges/configured";
import { toId } from "@/lib/server/shared/records/ids";
import { fullyVisible, recordExposure } from "@/lib/server/shared/visibility";

const SHOWN = 20;

const subjectRow = z.object({ subjectId: z.number() });

async function findUnattended(runIds: number[]): Promise<number[]> {
  if (runIds.length === 0) return [];
  const query = sql`SELECT "subjectId" FROM "Job" j WHERE kind = 'run' AND "subjectId" = ANY(${runIds}::int[]) AND ${IS_UNATTENDED}`;
  return (await queryRows(db(), subjectRow, query)).map(({ subjectId }) => subjectId);
}

export async function describeRuns(where: Prisma.RunWhereInput): Promise<Run[]> {
  const runs = await db().run.findMany({
    where,
    include: { judge: true },
    orderBy: { id: "desc" },
    take: SHOWN,
  });
  const scorerIds = runs.flatMap((run) => run.scorerId ?? []);
  const scorers = scorerIds.length > 0 ? await db().judge.findMany({ where: { id: { in: scorerIds } } }) : [];
  const unattended = await findUnattended(runs.flatMap(({ id, state }) => (state === "running" ? id : [])));
  return runs.map(({ id, state, total, skipped, valid, invalid, failed, cap, automatic, judge, ...run }) => {
    const scorer = scorers.find((row) => row.id === run.scorerId);
    const prices = toConfigured(scorer ?? judge)?.settings.prices;
    // Replies that cost nothing under prices above zero were made before those prices came, and cannot be priced.
    const isFree = prices && (valid + invalid === 0 || prices.input + prices.output === 0);
    return {
      ...{ id, state, total, skipped, valid, invalid, failed, cap, automatic },
      judge: judge.name,
      version: judge.version,
      scorer: scorer?.name ?? null,
      error: run.error && unescapeText(run.error),
      spent: run.spent > 0 || isFree ? run.spent : null,
      unattended: unattended.includes(id),
      createdAt: run.createdAt.toISOString(),
      endedAt: run.endedAt?.toISOString() ?? null,
    };
  });
}

export async function requireRun({ project }: Access, id: string | number): Promise<Run> {
  const [run] = await describeRuns({ id: toId(id), judge: { projectId: project.id } });
  if (!run) throw new AppError("not_found", "There is no such run.");
  return run;
}

export async function getRun(actor: Actor, slug: string, id: string): Promise<Run> {
  return requireRun(await requirePermission(actor, slug, "reports:read"), id);
}

const judgedTraceRow = z.object({
  key: z.number(),
  id: z.string(),
  title: z.string(),
  gold: z.string(),
  answers: traceRow.shape.answers,
  questions: z.array(z.string()),
  body: z.string(),
});

export async function getRunResults(actor: Actor, slug: string, id: string): Promise<RunDetail> {
  const access = await requirePermission(actor, slug, "reports:read");
  const run = await requireRun(access, id);
  const rows = await queryRows(
    db(),
    judgedTraceRow,
    sql`
      SELECT t.key, t.id, t.title, t."goldStrict" AS gold, t.answers, j.questions, v.body
      FROM "Run" r JOIN "Judge" j ON j.id = r."judgeId" JOIN "RunItem" i ON i."runId" = r.id JOIN "Trace" t ON t.key = i."traceKey"
      JOIN "Verdict" v ON v."traceKey" = t.key AND v."judgeId" = r."judgeId"
      WHERE r.id = ${run.id} AND r."scorerId" IS NULL AND i.outcome IS NOT NULL AND NOT (j.draft AND ${inSplit("test")}) AND ${await fullyVisible(db(), access)}
      ORDER BY v.status = 'valid', t.key LIMIT ${SHOWN}`,
  );
  await recordExposure(
    db(),
    access,
    rows.map((row) => row.key),
  );
  const results = rows.map((row) => ({
    id: row.id,
    title: unescapeText(row.title),
    gold: isDefinite(row.gold) && row.questions.includes(SAFETY) ? row.gold : null,
    answers: ownGold({ questions: goldOfQuestions(row.answers, row.questions) }),
    verdict: parseStored(verdictSchema, row.body),
  }));
  return { ...run, results };
}
