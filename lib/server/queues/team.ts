import { z } from "zod";
import type { Team } from "@/lib/core/contracts/queues";
import { traceFilterSchema } from "@/lib/core/filters/trace-filter";
import { can } from "@/lib/core/permissions";
import { keyOf } from "@/lib/core/questions/asked";
import { groupOf } from "@/lib/core/questions/built-in";
import { db } from "@/lib/platform/db";
import { queryRows, raw, sql, type Sql } from "@/lib/platform/db/sql";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { summaryColumn, summaryValue, valueColumn } from "@/lib/server/shared/answer-columns";
import { parseInput } from "@/lib/server/shared/input";
import { hasOwnQuestions, resolveSubject } from "@/lib/server/shared/records/asking";
import { labelCountFor } from "@/lib/server/shared/records/labels";
import { describeQueues } from "./describe-queues";
import { measureQuotas, measureWaits } from "./workload";

export const teamQuerySchema = traceFilterSchema.pick({ standard: true, question: true });

const figuresRow = z.object({
  name: z.string(),
  labels: z.number(),
  withGold: z.object({ k: z.number(), n: z.number() }),
  checks: z.object({ k: z.number(), n: z.number() }),
  userId: z.string().nullable(),
  lastWeek: z.number(),
  medianSeconds: z.number().nullable(),
  changedMind: z.object({ k: z.number(), n: z.number() }),
});

const NONE = { k: 0, n: 0 };
const NO_WORK = { labels: 0, lastWeek: 0, medianSeconds: null, withGold: NONE, checks: NONE, changedMind: NONE };

const fraction = (among: Sql, holds: Sql) =>
  sql`json_build_object('n', count(*) FILTER (WHERE ${among}), 'k', count(*) FILTER (WHERE ${among} AND ${holds}))`;

export async function getTeam(actor: Actor, slug: string, input: unknown): Promise<Team> {
  const access = await requirePermission(actor, slug, "team:read");
  const projectId = access.project.id;
  const subject = await resolveSubject(projectId, parseInput(teamQuerySchema, input));
  const [key, group] = [keyOf(subject), [groupOf(keyOf(subject))]];
  const gold = summaryValue("gold", subject);
  const [first, last] = [valueColumn(subject, "f"), valueColumn(subject, "l")];
  const isBlind = (alias: string) => sql`(${raw(alias)}.blind OR ${key} = ANY(${raw(alias)}."blindTo"))`;
  // A blind label is judged as it was first given, before the labeller saw the verdicts.
  const answer = sql`(CASE WHEN ${isBlind("f")} THEN ${first} ELSE ${last} END)`;
  const judged = sql`${gold} IS NOT NULL AND ${answer} IS NOT NULL`;
  const isFirst = hasOwnQuestions(access.project)
    ? sql`f.revision = (SELECT min(revision) FROM "Label" WHERE "traceKey" = f."traceKey" AND "labellerId" = r.id AND NOT withdrawn AND questions @> ${group}::text[])`
    : sql`f.revision = 1`;
  const standing = sql`NOT l.withdrawn AND l.trial IS NULL`;

  const [figures, members, queues] = await Promise.all([
    queryRows(
      db(),
      figuresRow,
      sql`
        SELECT r."userId", r.name, (count(*) FILTER (WHERE ${standing}))::int AS labels,
          (count(*) FILTER (WHERE ${standing} AND f."createdAt" > now() - interval '7 days'))::int AS "lastWeek",
          percentile_cont(0.5) WITHIN GROUP (ORDER BY f."timeSpentMs") / 1000 AS "medianSeconds",
          ${fraction(sql`${judged} AND ${standing} AND (${summaryColumn("source", subject)} = 'ruling' OR ${labelCountFor(access.project, group)} > 1)`, sql`${answer} = ${gold}`)} AS "withGold",
          ${fraction(sql`${judged} AND f.trial = 'check'`, sql`${first} = ${gold}`)} AS checks,
          ${fraction(sql`${standing} AND ${isBlind("f")}`, sql`NOT ${isBlind("l")} AND ${last} <> ${first}`)} AS "changedMind"
        FROM "Labeller" r JOIN "Label" f ON f."labellerId" = r.id AND ${isFirst} JOIN "Trace" t ON t.key = f."traceKey",
          LATERAL (SELECT * FROM "Label" WHERE "traceKey" = f."traceKey" AND "labellerId" = r.id ORDER BY revision DESC LIMIT 1) l
        WHERE r."projectId" = ${projectId} GROUP BY r.id`,
    ),
    db().member.findMany({ where: { projectId }, include: { user: true } }),
    describeQueues(access),
  ]);

  const people = [
    ...members.flatMap(({ userId, role, user, deactivatedAt }) => {
      const work = figures.find((row) => row.userId === userId);
      return work || can(role, "labels:write")
        ? { ...NO_WORK, ...work, userId, name: user.name, role, active: !deactivatedAt && !user.deactivatedAt }
        : [];
    }),
    ...figures
      .filter((row) => !members.some(({ userId }) => userId === row.userId))
      .map((row) => ({ ...row, role: null, active: false })),
  ];
  return {
    people: people.sort((a, b) => b.labels - a.labels || a.name.localeCompare(b.name)),
    queues,
    quotas: await measureQuotas(access, people),
    cases: await measureWaits(access),
  };
}
