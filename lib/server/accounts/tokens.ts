import { createApiTokenSchema, type ApiToken, type CreatedApiToken } from "@/lib/core/contracts/accounts";
import { AppError } from "@/lib/core/errors";
import { db, transaction } from "@/lib/platform/db";
import { toStorableText } from "@/lib/platform/db/text";
import type { ApiToken as ApiTokenRow } from "@/lib/platform/generated/client";
import { randomToken, sameSecret, sha256 } from "@/lib/platform/security/crypto";
import { operatorToken } from "@/lib/platform/security/secrets";
import { OPERATOR, requireUser, type Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { parseInput } from "@/lib/server/shared/input";
import { toActor } from "./sessions";

const LAST_USED_PRECISION_MS = 60_000;

type TokenRow = Omit<ApiTokenRow, "userId">;

export const isUseStale = ({ lastUsedAt }: TokenRow) =>
  (lastUsedAt?.getTime() ?? 0) < Date.now() - LAST_USED_PRECISION_MS;

export function describeToken({ id, name, hint, createdAt, lastUsedAt }: TokenRow): ApiToken {
  return { id, name, hint, createdAt: createdAt.toISOString(), lastUsedAt: lastUsedAt?.toISOString() ?? null };
}

export async function listTokens(actor: Actor): Promise<ApiToken[]> {
  const rows = await db().apiToken.findMany({
    where: { userId: requireUser(actor).id },
    orderBy: { createdAt: "desc" },
  });
  return rows.map(describeToken);
}

/** A token acts as its owner. It is 256 random bits, so a fast hash protects it. */
export function createToken(actor: Actor, input: unknown): Promise<CreatedApiToken> {
  const userId = requireUser(actor).id;
  const { name } = parseInput(createApiTokenSchema, input);
  const token = `trb_${randomToken()}`;
  return transaction(async (tx) => {
    const row = await tx.apiToken.create({ data: { userId, name, hash: sha256(token), hint: token.slice(0, 8) } });
    await recordAudit(tx, { actor }, "token.created", { id: row.id, name });
    return { ...describeToken(row), token };
  });
}

export function revokeToken(actor: Actor, id: string): Promise<void> {
  const userId = requireUser(actor).id;
  return transaction(async (tx) => {
    const { count } = await tx.apiToken.deleteMany({ where: { id: toStorableText(id), userId } });
    if (count === 0) throw new AppError("not_found", "You have no API token with this id.");
    await recordAudit(tx, { actor }, "token.revoked", { id });
  });
}

export async function actorOfToken(token: string): Promise<Actor | null> {
  if (sameSecret(token, operatorToken())) return OPERATOR;
  const row = await db().apiToken.findUnique({ where: { hash: sha256(token) }, include: { user: true } });
  if (!row || row.user.deactivatedAt) return null;
  if (isUseStale(row)) {
    await db().apiToken.updateMany({ where: { id: row.id }, data: { lastUsedAt: new Date() } });
  }
  return toActor(row.user);
}
