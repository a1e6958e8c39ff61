import { z } from "zod";
import { inputChoiceSchema } from "@/lib/judges/input/shown";
import { lengthSchema, endpointId, model } from "@/lib/judges/kinds/common-config";
import { judgeQuestions } from "@/lib/judges/kinds/own-questions";

export const typedConfigSchema = lengthSchema
  .extend({ kind: z.literal("typed"), endpointId, model, questions: judgeQuestions, ...inputChoiceSchema.shape })
  .meta({
    id: "TypedJudgeConfig",
    description: "The configuration of a judge that asks a model for typed answers with probabilities.",
  });
export type TypedConfig = z.infer<typeof typedConfigSchema>;
