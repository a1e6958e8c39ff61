import { flatGroup, group, index } from "d3-array";
import { z } from "zod";
import { messageOf } from "@/lib/core/errors";
import type { ImportedTrace } from "@/lib/core/imports/imported";
import { jsonObjectSchema } from "@/lib/core/json";
import { MAX_RECORD_BYTES } from "@/lib/formats/io/bytes/limits";
import { asPart } from "@/lib/formats/traces/spans/gather";
import { buildOtelTrace } from "@/lib/formats/traces/spans/otel";
import { db, sqlTransaction } from "@/lib/platform/db";
import { execute, queryRows, sql, type SqlClient } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import { log } from "@/lib/platform/observability/log";
import { yieldToRequests } from "@/lib/platform/yield-to-requests";
import { storeImported } from "@/lib/server/imports/storing/store-imported";
import type { Access } from "@/lib/server/shared/access/permissions";
import { splitByBytes } from "@/lib/server/shared/records/batches";
import { loadProject } from "@/lib/server/shared/records/project";
import { holdsLogs } from "./arrivals";
import { senderSchema } from "./receive";

const spansSchema = z.array(jsonObjectSchema);

/**
 * Sealing has three steps: claim the waiting spans for the next part, store that part, and empty the spans' bodies. A
 * part's spans never change and storing it twice adds nothing, so any process can take over after any step.
 */
const SEALED = "";
const BATCH = 500;
const RETRY_MS = 5 * 60_000;

const partRow = z.object({ id: z.number(), part: z.number(), bytes: z.number() });
/** One part of a live trace. */
type Part = z.infer<typeof partRow>;

const idRow = partRow.pick({ id: true });

/** In the order in which spans that arrive lock them. */
const lock = (tx: SqlClient, ids: number[], where = sql`true`) =>
  queryRows(
    tx,
    idRow,
    sql`SELECT id FROM "LiveTrace" WHERE id = ANY(${ids}::int[]) AND ${where} ORDER BY "traceId" FOR UPDATE`,
  );

const idsOf = (rows: { id: number }[]) => rows.map(({ id }) => id);

/** The span `s` belongs to one of these parts, and still has its body. */
const isUnsealedIn = (parts: Part[]) => sql`s."liveTraceId" = ANY(${idsOf(parts)}::int[]) AND s.body <> ${SEALED}
  AND (s."liveTraceId", s.part) IN (SELECT * FROM unnest(${idsOf(parts)}::int[], ${parts.map(({ part }) => part)}::int[]))`;

/** The part of each trace to store. A trace is left out if a span has come since, or another process was faster. */
export function claimParts(given: number[], quietSince: Date): Promise<Part[]> {
  return sqlTransaction(async (tx) => {
    const ids = idsOf(await lock(tx, given, sql`"waitingSince" <= ${quietSince}`));
    const claimed = sql`s."liveTraceId" = t.id AND s.part = t.parts AND s.body <> ${SEALED}`;
    // What does not fit into one trace waits for the next part. Any one span fits.
    await execute(
      tx,
      sql`
        WITH next AS (
          UPDATE "LiveTrace" t SET parts = parts + 1
          WHERE id = ANY(${ids}::int[]) AND (SELECT count(*) FROM "LiveSpan" s WHERE ${claimed}) = 0 RETURNING id, parts)
        UPDATE "LiveSpan" s SET part = waiting.parts FROM next, LATERAL (
          SELECT next.parts, "spanId", sum(octet_length(body)) OVER (ORDER BY start, "spanId") AS total
          FROM (
            SELECT "spanId", body, CASE WHEN sum(octet_length(body)) OVER () > ${MAX_RECORD_BYTES}::int THEN coalesce(
              substring(body FROM '"startTimeUnixNano":"?([0-9]+)'), substring(body FROM 'imeUnixNano":"?([1-9][0-9]*)')) END AS start
            FROM "LiveSpan" WHERE "liveTraceId" = next.id AND part IS NULL) timed
        ) waiting
        WHERE s."liveTraceId" = ANY(${ids}::int[]) AND s."liveTraceId" = next.id AND s."spanId" = waiting."spanId" AND total <= ${MAX_RECORD_BYTES}::int`,
    );
    return queryRows(
      tx,
      partRow,
      sql`
        SELECT id, parts AS part, (SELECT COALESCE(sum(octet_length(body)), 0)::int FROM "LiveSpan" s WHERE ${claimed}) AS bytes
        FROM "LiveTrace" t WHERE id = ANY(${ids}::int[]) ORDER BY "waitingSince", id`,
    );
  });
}

