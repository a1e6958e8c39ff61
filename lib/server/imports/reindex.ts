import { z } from "zod";
import { db, transaction } from "@/lib/platform/db";
import { execute, isAmong, queryRows, sql } from "@/lib/platform/db/sql";
import { unescapeText } from "@/lib/platform/db/text";
import { log } from "@/lib/platform/observability/log";
import { yieldToRequests } from "@/lib/platform/yield-to-requests";
import { originColumns } from "@/lib/server/imports/reading/origin-columns";
import { splitVersion } from "@/lib/server/imports/reread/store-reading";
import { inSizedBatches } from "@/lib/server/shared/records/batches";
import { deriveColumns } from "@/lib/server/shared/records/derived-columns";
import { loadContents } from "@/lib/server/shared/records/trace-content";
import { lockTraces, refreshSummaries } from "@/lib/server/shared/summaries/summary";
import { hashSource } from "./reading/identity";
import { mappingOf } from "./reading/reading";
import { loadSource } from "./reading/stored-source";
import { readSource } from "./reread/read-source";

const BATCH_SIZE = 200;

const externalIdRow = z.object({ key: z.number(), externalId: z.string() });

async function reindex(projectId: number, keys: number[]): Promise<void> {
  const traces = await queryRows(
    db(),
    externalIdRow,
    sql`SELECT key, "externalId" FROM "Trace" WHERE key ${isAmong(keys)}`,
  );
  const contentOf = await loadContents(db(), keys);
  const rows: ({ key: number; sourceHash: string | null } & ReturnType<typeof deriveColumns> &
    ReturnType<typeof originColumns>)[] = [];
  for (const { key, externalId } of traces) {
    await yieldToRequests();
    const source = await loadSource(key);
    const sourceHash = source && hashSource(source.text, mappingOf(source.reading, source.format));
    const stored = contentOf(key);
    const read = source && (await readSource(source, splitVersion(unescapeText(externalId)).sourceId));
    const origin = originColumns(read && typeof read !== "string" ? read.trace : stored);
    rows.push({ key, sourceHash, ...origin, ...deriveColumns(unescapeText(externalId), stored.content) });
  }
  await transaction(async (tx) => {
    await lockTraces(tx, keys);
    await execute(
      tx,
      sql`
        WITH n AS (SELECT * FROM json_to_recordset(${JSON.stringify(rows)}::json) AS n(key int, "sourceHash" text, gaps text, search text,
            "startedAt" timestamptz, "endUser" text, conversation text)),
          words AS (DELETE FROM "TraceWords" WHERE "traceKey" ${isAmong(keys)}),
          bodies AS (UPDATE "TraceBody" b SET search = n.search FROM n WHERE b."traceKey" = n.key AND b.search <> n.search)
        UPDATE "Trace" t SET "sourceHash" = n."sourceHash", gaps = n.gaps, "startedAt" = COALESCE(n."startedAt", t."startedAt"),
          "endUser" = n."endUser", conversation = n.conversation
        FROM n WHERE t.key = n.key`,
    );
    await refreshSummaries(
      tx,
      rows.flatMap(({ key, gaps }) => (gaps === null ? [] : key)),
    );
    await tx.project.updateMany({ where: { id: projectId }, data: { reindexAfter: keys.at(-1) } });
  });
}

/** Works out again what an upgrade has changed about stored traces. A stopped process leaves the rest to the next. */
export async function reindexProjects(): Promise<void> {
  for (const { id, slug, reindexAfter } of await db().project.findMany({ where: { reindexAfter: { not: null } } })) {
    log.info({ project: slug }, "Indexing the project's traces for this version.");
    for await (const keys of inSizedBatches(id, BATCH_SIZE, sql`t.key > ${reindexAfter}`)) await reindex(id, keys);
    await db().project.updateMany({ where: { id }, data: { reindexAfter: null } });
  }
}
