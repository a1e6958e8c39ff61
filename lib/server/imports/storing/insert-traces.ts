import { isHighRisk } from "@/lib/core/judging/gate";
import { insertRows, insertRowsReturning } from "@/lib/platform/db/bulk";
import { sendLongTexts } from "@/lib/platform/db/long-text";
import { keyAndIdRow } from "@/lib/platform/db/rows";
import type { SqlClient } from "@/lib/platform/db/sql";
import { escapeText } from "@/lib/platform/db/text";
import type { Prisma } from "@/lib/platform/generated/client";
import type { Prepared } from "@/lib/server/imports/reading/prepare";
import { currentJudges } from "@/lib/server/shared/judges/versions";
import { askingOf } from "@/lib/server/shared/records/asking";
import { toGaps } from "@/lib/server/shared/records/derived-columns";
import { toPolicy } from "@/lib/server/shared/records/gate-policy";
import { loadProject } from "@/lib/server/shared/records/project";
import { summarize } from "@/lib/server/shared/summaries/summary";
import { storeLogged } from "./store-logged";
import { toReferenceRow } from "./store-references";

/** Stores what a reader made of each trace, beside its row. */
export async function insertContents(tx: SqlClient, stored: (Prepared & { traceKey: number })[]): Promise<void> {
  const bodies = stored.map(({ traceKey, columns: { tools, metadata, search, positions, times } }) => ({
    traceKey,
    positions,
    times,
    tools,
    metadata,
    search,
  }));
  await insertRows(tx, "TraceBody", await sendLongTexts(tx, bodies));
  const pages = stored.flatMap(({ traceKey, columns }) =>
    columns.pages.map((body, page) => ({ traceKey, page, body })),
  );
  await insertRows(tx, "StepPage", await sendLongTexts(tx, pages));
  const sources = stored.flatMap(({ traceKey, file, record, format, columns: { source } }) =>
    source ? { traceKey, file: escapeText(file), record, format, ...source } : [],
  );
  await insertRows(tx, "TraceSource", await sendLongTexts(tx, sources));
  await storeLogged(tx, stored);
}

/** Stores new traces, and gives their keys in order. */
export async function insertTraces(
  tx: SqlClient,
  projectId: number,
  importId: number | undefined,
  fresh: Prepared[],
): Promise<number[]> {
  const project = await loadProject(tx, projectId);
  const shared = {
    trustReferences: project.trustReferences,
    gatePolicy: toPolicy(project.gatePolicy),
    judges: await currentJudges(tx, projectId),
    asking: askingOf(project),
    questions: askingOf(project).questions,
    labels: [],
    verdicts: [],
  };
  const rows = fresh.map(
    ({
      trace,
      dataset,
      externalId,
      contentHash,
      sourceHash,
      columns: { id, title, stepCount, partial, tokens, facets, gaps, origin },
    }) => {
      const { answers, ...summary } = summarize({
        reference: trace.reference,
        highRisk: isHighRisk(facets),
        gaps: toGaps(gaps),
        ...shared,
      });
      return {
        projectId,
        importId,
        id,
        dataset,
        externalId: escapeText(externalId),
        contentHash,
        sourceHash,
        title,
        stepCount,
        partial,
        tokens,
        gaps,
        facets: JSON.stringify(facets),
        answers: answers ? JSON.stringify(answers) : undefined,
        ...origin,
        ...summary,
      } satisfies Prisma.TraceCreateManyInput;
    },
  );
  const created = await insertRowsReturning(tx, "Trace", rows, keyAndIdRow);
  const keys = new Map(created.map(({ id, key }) => [id, key]));
  const stored = fresh.map((item) => {
    const traceKey = keys.get(item.columns.id);
    if (traceKey === undefined) throw new Error(`Trace ${item.externalId} was not stored.`);
    return { traceKey, ...item };
  });

  await insertContents(tx, stored);
  await insertRows(
    tx,
    "Reference",
    stored.flatMap(({ traceKey, trace }) => (trace.reference ? toReferenceRow(traceKey, trace.reference) : [])),
  );
  return stored.map(({ traceKey }) => traceKey);
}
