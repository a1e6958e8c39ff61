import { db, type Tx } from "@/lib/platform/db";
import { admitToOpenQueues } from "@/lib/server/queues/open-queues";
import { cancelArchivedRuns } from "@/lib/server/runs/start-run";
import type { JudgeRow } from "@/lib/server/shared/judges/versions";
import { voidCascade } from "@/lib/server/shared/records/gate-policy";
import { loadProject } from "@/lib/server/shared/records/project";
import { markStale, refreshProject } from "@/lib/server/shared/summaries/summary";

/** Call while holding the "judges" lock, and `finishChange` once the transaction has committed. */
export async function makeLive(tx: Tx, { id, projectId, name }: JudgeRow): Promise<void> {
  await tx.judge.updateMany({ where: { projectId, name }, data: { current: false, archived: null, promotion: null } });
  await tx.judge.update({ where: { id }, data: { current: true, draft: false } });
  await voidCascade(tx, projectId, name);
  await markStale(tx, projectId);
}

/** Has the runs, the traces' summaries and the open queues follow a change to which versions are live. */
export async function finishChange(projectId: number): Promise<void> {
  await cancelArchivedRuns(projectId);
  await refreshProject(projectId);
  await admitToOpenQueues(await loadProject(db(), projectId));
}
