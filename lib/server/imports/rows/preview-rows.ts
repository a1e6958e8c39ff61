import type { Rejection, SampleRow } from "@/lib/core/contracts/imports";
import { shorten } from "@/lib/formats/io/json/values";
import { db } from "@/lib/platform/db";
import { unescapeText } from "@/lib/platform/db/text";
import type { Spooled } from "@/lib/platform/uploads/spool";
import { EMPTY_TALLY } from "@/lib/server/imports/storing/tally";
import type { RowImporter, RowReading } from "./importer";
import { readRowBatches, type Placed } from "./read-rows";
import { sortRows } from "./sort-rows";

const SAMPLES = { all: 5, contradicting: 3, characters: 160 };

async function toSamples<Content>(importer: RowImporter<Content>, rows: Placed<Content>[]): Promise<SampleRow[]> {
  const traces = await db().trace.findMany({ where: { key: { in: rows.map((row) => row.traceKey) } } });
  return rows.flatMap((row) => {
    const trace = traces.find(({ key }) => key === row.traceKey);
    if (!trace) return [];
    const { file, record, sought: clue, contradicts } = row;
    const text = row.request ?? row.transcript;
    return {
      ...{ file, record, clue, contradicts },
      text: text === undefined ? null : shorten(text.trim().slice(0, 1000).replace(/\s+/g, " "), SAMPLES.characters),
      answer: importer.describe(row).words,
      trace: {
        id: trace.id,
        dataset: trace.dataset,
        externalId: unescapeText(trace.externalId),
        title: unescapeText(trace.title),
      },
    };
  });
}

/** What an import of these rows would do. Nothing is stored. */
export async function previewRows<Content>(
  projectId: number,
  reading: RowReading,
  importer: RowImporter<Content>,
  upload: Spooled,
  onProgress: (records: number) => void,
) {
  let tally = EMPTY_TALLY;
  const rejected: Rejection[] = [];
  const contradicting: Placed<Content>[] = [];
  const agreeing: Placed<Content>[] = [];
  // The samples come from several files, since each may have been matched in its own way.
  const perBatch = Math.ceil(SAMPLES.all / reading.files.length);
  for await (const batch of readRowBatches(projectId, reading, importer, upload)) {
    const sorted = await sortRows(db(), importer, batch, tally);
    tally = sorted.tally;
    rejected.push(...sorted.rejected);
    contradicting.push(
      ...batch.rows.filter((row) => row.contradicts).slice(0, SAMPLES.contradicting - contradicting.length),
    );
    agreeing.push(
      ...batch.rows.filter((row) => !row.contradicts).slice(0, Math.min(perBatch, SAMPLES.all - agreeing.length)),
    );
    onProgress(tally.reads);
  }
  return {
    ...tally,
    rejected,
    samples: await toSamples(importer, [...contradicting, ...agreeing].slice(0, SAMPLES.all)),
  };
}
