import { z } from "zod";
import { questionTypeSchema } from "@/lib/core/questions/question";

const fieldBase = z.object({
  key: z.string().describe("The field's name in a judge's `config`"),
  label: z.string(),
  hint: z.string(),
  default: z.union([z.string(), z.number()]).nullable(),
  optional: z.boolean().optional().describe("An empty value leaves the field out of the config"),
});

export const configFieldSchema = z
  .discriminatedUnion("type", [
    fieldBase.extend({
      type: z.literal("number"),
      min: z.number(),
      max: z.number(),
      whole: z.boolean(),
      whenEmpty: z.string().optional().describe("What null means. Without this, the field needs a value"),
    }),
    fieldBase
      .extend({ type: z.literal("choice"), options: z.array(z.object({ id: z.string(), label: z.string() })) })
      .meta({ id: "ChoiceConfigField", description: "A setting that takes one of some options." }),
    fieldBase.extend({ type: z.literal("text"), json: z.boolean().optional().describe("The text is a JSON object") }),
  ])
  .meta({ id: "JudgeConfigField", description: "One setting of a kind of judge, as a form asks for it" });
export type ConfigField = z.infer<typeof configFieldSchema>;

export const protocolSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    urlHint: z.string(),
    services: z
      .array(
        z.object({
          name: z.string(),
          url: z.string(),
          needsKey: z.boolean(),
          keyVariable: z.string().optional().describe("The service's own variable, which may be sent to this URL only"),
        }),
      )
      .describe("Known services that speak it, from which a new endpoint can start"),
  })
  .meta({ id: "ProtocolDescription", description: "A way to talk to an endpoint" });
export type ProtocolDescription = z.infer<typeof protocolSchema>;

export const remoteKindSchema = z
  .object({
    id: z.string(),
    protocols: z.array(protocolSchema),
    modelHint: z.string(),
    fields: z.array(configFieldSchema),
    questionTypes: z.array(questionTypeSchema).describe("The types of a project's own questions that it can answer"),
    hasPrompt: z.boolean().describe("Its config also holds a preset, prompts and a memory"),
  })
  .meta({ id: "RemoteJudgeKind", description: "A kind of judge that calls an endpoint, and what its form asks for" });
export type RemoteKindDescription = z.infer<typeof remoteKindSchema>;
