import { z } from "zod";
import { traceFilterSchema } from "@/lib/core/filters/trace-filter";

export const deletionSchema = z
  .object({
    counts: z.object({
      traces: z.number(),
      pairs: z.number().describe("Of the traces, the paired versions that were derived from another."),
      labels: z.number(),
      rulings: z.number(),
      verdicts: z.number(),
      comments: z.number(),
      precedents: z.number(),
    }),
    queues: z.number().describe("How many queues lose a trace. For a project, how many queues are deleted."),
    releases: z.array(z.string()).describe("The releases that are withdrawn. For a project, those that are deleted."),
  })
  .meta({ id: "Deletion", description: "What a deletion removes." });
/** What a deletion removes. */
export type Deletion = z.infer<typeof deletionSchema>;

export const deleteTraceSchema = z
  .object({ confirm: z.string().describe("The same id as in the path.") })
  .meta({ id: "TraceDeletionConfirmation", description: "Confirms that a trace is to be deleted." });
export const deleteProjectSchema = z
  .object({ confirm: z.string().describe("The project's name.") })
  .meta({ id: "ProjectDeletionConfirmation", description: "Confirms that a project is to be deleted." });

const withLabels = z
  .boolean()
  .default(false)
  .describe("Also delete the traces that have a label, a draft or a ruling, or are in a release.");

export const bulkDeletionPlanSchema = z
  .object({ filter: traceFilterSchema, withLabels })
  .meta({ id: "BulkDeletionPlan", description: "The traces to delete." });

export const deleteTracesSchema = bulkDeletionPlanSchema
  .extend({
    confirm: z
      .number()
      .int()
      .min(0)
      .describe("The preview's `counts.traces`. If that has changed, the response is 409."),
  })
  .meta({ id: "BulkDeletionConfirmation", description: "Confirms that traces are to be deleted." });

export const bulkDeletionSchema = deletionSchema
  .extend({
    spared: z.number().describe("How many of the matching traces stay for their labels or releases."),
    busy: z.number().describe("How many stay because an import, a run or a build is working on them."),
  })
  .meta({ id: "BulkDeletion", description: "What a deletion of many traces removes, and what it leaves." });
export type BulkDeletion = z.infer<typeof bulkDeletionSchema>;

export const retentionRuleSchema = z
  .object({
    days: z.number().int().min(1).max(36_500).describe("Counted from a trace's own time, or else from its import."),
    withLabels,
  })
  .meta({ id: "RetentionRule", description: "When traces are deleted." });
export type RetentionRule = z.infer<typeof retentionRuleSchema>;

export const retentionSchema = z
  .object({ rule: retentionRuleSchema.nullable().describe("Null keeps traces for ever.") })
  .meta({ id: "Retention", description: "How long a project keeps its traces." });
