import { z } from "zod";
import { questionsOf, verdictSchema } from "@/lib/core/judging/verdict";
import { insertRows, insertRowsReturning, SKIP_DUPLICATES } from "@/lib/platform/db/bulk";
import { execute, isAmong, queryRows, sql, type SqlClient } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import { escapeText } from "@/lib/platform/db/text";
import type { toVerdictRow } from "@/lib/server/shared/judges/verdicts";

// An import holds what it brought and what it found already here. An undo removes a thing only with its last hold.

type HeldTrace = { traceKey: number; file: string; record: number };

/** A trace `t` that reading again has made out of an earlier one. */
export const IS_LATER_VERSION = sql`EXISTS (SELECT FROM "Link" WHERE "traceKey" = t.key AND relation = 'earlier version')`;

const versionLinkRow = z.object({ earlier: z.number(), later: z.number() });

/** A file that has a trace has every version of it. */
async function withLaterVersions(tx: SqlClient, held: HeldTrace[]): Promise<HeldTrace[]> {
  if (held.length === 0) return [];
  const links = await queryRows(
    tx,
    versionLinkRow,
    sql`
      SELECT t.key AS earlier, v.key AS later FROM "Trace" t
      JOIN "Link" l ON l."externalId" = t."externalId" AND l.relation = 'earlier version'
      JOIN "Trace" v ON v.key = l."traceKey" AND v."projectId" = t."projectId" AND v.dataset = t.dataset
      WHERE t.key ${isAmong(held.map(({ traceKey }) => traceKey))} AND v.key > t.key`,
  );
  const later = links.flatMap((link) =>
    held.filter(({ traceKey }) => traceKey === link.earlier).map((hold) => ({ ...hold, traceKey: link.later })),
  );
  return [...held, ...(await withLaterVersions(tx, later))];
}

/** With no import, the traces came in a way that cannot be undone, so those that a file brought earlier are held for good. */
export async function holdTraces(
  tx: SqlClient,
  importId: number | undefined,
  fresh: HeldTrace[],
  duplicates: HeldTrace[],
): Promise<void> {
  const known = await withLaterVersions(tx, duplicates);
  if (importId !== undefined) {
    const rows = [...fresh, ...known].map(({ traceKey, file, record }) => ({
      traceKey,
      importId,
      file: escapeText(file),
      record,
    }));
    await insertRows(tx, "TraceHold", rows);
  } else if (known.length > 0) {
    await execute(
      tx,
      sql`
        INSERT INTO "TraceHold" ("traceKey", file, record) SELECT t.key, '', 0 FROM "Trace" t
        WHERE t.key ${isAmong(known.map(({ traceKey }) => traceKey))} AND t."importId" IS NOT NULL
          AND NOT EXISTS (SELECT FROM "TraceHold" WHERE "traceKey" = t.key AND "importId" IS NULL)`,
    );
  }
}

const verdictKeyRow = z.object({ traceKey: z.number(), judgeId: z.number() });

/** Adds the verdicts that are not there yet, and says how many. Of the others, it holds those that are equal and held. */
export async function addHeldVerdicts(
  tx: SqlClient,
  importId: number | undefined,
  rows: ReturnType<typeof toVerdictRow>[],
): Promise<number> {
  const placeOf = ({ traceKey, judgeId }: z.infer<typeof verdictKeyRow>) => `${traceKey} ${judgeId}`;
  const fresh = await insertRowsReturning(tx, "Verdict", rows, verdictKeyRow, SKIP_DUPLICATES);
  if (importId === undefined) return fresh.length;
  const questionsAt = new Map(rows.map((row) => [placeOf(row), questionsOf(parseStored(verdictSchema, row.body))]));
  await insertRows(
    tx,
    "VerdictHold",
    fresh.map((place) => ({ ...place, importId, questions: questionsAt.get(placeOf(place)) })),
  );
  const added = new Set(fresh.map(placeOf));
  const known = rows.filter((row) => !added.has(placeOf(row)));
  if (known.length > 0) {
    await execute(
      tx,
      sql`
        INSERT INTO "VerdictHold" ("traceKey", "judgeId", "importId", questions)
        SELECT DISTINCT v."traceKey", v."judgeId", ${importId}::int, h.questions
        FROM unnest(${known.map((row) => row.traceKey)}::int[], ${known.map((row) => row.judgeId)}::int[],
          ${known.map((row) => row.body)}::text[]) given("traceKey", "judgeId", body)
        JOIN "Verdict" v USING ("traceKey", "judgeId", body) JOIN "VerdictHold" h USING ("traceKey", "judgeId")
        ON CONFLICT DO NOTHING`,
    );
  }
  return fresh.length;
}

/** Takes the ids of revisions. A duplicate that no import holds came in another way, and stays as it is. */
export async function holdLabels(
  tx: SqlClient,
  importId: number | undefined,
  fresh: number[],
  duplicates: number[],
): Promise<void> {
  if (importId === undefined || fresh.length + duplicates.length === 0) return;
  await execute(
    tx,
    sql`
      INSERT INTO "LabelHold" ("labelId", "importId")
      SELECT id, ${importId}::int FROM unnest(${fresh}::int[]) id
      UNION SELECT "labelId", ${importId}::int FROM "LabelHold" WHERE "labelId" = ANY(${duplicates}::int[])
      ON CONFLICT DO NOTHING`,
  );
}
