import { changeNotificationsSchema, type Notifications } from "@/lib/core/contracts/notifications";
import { db } from "@/lib/platform/db";
import { canSendMail } from "@/lib/platform/mail/send";
import { requireUser, type Actor } from "@/lib/server/shared/access/actor";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";

const LISTED = 50;

export async function listNotifications(actor: Actor, slug: string): Promise<Notifications> {
  const { project } = await requirePermission(actor, slug, "project:read");
  if (actor.kind !== "user") return { rows: [], email: null };
  const mine = { projectId: project.id, userId: actor.id };
  const rows = await db().notification.findMany({ where: mine, orderBy: { id: "desc" }, take: LISTED });
  return {
    rows: rows.map(({ id, type, text, page, read, createdAt }) => ({
      id,
      type,
      text,
      page,
      read,
      createdAt: createdAt.toISOString(),
    })),
    email: canSendMail() ? (await db().member.count({ where: { ...mine, wantsEmail: true } })) > 0 : null,
  };
}

export async function changeNotifications(actor: Actor, slug: string, input: unknown): Promise<void> {
  const { project } = await requirePermission(actor, slug, "project:read");
  const mine = { projectId: project.id, userId: requireUser(actor).id };
  const { readThrough, email } = parseInput(changeNotificationsSchema, input);
  if (readThrough !== undefined)
    await db().notification.updateMany({
      where: { ...mine, id: { lte: readThrough }, read: false },
      data: { read: true },
    });
  if (email !== undefined) await db().member.updateMany({ where: mine, data: { wantsEmail: email } });
}
