import { z } from "zod";
import type { GroupedEvent, WebhookEvent } from "@/lib/core/contracts/webhooks";
import { about, questionsIn, type EscalationReason } from "@/lib/core/gold/escalation";
import type { Label } from "@/lib/core/labels/label";
import type { Ruling } from "@/lib/core/labels/ruling";
import type { Manifest } from "@/lib/core/releases/release";
import { insertRows } from "@/lib/platform/db/bulk";
import { traceRow } from "@/lib/platform/db/rows";
import { queryRows, sql, type Sql, type SqlClient } from "@/lib/platform/db/sql";
import { unescapeText } from "@/lib/platform/db/text";
import { coveredBy } from "@/lib/server/shared/records/labels";

type Event = { type: WebhookEvent | "ping"; data: object; text?: string; traceKey?: number };

const subscriberRow = z.object({ id: z.string(), project: z.string(), format: z.string() });
const namesRow = traceRow.pick({ id: true, dataset: true, externalId: true });

/** Escaped, since Slack would read `<!channel>` in a project's or judge's name as a mention. */
const toSlack = (text: string) => ({
  text: text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;"),
});

/** Queues an event for the webhooks `w` that meet a condition. With none, it costs one indexed read. */
async function queue(tx: SqlClient, condition: Sql, { type, data, text = "", traceKey }: Event): Promise<void> {
  // Locked, so that a webhook's removal cannot fail the change that is being told of.
  const webhooks = await queryRows(
    tx,
    subscriberRow,
    sql`
      SELECT w.id, p.slug AS project, w.format FROM "Webhook" w JOIN "Project" p ON p.id = w."projectId"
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
    webhooks.map(({ id, project, format }) => ({
      id: `msg_${crypto.randomUUID()}`,
      webhookId: id,
      event: type,
      traceKey,
      payload: JSON.stringify(
        format === "slack" ? toSlack(text) : { type, timestamp: now.toISOString(), data: { project, trace, ...data } },
      ),
      dueAt: now,
    })),
  );
}

function emit(
  tx: SqlClient,
  about: { traceKey: number } | { projectId: number },
  type: WebhookEvent,
  data: object,
  text?: string,
) {
  const project =
    "projectId" in about ? about.projectId : sql`(SELECT "projectId" FROM "Trace" WHERE key = ${about.traceKey})`;
  return queue(tx, sql`w."projectId" = ${project} AND ${type} = ANY(w.events) AND w."goneAt" IS NULL`, {
    ...about,
    type,
    data,
    text,
  });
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

type Burst = { count: number; text: string; url: string; traces: string[] };

export const emitBurst = (
  tx: SqlClient,
  { id: projectId, name }: { id: number; name: string },
  type: GroupedEvent,
  burst: Burst,
) => emit(tx, { projectId }, type, burst, `${name}: ${burst.text}\n${burst.url}`);

export const emitPing = (tx: SqlClient, webhookId: string) =>
  queue(tx, sql`w.id = ${webhookId}`, { type: "ping", data: {}, text: "This is a test from Tribunal." });
