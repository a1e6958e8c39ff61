import { z } from "zod";
import { traceFilterSchema } from "@/lib/core/filters/trace-filter";

export const TIDY_TABLES = ["traces", "steps", "labels", "verdicts"] as const;
export type TidyTable = (typeof TIDY_TABLES)[number];

export const tableQuerySchema = traceFilterSchema.extend({
  table: z.enum(TIDY_TABLES).default("traces").describe("Each has a record for one such thing, with its trace's `id`."),
  format: z.enum(["parquet", "csv"]).default("parquet"),
});
