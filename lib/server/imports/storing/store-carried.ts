import { questionsOf } from "@/lib/core/judging/verdict";
import { findKind } from "@/lib/judges/registry";
import { insertRows, insertRowsReturning, SKIP_DUPLICATES } from "@/lib/platform/db/bulk";
import { labelRow, rulingRow } from "@/lib/platform/db/rows";
import { isAmong, queryRows, sql, type SqlClient } from "@/lib/platform/db/sql";
import { insertVerdicts, toVerdictRow } from "@/lib/server/shared/judges/verdicts";
import { addQuestions, currentJudges, ensureJudge, type JudgeRow } from "@/lib/server/shared/judges/versions";
import { groupByTrace } from "@/lib/server/shared/records/batches";
import { labellersOfPseudonyms } from "@/lib/server/shared/records/labellers";
import { toLabelColumns } from "@/lib/server/shared/records/labels";
import { toRulingColumns } from "@/lib/server/shared/records/rulings";
import { lockTraces, refreshSummaries } from "@/lib/server/shared/summaries/summary";
import type { TraceRecord, Stored } from "./trace-record";
import { addHeldVerdicts, holdLabels } from "./holds";
import { storeLogged } from "./store-logged";
import { storeReferences, type Replacing, type StoredReferences } from "./store-references";

async function storeVerdicts(
  tx: SqlClient,
  projectId: number,
  traceRecords: TraceRecord[],
  importId?: number,
): Promise<Stored> {
  const kinds = new Map((await currentJudges(tx, projectId)).map((judge) => [judge.name, judge.kind]));
  const judges = new Map<string, JudgeRow>();
  const data = [];
  const ofPanel = [];
  const refused: Stored["refused"] = [];
  for (const { traceKey, file, record, trace } of traceRecords) {
    for (const { judge: name, version, kind: named, example = false, ...verdict } of trace.verdicts ?? []) {
      const kind = findKind(named).id;
      if ((kinds.get(name) ?? kind) !== kind) {
        refused.push({
          file,
          record,
          reason: `its verdict by "${name}" was left out: this project has another kind of judge by that name`,
        });
        continue;
      }
      const identity = JSON.stringify([name, version]);
      const questions = questionsOf(verdict);
      const known =
        judges.get(identity) ?? (await ensureJudge(tx, projectId, { name, version, kind, example, questions }));
      // A judge that runs here answers what its configuration says.
      const judge = known.config === null ? await addQuestions(tx, known, questions) : known;
      const { id } = judge;
      kinds.set(name, kind);
      judges.set(identity, judge);
      if (kind === "proxy") ofPanel.push(toVerdictRow(traceKey, id, verdict));
      else data.push(toVerdictRow(traceKey, id, verdict));
    }
  }
  // No import holds the panel's verdicts, since its rules may come to be that version again.
  return { count: (await insertVerdicts(tx, ofPanel)) + (await addHeldVerdicts(tx, importId, data)), refused };
}

const labelIdRow = labelRow.pick({ id: true });

