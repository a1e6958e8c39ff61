import { z } from "zod";
import type { WebhookEvent } from "@/lib/core/contracts/webhooks";
import { about, questionsIn, type EscalationReason } from "@/lib/core/gold/escalation";
import type { Label } from "@/lib/core/labels/label";
import type { Ruling } from "@/lib/core/labels/ruling";
import type { Manifest } from "@/lib/core/releases/release";
import { insertRows } from "@/lib/platform/db/bulk";
import { traceRow } from "@/lib/platform/db/rows";
import { queryRows, sql, type Sql, type SqlClient } from "@/lib/platform/db/sql";
import { unescapeText } from "@/lib/platform/db/text";
import { coveredBy } from "@/lib/server/shared/records/labels";

type Event = { type: WebhookEvent | "ping"; data: object; traceKey?: number };

const subscriberRow = z.object({ id: z.string(), project: z.string() });
const namesRow = traceRow.pick({ id: true, dataset: true, externalId: true });

/** Queues an event for the webhooks `w` that meet a condition. With none, it costs one indexed read. */
async function queue(tx: SqlClient, condition: Sql, { type, data, traceKey }: Event): Promise<void> {
  // Locked, so that a webhook's removal cannot fail the change that is being told of.
  const webhooks = await queryRows(
    tx,
    subscriberRow,
    sql`
      SELECT w.id, p.slug AS project FROM "Webhook" w JOIN "Project" p ON p.id = w."projectId"
      WHERE ${condition} FOR KEY SHARE OF w`,
  );
  if (webhooks.length === 0) return;
  const [row] =
    traceKey === undefined
      ? []
      : await queryRows(tx, namesRow, sql`SELECT id, dataset, "externalId" FROM "Trace" WHERE key = ${traceKey}`);
  const trace = row ? { id: row.id, dataset: row.dataset, externalId: unescapeText(row.externalId) } : undefined;
  const now = new Date();
  await insertRows(
    tx,
    "Delivery",
    webhooks.map(({ id, project }) => ({
      id: `msg_${crypto.randomUUID()}`,
      webhookId: id,
      event: type,
      traceKey,
      payload: JSON.stringify({ type, timestamp: now.toISOString(), data: { project, trace, ...data } }),
      dueAt: now,
    })),
  );
}

function emit(tx: SqlClient, about: { traceKey: number } | { projectId: number }, type: WebhookEvent, data: object) {
  const project =
    "projectId" in about ? about.projectId : sql`(SELECT "projectId" FROM "Trace" WHERE key = ${about.traceKey})`;
  return queue(tx, sql`w."projectId" = ${project} AND ${type} = ANY(w.events)`, { ...about, type, data });
}

// Each takes the change's own transaction, and names its fields one by one: nothing that a person or an agent wrote leaves.

export const emitEscalation = (tx: SqlClient, traceKey: number, reasons: EscalationReason[], labels: Label[]) =>
  emit(tx, { traceKey }, "escalation.opened", {
    causes: [...new Set(reasons.map(({ cause }) => cause))],
    ...about([...new Set(reasons.flatMap(questionsIn))]),
    labels: labels.map(({ labeller, strict, lenient }) => ({ labeller, strict, lenient })),
  });

export const emitRuling = (tx: SqlClient, traceKey: number, ruling: Ruling) => {
  const { reviewer, revision, excluded, strict, lenient } = ruling;
  return emit(tx, { traceKey }, "ruling.submitted", {
    reviewer,
    revision,
    excluded,
    strict,
    lenient,
    ...about(coveredBy(ruling)),
  });
};

export const emitRelease = (tx: SqlClient, projectId: number, { version, rows, files }: Manifest) =>
  emit(tx, { projectId }, "release.created", { version, rows, files });

export const emitPing = (tx: SqlClient, webhookId: string) =>
  queue(tx, sql`w.id = ${webhookId}`, { type: "ping", data: {} });
