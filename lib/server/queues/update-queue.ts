import { listChanges } from "@/lib/core/changes";
import { updateQueueSchema, type QueueDetail } from "@/lib/core/contracts/queues";
import { AppError } from "@/lib/core/errors";
import { can } from "@/lib/core/permissions";
import { takeAdvisoryLock, transaction, type Tx } from "@/lib/platform/db";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { LAPSED } from "@/lib/server/shared/records/leases";
import { isInQueue, requireQueue, toQueue, type StoredQueue } from "@/lib/server/shared/records/queues";
import { markStale, refreshProject } from "@/lib/server/shared/summaries/summary";
import { describeQueueInFull } from "./describe-queues";

export async function requireLabellers(client: Tx, projectId: number, userIds: string[]): Promise<void> {
  const members = await client.member.findMany({ where: { projectId } });
  const stranger = userIds.find(
    (id) => !members.some((member) => member.userId === id && can(member.role, "labels:write")),
  );
  if (stranger !== undefined)
    throw new AppError("invalid", `participants: ${JSON.stringify(stranger)} is not a member who may label.`);
}

/** What can be changed, with people by name, as the audit log compares it. */
async function settingsOf(tx: Tx, { name, closed, policy: { participants, escalateOn, dueAt, quota } }: StoredQueue) {
  const people = participants && (await tx.user.findMany({ where: { id: { in: participants } } }));
  return {
    name,
    closed,
    participants: people?.map((user) => user.name).sort(),
    escalateOn: escalateOn.toSorted(),
    dueAt,
    quota,
  };
}

/** What decides the draw cannot change. Closing a queue lets gold settle on the labels that there are. */
export async function updateQueue(actor: Actor, slug: string, id: string, input: unknown): Promise<QueueDetail> {
  const access = await requirePermission(actor, slug, "queues:manage");
  const { name, closed, ...policyChange } = parseInput(updateQueueSchema, input);
  const projectId = access.project.id;

  const { queue, waiting } = await transaction(async (tx) => {
    await takeAdvisoryLock(tx, "claims", projectId);
    const before = await requireQueue(access, id, tx);
    const queueId = before.id;
    // Those who are on the list already may stay on it, whatever their role has become.
    const added = policyChange.participants?.filter((userId) => !before.policy.participants?.includes(userId));
    await requireLabellers(tx, projectId, added ?? []);
    const policy = JSON.stringify({ ...before.policy, ...policyChange });
    if (
      policy === JSON.stringify(before.policy) &&
      (name ?? before.name) === before.name &&
      (closed ?? before.closed) === before.closed
    )
      return { queue: before, waiting: 0 };

    const after = toQueue(await tx.queue.update({ where: { id: queueId }, data: { name, closed, policy } }));
    const waiting = after.closed === before.closed ? 0 : await markStale(tx, projectId);
    const staying = after.closed ? [] : after.policy.participants;
    if (staying) {
      await tx.assignment.updateMany({
        where: { queueId, state: "held", userId: { notIn: staying } },
        data: { leaseUntil: LAPSED },
      });
    }
    const changes = listChanges(await settingsOf(tx, before), await settingsOf(tx, after));
    const detail = { queue: queueId, name: after.name, closed, ...policyChange, changes };
    await recordAudit(tx, access, "queue.updated", detail);
    return { queue: after, waiting };
  });
  await refreshProject(projectId, { traces: isInQueue(queue.id), waiting });
  return describeQueueInFull(access, queue);
}
