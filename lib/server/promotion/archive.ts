import { judgeVersionSchema } from "@/lib/core/contracts/promotion";
import type { JudgeDetail } from "@/lib/judges/contracts";
import { takeAdvisoryLock, transaction } from "@/lib/platform/db";
import { describeJudgeInFull } from "@/lib/server/judges/describe-judges";
import { finishChange } from "@/lib/server/judges/make-live";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { requireJudge } from "@/lib/server/shared/judges/configured";
import { stateOf, versionsNamed } from "@/lib/server/shared/judges/versions";
import { toPolicy, voidCascade } from "@/lib/server/shared/records/gate-policy";
import { loadProject } from "@/lib/server/shared/records/project";
import { markStale } from "@/lib/server/shared/summaries/summary";
import { policyAfter } from "./preview-change";

/** Archives one draft, or else a whole judge. Its verdicts are kept, and promoting it brings them back. */
export async function archiveJudge(actor: Actor, slug: string, input: unknown): Promise<JudgeDetail> {
  const access = await requirePermission(actor, slug, "judges:manage");
  const projectId = access.project.id;
  const { judge: ref } = parseInput(judgeVersionSchema, input);
  const { id, name, version } = await requireJudge(projectId, ref);
  await transaction(async (tx) => {
    await takeAdvisoryLock(tx, "judges", projectId);
    const versions = await versionsNamed(tx, projectId, name);
    const judge = versions.find((known) => known.id === id);
    if (!judge || stateOf(judge) === "archived") return;
    const stays =
      ref !== name && judge.draft && versions.some((other) => other.id !== id && stateOf(other) !== "archived");
    await recordAudit(tx, access, stays ? "judge.draft_archived" : "judge.archived", { judge: name, version });
    await tx.judge.updateMany({
      where: stays ? { id } : { projectId, name },
      data: { current: false, draft: false, promotion: null },
    });
    if (stays) return;

    await voidCascade(tx, projectId, name);
    const policy = toPolicy((await loadProject(tx, projectId)).gatePolicy);
    const part = policy.judges.find((named) => named.name === name)?.part;
    await tx.judge.update({ where: { id }, data: { archived: JSON.stringify({ part }) } });
    if (part)
      await tx.project.update({
        where: { id: projectId },
        data: { gatePolicy: JSON.stringify(policyAfter(policy, judge, true)) },
      });
    if (judge.current || part) await markStale(tx, projectId);
  });
  await finishChange(projectId);
  return describeJudgeInFull(access, await requireJudge(projectId, name));
}
