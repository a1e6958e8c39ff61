import { z } from "zod";
import {
  importJobSchema,
  labelImportResultSchema,
  type ImportResult,
  type Rejection,
} from "@/lib/core/contracts/imports";
import { parseStored } from "@/lib/platform/db/stored-json";
import type { Batch } from "@/lib/server/imports/reading/read-batches";
import type { BatchResult } from "./store-traces";

export const LISTED_REJECTIONS = 1000;
const LISTED_NAMES = 50;
const LISTED_GAPS = 50;
const READ_DIFFERENTLY =
  "Already here, but an earlier version of Tribunal read them differently, or they had come without their sub-agents or logs. To update their steps, choose Read again on the Import page, or run `tribunal reread`.";

const tallySchema = importJobSchema
  .pick({
    imported: true,
    duplicates: true,
    rejectedCount: true,
    withGapsCount: true,
    withGaps: true,
    formats: true,
    warnings: true,
    scores: true,
    annotators: true,
  })
  .extend({
    /** How many of the reader's traces and refusals it covers. */
    reads: z.number(),
    /** Of verdicts and labels: how many of the matched rows gave each answer, and how many revised a label. */
    counts: z.record(z.string(), z.number().optional()),
    answers: labelImportResultSchema.shape.answers,
    revised: z.number(),
  });
export type Tally = z.infer<typeof tallySchema>;

const storedTallySchema = tallySchema.partial();

export const EMPTY_TALLY: Tally = {
  reads: 0,
  imported: 0,
  duplicates: 0,
  rejectedCount: 0,
  withGapsCount: 0,
  withGaps: [],
  formats: [],
  warnings: [],
  scores: [],
  annotators: [],
  counts: {},
  revised: 0,
};

/** A job of version 0.1.0 counted no gaps. */
export const toTally = (stored: string) => ({
  bytesRead: 0,
  ...EMPTY_TALLY,
  ...parseStored(storedTallySchema, stored),
});

const union = (known: string[], more: string[]) => [...new Set([...known, ...more])].slice(0, LISTED_NAMES);

/** The reader's refusals and the store's, each file's in the order of its records. */
export function rejectionsOf(batch: Pick<Batch, "rejected">, stored: Pick<ImportResult, "rejected">): Rejection[] {
  const place = ({ record }: Rejection) => record ?? Number.MAX_SAFE_INTEGER;
  return [...batch.rejected, ...stored.rejected].sort((a, b) =>
    a.file === b.file ? place(a) - place(b) : a.file < b.file ? -1 : 1,
  );
}

/** `messages` has one entry for each record that it is about. */
export function addWarnings(known: Tally["warnings"], messages: string[]): Tally["warnings"] {
  const warnings = new Map(known.map(({ message, traces }) => [message, traces]));
  for (const message of messages) warnings.set(message, (warnings.get(message) ?? 0) + 1);
  return [...warnings].slice(0, LISTED_NAMES).map(([message, traces]) => ({ message, traces }));
}

export function addToTally(tally: Tally, { traces, rejected }: Batch, stored: BatchResult): Tally {
  return {
    ...tally,
    reads: tally.reads + traces.length + rejected.length,
    imported: tally.imported + stored.imported,
    duplicates: tally.duplicates + stored.duplicates,
    rejectedCount: tally.rejectedCount + rejected.length + stored.rejected.length,
    withGapsCount: tally.withGapsCount + stored.withGaps.length,
    withGaps: [...tally.withGaps, ...stored.withGaps].slice(0, LISTED_GAPS),
    formats: union(
      tally.formats,
      traces.map(({ format }) => format),
    ),
    warnings: addWarnings(tally.warnings, [
      ...(stored.warnings ?? []),
      ...traces.flatMap(({ trace }) => [...new Set(trace.warnings)]),
      ...Array<string>(stored.readDifferently).fill(READ_DIFFERENTLY),
    ]),
    scores: union(
      tally.scores,
      traces.flatMap(({ trace }) => trace.scores?.map(({ name }) => name) ?? []),
    ),
  };
}
