import { z } from "zod";
import {
  attemptSchema,
  deliveryQuerySchema,
  type Delivery,
  type DeliveryDetail,
  type DeliveryPage,
} from "@/lib/core/contracts/webhooks";
import { AppError } from "@/lib/core/errors";
import { db, transaction } from "@/lib/platform/db";
import { parseStored } from "@/lib/platform/db/stored-json";
import { toStorableText } from "@/lib/platform/db/text";
import type { Delivery as DeliveryRow } from "@/lib/platform/generated/client";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { recordExposure, requireVisibleTrace } from "@/lib/server/shared/visibility";
import { auditDetail, requireWebhook } from "./manage";

const attemptsSchema = z.array(attemptSchema);

const listedSchema = z.object({ data: z.object({ traces: z.array(z.string()).optional() }).optional() });

const PAGE_SIZE = 10;

export const attemptsOf = ({ attempts }: Pick<DeliveryRow, "attempts">) => parseStored(attemptsSchema, attempts);

function describe(row: DeliveryRow): Delivery {
  const { id, event, dueAt, failures, createdAt } = row;
  const [waiting, ended] = failures > 0 ? (["retrying", "failed"] as const) : (["queued", "delivered"] as const);
  return {
    id,
    event,
    state: dueAt ? waiting : ended,
    lastStatus: attemptsOf(row).at(-1)?.status ?? null,
    dueAt: dueAt?.toISOString() ?? null,
    createdAt: createdAt.toISOString(),
  };
}

/** A payload gives a trace's answers away, and so may a receiver's reply to it. */
async function requireDelivery(access: Access, id: string) {
  const delivery = await db().delivery.findFirst({
    where: { id: toStorableText(id), webhook: { projectId: access.project.id } },
    include: { webhook: true, trace: { select: { id: true } } },
  });
  if (!delivery) throw new AppError("not_found", "There is no such delivery.");
  const listed = parseStored(listedSchema, delivery.payload).data?.traces ?? [];
  const others = await db().trace.findMany({
    where: { projectId: access.project.id, id: { in: listed } },
    select: { id: true },
  });
  const keys = [];
  for (const trace of delivery.trace ? [delivery.trace] : others)
    keys.push((await requireVisibleTrace(db(), access, trace.id)).key);
  await recordExposure(db(), access, keys);
  return delivery;
}

export async function listDeliveries(actor: Actor, slug: string, id: string, input: unknown): Promise<DeliveryPage> {
  const access = await requirePermission(actor, slug, "project:manage");
  const { page } = parseInput(deliveryQuerySchema, input);
  const where = { webhookId: (await requireWebhook(db(), access, id)).id };
  const rows = await db().delivery.findMany({
    where,
    orderBy: { key: "desc" },
    take: PAGE_SIZE,
    skip: (page - 1) * PAGE_SIZE,
  });
  return { rows: rows.map(describe), total: await db().delivery.count({ where }), pageSize: PAGE_SIZE };
}

export async function getDelivery(actor: Actor, slug: string, id: string): Promise<DeliveryDetail> {
  const delivery = await requireDelivery(await requirePermission(actor, slug, "project:manage"), id);
  return { ...describe(delivery), payload: delivery.payload, attempts: attemptsOf(delivery) };
}

export async function redeliver(actor: Actor, slug: string, id: string): Promise<void> {
  const access = await requirePermission(actor, slug, "project:manage");
  const { key, webhook } = await requireDelivery(access, id);
  await transaction(async (tx) => {
    await tx.delivery.updateMany({ where: { key }, data: { dueAt: new Date(), failures: 0 } });
    await recordAudit(tx, access, "webhook.redelivered", auditDetail(webhook));
  });
}
