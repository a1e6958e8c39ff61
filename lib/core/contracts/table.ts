import { z } from "zod";
import { traceFilterSchema } from "@/lib/core/filters/trace-filter";
import { nameSchema } from "./projects";

export const tagTracesSchema = z
  .object({
    filter: traceFilterSchema,
    tag: nameSchema.describe("If the project has this tag in another letter case, that one is used."),
    remove: z.boolean().default(false).describe("Take the tag off, instead of putting it on."),
  })
  .meta({ id: "Tagging", description: "One of the project's own tags, and the traces to put it on or take it off." });

export const taggedSchema = z
  .object({ tag: z.string(), changed: z.number().describe("How many traces gained or lost it.") })
  .meta({ id: "Tagged", description: "What a change of tags did." });

export const columnsSchema = z
  .object({
    hidden: z
      .array(z.string().max(200))
      .max(500)
      .default([])
      .describe("The ids of the usual columns that are left out."),
    metadata: z.array(z.string().max(200)).max(50).default([]).describe("The metadata keys that get a column."),
  })
  .meta({ id: "Columns", description: "Which columns the table of traces shows." });
export type Columns = z.infer<typeof columnsSchema>;

export const saveViewSchema = z
  .object({ name: nameSchema, filter: traceFilterSchema.prefault({}), columns: columnsSchema.prefault({}) })
  .meta({ id: "NewView", description: "A view to save. It replaces a view of the same name." });

export const viewSchema = z
  .object({ id: z.number(), name: z.string(), filter: traceFilterSchema, columns: columnsSchema })
  .meta({ id: "View", description: "A saved filter, order and choice of columns, which the whole project shares." });
export type View = z.infer<typeof viewSchema>;
