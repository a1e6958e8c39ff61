import { groups } from "d3-array";
import { z } from "zod";
import { judgeListQuerySchema, judgeNameSchema, type JudgeInput, type Presets } from "@/lib/core/contracts/judges";
import { DEFAULT_CUTOFF } from "@/lib/core/judging/cutoffs";
import { own } from "@/lib/core/questions/answers";
import { isOnlySafety, ownQuestions } from "@/lib/core/questions/asked";
import { SAFETY } from "@/lib/core/questions/question";
import type { JudgeDetail } from "@/lib/judges/contracts";
import { AppError } from "@/lib/core/errors";
import { judgeInputs, PRESETS } from "@/lib/judges/remote";
import { describeRemoteKinds, findKind, remoteOf } from "@/lib/judges/registry";
import { db } from "@/lib/platform/db";
import { queryRow, queryRows, sql } from "@/lib/platform/db/sql";
import { visiblePrecedents } from "@/lib/server/precedents/recall";
import { describeRuns } from "@/lib/server/runs/describe-runs";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { answerScoreColumn } from "@/lib/server/shared/answer-columns";
import { parseInput } from "@/lib/server/shared/input";
import { requireConfigured, requireJudge, rubricOf, toConfigured } from "@/lib/server/shared/judges/configured";
import {
  cutoffsOf,
  describeJudge,
  judgeVersions,
  leadOf,
  stateOf,
  type JudgeRow,
} from "@/lib/server/shared/judges/versions";
import { maskData } from "@/lib/server/shared/masking/mask-data";
import { maskingFor, maskingForModels } from "@/lib/server/shared/masking/settings";
import { askingOf } from "@/lib/server/shared/records/asking";
import { loadContents } from "@/lib/server/shared/records/trace-content";
import { fullyVisible, requireTrace } from "@/lib/server/shared/visibility";
import { findOutdated } from "./version-identity";

export const getPresets = (): Presets => PRESETS;
export const listJudgeKinds = describeRemoteKinds;

const statusCountRow = z.object({ status: z.string(), count: z.number() });

const rangeRow = z.object({ min: z.number().nullable(), max: z.number().nullable() });

/** The questions that a judge answers with a score, each with its threshold and the range of its scores so far. */
export async function describeScores(access: Access, judge: JudgeRow): Promise<NonNullable<JudgeDetail["scores"]>> {
  const scores = [];
  for (const { key, type } of ownQuestions(askingOf(access.project))) {
    if (type !== "boolean" || !judge.questions.includes(key)) continue;
    const { min, max } = await queryRow(
      db(),
      rangeRow,
      sql`SELECT min(${answerScoreColumn(key)}), max(${answerScoreColumn(key)}) FROM "Verdict" v WHERE "judgeId" = ${judge.id}`,
    );
    if (min !== null && max !== null)
      scores.push({ question: key, min, max, cutoff: own(cutoffsOf(judge), key) ?? DEFAULT_CUTOFF });
  }
  return scores;
}

export async function describeJudgeInFull(access: Access, row: JudgeRow): Promise<JudgeDetail> {
  const { projectId, name } = row;
  const judge = toConfigured(row);
  const kind = findKind(row.kind);
  const counts = await queryRows(
    db(),
    statusCountRow,
    sql`
      SELECT COALESCE(v.status::text, 'missing') AS status, count(*)::int AS count
      FROM "Trace" t LEFT JOIN "Verdict" v ON v."traceKey" = t.key AND v."judgeId" = ${row.id}
      WHERE t."projectId" = ${projectId} AND ${await fullyVisible(db(), access)} GROUP BY 1`,
  );
  const versions = await db().judge.findMany({ where: { projectId, name }, orderBy: { id: "desc" } });
  const promoted = versions.find(({ promotion }) => promotion !== null);
  return {
    ...describeJudge(row),
    state: stateOf(row),
    outdated: judge ? await findOutdated(judge) : [],
    promotion: promoted ? { version: promoted.version } : null,
    kindName: kind.name,
    kindDescription: kind.description ?? null,
    thresholdStep: judge && row.questions.includes(SAFETY) ? remoteOf(judge.config).thresholdStep(judge.config) : null,
    ...(!isOnlySafety(row.questions) && { scores: await describeScores(access, row) }),
    config: judge?.config ?? null,
    settings: judge?.settings ?? null,
    rubricVersion: judge?.rubricVersion ?? null,
    verdicts: {
      valid: 0,
      invalid: 0,
      failed: 0,
      missing: 0,
      ...Object.fromEntries(counts.map(({ status, count }) => [status, count])),
    },
    versions: versions.map((version) => ({
      version: version.version,
      current: version.current,
      state: stateOf(version),
      rubricVersion: toConfigured(version)?.rubricVersion ?? null,
      settings: toConfigured(version)?.settings ?? null,
      createdAt: version.createdAt.toISOString(),
      config: toConfigured(version)?.config ?? null,
    })),
    runs: await describeRuns({ judge: { projectId, name } }),
  };
}

export async function listJudges(actor: Actor, slug: string, input: unknown = {}): Promise<JudgeDetail[]> {
  const access = await requirePermission(actor, slug, "reports:read");
  const { all } = parseInput(judgeListQuerySchema, input);
  const versions = await judgeVersions(db(), access.project.id, all === "true" ? undefined : true);
  const leads = groups(versions, ({ name }) => name).flatMap(([, named]) => leadOf(named) ?? []);
  return Promise.all(leads.map((row) => describeJudgeInFull(access, row)));
}

/** Made again rather than stored: a trace and a judge's version never change, so it is what was sent. */
export async function getJudgeInput(actor: Actor, slug: string, id: string, input: unknown): Promise<JudgeInput> {
  const access = await requirePermission(actor, slug, "project:read");
  const { judge: name } = parseInput(judgeNameSchema, input);
  const { trace, visibility } = await requireTrace(db(), access, id);
  if (visibility === "blind")
    throw new AppError("forbidden", "A queue has handed you this trace. Submit your label first.");
  const judge = requireConfigured(await requireJudge(access.project.id, name));
  const { content, positions, metadata } = (await loadContents(db(), [trace.key]))(trace.key);
  const { precedents, withheld } = await visiblePrecedents(access, judge, trace.key, visibility);
  // Metadata can give the answer away, like a precedent.
  const hidesMetadata = visibility !== "full" && judge.config.metadata !== undefined;
  // Masked before it is rendered, since rendering cuts texts.
  const plan = maskingFor(access) ?? maskingForModels(access.project);
  const given = { trace: { ...content, positions, metadata: hidesMetadata ? {} : metadata }, precedents };
  const shown = await maskData(plan, access.project.id, given, { key: trace.key });
  return {
    parts: judgeInputs(shown.trace, judge.config, await rubricOf(judge), shown.precedents),
    ...((withheld || hidesMetadata) && { withheld: true }),
  };
}
