import type { Rejection } from "@/lib/core/contracts/imports";
import { messageOf } from "@/lib/core/errors";
import type { Row } from "@/lib/formats/columns/row-clues";
import { sha256 } from "@/lib/platform/security/crypto";
import type { Spooled } from "@/lib/platform/uploads/spool";
import { yieldToRequests } from "@/lib/platform/yield-to-requests";
import { asSource } from "@/lib/server/imports/reading/upload";
import type { Matched, PlannedFile, RowImporter, RowReading } from "./importer";
import { createMatcher, explainMisfit } from "./match-rows";
import { PAIRED_IN_ORDER, Twins } from "./twins";

const BATCH = { reads: 500, characters: 4_000_000 };
const CONTRADICTED =
  "The row's text differs from the text of the trace that it matched. If the match is wrong, match the rows in another way.";
const IN_TWO_FILES =
  "Another file of this import has the same trace. If the files are from two judges, import each under its own name.";

/** `isRepeat`: an earlier row of the import said the same. */
export type Placed<Content> = Matched<Content> & { sought: string; contradicts: boolean; isRepeat: boolean };

export type RowBatch<Content> = { rows: Placed<Content>[]; rejected: Rejection[]; warnings: string[] };

async function* readFile<Content>(importer: RowImporter<Content>, planned: PlannedFile, upload: Spooled) {
  const { file, mapping } = planned;
  let batch = { rows: [] as (Row & Content)[], rejected: [] as Rejection[] };
  let characters = 0;
  for await (const read of importer.read(asSource(planned, upload), mapping)) {
    if (read.ok) {
      batch.rows.push(read);
      characters += (read.request?.length ?? 0) + (read.transcript?.length ?? 0);
    } else batch.rejected.push({ file, record: read.record, reason: read.reason });
    if (batch.rows.length + batch.rejected.length < BATCH.reads && characters < BATCH.characters) continue;
    yield batch;
    await yieldToRequests();
    batch = { rows: [], rejected: [] };
    characters = 0;
  }
  if (batch.rows.length + batch.rejected.length > 0) yield batch;
}

/** The rows of all the files with their traces, in the same batches each time. It writes nothing. */
export async function* readRowBatches<Content>(
  projectId: number,
  reading: RowReading,
  importer: RowImporter<Content>,
  upload: Spooled,
): AsyncGenerator<RowBatch<Content>> {
  const scope = { projectId, dataset: reading.dataset };
  const files = reading.files.filter(({ questions }) => questions.length === 0);
  const asked = reading.files.flatMap(({ file, questions }) =>
    questions.map(({ message }) => ({ file, record: null, reason: message })),
  );
  if (reading.unreadable.length + asked.length > 0)
    yield { rows: [], rejected: [...reading.unreadable, ...asked], warnings: [] };

  const twins = new Twins();
  for (const planned of files.filter(({ matchBy }) => matchBy === "request")) {
    for await (const { rows } of readFile(importer, planned, upload))
      for (const row of rows) twins.count(row, importer.describe(row));
  }

  const match = createMatcher(scope, reading.base);
  /** The first row in each place: by its trace, and its annotator if it has one. */
  const met = new Map<string, { hash: string; planned: PlannedFile }>();
  for (const planned of files) {
    const { file } = planned;
    for await (const { rows, rejected } of readFile(importer, planned, upload)) {
      const batch: RowBatch<Content> = { rows: [], rejected, warnings: [] };
      const fits = await match(planned, rows);
      const placeSteps = await importer.placeSteps(fits.flatMap(({ keys }) => keys));
      for (const fit of fits) {
        const { row, keys, sought, contradicts } = fit;
        const refuse = (reason: string) => rejected.push({ file, record: row.record, reason });
        const said = importer.describe(row);
        const traceKey = keys.length > 1 ? twins.pair(row, said, keys) : keys[0];
        if (traceKey === undefined) {
          refuse(await explainMisfit(fit, planned, scope));
          continue;
        }
        let placed: Content;
        try {
          placed = placeSteps(row, traceKey);
        } catch (error) {
          refuse(messageOf(error));
          continue;
        }
        const place = `${traceKey} ${said.annotator ?? ""}`;
        const hash = sha256(said.body).slice(0, 12);
        const earlier = met.get(place);
        if (!earlier) met.set(place, { hash, planned });
        else if (earlier.planned !== planned && said.annotator === undefined) batch.warnings.push(IN_TWO_FILES);
        // Taking both as revisions of a label would add two more on each import of the file.
        if (earlier && earlier.hash !== hash) {
          const where = earlier.planned === planned ? "an earlier row" : JSON.stringify(earlier.planned.file);
          const by = said.annotator === undefined ? "" : ` by "${said.annotator}"`;
          refuse(`${where} has another ${importer.noun}${by} on the trace with ${sought}; keep one`);
          continue;
        }
        batch.rows.push({ ...row, ...placed, file, traceKey, sought, contradicts, isRepeat: earlier !== undefined });
        batch.warnings.push(...(row.warnings ?? []));
        if (contradicts) batch.warnings.push(CONTRADICTED);
        if (keys.length > 1) batch.warnings.push(PAIRED_IN_ORDER);
      }
      yield batch;
    }
  }
}
