import { z } from "zod";
import { createInviteSchema, type CreatedInvite, type Invite } from "@/lib/core/contracts/people";
import { AppError } from "@/lib/core/errors";
import { db, type Tx } from "@/lib/platform/db";
import { parseStored } from "@/lib/platform/db/stored-json";
import { toStorableText } from "@/lib/platform/db/text";
import type { Invite as InviteRow } from "@/lib/platform/generated/client";
import { emailLink, newLink } from "@/lib/server/accounts/links";
import { actorName, type Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { managePeople } from "./manage";

const inviteEventSchema = z.object({ id: z.string() });

function describeInvite({ id, role, email, createdAt, expiresAt }: InviteRow): Invite {
  return { id, role, email, createdAt: createdAt.toISOString(), expiresAt: expiresAt.toISOString() };
}

export async function listInvites(actor: Actor, slug: string): Promise<Invite[]> {
  const { project } = await requirePermission(actor, slug, "members:manage");
  const rows = await db().invite.findMany({
    where: { projectId: project.id, expiresAt: { gt: new Date() } },
    orderBy: { createdAt: "desc" },
  });
  return rows.map(describeInvite);
}

export async function createInvite(actor: Actor, slug: string, input: unknown): Promise<CreatedInvite> {
  const { project, ...created } = await managePeople(actor, slug, async (tx, access) => {
    const { role, email = null, days } = parseInput(createInviteSchema, input);
    const projectId = access.project.id;
    if (email && (await tx.member.count({ where: { projectId, user: { email } } })) > 0) {
      throw new AppError("conflict", `${email} is already a member of this project.`);
    }
    const { link, stored } = newLink("/invite", days * 24);
    const invite = await tx.invite.create({ data: { ...stored, projectId, role, email } });
    await recordAudit(tx, access, "invite.created", { id: invite.id, role, email });
    return { ...describeInvite(invite), ...link, project: access.project.name };
  });
  const text = `${actorName(actor)} has invited you to the project "${project}" in Tribunal, with the role ${created.role}.`;
  return emailLink(created, created.email, `Join ${project} in Tribunal`, text);
}

async function revoke(tx: Tx, actor: Actor, { id, projectId, role, email }: InviteRow): Promise<void> {
  await tx.invite.delete({ where: { id } });
  await recordAudit(tx, { actor, project: { id: projectId } }, "invite.revoked", { id, role, email });
}

export function revokeInvite(actor: Actor, slug: string, id: string): Promise<void> {
  return managePeople(actor, slug, async (tx, { project }) => {
    const invite = await tx.invite.findFirst({ where: { id: toStorableText(id), projectId: project.id } });
    if (!invite) throw new AppError("not_found", "This invite has been used or revoked.");
    await revoke(tx, actor, invite);
  });
}

/** Whoever stops being an owner could otherwise come back under a new account, by a link that they kept. */
export async function revokeInvitesOf(tx: Tx, actor: Actor, userId: string, projectId: number): Promise<void> {
  const events = await tx.auditEvent.findMany({ where: { projectId, actorId: userId, action: "invite.created" } });
  const ids = events.map(({ body }) => parseStored(inviteEventSchema, body).id);
  const open = await tx.invite.findMany({ where: { id: { in: ids }, expiresAt: { gt: new Date() } } });
  for (const invite of open) await revoke(tx, actor, invite);
}
