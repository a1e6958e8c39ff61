import { plural } from "@/lib/core/format";
import { db } from "@/lib/platform/db";
import { countRow } from "@/lib/platform/db/rows";
import { join, queryRow, sql, type Sql } from "@/lib/platform/db/sql";

/** A file brought the trace `t`, and no other import holds it. */
export const onlyHeldBy = (importId: number): Sql => sql`(t."importId" IS NOT NULL
  AND t.key IN (SELECT "traceKey" FROM "TraceHold" WHERE "importId" = ${importId})
  AND NOT EXISTS (SELECT FROM "TraceHold" WHERE "traceKey" = t.key AND "importId" IS DISTINCT FROM ${importId}::int))`;

/** The trace `t` has a label `l` that has been neither revised nor withdrawn. */
const hasLabel = (where: Sql) => sql`EXISTS (
  SELECT FROM "Label" l WHERE l."traceKey" = t.key AND NOT l.withdrawn AND ${where} AND NOT EXISTS (
    SELECT FROM "Label" n WHERE n."traceKey" = t.key AND n."labellerId" = l."labellerId" AND n.revision > l.revision))`;

/** What keeps a trace `t` from being removed. A ruling by someone with no account came in a file, with its trace. */
const obstaclesTo = (importId: number) => [
  {
    words: "labelled, ruled or commented on",
    where: sql`(${hasLabel(sql`NOT EXISTS (SELECT FROM "LabelHold" WHERE "labelId" = l.id)`)}
      OR EXISTS (SELECT FROM "Ruling" g JOIN "Labeller" r ON r.id = g."reviewerId" WHERE g."traceKey" = t.key AND r."userId" IS NOT NULL)
      OR EXISTS (SELECT FROM "Comment" WHERE "traceKey" = t.key))`,
  },
  {
    words: "labelled by another import. Undo that one first",
    where: hasLabel(sql`EXISTS (SELECT FROM "LabelHold" WHERE "labelId" = l.id AND "importId" <> ${importId})`),
  },
  {
    words: "waiting for a reviewer",
    where: sql`EXISTS (SELECT FROM "Escalation" WHERE "traceKey" = t.key AND state <> 'closed')`,
  },
  {
    words: "tagged by a reviewer, or the source of a paired version",
    where: sql`(EXISTS (SELECT FROM "Tag" WHERE "traceKey" = t.key) OR EXISTS (SELECT FROM "OwnTag" WHERE "traceKey" = t.key) OR EXISTS (
      SELECT FROM "Link" l JOIN "Trace" p ON p.key = l."traceKey"
      WHERE l."externalId" = t."externalId" AND p."projectId" = t."projectId" AND p.dataset = t.dataset AND p."importId" IS NULL))`,
  },
  {
    words: "in a release, or pinned",
    where: sql`(EXISTS (SELECT FROM "ReleaseRow" WHERE "traceKey" = t.key) OR EXISTS (SELECT FROM "Pin" WHERE "traceKey" = t.key))`,
  },
  { words: "in someone's draft of a label", where: sql`EXISTS (SELECT FROM "Draft" WHERE "traceKey" = t.key)` },
  {
    words: "reserved for a labeller, or part of the population that a measuring queue draws from",
    where: sql`(EXISTS (SELECT FROM "Assignment" WHERE "traceKey" = t.key AND state = 'held' AND "leaseUntil" > now())
      OR EXISTS (SELECT FROM "QueueItem" i JOIN "Queue" q ON q.id = i."queueId" WHERE i."traceKey" = t.key AND q.purpose = 'measure'))`,
  },
  {
    words: "in a judge's run that is still going",
    where: sql`EXISTS (SELECT FROM "RunItem" i JOIN "Run" r ON r.id = i."runId" WHERE i."traceKey" = t.key AND r.state = 'running')`,
  },
];

export const hasObstacle = (importId: number): Sql =>
  sql`(${join(
    obstaclesTo(importId).map(({ where }) => where),
    " OR ",
  )})`;

/** Why the traces that only this import holds cannot all be removed; null if they can. */
export async function findObstacle(importId: number): Promise<string | null> {
  for (const { words, where } of obstaclesTo(importId)) {
    const { count } = await queryRow(
      db(),
      countRow,
      sql`
        SELECT count(*)::int AS count FROM "Trace" t WHERE ${onlyHeldBy(importId)} AND ${where}`,
    );
    if (count > 0)
      return `This import cannot be undone: ${plural(count, "trace")} of it ${count === 1 ? "is" : "are"} ${words}.`;
  }
  return null;
}
