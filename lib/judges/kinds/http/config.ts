import { z } from "zod";
import { inputChoiceSchema } from "@/lib/judges/input/shown";
import { endpointId, model } from "@/lib/judges/kinds/common-config";
import { judgeQuestions } from "@/lib/judges/kinds/own-questions";

export const httpConfigSchema = z
  .object({
    kind: z.literal("http"),
    endpointId,
    questions: judgeQuestions,
    ...inputChoiceSchema.shape,
    model: model.describe(
      "Sent with each request. Change it when the model behind the URL changes, to make a new version.",
    ),
  })
  .meta({
    id: "HttpJudgeConfig",
    description: "The configuration of a judge that sends each trace to your own HTTP service.",
  });
export type HttpConfig = z.infer<typeof httpConfigSchema>;
