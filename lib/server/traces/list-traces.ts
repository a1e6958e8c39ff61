import { z } from "zod";
import { tracePageQuerySchema, type Neighbors, type TracePage, type TraceRow } from "@/lib/core/contracts/traces";
import { traceFilterSchema } from "@/lib/core/filters/trace-filter";
import { goldOfQuestions } from "@/lib/core/gold/answer-summary";
import type { Disagreement } from "@/lib/core/judging/disagreement";
import type { Decision } from "@/lib/core/judging/gate";
import { verdictStatusSchema } from "@/lib/core/judging/verdict";
import { answerValueSchema, flagOf, own } from "@/lib/core/questions/answers";
import { ownQuestions, type Subject } from "@/lib/core/questions/asked";
import { answerSchema, isDefinite } from "@/lib/core/questions/standard";
import { db, snapshot } from "@/lib/platform/db";
import { totalRow, traceRow } from "@/lib/platform/db/rows";
import { isAmong, queryRow, queryRows, raw, sql, type SqlClient } from "@/lib/platform/db/sql";
import { unescapeText } from "@/lib/platform/db/text";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { answerColumn, answerScoreColumn, valueColumn } from "@/lib/server/shared/answer-columns";
import { compileFilter, type CompiledFilter } from "@/lib/server/shared/filters/compile-filter";
import { listOf } from "@/lib/server/shared/filters/verdict-terms";
import { parseInput } from "@/lib/server/shared/input";
import { answering } from "@/lib/server/shared/judges/versions";
import { maskOfRole } from "@/lib/server/shared/masking/for-roles";
import { askingOf } from "@/lib/server/shared/records/asking";
import { groupByTrace } from "@/lib/server/shared/records/batches";
import { loadOwnTags } from "@/lib/server/shared/records/own-tags";
import { loadFacets } from "@/lib/server/shared/records/stored-facets";
import { findMatches } from "@/lib/server/shared/search/find-terms";
import { summarizedGold } from "@/lib/server/shared/summaries/summary";
import { requireVisibleTrace, withExposure } from "@/lib/server/shared/visibility";

const direction = (descending: boolean) => raw(descending ? "DESC" : "ASC");

const listedTraceRow = traceRow.pick({
  key: true,
  id: true,
  dataset: true,
  externalId: true,
  title: true,
  stepCount: true,
  gaps: true,
  startedAt: true,
  createdAt: true,
  labelCount: true,
  goldStrict: true,
  goldLenient: true,
  goldSource: true,
  disagreementStrict: true,
  disagreementLenient: true,
  answers: true,
  gate: true,
});
const LISTED_COLUMNS = raw(`t."${Object.keys(listedTraceRow.shape).join('", t."')}"`);

const listedVerdictRow = z.object({
  traceKey: z.number(),
  judgeId: z.number(),
  status: verdictStatusSchema,
  answer: answerSchema.nullable(),
  value: answerValueSchema.nullable(),
  score: z.number().nullable(),
});

/** Counts first, so that a page in the later half can be sought from the far end. */
async function readPage(tx: SqlClient, { where, sort, descending }: CompiledFilter, before: number, size: number) {
  const { total } = await queryRow(tx, totalRow, sql`SELECT count(*)::int AS total FROM "Trace" t WHERE ${where}`);
  const length = Math.min(size, total - before);
  if (length <= 0) return { traces: [], total };
  const after = total - before - length;
  const order = direction(descending);
  const sought = after < before ? direction(!descending) : order;
  const traces = await queryRows(
    tx,
    listedTraceRow,
    sql`
      SELECT ${LISTED_COLUMNS} FROM (
        SELECT t.key, ${sort} AS place FROM "Trace" t WHERE ${where} ORDER BY 2 ${sought}, 1 ${sought}
        LIMIT ${length} OFFSET ${Math.min(before, after)}) page
      JOIN "Trace" t USING (key) ORDER BY page.place ${order}, key ${order}`,
  );
  return { traces, total };
}

const foundRow = z.object({ total: z.number(), keys: z.array(z.number()) });

/** For a filter that reads text, which must be done once and not twice. */
async function readFoundPage(tx: SqlClient, { where, sort, descending }: CompiledFilter, before: number, size: number) {
  const order = direction(descending);
  const { total, keys } = await queryRow(
    tx,
    foundRow,
    sql`
      WITH found AS MATERIALIZED (SELECT t.key, ${sort} AS place FROM "Trace" t WHERE ${where})
      SELECT (SELECT count(*)::int FROM found) AS total,
        ARRAY(SELECT key FROM found ORDER BY place ${order}, key ${order} LIMIT ${size} OFFSET ${before}::bigint) AS keys`,
  );
  const page = sql`SELECT ${LISTED_COLUMNS} FROM unnest(${keys}::int[]) WITH ORDINALITY page(key, place) JOIN "Trace" t USING (key) ORDER BY place`;
  return { traces: await queryRows(tx, listedTraceRow, page), total };
}

