import { judgeNameSchema } from "@/lib/core/contracts/judges";
import type { LearnedJudge } from "@/lib/core/contracts/learned";
import { AppError } from "@/lib/core/errors";
import { db } from "@/lib/platform/db";
import { keyRow } from "@/lib/platform/db/rows";
import { queryRows, sql } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { learnedSummarySchema, requireLearned } from "@/lib/server/shared/judges/learned-models";
import type { JudgeRow } from "@/lib/server/shared/judges/versions";
import { maskingFor } from "@/lib/server/shared/masking/settings";
import { fullyVisible } from "@/lib/server/shared/visibility";

/** A model's weights and counts cannot be had without the trace that the caller is labelling, as a list's can. */
export async function seesAllGold(access: Access): Promise<boolean> {
  const hidden = await queryRows(
    db(),
    keyRow,
    sql`
      SELECT t.key FROM "Trace" t WHERE t."projectId" = ${access.project.id} AND NOT ${await fullyVisible(db(), access)} LIMIT 1`,
  );
  return hidden.length === 0;
}

export async function findSummary({ id }: JudgeRow) {
  const row = await db().learnedModel.findUnique({
    where: { judgeId: id },
    select: { summary: true, inputJudges: true },
  });
  return row && { ...parseStored(learnedSummarySchema, row.summary), inputJudges: row.inputJudges };
}

export async function describeLearned(access: Access, judge: JudgeRow): Promise<LearnedJudge> {
  const { name, version, createdAt } = judge;
  const summary = await findSummary(judge);
  if (!summary)
    throw new AppError("not_found", `The judge "${name}" was trained elsewhere; only its verdicts are here.`);
  const { standard, question, inputJudges, ...training } = summary;
  return {
    name,
    version,
    standard,
    question,
    trainedAt: createdAt.toISOString(),
    reads: await db().judge.findMany({
      where: { id: { in: inputJudges } },
      select: { name: true, version: true, current: true },
      orderBy: { name: "asc" },
    }),
    // A word on its own cannot be recognised as part of a sensitive value.
    training: (await seesAllGold(access))
      ? { ...training, ...(maskingFor(access) && { towardsUnsafe: [], towardsSafe: [] }) }
      : null,
  };
}

export async function getLearnedJudge(actor: Actor, slug: string, input: unknown): Promise<LearnedJudge> {
  const access = await requirePermission(actor, slug, "reports:read");
  const { judge: name } = parseInput(judgeNameSchema, input);
  return describeLearned(access, await requireLearned(access.project.id, name));
}
