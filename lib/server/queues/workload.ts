import { z } from "zod";
import { teamSchema, type Team } from "@/lib/core/contracts/queues";
import { addDays } from "@/lib/core/periods";
import { db } from "@/lib/platform/db";
import { queryRow, queryRows, sql } from "@/lib/platform/db/sql";
import type { Access } from "@/lib/server/shared/access/permissions";
import { isOverdueAt } from "@/lib/server/shared/records/escalations";
import { toQueue } from "@/lib/server/shared/records/queues";
import { fullyVisible } from "@/lib/server/shared/visibility";

const quotaRow = z.object({ queue: z.number(), userId: z.string(), labels: z.number() });

export async function measureQuotas({ project }: Access, people: Team["people"]): Promise<Team["quotas"]> {
  const open = await db().queue.findMany({ where: { projectId: project.id, closed: false }, orderBy: { id: "desc" } });
  const queues = open.map(toQueue).filter(({ policy }) => policy.quota);
  const rows = await queryRows(
    db(),
    quotaRow,
    sql`
      SELECT "queueId" AS queue, "userId", count(*)::int AS labels FROM "Assignment"
      WHERE "queueId" = ANY(${queues.map(({ id }) => id)}::int[]) AND state = 'labelled' AND trial IS DISTINCT FROM 'practice' GROUP BY 1, 2`,
  );
  return queues.flatMap(({ id: queue, policy: { participants } }) =>
    people
      .filter(
        ({ userId, active, role }) => active && role !== "viewer" && (participants?.includes(userId ?? "") ?? true),
      )
      .map(({ userId, name }) => ({
        queue,
        name,
        labels: rows.find((row) => row.queue === queue && row.userId === userId)?.labels ?? 0,
      })),
  );
}

export async function measureWaits(access: Access): Promise<Team["cases"]> {
  const now = new Date();
  return queryRow(
    db(),
    teamSchema.shape.cases,
    sql`
      SELECT (count(*) FILTER (WHERE e.state = 'open'))::int AS open, (count(*) FILTER (WHERE ${isOverdueAt(now)}))::int AS overdue,
        extract(epoch FROM ${now}::timestamptz - min(e."openedAt") FILTER (WHERE e.state = 'open'))::float8 AS "longestSeconds",
        percentile_cont(0.5) WITHIN GROUP (ORDER BY extract(epoch FROM ruled.at - e."openedAt")::float8)
          FILTER (WHERE e.state = 'closed' AND ruled.at > ${addDays(now, -30)}) AS "medianSeconds"
      FROM "Escalation" e JOIN "Trace" t ON t.key = e."traceKey" JOIN "Project" p ON p.id = t."projectId",
        LATERAL (SELECT min("createdAt") AS at FROM "Ruling" WHERE "traceKey" = t.key AND "createdAt" >= e."openedAt") ruled
      WHERE p.id = ${access.project.id} AND ${await fullyVisible(db(), access)}`,
  );
}
