import { z } from "zod";
import { savedMappingSchema, traceMappingSchema, type TraceMapping } from "@/lib/core/contracts/mappings";
import { answerSourceSchema } from "@/lib/formats/traces/mapped/reference-answers";

/** All that decides how a file is read, so that a job which is taken up again reads it the same way. */
export const readingSchema = z.object({
  file: z.string(),
  dataset: z.string().optional(),
  format: z.string().optional(),
  chosen: z.object({ name: z.string().optional(), mapping: traceMappingSchema }).optional(),
  saved: z.array(savedMappingSchema),
  replaceReferences: z.boolean().optional(),
  answers: z.array(answerSourceSchema).optional(),
});
export type Reading = z.infer<typeof readingSchema>;

/** The mapping that read a trace of this format, if one did. */
export function mappingOf(reading: Reading | null, format: string | null): TraceMapping | undefined {
  return (reading?.chosen ?? reading?.saved.find(({ name }) => format === `mapping:${name}`))?.mapping;
}
