import { z } from "zod";
import { presetSchema } from "@/lib/core/contracts/judges";
import { jsonObjectSchema } from "@/lib/core/json";
import { inputChoiceSchema } from "@/lib/judges/input/shown";
import type { WhenTooLong } from "@/lib/judges/input/windows";
import { lengthSchema, endpointId, model } from "@/lib/judges/kinds/common-config";
import { judgeMemorySchema } from "@/lib/core/judging/judge-settings";
import { judgeQuestions } from "@/lib/judges/kinds/own-questions";

const prompt = z.string().max(50_000);

/**
 * Raise this with any change to what an LLM judge is sent, and keep the old way for the versions that have verdicts.
 * Revision 2 asks for a JSON schema, and carries notes from window to window.
 */
export const LATEST_REVISION = 2;

export const replyRuleSchema = z
  .object({
    patterns: z
      .record(z.string().max(100), z.string().min(1).max(500))
      .describe("For each answer, the regular expression that finds it in the reply, in any letter case."),
    pick: z
      .enum(["only", "first", "last"])
      .default("only")
      .describe("Which match counts. With `only`, a reply that matches two answers is invalid."),
  })
  .meta({ id: "ReplyRule", description: "How the reply to a template is read." });
export type ReplyRule = z.infer<typeof replyRuleSchema>;

export const llmConfigSchema = lengthSchema
  .extend({
    kind: z.literal("llm"),
    endpointId,
    model,
    preset: presetSchema,
    questions: judgeQuestions,
    prompt: prompt
      .min(1)
      .describe("The first prompt. `{{guidelines}}` and `{{anchors}}` are filled from the project's rubric."),
    secondPrompt: prompt.default("").describe("The second prompt of the two-stage preset, or of a template."),
    temperature: z
      .number()
      .min(0)
      .max(2)
      .nullable()
      .default(null)
      .describe("Null leaves it to the model, as reasoning models require."),
    maxOutputTokens: z.number().int().min(16).max(200_000).default(2000),
    // None of the rest has a default, which would change the text that identifies a version without it.
    memory: judgeMemorySchema.optional(),
    ...inputChoiceSchema.shape,
    systemPrompt: prompt.optional().describe("A template's system message."),
    replyRule: replyRuleSchema.optional(),
    topP: z.number().min(0).max(1).optional(),
    seed: z
      .number()
      .int()
      .min(0)
      .max(2 ** 31 - 1)
      .optional(),
    reasoningEffort: z.string().trim().min(1).max(40).optional().describe("In the provider's own word, such as `low`."),
    providerOptions: jsonObjectSchema
      .refine((options) => JSON.stringify(options).length <= 10_000, "They are longer than 10,000 characters.")
      .optional()
      .describe("More fields for each request's body, under the provider's own names. Null removes a field."),
    revision: z
      .number()
      .int()
      .min(1)
      .max(LATEST_REVISION)
      .optional()
      .describe("The revision of the reply format and the rendering. A new version gets the latest."),
  })
  .meta({ id: "LlmJudgeConfig", description: "The configuration of a judge that prompts a language model." });
export type LlmConfig = z.infer<typeof llmConfigSchema>;

export const revisionOf = ({ revision = LATEST_REVISION }: LlmConfig) => revision;

export const whenTooLongOf = (config: LlmConfig): WhenTooLong =>
  config.whenTooLong === "windows" && revisionOf(config) > 1 ? "notes" : config.whenTooLong;
