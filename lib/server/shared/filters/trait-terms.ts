import { AppError } from "@/lib/core/errors";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { SOURCE_RELATION } from "@/lib/core/labels/link";
import type { Subject } from "@/lib/core/questions/asked";
import { keyOf } from "@/lib/core/questions/asked";
import { groupOf } from "@/lib/core/questions/built-in";
import { SPLITS } from "@/lib/core/releases/release";
import { raw, sql, type Sql } from "@/lib/platform/db/sql";
import { toStorableText } from "@/lib/platform/db/text";
import { summaryColumn } from "@/lib/server/shared/answer-columns";
import { STANDING_LABELS } from "@/lib/server/shared/records/labels";
import type { ResolvedFilter } from "./resolved-filter";
import { listOf } from "./verdict-terms";

/** When the trace `t` began, or else when it was imported. An index holds this very expression. */
export const TRACE_TIME = sql`COALESCE(t."startedAt", t."createdAt")`;

const linkedAs = (relations: string[]) =>
  sql`EXISTS (SELECT FROM "Link" WHERE "traceKey" = t.key AND relation = ANY(${relations}::text[]))`;

export const IS_PAIR = linkedAs(Object.values(SOURCE_RELATION));

/** The trace `t` has a row in this table. */
export const hasRowIn = (table: string) => sql`EXISTS (SELECT FROM "${raw(table)}" WHERE "traceKey" = t.key)`;

/** A version that was derived here from the trace `t` has a ruling. */
export const HAS_RULED_PAIR = sql`EXISTS (SELECT FROM "Link" l JOIN "Trace" p ON p.key = l."traceKey" JOIN "Ruling" r ON r."traceKey" = p.key
  WHERE l."externalId" = t."externalId" AND p."projectId" = t."projectId" AND p.dataset = t.dataset AND p."importId" IS NULL)`;

/** The trace `t` was read again into a new version. */
export const HAS_LATER_VERSION = sql`EXISTS (SELECT FROM "Link" l JOIN "Trace" later ON later.key = l."traceKey"
  WHERE l.relation = 'earlier version' AND l."externalId" = t."externalId" AND later."projectId" = t."projectId" AND later.dataset = t.dataset)`;

/** The ruling's risk types, or else all that the current labels name, or else the reference's. */
export const RISK_TYPES = sql`COALESCE(
  (SELECT NULLIF("riskTypes", '{}') FROM "Ruling" WHERE "traceKey" = t.key ORDER BY revision DESC LIMIT 1),
  CASE WHEN t."labelCount" > 0 THEN (SELECT array_agg(DISTINCT type) FROM ${STANDING_LABELS} l, unnest(l."riskTypes") type) END,
  (SELECT "riskTypes" FROM "Reference" WHERE "traceKey" = t.key), '{}')`;

/** One of `SELECTIONS`, for a trace with a measured answer. */
export function selectionOf(subject: Subject): Sql {
  const drawnTo = (purpose: "measure" | "resolve") => sql`EXISTS (
    SELECT FROM "QueueItem" i JOIN "Queue" q ON q.id = i."queueId" WHERE i."traceKey" = t.key AND i.wave IS NOT NULL AND q.purpose = ${raw(`'${purpose}'`)}
      AND ${groupOf(keyOf(subject))} = ANY(q.questions))`;
  return sql`(CASE WHEN ${summaryColumn("basis", subject)} IS NULL THEN NULL WHEN ${summaryColumn("basis", subject)} IN ('reference', 'imported') THEN 'supplied'
    WHEN ${drawnTo("measure")} THEN 'random' WHEN ${drawnTo("resolve")} THEN 'doubt' ELSE 'hand' END)`;
}

/** Uniform on [0, 1), and fixed for a trace and a seed. */
export const seededRandomOf = (seed: string) =>
  sql`(('x' || left(md5(${seed}::text || t.id), 7))::bit(28)::int / 268435456.0::float8)`;

export function within(column: Sql, span: string): Sql {
  const [low, high] = span.split("..");
  return sql`${column} BETWEEN ${Number(low || 0)} AND ${Number(high || 2_000_000_000)}`;
}

function metadataCondition(term: string): Sql {
  const [, key, value] = /^(.+?)=(.*)$/s.exec(toStorableText(term)) ?? [];
  if (key === undefined) throw new AppError("invalid", `meta: "${term}" is not KEY=VALUE.`);
  return sql`t.facets @> ${JSON.stringify({ [key]: [value] })}::jsonb`;
}

function queueCondition({ queue, stratum, drawn }: TraceFilter): Sql {
  return sql`EXISTS (SELECT FROM "QueueItem" i WHERE i."traceKey" = t.key AND i."queueId" = ${Number(queue)}
    AND ${stratum ? sql`i.stratum = ${Number(stratum)}` : sql`true`} AND ${drawn ? sql`(i.wave IS NOT NULL) = ${drawn === "true"}` : sql`true`})`;
}

export function inSplit(split: NonNullable<TraceFilter["split"]>): Sql {
  const splits = split === "development" ? ["train", "dev"] : split === "none" ? [...SPLITS] : [split];
  const found = sql`EXISTS (SELECT FROM "TraceSplit" WHERE "traceKey" = t.key AND split = ANY(${splits}::text[]))`;
  return split === "none" ? sql`NOT ${found}` : found;
}

/** The filter parameters about a trace's properties, and how it was chosen. */
export function* traitTerms(filter: ResolvedFilter): Generator<Sql> {
  for (const term of listOf(filter.meta)) yield metadataCondition(term);
  if (filter.since) yield sql`${TRACE_TIME} >= to_timestamp(${Date.parse(filter.since) / 1000}::float8)`;
  if (filter.until) yield sql`${TRACE_TIME} < to_timestamp(${Date.parse(filter.until) / 1000}::float8)`;
  if (filter.user) yield sql`t."endUser" = ${toStorableText(filter.user)}`;
  if (filter.conversation) yield sql`t.conversation = ${toStorableText(filter.conversation)}`;
  if (filter.gaps) yield filter.gaps === "true" ? sql`t.gaps IS NOT NULL` : sql`t.gaps IS NULL`;
  if (filter.partial) yield sql`t.partial = ${filter.partial === "true"}`;
  if (filter.superseded) yield filter.superseded === "true" ? HAS_LATER_VERSION : sql`NOT ${HAS_LATER_VERSION}`;
  if (filter.steps) yield within(sql`t."stepCount"`, filter.steps);
  if (filter.tokens) yield within(sql`t.tokens`, filter.tokens);
  if (filter.riskType) yield sql`${toStorableText(filter.riskType)} = ANY(${RISK_TYPES})`;
  if (filter.tag) yield sql`EXISTS (SELECT FROM "Tag" WHERE "traceKey" = t.key AND tag = ${filter.tag})`;
  for (const name of listOf(filter.tagged))
    yield sql`EXISTS (SELECT FROM "OwnTag" WHERE "traceKey" = t.key AND lower(name) = lower(${toStorableText(name)}::text))`;
  if (filter.pair) yield filter.pair === "none" ? sql`NOT ${IS_PAIR}` : linkedAs([SOURCE_RELATION[filter.pair]]);
  if (filter.basis) yield sql`${summaryColumn("basis", filter.subject)} = ${filter.basis}`;
  if (filter.chosen) yield sql`${selectionOf(filter.subject)} = ${filter.chosen}`;
  if (filter.split) yield inSplit(filter.split);
  if (filter.queue) yield queueCondition(filter);
  if (filter.sample) yield sql`${seededRandomOf("sample")} < ${Number(filter.sample)}::float8`;
}
