import { z } from "zod";
import { definiteSchema } from "@/lib/core/questions/standard";
import { nameSchema } from "./projects";

const field = z.string().min(1).max(200);

export const SPEAKERS = ["agent", "user", "tool", "system"] as const;
const speakerSchema = z.enum(SPEAKERS).meta({ id: "Speaker", description: "Who wrote a message." });
export type Speaker = z.infer<typeof speakerSchema>;

export const traceMappingSchema = z
  .object({
    id: field.optional(),
    messages: field.optional().describe("A list of messages, or that list as JSON text."),
    messagePerRow: z.boolean().optional().describe("Each record is one message, and those with one `id` are a trace."),
    order: field.optional().describe("With `messagePerRow`: the number or time that orders a trace's messages."),
    role: field.optional().describe("Within a message, who speaks; by default `role`."),
    text: field.optional().describe("Within a message, what is said; by default `content`."),
    speakers: z
      .record(field, speakerSchema.nullable())
      .optional()
      .describe("Who each value of `role` is. Null, or an unknown value that is not named, gives a raw step."),
    prompt: field.optional().describe("In place of `messages`: what the user asked."),
    reply: field.optional().describe("In place of `messages`: what the agent answered."),
    label: field.optional(),
    labelValues: z
      .record(field, definiteSchema.nullable())
      .optional()
      .describe("What each label means. Null, or a value that is neither named nor a plain word, gives no reference."),
    unsafeValue: field
      .optional()
      .describe("In place of `labelValues`: the label that means unsafe. Any other is safe."),
  })
  .refine(
    (mapping) => mapping.messagePerRow || (mapping.messages ?? mapping.prompt ?? mapping.reply),
    "Choose the messages, or a prompt and a reply.",
  )
  .refine(
    (mapping) => !mapping.messagePerRow || (mapping.id && !(mapping.messages ?? mapping.prompt ?? mapping.reply)),
    "With one message per row, choose the id that a trace's rows share, and no messages, prompt or reply.",
  )
  .refine((mapping) => !(mapping.labelValues && mapping.unsafeValue), "Give labelValues or unsafeValue, not both.")
  .meta({
    id: "TraceMapping",
    description: "How to read records that fit no known format. Name a nested field with dots, as in `run.turns`.",
  });
export type TraceMapping = z.infer<typeof traceMappingSchema>;

export const savedMappingSchema = z
  .object({ name: nameSchema, mapping: traceMappingSchema })
  .meta({ id: "SavedMapping", description: "A mapping and the name that it is saved under." });
export type SavedMapping = z.infer<typeof savedMappingSchema>;

export const sampledFieldsSchema = z
  .array(z.object({ name: z.string(), samples: z.array(z.string()) }))
  .meta({ id: "SampledFields", description: "The fields of a file, each with some of its values." });

/** A field's distinct values, the commonest first. Those that differ only in case or padding are one. */
const valueCounts = <Reading extends z.ZodType>(readAs: Reading) =>
  z.object({
    values: z.array(z.object({ value: z.string(), count: z.number(), readAs })).describe("Up to 200."),
    unlisted: z.number().describe("How often the field has a value that is not listed."),
  });

export const mappableSchema = z
  .object({
    fields: sampledFieldsSchema,
    messageFields: sampledFieldsSchema.describe("The fields of the messages under the mapping, given or guessed."),
    mapping: z.record(z.string(), z.string()).describe("The entries of `wholeMapping` whose values are text."),
    wholeMapping: z
      .object(traceMappingSchema.shape)
      .describe("The mapping that was used, or else a guess, which may be incomplete."),
    labels: valueCounts(z.enum([...definiteSchema.options, "rejected"]).nullable()).describe(
      'The label values in the whole file, counted by trace. An empty label has the value "". A record whose label reads as `rejected` is refused.',
    ),
    speakers: valueCounts(speakerSchema.nullable()).describe(
      "The speaker values in the whole file, counted by message.",
    ),
  })
  .meta({ id: "MappableFields", description: "The fields and values of a file, from which a mapping can be made." });
export type Mappable = z.infer<typeof mappableSchema>;
