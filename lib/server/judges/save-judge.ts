import { saveJudgeSchema, type JudgeDetail } from "@/lib/judges/contracts";
import { AppError } from "@/lib/core/errors";
import { canonicalJson } from "@/lib/core/json";
import { judgeSettingsSchema, type JudgeSettings } from "@/lib/core/judging/judge-settings";
import { PROXY_JUDGE } from "@/lib/core/judging/verdict";
import { takeAdvisoryLock, transaction, type Tx } from "@/lib/platform/db";
import { newTraceFilterOf } from "@/lib/server/runs/automatic-runs";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { compileFilter, requireRepeatable } from "@/lib/server/shared/filters/compile-filter";
import { parseInput } from "@/lib/server/shared/input";
import { toConfigured } from "@/lib/server/shared/judges/configured";
import { applyStoredThreshold } from "@/lib/server/shared/judges/thresholds";
import { findJudge, leadOf, refuseArchived, versionsNamed, type JudgeRow } from "@/lib/server/shared/judges/versions";
import { newestKey } from "@/lib/server/shared/records/batches";
import { voidCascade } from "@/lib/server/shared/records/gate-policy";
import { markStale } from "@/lib/server/shared/summaries/summary";
import { describeJudgeInFull } from "./describe-judges";
import { listJudgeChanges } from "./judge-changes";
import { finishChange, makeLive } from "./make-live";
import { checkConfig, findSameVersion, versionText, type Checked } from "./version-identity";

/** A program that knows nothing of these two must not have every new trace judged by saving. */
function settle(given: JudgeSettings | undefined, earlier: JudgeSettings | undefined): JudgeSettings {
  const settings = given ?? earlier ?? judgeSettingsSchema.parse({});
  if (settings.cap !== null && !settings.prices)
    throw new AppError("invalid", "A spending cap needs the model's prices.");
  const { newTraceFilter = earlier?.newTraceFilter, sampleRate = earlier?.sampleRate } = settings;
  return {
    ...settings,
    newTraceFilter: newTraceFilter || undefined,
    sampleRate: sampleRate === 1 ? undefined : sampleRate,
  };
}

async function addVersion(tx: Tx, projectId: number, name: string, versions: JudgeRow[], checked: Checked) {
  const { kind, questions } = checked.config;
  const other = versions.find((version) => version.kind !== kind);
  if (other)
    throw new AppError("conflict", `This project's judge "${name}" is of the kind ${other.kind}. Use another name.`);
  const version = String(Math.max(0, ...versions.map((known) => Number(known.version) || 0)) + 1);
  return tx.judge.create({
    data: { projectId, name, version, kind, questions, current: false, config: versionText(checked) },
  });
}

/** The trace key after which a live judge takes up new traces. Another choice of them starts from now. */
async function watchFrom(tx: Tx, projectId: number, live: JudgeRow | undefined, settings: JudgeSettings) {
  if (!settings.runOnNewTraces) return null;
  const earlier = live && toConfigured(live)?.settings;
  const isSame = earlier?.newTraceFilter === settings.newTraceFilter && earlier?.sampleRate === settings.sampleRate;
  return (isSame ? live?.watchedThrough : null) ?? (await newestKey(tx, projectId));
}

export async function saveJudge(actor: Actor, slug: string, input: unknown): Promise<JudgeDetail> {
  const access = await requirePermission(actor, slug, "judges:manage");
  const { name, config, draft = false, ...given } = parseInput(saveJudgeSchema, input);
  const projectId = access.project.id;
  if (name === PROXY_JUDGE) throw new AppError("conflict", `"${name}" is the proxy panel's name. Use another.`);
  if (draft && !config) throw new AppError("invalid", "config: a draft needs one.");
  if (given.settings?.newTraceFilter) {
    const filter = newTraceFilterOf(given.settings);
    requireRepeatable(filter, "A judge that runs on new traces");
    await compileFilter(access, filter);
  }
  const checked = config && (await checkConfig(projectId, config));

  const judge = await transaction(async (tx) => {
    await takeAdvisoryLock(tx, "judges", projectId);
    const versions = await versionsNamed(tx, projectId, name);
    refuseArchived(versions);
    const live = versions.find(({ current }) => current);
    const base = given.version ? findJudge(versions, `${name}@${given.version}`) : leadOf(versions);
    const earlier = base && toConfigured(base)?.settings;
    const settings = settle(given.settings, earlier);
    const leeway = {
      anyRevision: !draft,
      keepsLive: !draft && canonicalJson(settings) !== canonicalJson(earlier ?? null),
    };
    const row = checked
      ? ((await findSameVersion(tx, versions, checked, leeway)) ??
        (await addVersion(tx, projectId, name, versions, checked)))
      : base;
    if (!row?.config) throw new AppError("invalid", "config: a new judge needs one.");
    if (draft && row.current) return row;

    if (config && !draft && !row.current) await makeLive(tx, row);
    else if (row.current && settings.threshold !== toConfigured(row)?.settings.threshold)
      await markStale(tx, projectId);
    const isLive = row.current || (config !== undefined && !draft);
    if (isLive && live && settings.threshold !== toConfigured(live)?.settings.threshold)
      await voidCascade(tx, projectId, name);
    const stored = JSON.stringify(settings);
    const changes = listJudgeChanges(base, { config: row.config, settings: stored });
    await recordAudit(tx, access, draft ? "judge.drafted" : "judge.saved", {
      judge: name,
      version: row.version,
      settings,
      changes,
    });
    return tx.judge.update({
      where: { id: row.id },
      data: {
        ...(draft && { draft }),
        settings: stored,
        watchedThrough: isLive ? await watchFrom(tx, projectId, live, settings) : null,
        cutoffs: row.cutoffs ?? base?.cutoffs,
        thresholdPending: true,
      },
    });
  });
  await applyStoredThreshold(judge);
  if (!draft) await finishChange(projectId);
  return describeJudgeInFull(access, judge);
}
