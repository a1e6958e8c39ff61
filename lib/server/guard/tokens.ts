import { createApiTokenSchema, type ApiToken, type CreatedApiToken } from "@/lib/core/contracts/accounts";
import { AppError } from "@/lib/core/errors";
import { db, transaction } from "@/lib/platform/db";
import { toStorableText } from "@/lib/platform/db/text";
import type { Project } from "@/lib/platform/generated/client";
import { randomToken, sha256 } from "@/lib/platform/security/crypto";
import { describeToken, isUseStale } from "@/lib/server/accounts/tokens";
import { OPERATOR, type Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";

const PREFIX = "trbguard_";

/** Whoever holds a guard token. It is no `Actor`, so no other use case can be called with it. */
export type GuardHolder = { kind: "guard"; project: Project };
export type Asker = Actor | GuardHolder;

export async function listGuardTokens(actor: Actor, slug: string): Promise<ApiToken[]> {
  const { project } = await requirePermission(actor, slug, "project:manage");
  const rows = await db().guardToken.findMany({ where: { projectId: project.id }, orderBy: { createdAt: "desc" } });
  return rows.map(describeToken);
}

export async function createGuardToken(actor: Actor, slug: string, input: unknown): Promise<CreatedApiToken> {
  const access = await requirePermission(actor, slug, "project:manage");
  const { name } = parseInput(createApiTokenSchema, input);
  const token = PREFIX + randomToken();
  const data = { projectId: access.project.id, name, hash: sha256(token), hint: token.slice(0, PREFIX.length + 4) };
  return transaction(async (tx) => {
    const row = await tx.guardToken.create({ data });
    await recordAudit(tx, access, "guard_token.created", { id: row.id, name });
    return { ...describeToken(row), token };
  });
}

export async function revokeGuardToken(actor: Actor, slug: string, id: string): Promise<void> {
  const access = await requirePermission(actor, slug, "project:manage");
  await transaction(async (tx) => {
    const { count } = await tx.guardToken.deleteMany({
      where: { id: toStorableText(id), projectId: access.project.id },
    });
    if (count === 0) throw new AppError("not_found", "This project has no guard token with this id.");
    await recordAudit(tx, access, "guard_token.revoked", { id });
  });
}

export async function holderOfGuardToken(token: string): Promise<GuardHolder | null> {
  if (!token.startsWith(PREFIX)) return null;
  const row = await db().guardToken.findUnique({ where: { hash: sha256(token) }, include: { project: true } });
  if (!row) return null;
  if (isUseStale(row)) await db().guardToken.updateMany({ where: { id: row.id }, data: { lastUsedAt: new Date() } });
  return { kind: "guard", project: row.project };
}

/** With a guard token, what the guard stores is stored by Tribunal itself. */
export async function requireAsker(asker: Asker, slug: string): Promise<Access> {
  if (asker.kind !== "guard") return requirePermission(asker, slug, "guard:ask");
  if (asker.project.slug !== slug) throw new AppError("not_found", `There is no project "${slug}".`);
  return { actor: OPERATOR, project: asker.project, role: "owner" };
}