function standingOf(trace: z.infer<typeof listedTraceRow>, subject: Subject): Pick<TraceRow, "gold" | "disagreement"> {
  if (typeof subject === "string") {
    const disagreement = subject === "strict" ? trace.disagreementStrict : trace.disagreementLenient;
    return { gold: summarizedGold(trace)[subject], disagreement: disagreement as Disagreement };
  }
  const { state = "none", gold, source = null, disagreement = "none" } = own(trace.answers, subject.key) ?? {};
  const flag = flagOf(subject, gold);
  return { gold: { state, verdict: isDefinite(flag) ? flag : null, source }, disagreement };
}

export async function listTraces(actor: Actor, slug: string, input: unknown): Promise<TracePage> {
  const access = await requirePermission(actor, slug, "traces:browse");
  const { page, pageSize, metadata, ...filter } = parseInput(tracePageQuerySchema, input);
  const compiled = await compileFilter(access, filter);
  const { subject } = compiled;
  const judges = answering(compiled.judges, subject);
  const isPair = typeof subject === "string";
  const read = filter.q || filter.search ? readFoundPage : readPage;
  const { traces, total } = await snapshot((tx) => read(tx, compiled, (page - 1) * pageSize, pageSize));
  const keys = traces.map((trace) => trace.key).sort((a, b) => a - b);
  const selectVerdicts = sql`
    SELECT "traceKey", "judgeId", status::text, ${answerColumn(subject)} AS answer,
      ${isPair ? sql`NULL AS value, score` : sql`${valueColumn(subject)} AS value, ${answerScoreColumn(subject.key)} AS score`} FROM "Verdict" v
    WHERE "traceKey" ${isAmong(keys)} AND "judgeId" = ANY(${judges.map((judge) => judge.id)}::int[])`;
  const [verdictsOf, tagsOf] = await Promise.all([
    queryRows(db(), listedVerdictRow, withExposure(access, keys, selectVerdicts)).then(groupByTrace),
    loadOwnTags(db(), keys),
  ]);
  const facetsOf = metadata === undefined ? undefined : await loadFacets(db(), keys);
  const matches = await findMatches(filter.search, keys, compiled.judges, maskOfRole(access));
  const listed = [...ownQuestions(askingOf(access.project)), ...(isPair ? [] : [subject])].map(({ key }) => key);
  const rows = traces.map((trace) => ({
    id: trace.id,
    dataset: trace.dataset,
    externalId: unescapeText(trace.externalId),
    title: unescapeText(trace.title),
    stepCount: trace.stepCount,
    startedAt: trace.startedAt?.toISOString() ?? null,
    importedAt: trace.createdAt.toISOString(),
    hasGaps: trace.gaps !== null,
    labelCount: trace.labelCount,
    tags: tagsOf(trace.key),
    metadata: facetsOf && Object.fromEntries(listOf(metadata).map((key) => [key, own(facetsOf(trace.key), key) ?? []])),
    match: matches.get(trace.key),
    ...standingOf(trace, subject),
    ...(listed.length > 0 && { questions: goldOfQuestions(trace.answers, listed) }),
    gate: trace.gate as Decision,
    verdicts: judges.flatMap((judge) =>
      verdictsOf(trace.key)
        .filter((verdict) => verdict.judgeId === judge.id)
        .map((verdict) => ({
          judge: judge.name,
          status: verdict.value === null ? verdict.status : ("valid" as const),
          answer: verdict.answer,
          value: verdict.value ?? undefined,
          score: verdict.score,
        })),
    ),
  }));
  return { rows, total, page, pageSize, hidden: compiled.hidden };
}

const neighborsRow = z.object({
  previous: z.string().nullable(),
  next: z.string().nullable(),
  position: z.number().nullable(),
  total: z.number(),
});

/** Goes by the trace's place in the order, so it still answers for one that a label has just taken off the list. */
export async function getNeighbors(actor: Actor, slug: string, id: string, input: unknown): Promise<Neighbors> {
  const access = await requirePermission(actor, slug, "traces:browse");
  const filter = parseInput(traceFilterSchema, input);
  const trace = await requireVisibleTrace(db(), access, id);
  const { where, sort, descending, judges } = await compileFilter(access, filter);

  const here = sql`(SELECT ${sort}, t.key FROM "Trace" t WHERE t.key = ${trace.key})`;
  const beyond = (down: boolean) => sql`(${sort}, t.key) ${raw(down ? "<" : ">")} ${here}`;
  const nearest = (down: boolean) => sql`(
    SELECT t.id FROM "Trace" t WHERE ${where} AND ${beyond(down)}
    ORDER BY ${sort} ${direction(down)}, t.key ${direction(down)} LIMIT 1)`;

  const neighbors = await queryRow(
    db(),
    neighborsRow,
    sql`
      SELECT ${nearest(!descending)} AS previous, ${nearest(descending)} AS next, count(*)::int AS total,
        CASE WHEN bool_or(t.key = ${trace.key}) THEN (count(*) FILTER (WHERE ${beyond(!descending)}))::int + 1 END AS position
      FROM "Trace" t WHERE ${where}`,
  );
  return {
    ...neighbors,
    match: (await findMatches(filter.search, [trace.key], judges, maskOfRole(access))).get(trace.key),
  };
}
