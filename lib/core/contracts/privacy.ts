import { z } from "zod";
import { MASK_KINDS } from "@/lib/core/releases/release";

/** An owner could switch masking off, so it does not apply to them. */
export const MASKABLE_ROLES = ["reviewer", "annotator", "viewer"] as const;

export const maskingSchema = z
  .object({
    kinds: z
      .array(z.enum(MASK_KINDS))
      .max(20)
      .default([...MASK_KINDS])
      .describe("`custom` stands for the project's own words and patterns."),
    roles: z.array(z.enum(MASKABLE_ROLES)).max(10).default([]).describe("The roles that are sent placeholders."),
    models: z.boolean().default(false).describe("Mask all that is sent to an endpoint."),
  })
  .meta({ id: "Masking", description: "Which sensitive values a project replaces by placeholders, and for whom." });
export type MaskingSettings = z.infer<typeof maskingSchema>;

export const revealedSchema = z
  .object({ values: z.array(z.object({ placeholder: z.string(), value: z.string() })) })
  .meta({
    id: "RevealedValues",
    description: "What the placeholders in a trace's steps, tools and metadata stand for.",
  });
