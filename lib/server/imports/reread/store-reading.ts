import { AppError } from "@/lib/core/errors";
import type { Tx } from "@/lib/platform/db";
import { execute, raw, sql } from "@/lib/platform/db/sql";
import { escapeText, unescapeText } from "@/lib/platform/db/text";
import type { Trace } from "@/lib/platform/generated/client";
import { namingProblem } from "@/lib/server/imports/reading/identity";
import { prepare, type Incoming } from "@/lib/server/imports/reading/prepare";
import { insertContents, insertTraces } from "@/lib/server/imports/storing/insert-traces";
import { loadLogged } from "@/lib/server/shared/records/logged-scores";
import { loadReferences } from "@/lib/server/shared/records/trace-content";
import { OWN_TABLES } from "./referred-to";

/** The id that a trace's source gives it, and which version of that trace it is. */
export function splitVersion(externalId: string): { sourceId: string; version: number } {
  const [, sourceId = externalId, version = 1] = /^(.+)~v(\d{1,6})$/s.exec(externalId) ?? [];
  return { sourceId, version: Number(version) };
}

/** Another file may have brought a trace scores that its own source lacks. */
async function withStoredScores(tx: Tx, key: number, { trace }: Incoming): Promise<Incoming["trace"]> {
  const { scores = [] } = (await loadLogged(tx, [key]))(key);
  return { ...trace, scores: [...scores, ...(trace.scores ?? [])] };
}

/** Puts the new steps in the place of the old. The trace keeps its row, its place in the table and its reference. */
export async function replaceTrace(tx: Tx, { key }: Trace, incoming: Incoming): Promise<number> {
  const prepared = prepare({ ...incoming, trace: await withStoredScores(tx, key, incoming) });
  const { id, title, stepCount, tokens, facets, gaps, origin } = prepared.columns;
  const { contentHash } = prepared;
  for (const table of OWN_TABLES.remade) await execute(tx, sql`DELETE FROM "${raw(table)}" WHERE "traceKey" = ${key}`);
  await tx.trace.update({
    where: { key },
    data: { id, contentHash, title, tokens, facets, gaps, stepCount, ...origin },
  });
  await insertContents(tx, [{ traceKey: key, ...prepared }]);
  return key;
}

/** Stores the new steps as a trace of their own, linked to the old one, which stays as it is. */
export async function addVersion(tx: Tx, old: Trace, incoming: Incoming): Promise<number> {
  const { projectId, dataset, importId } = old;
  const { sourceId, version } = splitVersion(unescapeText(old.externalId));
  const externalId = `${sourceId}~v${version + 1}`;
  const trace = {
    ...(await withStoredScores(tx, old.key, incoming)),
    reference: (await loadReferences(tx, [old.key]))(old.key),
    link: { relation: "earlier version", externalId: unescapeText(old.externalId) } as const,
  };
  const next = { ...incoming, externalId, trace };
  const isTaken = await tx.trace.count({ where: { projectId, dataset, externalId: escapeText(externalId) } });
  const problem = isTaken ? `another trace has the id ${JSON.stringify(externalId)}` : namingProblem(next);
  if (problem) throw new AppError("conflict", `Its new version was not stored: ${problem}.`);
  const [key = 0] = await insertTraces(tx, projectId, importId ?? undefined, [prepare(next)]);
  await execute(
    tx,
    sql`
      INSERT INTO "TraceHold" ("traceKey", "importId", file, record)
      SELECT ${key}, "importId", file, record FROM "TraceHold" WHERE "traceKey" = ${old.key}`,
  );
  await execute(
    tx,
    sql`INSERT INTO "OwnTag" ("traceKey", name) SELECT ${key}, name FROM "OwnTag" WHERE "traceKey" = ${old.key}`,
  );
  // Whoever has seen the answers on the old version cannot label the new one blind.
  await execute(
    tx,
    sql`
      INSERT INTO "Sight" ("traceKey", "userId", "seenAt") SELECT ${key}, "userId", "seenAt" FROM "Sight" WHERE "traceKey" = ${old.key}`,
  );
  return key;
}
