import { z } from "zod";
import { columnMappingSchema, rejectionSchema, type RowMatchQuery } from "@/lib/core/contracts/imports";
import type { ColumnPlan, Mapping } from "@/lib/formats/columns/plan-columns";
import type { Row, RowRead } from "@/lib/formats/columns/row-clues";
import type { ByteSource } from "@/lib/formats/io/bytes/source";
import type { Tx } from "@/lib/platform/db";

const plannedFileSchema = columnMappingSchema
  .omit({ columns: true })
  .extend({ file: z.string(), start: z.number(), size: z.number(), sourceFile: z.string().nullable() });
export type PlannedFile = z.infer<typeof plannedFileSchema>;

export const rowPlanSchema = z.object({
  file: z.string(),
  files: z.array(plannedFileSchema),
  unreadable: z.array(rejectionSchema),
  /** The position of a source file's first record. */
  base: z.number(),
});

/** All that decides how the rows of some files are read, so that a job which is taken up again reads them the same way. */
export type RowReading<Query = RowMatchQuery> = Query & z.infer<typeof rowPlanSchema>;

export type Matched<Content> = Row & Content & { file: string; traceKey: number };

/** How a row stands to what is stored. */
export type Standing = { is: "new" | "revision" | "duplicate" } | { is: "conflict"; reason: string };

/**
 * `annotator` is set on a label, `answer` is the safety answer that is counted, `own` says whether it has a usable answer
 * to each own question that it deals with, and `body` is equal text for equal rows. `words` shows it in a preview.
 */
export type Said = {
  annotator?: string;
  answer: string | null;
  own: [key: string, isValid: boolean][];
  words: string;
  body: string;
};

/** What differs between importing verdicts and importing labels. */
export type RowImporter<Content> = {
  noun: "verdict" | "label";
  plan(source: ByteSource): Promise<ColumnPlan>;
  read(source: ByteSource, mapping: Mapping): AsyncIterable<RowRead<Content>>;
  describe(row: Content): Said;
  /** Holds rows against their traces' steps. The function that it gives throws an Error whose message is the cause. */
  placeSteps(traceKeys: number[]): Promise<(row: Content, traceKey: number) => Content>;
  /** Writes nothing, so a preview uses it too. */
  compare(client: Tx, rows: Matched<Content>[]): Promise<(row: Matched<Content>) => Standing>;
  /** The traces are locked, and no two rows are in the same place. */
  store(tx: Tx, importId: number, fresh: Matched<Content>[], duplicates: Matched<Content>[]): Promise<void>;
};
