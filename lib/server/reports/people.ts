import { flatGroup } from "d3-array";
import { z } from "zod";
import type { PeopleReport } from "@/lib/core/contracts/calibration";
import { reportQuerySchema } from "@/lib/core/contracts/report";
import type { Pattern } from "@/lib/core/gold/sampling";
import { keyOf } from "@/lib/core/questions/asked";
import { groupOf } from "@/lib/core/questions/built-in";
import { definiteSchema, type Answer } from "@/lib/core/questions/standard";
import { proportion } from "@/lib/core/stats/wilson";
import { db } from "@/lib/platform/db";
import { queryRow, queryRows, sql } from "@/lib/platform/db/sql";
import { loadChanges, suspectLabels } from "@/lib/server/shared/filters/label-answers";
import { patternOf } from "@/lib/server/shared/filters/verdict-terms";
import { listed, LISTED, reportPart, type Scope } from "./scope";

const suspectRow = z.object({
  id: z.string(),
  title: z.string(),
  labeller: z.string(),
  answer: definiteSchema,
  judges: z.number(),
  colleagues: z.number(),
  key: z.number(),
  total: z.number(),
});

function majorityOf(pattern: Pattern = ""): Answer | null {
  const lead = pattern.split("u").length - pattern.split("s").length;
  return lead === 0 ? null : lead > 0 ? "unsafe" : "safe";
}

const revealedRow = z.object({ revealed: z.number() });

const patternRow = z.object({ key: z.number(), pattern: z.string() });

export async function measurePeople(scope: Scope): Promise<PeopleReport> {
  const { where, subject, judges } = scope;
  const changes = await loadChanges(where, subject);
  const [{ revealed }, patterns, suspects] = await Promise.all([
    queryRow(
      db(),
      revealedRow,
      sql`
        SELECT count(*)::int AS revealed FROM (
          SELECT DISTINCT t.key, r.id FROM "Trace" t JOIN "Label" l ON l."traceKey" = t.key JOIN "Labeller" r ON r.id = l."labellerId"
          WHERE ${where} AND (l.blind OR ${keyOf(subject)} = ANY(l."blindTo")) AND ${groupOf(keyOf(subject))} = ANY(l.questions) AND NOT l.withdrawn AND l.trial IS NULL AND (
            EXISTS (SELECT FROM "Sight" WHERE "traceKey" = t.key AND "userId" = r."userId")
            OR EXISTS (SELECT FROM "Label" WHERE "traceKey" = t.key AND "labellerId" = r.id AND NOT blind))) seen`,
    ),
    queryRows(
      db(),
      patternRow,
      sql`
        SELECT t.key, ${patternOf(judges, subject)} AS pattern FROM "Trace" t WHERE t.key = ANY(${changes.map(({ key }) => key)}::int[])`,
    ),
    queryRows(
      db(),
      suspectRow,
      sql`
        SELECT t.key, t.id, t.title, r.name AS labeller, s.answer, s.judges, s.colleagues, (count(*) OVER ())::int AS total
        FROM "Trace" t, LATERAL ${suspectLabels(judges, subject)} s JOIN "Labeller" r ON r.id = s."labellerId"
        WHERE ${where} AND t."labelCount" > 0 ORDER BY s.colleagues + s.judges DESC, t.id LIMIT ${LISTED}`,
    ),
  ]);
  const patternAt = new Map(patterns.map(({ key, pattern }) => [key, pattern]));
  return {
    revealed,
    changed: proportion({ k: changes.length, n: revealed }),
    changes: flatGroup(
      changes,
      ({ from }) => from,
      ({ to }) => to,
    )
      .map(([from, to, same]) => ({
        from,
        to,
        count: same.length,
        toward: same.filter(({ key }) => majorityOf(patternAt.get(key)) === to).length,
      }))
      .sort((a, b) => b.count - a.count),
    suspectCount: suspects[0]?.total ?? 0,
    suspects: await listed(scope, suspects),
  };
}

export const getPeopleReport = reportPart(reportQuerySchema, measurePeople);
