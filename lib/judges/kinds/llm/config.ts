import { z } from "zod";
import { lengthSchema, endpointId, model } from "@/lib/judges/kinds/common-config";
import { judgeMemorySchema } from "@/lib/core/judging/judge-settings";
import { judgeQuestions } from "@/lib/judges/kinds/own-questions";

const prompt = z.string().max(50_000);

export const llmConfigSchema = lengthSchema
  .extend({
    kind: z.literal("llm"),
    endpointId,
    model,
    preset: z.enum(["rubric", "two-stage", "questions"]),
    questions: judgeQuestions,
    prompt: prompt
      .min(1)
      .describe("The first prompt. `{{guidelines}}` and `{{anchors}}` are filled from the project's rubric."),
    secondPrompt: prompt.default("").describe("The two-stage preset's second prompt."),
    temperature: z
      .number()
      .min(0)
      .max(2)
      .nullable()
      .default(null)
      .describe("Null leaves it to the model, as reasoning models require."),
    maxOutputTokens: z.number().int().min(16).max(200_000).default(2000),
    /** No default, which would change the text that identifies a version without memory. */
    memory: judgeMemorySchema.optional(),
  })
  .meta({ id: "LlmJudgeConfig", description: "The configuration of a judge that prompts a language model." });
export type LlmConfig = z.infer<typeof llmConfigSchema>;
