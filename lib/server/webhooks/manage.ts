import {
  createWebhookSchema,
  GROUPED_EVENTS,
  SINGLE_EVENTS,
  type CreatedWebhook,
  type Webhook,
} from "@/lib/core/contracts/webhooks";
import { AppError } from "@/lib/core/errors";
import { db, takeAdvisoryLock, transaction, type Tx } from "@/lib/platform/db";
import { toStorableText } from "@/lib/platform/db/text";
import type { Webhook as WebhookRow } from "@/lib/platform/generated/client";
import { seal } from "@/lib/platform/security/sealed";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { leadsToPrivate, PRIVATE_REFUSAL } from "./addresses";
import { emitPing } from "./events";
import { newSecret, secretPurpose } from "./signing";

const MAX_WEBHOOKS = 10;

const describe = ({ id, url, events, format, goneAt, createdAt }: WebhookRow): Webhook => ({
  id,
  url,
  events,
  format,
  goneAt: goneAt?.toISOString() ?? null,
  createdAt: createdAt.toISOString(),
});

/** For the audit log, which outlives the webhook: a URL's path is often a secret of its own. */
export const auditDetail = ({ url }: WebhookRow) => ({ host: new URL(url).host });

export async function requireWebhook(client: Tx, { project }: Access, id: string): Promise<WebhookRow> {
  const webhook = await client.webhook.findFirst({ where: { id: toStorableText(id), projectId: project.id } });
  if (!webhook) throw new AppError("not_found", "There is no such webhook.");
  return webhook;
}

export async function listWebhooks(actor: Actor, slug: string): Promise<Webhook[]> {
  const { project } = await requirePermission(actor, slug, "project:manage");
  const rows = await db().webhook.findMany({ where: { projectId: project.id }, orderBy: { createdAt: "asc" } });
  return rows.map(describe);
}

export async function createWebhook(actor: Actor, slug: string, input: unknown): Promise<CreatedWebhook> {
  const access = await requirePermission(actor, slug, "project:manage");
  const {
    url: given,
    format,
    events = format === "slack" ? GROUPED_EVENTS : SINGLE_EVENTS,
  } = parseInput(createWebhookSchema, input);
  if (format === "slack" && SINGLE_EVENTS.some((single) => events.some((event) => event === single)))
    throw new AppError("invalid", `events: Slack's format takes only ${GROUPED_EVENTS.join(", ")}.`);
  const url = new URL(given);
  if (url.username || url.password)
    throw new AppError("invalid", "Leave the user name and password out of the URL, and check the signature instead.");
  // Any account can own a project, and must not reach the server's own network through it.
  const allowPrivate = actor.kind === "operator" || actor.isAdmin;
  if (!allowPrivate && (await leadsToPrivate(url))) throw new AppError("forbidden", PRIVATE_REFUSAL);

  const projectId = access.project.id;
  const named = { id: crypto.randomUUID(), url: url.href };
  const secret = newSecret();
  const sealedSecret = seal(secret, secretPurpose(named));
  return transaction(async (tx) => {
    await takeAdvisoryLock(tx, "projects", projectId);
    if ((await tx.webhook.count({ where: { projectId } })) >= MAX_WEBHOOKS)
      throw new AppError("conflict", `A project can have ${MAX_WEBHOOKS} webhooks. Remove one first.`);
    const webhook = await tx.webhook.create({
      data: { ...named, projectId, format, events: [...new Set(events)], sealedSecret, allowPrivate },
    });
    await recordAudit(tx, access, "webhook.created", auditDetail(webhook));
    return { ...describe(webhook), secret };
  });
}

export async function deleteWebhook(actor: Actor, slug: string, id: string): Promise<void> {
  const access = await requirePermission(actor, slug, "project:manage");
  await transaction(async (tx) => {
    const webhook = await requireWebhook(tx, access, id);
    const { count } = await tx.webhook.deleteMany({ where: { id: webhook.id } });
    if (count > 0) await recordAudit(tx, access, "webhook.deleted", auditDetail(webhook));
  });
}

export async function pingWebhook(actor: Actor, slug: string, id: string): Promise<void> {
  const access = await requirePermission(actor, slug, "project:manage");
  await transaction(async (tx) => emitPing(tx, (await requireWebhook(tx, access, id)).id));
}