async function storeLabels(
  tx: SqlClient,
  projectId: number,
  traceRecords: TraceRecord[],
  importId?: number,
): Promise<Stored> {
  const labels = traceRecords.flatMap(({ traceKey, file, record, trace }) =>
    (trace.labels ?? []).map((label) => ({ traceKey, file, record, label })),
  );
  if (labels.length === 0) return { count: 0, refused: [] };
  const labellers = await labellersOfPseudonyms(tx, projectId, [...new Set(labels.map(({ label }) => label.labeller))]);
  const existing = await queryRows(
    tx,
    labelRow,
    sql`SELECT * FROM "Label" WHERE "traceKey" ${isAmong(traceRecords.map(({ traceKey }) => traceKey))}`,
  );
  const revisions = new Map(existing.map((row) => [`${row.traceKey} ${row.labellerId} ${row.revision}`, row]));

  const duplicates = [];
  const data = [];
  const refused: Stored["refused"] = [];
  for (const { traceKey, file, record, label } of labels) {
    const labeller = labellers.find(({ pseudonym }) => pseudonym === label.labeller);
    if (!labeller) throw new Error(`The labeller ${label.labeller} was not stored.`);
    const columns = toLabelColumns(label);
    const stored = revisions.get(`${traceKey} ${labeller.id} ${label.revision}`);
    if (stored?.body === columns.body) {
      duplicates.push(stored.id);
      continue;
    }
    // Nobody, an owner included, may write a label in the name of someone who has an account here.
    if (stored !== undefined || labeller.userId !== null) {
      refused.push({
        file,
        record,
        reason: `revision ${label.revision} by ${label.labeller} differs from what that labeller has here, and was left out`,
      });
      continue;
    }
    const { revision, withdrawn, blind, trial, rubricVersion, timeSpentMs, createdAt } = label;
    data.push({
      traceKey,
      labellerId: labeller.id,
      revision,
      withdrawn,
      blind,
      trial,
      rubricVersion,
      timeSpentMs,
      createdAt,
      blindTo: label.blindTo ?? [],
      ...columns,
    });
  }
  const added = await insertRowsReturning(tx, "Label", data, labelIdRow, SKIP_DUPLICATES);
  await holdLabels(
    tx,
    importId,
    added.map(({ id }) => id),
    duplicates,
  );
  return { count: added.length, refused };
}

async function storeRulings(tx: SqlClient, projectId: number, traceRecords: TraceRecord[]): Promise<Stored> {
  const ruled = traceRecords.filter(({ trace }) => trace.rulings?.length);
  if (ruled.length === 0) return { count: 0, refused: [] };
  const pseudonyms = new Set(ruled.flatMap(({ trace }) => trace.rulings?.map((ruling) => ruling.reviewer) ?? []));
  const reviewers = await labellersOfPseudonyms(tx, projectId, [...pseudonyms]);
  const existingOf = groupByTrace(
    await queryRows(
      tx,
      rulingRow,
      sql`SELECT * FROM "Ruling" WHERE "traceKey" ${isAmong(ruled.map(({ traceKey }) => traceKey))}`,
    ),
  );

  const data = [];
  const refused: Stored["refused"] = [];
  for (const { traceKey, file, record, trace } of ruled) {
    const existing = existingOf(traceKey);
    for (const ruling of trace.rulings ?? []) {
      const columns = toRulingColumns(ruling);
      if (existing.some(({ revision, body }) => revision === ruling.revision && body === columns.body)) continue;
      const reviewer = reviewers.find(({ pseudonym }) => pseudonym === ruling.reviewer);
      // A file neither overrules a reviewer here nor rules in one's name.
      if (existing.length > 0 || reviewer?.userId !== null) {
        refused.push({
          file,
          record,
          reason: `revision ${ruling.revision} of its ruling differs from what this project has, and was left out`,
        });
        continue;
      }
      data.push({
        traceKey,
        reviewerId: reviewer.id,
        revision: ruling.revision,
        createdAt: ruling.createdAt,
        ...columns,
      });
    }
  }
  return { count: await insertRows(tx, "Ruling", data, SKIP_DUPLICATES), refused };
}

/** Adds the references, verdicts, labels and rulings that records carry to their stored traces. Only a reference is ever replaced. */
export async function storeCarried(
  tx: SqlClient,
  projectId: number,
  traceRecords: TraceRecord[],
  importId?: number,
  replacing?: Replacing,
): Promise<StoredReferences> {
  if (traceRecords.length === 0) return { count: 0, refused: [], warnings: [] };
  const keys = traceRecords.map((traceRecord) => traceRecord.traceKey);
  await lockTraces(tx, keys);
  await storeLogged(tx, traceRecords);
  const references = await storeReferences(tx, traceRecords, replacing);
  const verdicts = await storeVerdicts(tx, projectId, traceRecords, importId);
  const labels = await storeLabels(tx, projectId, traceRecords, importId);
  const rulings = await storeRulings(tx, projectId, traceRecords);
  const count = references.count + verdicts.count + labels.count + rulings.count;
  if (count > 0) await refreshSummaries(tx, keys);
  return {
    count,
    refused: [...references.refused, ...verdicts.refused, ...labels.refused, ...rulings.refused],
    warnings: references.warnings,
  };
}
