import type { GappedTrace, ImportResult } from "@/lib/core/contracts/imports";
import { PROXY_JUDGE } from "@/lib/core/judging/verdict";
import { answerTo } from "@/lib/core/questions/answers";
import { ownQuestions } from "@/lib/core/questions/asked";
import { isAboutSteps } from "@/lib/core/questions/question";
import { sqlTransaction, takeAdvisoryLock } from "@/lib/platform/db";
import { execute, sql, type SqlClient } from "@/lib/platform/db/sql";
import type { Prepared } from "@/lib/server/imports/reading/prepare";
import { holdPanel } from "@/lib/server/judges/proxy";
import { recordAudit } from "@/lib/server/shared/access/audit";
import type { Access } from "@/lib/server/shared/access/permissions";
import { askingOf } from "@/lib/server/shared/records/asking";
import { toGaps } from "@/lib/server/shared/records/derived-columns";
import { fillPositions, POSITIONS_UNKNOWN } from "./fill-positions";
import { fillTimes } from "./fill-times";
import { holdTraces } from "./holds";
import { IdentityIndex, type Known } from "./identity-index";
import { insertTraces } from "./insert-traces";
import { storeCarried } from "./store-carried";

/** `readDifferently` counts the duplicates that are stored as an earlier reader read them. */
export type BatchResult = ImportResult & { withGaps: GappedTrace[]; readDifferently: number; warnings?: string[] };

/** The import that a batch belongs to. `settle` runs in the batch's transaction, and undoes the batch by throwing. */
export type ImportContext = {
  importId: number;
  replaceReferences?: boolean;
  settle(tx: SqlClient, result: BatchResult): Promise<void>;
};

/** Splits a batch into new traces, duplicates, and those whose id is taken by other content. */
export function sortOut(index: IdentityIndex, batch: Prepared[]) {
  const fresh: (Prepared & { entry: Known })[] = [];
  const duplicates: typeof fresh = [];
  const withLongerSource: typeof fresh = [];
  const rejected: ImportResult["rejected"] = [];
  let readDifferently = 0;
  for (const item of batch) {
    const standing = index.admit(item);
    if (standing.is === "conflict") {
      const reason = `the dataset "${item.dataset}" already has id ${JSON.stringify(item.externalId)} with other content; the first was kept. To keep both, import this one into another dataset`;
      rejected.push({ file: item.file, record: item.record, reason });
    } else {
      (standing.is === "new" ? fresh : duplicates).push({ entry: standing.entry, ...item });
      if (standing.is === "new") continue;
      if (standing.readDifferently) readDifferently++;
      if (standing.addsToSource) withLongerSource.push({ entry: standing.entry, ...item });
    }
  }
  const withGaps = fresh.flatMap(({ file, record, externalId, columns: { id, gaps } }) =>
    gaps === null ? [] : { file, record, id, externalId, gaps: toGaps(gaps) },
  );
  const result = { imported: fresh.length, duplicates: duplicates.length, rejected, withGaps, readDifferently };
  return { fresh, duplicates, withLongerSource, result };
}

/** Stores one batch whole or not at all. The proxy panel's verdicts follow with `settleProject`. */
export function storeTraces(
  access: Access,
  file: string,
  batch: Prepared[],
  context?: ImportContext,
): Promise<BatchResult> {
  const projectId = access.project.id;
  return sqlTransaction(async (tx) => {
    await takeAdvisoryLock(tx, "imports", projectId);
    const { version } = await holdPanel(tx, projectId);
    const index = new IdentityIndex();
    await index.load(tx, projectId, batch);
    const { fresh, duplicates, withLongerSource, result } = sortOut(index, batch);
    const keys = fresh.length > 0 ? await insertTraces(tx, projectId, context?.importId, fresh) : [];
    for (const [at, { entry }] of fresh.entries()) entry.key = keys[at];
    for (const { entry, sourceHash, columns } of withLongerSource) {
      await execute(
        tx,
        sql`
          WITH source AS (UPDATE "TraceSource" SET body = ${columns.source?.body}, compressed = ${columns.source?.compressed} WHERE "traceKey" = ${entry.key})
          UPDATE "Trace" SET "sourceHash" = ${sourceHash} WHERE key = ${entry.key}`,
      );
    }
    const held = (items: typeof fresh) =>
      items.flatMap(({ entry, file, record }) => (entry.key ? { traceKey: entry.key, file, record } : []));
    await holdTraces(tx, context?.importId, held(fresh), held(duplicates));

    const stepKeys = ownQuestions(askingOf(access.project)).flatMap((question) =>
      isAboutSteps(question) ? question.key : [],
    );
    await fillTimes(tx, duplicates);
    const unplaced = await fillPositions(tx, stepKeys, duplicates);
    const traceRecords = [
      ...fresh.filter(({ trace }) => trace.labels?.length || trace.rulings?.length || trace.verdicts?.length),
      ...duplicates,
    ].flatMap(({ entry, trace, file, record }) => {
      // The panel judges afresh, so that a file cannot vouch for itself.
      const verdicts = trace.verdicts?.filter(
        (verdict) => verdict.judge !== PROXY_JUDGE || verdict.version !== version,
      );
      if (!entry.key) return [];
      const isMisplaced =
        unplaced.has(entry.key) && stepKeys.some((key) => answerTo(trace.reference, key) !== undefined);
      if (isMisplaced)
        result.rejected.push({ file, record, reason: `its reference was left out: ${POSITIONS_UNKNOWN}` });
      return {
        traceKey: entry.key,
        trace: { ...trace, verdicts, ...(isMisplaced && { reference: null }) },
        file,
        record,
      };
    });
    const added = await storeCarried(
      tx,
      projectId,
      traceRecords,
      context?.importId,
      context?.replaceReferences ? context : undefined,
    );
    if (fresh.length > 0 || added.count > 0)
      await recordAudit(tx, access, "traces.imported", { file, count: fresh.length });
    const outcome = { ...result, rejected: [...result.rejected, ...added.refused], warnings: added.warnings };
    await context?.settle(tx, outcome);
    return outcome;
  });
}
