import { addDays } from "@/lib/core/periods";
import { db } from "@/lib/platform/db";
import { sendMail } from "@/lib/platform/mail/send";
import { pageUrl } from "./tell";

const RETRY_MS = 15 * 60_000;
const BATCH_SIZE = 20;

/** Sends some of the emails that are due. A failed one is tried again for a day. Any number of processes may call it at once. */
export async function emailNotifications(now: Date, shutdown?: AbortSignal): Promise<void> {
  const isDue = { emailDueAt: { lte: now } };
  const due = await db().notification.findMany({
    where: isDue,
    include: { member: { include: { user: true, project: true } } },
    orderBy: { emailDueAt: "asc" },
    take: BATCH_SIZE,
  });
  for (const { id, text, page, createdAt, member } of due) {
    if (shutdown?.aborted) return;
    const taken = await db().notification.updateMany({
      where: { id, ...isDue },
      data: { emailDueAt: new Date(now.getTime() + RETRY_MS) },
    });
    if (taken.count === 0) continue;
    const { user, project } = member;
    const isWanted = member.wantsEmail && !member.deactivatedAt && !user.deactivatedAt && createdAt > addDays(now, -1);
    const body = `${text}\n\n${pageUrl(project.slug, page)}\n\nTo stop these emails, open the notifications in that project and untick “Email me too”.\n`;
    if (!isWanted || (await sendMail(user.email, `${project.name}: ${text}`.slice(0, 150), body)))
      await db().notification.updateMany({ where: { id }, data: { emailDueAt: null } });
  }
}