/** Spans that cannot be read still make a trace, which says why and has them as its source. */
function read(traceId: string, source: string): ImportedTrace {
  try {
    return buildOtelTrace(traceId, parseStored(spansSchema, source));
  } catch (error) {
    const text = `These spans could not be read: ${messageOf(error)}.`;
    const steps = [
      { index: 0, kind: "other" as const, name: "error", text, isError: true, gap: "unreadable" as const },
    ];
    return { externalId: traceId, metadata: {}, reference: null, tools: [], steps };
  }
}

const spanRow = z.object({ id: z.number(), spanId: z.string(), body: z.string() });

/** A file may have brought other content under the same id, so a refused trace is tried under two more. */
async function storeUnderFreeIds(access: Access, traces: { trace: ImportedTrace; format: string; source: string }[]) {
  let left = traces;
  for (const rename of [(id: string | null) => id, (id: string | null) => `${id}-live`, () => null]) {
    const renamed = left.map((item) => ({
      ...item,
      trace: { ...item.trace, externalId: rename(item.trace.externalId) },
    }));
    const { rejected } = await storeImported(access, "OTLP", renamed);
    left = left.filter((_, at) => rejected.some(({ record }) => record === at + 1));
    if (left.length === 0) return;
  }
  throw new Error(`The live trace ${left[0]?.trace.externalId} was refused.`);
}

export async function storeParts(parts: Part[]): Promise<void> {
  const query = sql`SELECT s."liveTraceId" AS id, s."spanId", s.body FROM "LiveSpan" s WHERE ${isUnsealedIn(parts)} ORDER BY 1, 2`;
  const spansOf = group(await queryRows(db(), spanRow, query), ({ id }) => id);
  const lives = index(await db().liveTrace.findMany({ where: { id: { in: idsOf(parts) } } }), ({ id }) => id);
  const traces = [];
  for (const { id, part } of parts) {
    const [spans, live] = [spansOf.get(id), lives.get(id)];
    if (!spans || !live) continue;
    await yieldToRequests();
    const { traceId, dataset, actor, projectId } = live;
    const bodies = (ofLogs: boolean) => spans.flatMap(({ spanId, body }) => (holdsLogs(spanId) === ofLogs ? body : []));
    const source = `[${[...bodies(false), ...bodies(true).sort()].join()}]`;
    const trace = { ...asPart(read(traceId, source), traceId, part), dataset };
    traces.push({ projectId, actor, trace, format: "otel", source });
  }
  for (const [projectId, actor, own] of flatGroup(
    traces,
    (one) => one.projectId,
    (one) => one.actor,
  ))
    await storeUnderFreeIds({ ...parseStored(senderSchema, actor), project: await loadProject(db(), projectId) }, own);
}

function finishParts(parts: Part[]): Promise<void> {
  return sqlTransaction(async (tx) => {
    await lock(tx, idsOf(parts));
    await execute(tx, sql`UPDATE "LiveSpan" s SET body = ${SEALED} WHERE ${isUnsealedIn(parts)}`);
    await execute(
      tx,
      sql`
        UPDATE "LiveTrace" t SET "waitingSince" = NULL WHERE id = ANY(${idsOf(parts)}::int[])
          AND (SELECT count(*) FROM "LiveSpan" WHERE "liveTraceId" = t.id AND body <> ${SEALED}) = 0`,
    );
  });
}

/** Seals a batch of the traces that have had no new span for `quietMs`, and returns how many it sealed. */
export async function sealQuietTraces(
  now: Date,
  quietMs: number,
  { projectId, signal }: { projectId?: number; signal?: AbortSignal } = {},
): Promise<number> {
  const quietSince = new Date(now.getTime() - quietMs);
  const where = { projectId, waitingSince: { lte: quietSince } };

  /** After a failure each part is tried alone, so that one bad trace holds up no other. */
  async function seal(parts: Part[]): Promise<number> {
    signal?.throwIfAborted();
    try {
      await storeParts(parts);
      await finishParts(parts);
      return parts.length;
    } catch (error) {
      let sealed = 0;
      if (parts.length > 1) for (const part of parts) sealed += await seal([part]);
      else {
        const data = { waitingSince: new Date(now.getTime() + RETRY_MS) };
        const [kept] = await db().liveTrace.updateManyAndReturn({
          where: { id: { in: idsOf(parts) }, ...where },
          data,
        });
        log.error(
          { err: error, traceId: kept?.traceId },
          "A live trace could not be stored. Its spans are kept for another try.",
        );
      }
      return sealed;
    }
  }

  const due = await db().liveTrace.findMany({
    where,
    select: { id: true },
    orderBy: { waitingSince: "asc" },
    take: BATCH,
  });
  let sealed = 0;
  for (const parts of splitByBytes(await claimParts(idsOf(due), quietSince), ({ bytes }) => bytes))
    sealed += await seal(parts);
  return sealed;
}
