import { Readable } from "node:stream";
import { z } from "zod";
import type { TraceContext } from "@/lib/core/contracts/traces";
import { AppError } from "@/lib/core/errors";
import { INVERSE, relationSchema } from "@/lib/core/labels/link";
import { can } from "@/lib/core/permissions";
import { db } from "@/lib/platform/db";
import { queryRows, sql } from "@/lib/platform/db/sql";
import { unescapeText } from "@/lib/platform/db/text";
import type { Trace } from "@/lib/platform/generated/client";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import type { Download } from "@/lib/server/shared/download";
import { maskedRefusal } from "@/lib/server/shared/masking/for-roles";
import { maskingFor } from "@/lib/server/shared/masking/settings";
import { toScore } from "@/lib/server/shared/records/logged-scores";
import { toSourceText } from "@/lib/server/shared/records/source-text";
import { fullyVisible, recordExposure, requireVisibleTrace } from "@/lib/server/shared/visibility";

const relatedRow = z.object({
  relation: relationSchema,
  own: z.boolean(),
  key: z.number(),
  id: z.string(),
  title: z.string(),
  dataset: z.string(),
});

/** A link names an external id, which is looked for in the trace's own dataset first. */
async function loadLinks(access: Access, trace: Trace): Promise<TraceContext["links"]> {
  // An annotator has no way to another trace, and a pair's other half would give their next label away.
  if (!can(access.role, "traces:browse")) return [];
  const rows = await queryRows(
    db(),
    relatedRow,
    sql`
      SELECT linked.relation, linked.own, t.key, t.id, t.title, t.dataset FROM (
        SELECT l.relation, true AS own, o.key FROM "Link" l
          JOIN "Trace" o ON o."projectId" = ${trace.projectId} AND o."externalId" = l."externalId" WHERE l."traceKey" = ${trace.key}
        UNION ALL SELECT relation, false, "traceKey" FROM "Link" WHERE "externalId" = ${trace.externalId}) linked
      JOIN "Trace" t ON t.key = linked.key
      WHERE t."projectId" = ${trace.projectId} AND t.key <> ${trace.key} AND ${await fullyVisible(db(), access)} ORDER BY t.key`,
  );
  const near = rows.filter(({ dataset }) => dataset === trace.dataset);
  const links = new Map((near.length > 0 ? near : rows).map((row) => [row.key, row]));
  // To be told that a trace is the faulty version is to be told its reference.
  await recordExposure(
    db(),
    access,
    [...links.values()].flatMap(({ key, relation }) => (relation.endsWith("version") ? key : [])),
  );
  return [...links.values()].map(({ relation, own, id, title }) => ({
    relation: own ? relation : INVERSE[relation],
    id,
    title: unescapeText(title),
  }));
}

/** What came with a trace from its file. For those who may see its reference. */
export async function loadOrigin(access: Access, trace: Trace): Promise<Pick<TraceContext, "scores" | "links">> {
  const scores = await db().score.findMany({ where: { traceKey: trace.key }, orderBy: { name: "asc" } });
  return { scores: scores.map(toScore), links: await loadLinks(access, trace) };
}

export async function downloadSource(actor: Actor, slug: string, id: string): Promise<Download> {
  const access = await requirePermission(actor, slug, "project:read");
  const trace = await requireVisibleTrace(db(), access, id);
  if (maskingFor(access)) throw maskedRefusal("you cannot open source records");
  const source = await db().traceSource.findUnique({ where: { traceKey: trace.key } });
  if (!source) throw new AppError("not_found", "No source record was kept for this trace.");
  await recordExposure(db(), access, [trace.key]);
  const text = await toSourceText(source);
  const extension = /^[^\n]*[}\]]\r?\n[{[]/.test(text) ? "jsonl" : "json";
  return {
    fileName: `${trace.id}-source.${extension}`,
    contentType: "text/plain; charset=utf-8",
    chunks: Readable.from([text]),
  };
}
