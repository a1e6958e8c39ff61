import { z } from "zod";
import { labelBodySchema, MAX_FIELD_LENGTH } from "./label";

/** A reviewer's decision. It decides only the questions that it answers, and has no answers where it excludes the trace. */
export const rulingBodySchema = labelBodySchema.extend({
  excluded: z.boolean().describe("The reviewer excluded the trace as broken, so it has no gold."),
  reason: z.string().max(MAX_FIELD_LENGTH),
  adopted: z.string().nullable().describe("The pseudonym of the labeller whose label it takes over unchanged."),
});
export type RulingBody = z.infer<typeof rulingBodySchema>;

export const rulingSchema = rulingBodySchema
  .extend({
    reviewer: z.string().min(1).max(200).describe("The reviewer's pseudonym."),
    revision: z.number().int().min(1).max(1_000_000),
    createdAt: z.iso.datetime(),
  })
  .meta({
    id: "Ruling",
    description: "One revision of a reviewer's decision on a trace. If it excludes the trace, its answers are empty.",
  });
export type Ruling = z.infer<typeof rulingSchema>;
