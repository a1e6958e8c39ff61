import { z } from "zod";
import type { GroupedEvent } from "@/lib/core/contracts/webhooks";
import { addDays, startOfPeriod } from "@/lib/core/periods";
import { describeRise } from "@/lib/core/stats/rate-words";
import { db } from "@/lib/platform/db";
import { isRowGone, retrying } from "@/lib/platform/db/races";
import { execute, queryRow, sql, type Sql } from "@/lib/platform/db/sql";
import { countGroups } from "@/lib/server/rates/count-groups";
import { recentRises, watchedQuestions } from "@/lib/server/rates/recent-rises";
import { scopeOf } from "@/lib/server/reports/scope";
import { OPERATOR } from "@/lib/server/shared/access/actor";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { TRACE_TIME } from "@/lib/server/shared/filters/trait-terms";
import { isOverdueAt } from "@/lib/server/shared/records/escalations";
import { DELETED_PREFIX } from "@/lib/server/shared/records/project";
// Events are found in the stored rows rather than raised by the changes, so none is missed, whichever process made it.

/** How far back to look for what has a time of its own. */
const LOOK_BACK_DAYS = 7;

/** For each type, a query that gives `projectId`, `subject`, `traceKey`, `userId` and `detail`, over the project `p`. */
function sources(now: Date): [GroupedEvent, Sql][] {
  const isRecent = (time: Sql) => sql`${time} > ${addDays(now, -LOOK_BACK_DAYS)}`;
  const ofTrace = sql`JOIN "Trace" t ON t.key = "traceKey" JOIN "Project" p ON p.id = t."projectId"`;
  return [
    [
      "trace.blocked",
      sql`SELECT p.id, t.key::text, t.key, NULL, NULL FROM "Trace" t JOIN "Project" p ON p.id = t."projectId" WHERE t.gate = 'block' AND NOT p.demo`,
    ],
    [
      "run.stopped",
      // Without the error, in which a provider may quote a trace.
      sql`
        SELECT p.id, r.id || ' ' || extract(epoch FROM r."endedAt"), NULL::int, NULL,
          'A run of ' || j.name || CASE r.state WHEN 'capped' THEN ' reached its spending cap.' ELSE ' stopped on an error.' END
        FROM "Run" r JOIN "Judge" j ON j.id = r."judgeId" JOIN "Project" p ON p.id = j."projectId"
        WHERE r.state IN ('failed', 'capped') AND ${isRecent(sql`r."endedAt"`)}`,
    ],
    [
      "case.overdue",
      sql`SELECT p.id, t.key || ' ' || extract(epoch FROM e."openedAt"), t.key, NULL, NULL FROM "Escalation" e ${ofTrace} WHERE ${isOverdueAt(now)} AND NOT p.demo`,
    ],
    [
      "question.asked",
      sql`SELECT p.id, c.id || ' ' || asked, t.key, asked, NULL FROM "Comment" c ${ofTrace}, unnest(c."askedOf") asked WHERE c.question AND ${isRecent(sql`c."createdAt"`)}`,
    ],
    [
      "label.ruled",
      sql`
        SELECT DISTINCT p.id, t.key || ' ' || g.revision || ' ' || r."userId", t.key, r."userId", NULL
        FROM "Ruling" g ${ofTrace} JOIN "Label" l ON l."traceKey" = t.key AND l."createdAt" <= g."createdAt" AND l.trial IS NULL
          JOIN "Labeller" r ON r.id = l."labellerId" AND r.id <> g."reviewerId"
        WHERE r."userId" IS NOT NULL AND ${isRecent(sql`g."createdAt"`)}`,
    ],
  ];
}

export async function findEvents(now: Date): Promise<void> {
  for (const [type, source] of sources(now)) {
    // A conflict alone would use up an id for each old event, in every round.
    const insert = sql`
      INSERT INTO "Event" (type, "createdAt", "projectId", subject, "traceKey", "userId", detail)
      SELECT ${type}::text, ${now}::timestamptz, found.* FROM (${source}) found(project, subject)
      WHERE NOT EXISTS (SELECT FROM "Event" WHERE type = ${type} AND subject = found.subject) ON CONFLICT DO NOTHING`;
    await retrying(isRowGone, () => execute(db(), insert));
  }
}

const spanRow = z.object({ first: z.date().nullable(), last: z.date().nullable() });

async function spansWeeks(projectId: number): Promise<boolean> {
  const query = sql`SELECT min(${TRACE_TIME}) AS first, max(${TRACE_TIME}) AS last FROM "Trace" t WHERE t."projectId" = ${projectId}`;
  const { first, last } = await queryRow(db(), spanRow, query);
  return first !== null && last !== null && first < startOfPeriod(last, "week");
}

/** A project gets one event for each question and week, however many judges saw the rise. */
export async function findRisenRates(now: Date): Promise<void> {
  for (const { id, slug } of await db().project.findMany({ where: { demo: false } })) {
    if (slug.startsWith(DELETED_PREFIX) || !(await spansWeeks(id))) continue;
    const access = await requirePermission(OPERATOR, slug, "reports:read");
    for (const question of watchedQuestions(access.project)) {
      const scope = await scopeOf(access, { standard: "strict", question: question?.key });
      for (const rise of await recentRises(scope, await countGroups(scope, "week", []), now)) {
        const event = { projectId: id, type: "rate.rose", subject: `${id} ${rise.week} ${question?.key ?? ""}` };
        if (await db().event.count({ where: event })) continue;
        const detail = `${describeRise(rise)}${question ? ` The question is "${question.key}".` : ""}`;
        await db().event.createMany({ data: { ...event, detail, createdAt: now }, skipDuplicates: true });
      }
    }
  }
}
