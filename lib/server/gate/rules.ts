import { listChanges, type Change } from "@/lib/core/changes";
import type { ProxyRules } from "@/lib/core/contracts/gate";
import { AppError } from "@/lib/core/errors";
import { canonicalJson } from "@/lib/core/json";
import { PROXY_JUDGE } from "@/lib/core/judging/verdict";
import { BUILT_IN_RULES } from "@/lib/judges/kinds/proxy";
import { ruleSetSchema, type RuleSet } from "@/lib/judges/kinds/proxy/rule-set";
import { takeAdvisoryLock, transaction } from "@/lib/platform/db";
import { ensureProxyJudge } from "@/lib/server/judges/proxy";
import { proxyJob } from "@/lib/server/judges/proxy-job";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { runJob } from "@/lib/server/shared/jobs";
import type { JudgeRow } from "@/lib/server/shared/judges/versions";
import { loadPanel, toPanel, type Panel } from "@/lib/server/shared/records/proxy-panel";

const describeRules = ({ version, changes }: Panel): ProxyRules => ({ version, builtIn: [...BUILT_IN_RULES], changes });

export async function getProxyRules(actor: Actor, slug: string): Promise<ProxyRules> {
  const { project } = await requirePermission(actor, slug, "project:manage");
  return describeRules(toPanel(project.proxyRules));
}

function listRuleChanges(before: RuleSet, after: RuleSet): Change[] {
  const idsOf = ({ off, own }: RuleSet) => ({ off, own: own.map(({ id }) => id) });
  const edited = after.own.filter((rule) =>
    before.own.some((earlier) => earlier.id === rule.id && canonicalJson(earlier) !== canonicalJson(rule)),
  );
  return [...listChanges(idsOf(before), idsOf(after)), ...edited.map(({ id }) => ({ field: `rule:${id}` }))];
}

/** Answers once every trace has the new version's verdict. */
export async function saveProxyRules(actor: Actor, slug: string, input: unknown): Promise<ProxyRules> {
  const access = await requirePermission(actor, slug, "project:manage");
  const { off, own } = parseInput(ruleSetSchema, input);
  const { id } = access.project;
  const proxyRules = off.length + own.length > 0 ? JSON.stringify({ off: [...new Set(off)].sort(), own }) : null;
  const panel = toPanel(proxyRules);
  await transaction(async (tx) => {
    await takeAdvisoryLock(tx, "judges", id);
    const before = await loadPanel(tx, id);
    if (before.version === panel.version) return;
    // Kept with the version, so that it can be made live again.
    await tx.judge.updateMany({
      where: { projectId: id, name: PROXY_JUDGE, version: before.version },
      data: { settings: JSON.stringify(before.changes) },
    });
    await tx.project.update({ where: { id }, data: { proxyRules } });
    await ensureProxyJudge(tx, id);
    const changes = listRuleChanges(before.changes, panel.changes);
    await recordAudit(tx, access, "rules.saved", {
      version: panel.version,
      off,
      own: own.map((rule) => rule.id),
      changes,
    });
  });
  await runJob(proxyJob, access);
  return describeRules(panel);
}

/** Gives the project the rules that made this version of the proxy panel. */
export async function restoreProxyRules({ actor, project }: Access, { version, settings }: JudgeRow): Promise<void> {
  const panel = [project.proxyRules, settings, null].map(toPanel).find((known) => known.version === version);
  if (!panel)
    throw new AppError(
      "conflict",
      "This version's rules are from an earlier release of Tribunal, so it cannot be made live again.",
    );
  await saveProxyRules(actor, project.slug, panel.changes);
}
