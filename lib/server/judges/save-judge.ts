import { asksSafety, isOnlySafety, requireAsked } from "@/lib/core/questions/asked";
import { saveJudgeSchema, type JudgeDetail } from "@/lib/judges/contracts";
import { AppError } from "@/lib/core/errors";
import { canonicalJson } from "@/lib/core/json";
import { judgeSettingsSchema } from "@/lib/core/judging/judge-settings";
import { askedOf } from "@/lib/judges/kinds/own-questions";
import { kindOfProtocol, remoteOf, type JudgeConfig } from "@/lib/judges/registry";
import { PROXY_JUDGE } from "@/lib/core/judging/verdict";
import { db, takeAdvisoryLock, transaction } from "@/lib/platform/db";
import { requireEndpoint } from "@/lib/server/endpoints/endpoints";
import { requireMemory } from "@/lib/server/precedents/memories";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { toConfigured } from "@/lib/server/shared/judges/configured";
import { applyStoredThreshold } from "@/lib/server/shared/judges/thresholds";
import { ensureJudge } from "@/lib/server/shared/judges/versions";
import { voidCascade } from "@/lib/server/shared/records/gate-policy";
import { currentRubric } from "@/lib/server/shared/records/rubric";
import { markStale, refreshProject } from "@/lib/server/shared/summaries/summary";
import { describeJudgeInFull } from "./describe-judges";
import { listJudgeChanges } from "./judge-changes";

/** The text that identifies a version: equal text is the same version. */
async function versionText(projectId: number, config: JudgeConfig): Promise<string> {
  const endpoint = await requireEndpoint(config.endpointId);
  if (kindOfProtocol(endpoint.protocol) !== config.kind) {
    throw new AppError("invalid", `The endpoint "${endpoint.name}" cannot serve a judge of the kind ${config.kind}.`);
  }
  const remote = remoteOf(config);
  const rubric = await currentRubric(db(), projectId);
  const asked = askedOf(config, rubric);
  if (!config.questions && !asksSafety(rubric))
    throw new AppError("invalid", "The safety questions are off, so name the judge's questions.");
  const unfit = asked.questions.find(({ type }) => !remote.questionTypes.includes(type));
  if (unfit)
    throw new AppError(
      "invalid",
      `A judge of the kind ${config.kind} cannot answer the ${unfit.type} question "${unfit.key}".`,
    );
  const problem = remote.findProblem?.(config);
  if (problem) throw new AppError("invalid", problem);
  if ("memory" in config && config.memory) await requireMemory(projectId, config.memory.number);
  const rubricVersion = remote.followsRubric || asked.questions.length > 0 ? rubric.version : null;
  const keys = config.questions && requireAsked(rubric, config.questions);
  return canonicalJson({ ...config, questions: keys && !isOnlySafety(keys) ? keys : undefined, rubricVersion });
}

export async function saveJudge(actor: Actor, slug: string, input: unknown): Promise<JudgeDetail> {
  const access = await requirePermission(actor, slug, "judges:manage");
  const { name, config, ...given } = parseInput(saveJudgeSchema, input);
  const projectId = access.project.id;
  if (name === PROXY_JUDGE) throw new AppError("conflict", `"${name}" is the proxy panel's name. Use another.`);
  const text = config && (await versionText(projectId, config));

  const judge = await transaction(async (tx) => {
    await takeAdvisoryLock(tx, "judges", projectId);
    const versions = await tx.judge.findMany({ where: { projectId, name } });
    const before = versions.find((version) => version.current);
    const earlier = before ? toConfigured(before)?.settings : undefined;
    const settings = given.settings ?? earlier ?? judgeSettingsSchema.parse({});
    if (settings.cap !== null && !settings.prices)
      throw new AppError("invalid", "A spending cap needs the model's prices.");

    let row = before;
    if (config) {
      const next = String(Math.max(0, ...versions.map(({ version }) => Number(version) || 0)) + 1);
      const version = versions.find((known) => known.config === text)?.version ?? next;
      row = await ensureJudge(
        tx,
        projectId,
        { name, version, kind: config.kind, example: false, questions: config.questions },
        { promote: true },
      );
    }
    if (!row || !(text ?? row.config)) throw new AppError("invalid", "config: a new judge needs one.");

    const newest = settings.runOnNewTraces
      ? (await tx.trace.aggregate({ where: { projectId }, _max: { key: true } }))._max.key
      : null;
    const watchedThrough = settings.runOnNewTraces ? (before?.watchedThrough ?? newest ?? 0) : null;
    if (row.id !== before?.id || settings.threshold !== earlier?.threshold) await markStale(tx, projectId);
    if (earlier && settings.threshold !== earlier.threshold) await voidCascade(tx, projectId, name);
    const changes = listJudgeChanges(before, { config: text ?? row.config, settings: JSON.stringify(settings) });
    await recordAudit(tx, access, "judge.saved", { judge: name, version: row.version, settings, changes });
    return tx.judge.update({
      where: { id: row.id },
      data: {
        config: text,
        settings: JSON.stringify(settings),
        watchedThrough,
        cutoffs: row.cutoffs ?? before?.cutoffs,
        thresholdPending: true,
      },
    });
  });
  await applyStoredThreshold(judge);
  await refreshProject(projectId);
  return describeJudgeInFull(access, judge);
}
