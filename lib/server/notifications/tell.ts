import { z } from "zod";
import { GROUPED_EVENTS, type GroupedEvent } from "@/lib/core/contracts/webhooks";
import { plural } from "@/lib/core/format";
import { can } from "@/lib/core/permissions";
import { db, transaction, type Tx } from "@/lib/platform/db";
import { queryRows, sql } from "@/lib/platform/db/sql";
import { canSendMail } from "@/lib/platform/mail/send";
import { settings } from "@/lib/platform/settings";
import { ACTIVE_MEMBER } from "@/lib/server/shared/access/permissions";
import { loadProject } from "@/lib/server/shared/records/project";
import { emitBurst } from "@/lib/server/webhooks/events";

/** A burst is over after this long without a new event. */
const QUIET_MS = 10_000;
/** Messages of one type are at least this far apart, and a burst that goes on is told of this often. */
const GAP_MS = 5 * 60_000;
const MOST_LISTED = 20;

type Wording = { text(count: number, who: string): string; page: string };

/** `who` is "you", or "labellers" in a webhook. A type without wording here has a sentence in each event. */
const WORDING: Record<GroupedEvent, Partial<Wording> & Pick<Wording, "page">> = {
  "trace.blocked": {
    text: (count) => `The gate blocked ${plural(count, "trace")}.`,
    page: "traces?gate=block&order=desc",
  },
  "rate.rose": { page: "rates" },
  "run.stopped": { page: "judges" },
  "case.overdue": {
    text: (count) => `${plural(count, "case has", "cases have")} waited too long for a reviewer.`,
    page: "inbox",
  },
  "question.asked": {
    text: (count, who) => `A reviewer has a question for ${who} about ${plural(count, "trace")}.`,
    page: "labels?tab=asked",
  },
  "label.ruled": {
    text: (count, who) => `A reviewer ruled on ${plural(count, "trace")} that ${who} labelled.`,
    page: "labels",
  },
};

const burstRow = z.object({ projectId: z.number(), type: z.enum(GROUPED_EVENTS) });
const toldRow = z.object({
  userId: z.string().nullable(),
  trace: z.string().nullable(),
  detail: z.string().nullable(),
});
type Told = z.infer<typeof toldRow>;

const tracesOf = (events: Told[]) => [...new Set(events.flatMap(({ trace }) => trace ?? []))];

function textOf(type: GroupedEvent, events: Told[], who: string): string {
  return (
    WORDING[type].text?.(tracesOf(events).length, who) ??
    [...new Set(events.map(({ detail }) => detail))].slice(0, MOST_LISTED).join(" ")
  );
}

/** Marks the events as told in the transaction that stores their messages, so each is told once. */
async function tell(tx: Tx, { projectId, type }: z.infer<typeof burstRow>, now: Date): Promise<void> {
  const events = await queryRows(
    tx,
    toldRow,
    sql`
      UPDATE "Event" e SET "toldAt" = ${now} WHERE "projectId" = ${projectId} AND type = ${type} AND "toldAt" IS NULL
      RETURNING "userId", detail, (SELECT id FROM "Trace" WHERE key = e."traceKey") AS trace`,
  );
  if (events.length === 0) return;
  const { page } = WORDING[type];
  const members = await tx.member.findMany({ where: { projectId, ...ACTIVE_MEMBER } });
  await tx.notification.createMany({
    data: members.flatMap(({ userId, role, wantsEmail }) => {
      const own = events.filter((event) => (event.userId === null ? can(role, "team:read") : event.userId === userId));
      const emailDueAt = wantsEmail && canSendMail() ? now : null;
      return own.length > 0
        ? { projectId, userId, type, page, text: textOf(type, own, "you"), emailDueAt, createdAt: now }
        : [];
    }),
  });
  const project = await loadProject(tx, projectId);
  const traces = tracesOf(events);
  await emitBurst(tx, project, type, {
    count: traces.length || events.length,
    text: textOf(type, events, "labellers"),
    url: pageUrl(project.slug, page),
    traces: traces.slice(0, MOST_LISTED),
  });
}

export const pageUrl = (slug: string, page: string) => `${settings.publicUrl() ?? ""}/p/${slug}/${page}`;

/** Makes one message of each burst that is over. */
export async function tellOfEvents(now: Date): Promise<void> {
  const [quiet, gap] = [new Date(now.getTime() - QUIET_MS), new Date(now.getTime() - GAP_MS)];
  const bursts = await queryRows(
    db(),
    burstRow,
    sql`
      SELECT "projectId", type FROM "Event" WHERE "toldAt" IS NULL OR "toldAt" > ${gap} GROUP BY 1, 2
      HAVING count("toldAt") = 0 AND (max("createdAt") <= ${quiet} OR min("createdAt") <= ${gap})`,
  );
  for (const burst of bursts) await transaction((tx) => tell(tx, burst, now));
}
