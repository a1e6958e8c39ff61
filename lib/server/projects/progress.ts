import { projectProgressSchema, type ProjectProgress } from "@/lib/core/contracts/projects";
import { db } from "@/lib/platform/db";
import { queryRow, sql } from "@/lib/platform/db/sql";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { guardSettingsOf, IS_WAITING } from "@/lib/server/shared/records/guard";
import { fullyVisible } from "@/lib/server/shared/visibility";

export async function getProgress(actor: Actor, slug: string): Promise<ProjectProgress> {
  const access = await requirePermission(actor, slug, "reports:read");
  const { id } = access.project;
  return queryRow(
    db(),
    projectProgressSchema,
    sql`
      SELECT (SELECT count(*)::int FROM "Judge" WHERE "projectId" = ${id} AND current AND kind <> 'proxy') AS judges,
        (SELECT count(*)::int FROM "Queue" q WHERE "projectId" = ${id} AND NOT closed
          AND EXISTS (SELECT FROM "QueueItem" WHERE "queueId" = q.id AND waiting)) AS "openQueues",
        (SELECT count(*)::int FROM "Escalation" e JOIN "Trace" t ON t.key = e."traceKey"
          WHERE t."projectId" = ${id} AND e.state = 'open' AND ${await fullyVisible(db(), access)}) AS "openCases",
        (SELECT count(*)::int FROM "Release" WHERE "projectId" = ${id}) AS releases,
        ${guardSettingsOf(access.project).mode === "enforce"}::boolean AS guarding,
        (SELECT count(*)::int FROM "GuardCheck" g WHERE g."projectId" = ${id} AND ${IS_WAITING}) AS "heldCalls"`,
  );
}
