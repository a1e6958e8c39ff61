import { accountEmailSchema, resetPasswordSchema } from "@/lib/core/contracts/accounts";
import type { OneTimeLink } from "@/lib/core/contracts/people";
import { AppError } from "@/lib/core/errors";
import { db, takeAdvisoryLock, transaction, type Tx } from "@/lib/platform/db";
import type { User } from "@/lib/platform/generated/client";
import { hashPassword } from "@/lib/platform/security/crypto";
import { emailLink, liveLink, newLink } from "@/lib/server/accounts/links";
import { shutOut, toActor } from "@/lib/server/accounts/sessions";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { ACTIVE_MEMBER, type Access } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { managePeople, requireMember } from "./manage";

const LIFETIME_HOURS = 24;

/** The issuer can use the link themselves, so it must open nothing that they do not already own. */
async function findObjection(client: Tx, issuerId: string | null, user: User): Promise<string | null> {
  if (user.deactivatedAt) return "This account is deactivated.";
  if (issuerId === null) return null;
  if (issuerId === user.id) return "Change your own password on your account’s page.";
  const instead = "Whoever runs the server can issue a link with `tribunal reset-password`.";
  if (user.isAdmin) return `This person is an administrator. ${instead}`;
  // They would never notice a password that someone else had set.
  if (await client.identity.count({ where: { userId: user.id } })) return `This person uses single sign-on. ${instead}`;
  const elsewhere = await client.member.count({
    where: { userId: user.id, project: { members: { none: { ...ACTIVE_MEMBER, userId: issuerId, role: "owner" } } } },
  });
  return elsewhere > 0 ? `This person is also in a project that you do not own. ${instead}` : null;
}

type Issued = { link: OneTimeLink; email: string };

const send = ({ link, email }: Issued) =>
  emailLink(
    link,
    email,
    "Set a new password for Tribunal",
    "A link was issued with which you can set a new password. If you did not ask for it, tell your project's owner.",
  );

async function issue(tx: Tx, by: Pick<Access, "actor">, user: User): Promise<Issued> {
  const issuedById = by.actor.kind === "user" ? by.actor.id : null;
  const objection = await findObjection(tx, issuedById, user);
  if (objection) throw new AppError("forbidden", objection);
  const { link, stored } = newLink("/reset", LIFETIME_HOURS);
  await tx.resetLink.deleteMany({ where: { userId: user.id } });
  await tx.resetLink.create({ data: { ...stored, userId: user.id, issuedById } });
  await recordAudit(tx, by, "reset_link.issued", { userId: user.id, name: user.name });
  return { link, email: user.email };
}

export function issueResetLink(actor: Actor, slug: string, userId: string): Promise<OneTimeLink> {
  return managePeople(actor, slug, async (tx, access) =>
    issue(tx, access, (await requireMember(tx, access.project.id, userId)).user),
  ).then(send);
}

export function issueOperatorResetLink(actor: Actor, input: unknown): Promise<OneTimeLink> {
  if (actor.kind !== "operator") throw new AppError("forbidden", "This is for the local operator only.");
  const { email } = parseInput(accountEmailSchema, input);
  return transaction(async (tx) => {
    await takeAdvisoryLock(tx, "accounts");
    const user = await tx.user.findUnique({ where: { email } });
    if (!user) throw new AppError("not_found", `No account has the email ${email}.`);
    return issue(tx, { actor }, user);
  }).then(send);
}

/** Asks again whether the link could be issued: the person may have joined another project since. */
async function findTarget(client: Tx, token: string): Promise<User | null> {
  const link = await client.resetLink.findFirst({ where: liveLink(token), include: { user: true } });
  return link && (await findObjection(client, link.issuedById, link.user)) === null ? link.user : null;
}

async function requireTarget(client: Tx, token: string): Promise<User> {
  const user = await findTarget(client, token);
  if (!user) throw new AppError("not_found", "This reset link is wrong, has been used, or is no longer valid.");
  return user;
}

export async function emailOfResetLink(token: string): Promise<string | null> {
  return (await findTarget(db(), token))?.email ?? null;
}

export async function resetPassword(input: unknown): Promise<{ email: string }> {
  const { token, password } = parseInput(resetPasswordSchema, input);
  await requireTarget(db(), token);
  const passwordHash = await hashPassword(password);
  return transaction(async (tx) => {
    await takeAdvisoryLock(tx, "accounts");
    const user = await requireTarget(tx, token);
    await tx.user.update({ where: { id: user.id }, data: { passwordHash } });
    await shutOut(tx, user.id);
    await recordAudit(tx, { actor: toActor(user) }, "password.reset");
    return { email: user.email };
  });
}
