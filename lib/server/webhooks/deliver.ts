import { z } from "zod";
import { db, transaction } from "@/lib/platform/db";
import { deliveryRow } from "@/lib/platform/db/rows";
import { queryRows, sql } from "@/lib/platform/db/sql";
import type { Delivery, Prisma } from "@/lib/platform/generated/client";
import { unseal } from "@/lib/platform/security/sealed";
import { attemptsOf } from "./delivery-log";
import { post, type Outcome } from "./post";
import { secretPurpose, signedHeaders } from "./signing";

const MINUTE = 60_000;
/** The wait after each failure: a little over a day in all. */
const BACKOFF_MINUTES = [0.25, 1, 5, 30, 60, 120, 240, 480, 600];
/** Well above an attempt's time limit. What a dead process had taken is due again after this. */
const LEASE_MS = MINUTE;
const BATCH_SIZE = 32;
const PER_WEBHOOK = 4;
const KEPT_ATTEMPTS = 30;
const KEPT_DAYS = 30;
const LONGEST_PAUSE_MS = 24 * 60 * MINUTE;
const GONE = 410;

const takenRow = deliveryRow.extend({ url: z.string(), sealedSecret: z.string(), allowPrivate: z.boolean() });
type Taken = z.infer<typeof takenRow>;

/** Takes a few from each webhook, so that one's backlog does not keep the others waiting. */
export function takeDue(now: Date): Promise<Taken[]> {
  return queryRows(
    db(),
    takenRow,
    sql`
      WITH due AS (
        SELECT key, row_number() OVER (PARTITION BY "webhookId" ORDER BY "dueAt", key) AS turn
        FROM "Delivery" WHERE "dueAt" <= ${now} AND (event = 'ping' OR "webhookId" NOT IN (SELECT id FROM "Webhook" WHERE "pausedUntil" > ${now}))
      ), taken AS (
        SELECT d.key FROM "Delivery" d JOIN due USING (key) WHERE turn <= ${PER_WEBHOOK} AND d."dueAt" <= ${now}
        ORDER BY turn, d."dueAt" LIMIT ${BATCH_SIZE} FOR UPDATE OF d SKIP LOCKED
      )
      UPDATE "Delivery" d SET "dueAt" = ${new Date(now.getTime() + LEASE_MS)} FROM taken, "Webhook" w
      WHERE d.key = taken.key AND w.id = d."webhookId" RETURNING d.*, w.url, w."sealedSecret", w."allowPrivate"`,
  );
}

async function send({ id, payload, webhookId, url, sealedSecret, allowPrivate }: Taken, now: Date): Promise<Outcome> {
  const secret = unseal(sealedSecret, secretPurpose({ id: webhookId, url }));
  if (!secret)
    return { status: null, text: "The instance's secret has changed. Remove this webhook and add it again." };
  return post(url, payload, { headers: signedHeaders(secret, id, payload, now), allowPrivate });
}

const isSuccess = ({ status }: Outcome) => status !== null && status >= 200 && status < 300;
const pauseOf = ({ retryAfterMs = 0 }: Outcome) => Math.min(retryAfterMs, LONGEST_PAUSE_MS);

function schedule({ event, failures }: Taken, outcome: Outcome, now: Date): Pick<Delivery, "dueAt" | "failures"> {
  if (isSuccess(outcome)) return { dueAt: null, failures: 0 };
  const wait = event === "ping" || outcome.status === GONE ? undefined : BACKOFF_MINUTES[failures];
  const dueAt = wait === undefined ? null : new Date(now.getTime() + Math.max(wait * MINUTE, pauseOf(outcome)));
  return { dueAt, failures: failures + 1 };
}

/** What a receiver says of itself holds for all its deliveries. */
async function heedReceiver({ webhookId, event }: Taken, outcome: Outcome, now: Date): Promise<void> {
  const change = (data: Prisma.WebhookUpdateInput) => db().webhook.updateMany({ where: { id: webhookId }, data });
  if (isSuccess(outcome)) {
    if (event === "ping") await change({ goneAt: null, pausedUntil: null });
  } else if (outcome.status === GONE) {
    await change({ goneAt: now });
    await db().delivery.updateMany({
      where: { webhookId, dueAt: { not: null } },
      data: { dueAt: null, failures: { increment: 1 } },
    });
  } else if (pauseOf(outcome) > 0) await change({ pausedUntil: new Date(now.getTime() + pauseOf(outcome)) });
}

async function attempt(taken: Taken, now: Date): Promise<Outcome> {
  const { key } = taken;
  const outcome = await send(taken, now);
  const { status, text } = outcome;
  await transaction(async (tx) => {
    const [row] = await queryRows(tx, deliveryRow, sql`SELECT * FROM "Delivery" WHERE key = ${key} FOR UPDATE`);
    if (!row) return;
    const attempts = JSON.stringify(
      [...attemptsOf(row), { at: now.toISOString(), status, text }].slice(-KEPT_ATTEMPTS),
    );
    // Otherwise it has been asked for again, or taken by another process, whose outcome counts.
    const stillOurs = row.dueAt?.getTime() === taken.dueAt?.getTime();
    await tx.delivery.update({ where: { key }, data: { attempts, ...(stillOurs && schedule(taken, outcome, now)) } });
  });
  return outcome;
}

/** Makes one attempt at some of what is due, and returns how many. Any number of processes may call it at once. */
export async function deliverDue(now: Date): Promise<number> {
  const taken = await takeDue(now);
  const attempts = await Promise.all(
    taken.map(async (delivery) => ({ delivery, outcome: await attempt(delivery, now) })),
  );
  for (const { delivery, outcome } of attempts) await heedReceiver(delivery, outcome, now);
  return taken.length;
}

export async function forgetOldDeliveries(now: Date): Promise<void> {
  const before = new Date(now.getTime() - KEPT_DAYS * 24 * 60 * MINUTE);
  await db().delivery.deleteMany({ where: { dueAt: null, createdAt: { lt: before } } });
}
