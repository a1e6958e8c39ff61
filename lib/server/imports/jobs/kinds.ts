import { z } from "zod";
import {
  labelImportQuerySchema,
  verdictImportQuerySchema,
  type ImportKind,
  type Rejection,
} from "@/lib/core/contracts/imports";
import { cutoffsSchema } from "@/lib/core/judging/cutoffs";
import { readAhead } from "@/lib/core/read-ahead";
import { takeAdvisoryLock, transaction } from "@/lib/platform/db";
import type { SqlClient } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import type { Import } from "@/lib/platform/generated/client";
import type { Spooled } from "@/lib/platform/uploads/spool";
import { readBatches } from "@/lib/server/imports/reading/read-batches";
import { readingSchema } from "@/lib/server/imports/reading/reading";
import { asSource, wholeOf } from "@/lib/server/imports/reading/upload";
import { fileQuestionsSchema } from "@/lib/server/imports/rows/file-questions";
import { rowPlanSchema, type RowImporter, type RowReading } from "@/lib/server/imports/rows/importer";
import { labelImporter } from "@/lib/server/imports/rows/labels";
import { readRowBatches } from "@/lib/server/imports/rows/read-rows";
import { sortRows } from "@/lib/server/imports/rows/sort-rows";
import { verdictImporter } from "@/lib/server/imports/rows/verdicts";
import { storeTraces, type BatchResult } from "@/lib/server/imports/storing/store-traces";
import { addToTally, rejectionsOf, toTally, type Tally } from "@/lib/server/imports/storing/tally";
import type { Access } from "@/lib/server/shared/access/permissions";
import { lockTraces } from "@/lib/server/shared/summaries/summary";

const NOTHING: BatchResult = { imported: 0, duplicates: 0, rejected: [], withGaps: [], readDifferently: 0 };

export type Work = {
  access: Access;
  job: Import;
  file: Spooled;
  /** Call in a batch's transaction. It throws where the job was cancelled, which rolls the batch back. */
  save(tx: SqlClient, tally: Tally, rejections: Rejection[]): Promise<void>;
};

async function* storeTraceBatches({ access, job, file, save }: Work): AsyncGenerator<Tally> {
  const reading = parseStored(readingSchema, job.options);
  let tally: Tally = toTally(job.tally);
  const source = asSource(wholeOf(reading.file, file), file);
  for await (const batch of readAhead(readBatches(source, reading, { skip: tally.reads }))) {
    const settle = (tx: SqlClient, stored: BatchResult) =>
      save(tx, addToTally(tally, batch, stored), rejectionsOf(batch, stored));
    const context = { importId: job.id, replaceReferences: reading.replaceReferences, settle };
    let stored = NOTHING;
    if (batch.traces.length > 0) stored = await storeTraces(access, reading.file, batch.traces, context);
    else await transaction((tx) => settle(tx, NOTHING));
    yield (tally = addToTally(tally, batch, stored));
  }
}

const labelReadingSchema = labelImportQuerySchema.extend({ ...rowPlanSchema.shape, ...fileQuestionsSchema.shape });
const verdictReadingSchema = verdictImportQuerySchema.extend({
  ...rowPlanSchema.shape,
  ...fileQuestionsSchema.shape,
  cutoffs: cutoffsSchema.optional(),
  version: z.string(),
  earlierVersion: z.string().optional(),
});

async function* storeRowBatches<Stored extends RowReading, Content>(
  { access, job, file, save }: Work,
  schema: z.ZodType<Stored>,
  importerFor: (access: Access, reading: Stored) => RowImporter<Content>,
): AsyncGenerator<Tally> {
  const reading = parseStored(schema, job.options);
  const importer = importerFor(access, reading);
  let tally: Tally = toTally(job.tally);
  let reads = 0;
  for await (const batch of readRowBatches(job.projectId, reading, importer, file)) {
    // The stored batches are read too, since a later row may repeat or contradict one of theirs.
    if ((reads += batch.rows.length + batch.rejected.length) <= tally.reads) continue;
    yield (tally = await transaction(async (tx) => {
      await takeAdvisoryLock(tx, "imports", job.projectId);
      if (job.kind === "verdicts") await takeAdvisoryLock(tx, "judges", job.projectId);
      const existing = new Set(await lockTraces(tx, [...new Set(batch.rows.map((row) => row.traceKey))]));
      const sorted = await sortRows(tx, importer, batch, tally, (key) => existing.has(key));
      if (sorted.fresh.length + sorted.duplicates.length > 0)
        await importer.store(tx, job.id, sorted.fresh, sorted.duplicates);
      await save(tx, sorted.tally, sorted.rejected);
      return sorted.tally;
    }));
  }
}

/** Each stores what its job's tally does not cover yet, and gives the tally after each batch. */
export const STORE_BATCHES: Record<ImportKind, (work: Work) => AsyncGenerator<Tally>> = {
  traces: storeTraceBatches,
  verdicts: (work) => storeRowBatches(work, verdictReadingSchema, verdictImporter),
  labels: (work) => storeRowBatches(work, labelReadingSchema, labelImporter),
};
