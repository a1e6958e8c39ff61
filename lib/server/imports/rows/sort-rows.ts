import type { Rejection } from "@/lib/core/contracts/imports";
import { own } from "@/lib/core/questions/answers";
import type { Tx } from "@/lib/platform/db";
import { addWarnings, rejectionsOf, type Tally } from "@/lib/server/imports/storing/tally";
import type { RowImporter } from "./importer";
import type { Placed, RowBatch } from "./read-rows";

const LISTED_ANNOTATORS = 1000;

/** What a batch would add to what is stored, and the tally after it. A preview and an import both go by this. */
export async function sortRows<Content>(
  client: Tx,
  importer: RowImporter<Content>,
  batch: RowBatch<Content>,
  before: Tally,
  exists: (traceKey: number) => boolean = () => true,
) {
  const standingOf = await importer.compare(client, batch.rows);
  const fresh: Placed<Content>[] = [];
  const duplicates: Placed<Content>[] = [];
  const rejected: Rejection[] = [];
  const counts = { ...before.counts };
  const answers = { ...before.answers };
  const annotators = new Set(before.annotators);
  let revised = before.revised;
  for (const row of batch.rows) {
    const standing = exists(row.traceKey)
      ? standingOf(row)
      : ({ is: "conflict", reason: "its trace was deleted during the import" } as const);
    if (standing.is === "conflict") {
      rejected.push({ file: row.file, record: row.record, reason: standing.reason });
      continue;
    }
    const { answer, annotator, own: given } = importer.describe(row);
    if (answer !== null) counts[answer] = (counts[answer] ?? 0) + 1;
    for (const [key, isValid] of given) {
      const { answered = 0, invalid = 0 } = own(answers, key) ?? {};
      answers[key] = isValid ? { answered: answered + 1, invalid } : { answered, invalid: invalid + 1 };
    }
    if (annotator !== undefined && annotators.size < LISTED_ANNOTATORS) annotators.add(annotator);
    if (row.isRepeat) continue;
    (standing.is === "duplicate" ? duplicates : fresh).push(row);
    if (standing.is === "revision") revised++;
  }
  const tally: Tally = {
    ...before,
    reads: before.reads + batch.rows.length + batch.rejected.length,
    imported: before.imported + fresh.length,
    duplicates: before.duplicates + batch.rows.length - rejected.length - fresh.length,
    rejectedCount: before.rejectedCount + batch.rejected.length + rejected.length,
    warnings: addWarnings(before.warnings, batch.warnings),
    annotators: [...annotators].sort(),
    counts,
    ...(Object.keys(answers).length > 0 && { answers }),
    revised,
  };
  return { fresh, duplicates, rejected: rejectionsOf(batch, { rejected }), tally };
}
