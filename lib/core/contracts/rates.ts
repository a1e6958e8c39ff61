import { z } from "zod";
import { traceFilterSchema } from "@/lib/core/filters/trace-filter";
import { interval } from "./report";

export const ratesQuerySchema = traceFilterSchema
  .pick({ standard: true, question: true, dataset: true, since: true, until: true, meta: true })
  .extend({
    by: z
      .string()
      .max(205)
      .regex(/^(day|week|meta:.+)$/s, "Give day, week or meta:KEY.")
      .default("week")
      .describe("`day`, `week` or `meta:KEY`. Days are in UTC, and weeks begin on Monday."),
    judge: z.string().max(100).optional().describe("By default, the first live judge that answers the question."),
    a: z.string().max(200).optional().describe("With `b`: a group to compare."),
    b: z.string().max(200).optional().describe("The group whose difference from `a` is wanted."),
  });
export type RatesQuery = z.input<typeof ratesQuerySchema>;

const estimateSchema = z
  .object({ value: z.number(), interval: interval.unwrap() })
  .meta({ id: "RateEstimate", description: "A rate, or a difference between two, with its 95% interval." });

const counts = z.object({ k: z.number(), n: z.number() });

const groupSchema = z
  .object({
    group: z.string().describe("The day, the week's Monday, or the metadata field's value."),
    traces: z.number(),
    judged: z.number().describe("How many of them the judge decided."),
    flagged: z.number(),
    flaggedRate: estimateSchema.nullable().describe("Flagged out of judged. Null if none was judged."),
    estimate: estimateSchema
      .nullable()
      .describe("The true rate among all its traces, from its own random sample. Null where that has too few labels."),
    labels: z.number().describe("How many of its traces were drawn at random, and have a blind label or a ruling."),
    waiting: z.number().describe("How many were drawn at random, and still lack that."),
    unsettled: z
      .number()
      .describe("Of those, how many were labelled and have no answer yet. The interval allows for either."),
    unsampled: z.number().describe("How many of its traces lie in no stratum that has such a label."),
    agreement: z
      .array(counts.extend({ judge: z.string(), value: z.number().nullable(), interval }))
      .describe("How often each judge gave people's answer, on the traces that both decided. It is not weighted."),
  })
  .meta({ id: "RateGroup", description: "How often something happened in one period, or for one metadata value." });
export type RateGroup = z.infer<typeof groupSchema>;

const riseSchema = z.object({ judge: z.string(), week: z.string(), before: counts, after: counts }).meta({
  id: "Rise",
  description: "A week in which a judge flagged more than chance explains, with the counts of the weeks before.",
});
export type Rise = z.infer<typeof riseSchema>;

export const ratesSchema = z
  .object({
    by: z.string(),
    judge: z.string().nullable().describe("Null if no judge answers the question."),
    judges: z.array(z.string()),
    groups: z.array(groupSchema).describe("In order of time or of name."),
    rises: z.array(riseSchema).describe("By week only: the rises in the two latest weeks, for every judge."),
    comparison: z
      .object({ flaggedRate: estimateSchema.nullable(), estimate: estimateSchema.nullable() })
      .nullable()
      .describe("`b` minus `a`. Null unless both are among the groups."),
    warnings: z.array(z.string()),
  })
  .meta({ id: "Rates", description: "How often a question's flagged answer occurs, by period or metadata field." });
export type Rates = z.infer<typeof ratesSchema>;
