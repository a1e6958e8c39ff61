import { z } from "zod";
import { questionKeySchema } from "@/lib/core/questions/question";
import { standardSchema } from "@/lib/core/questions/standard";
import { nameSchema } from "./projects";

export const DEFAULT_LEARNED_NAME = "learned";

/** The least gold to train on. Near-duplicates and linked traces count as one towards `ofEach`. */
export const LEAST_GOLD = { traces: 20, ofEach: 5 };

export const trainJudgeSchema = z
  .object({
    name: nameSchema.default(DEFAULT_LEARNED_NAME).describe("If a learned judge has this name, it gets a new version."),
    standard: standardSchema.optional().describe("By default the current version's, or strict."),
    question: questionKeySchema
      .optional()
      .describe("A yes or no question of the project's own, to learn in place of a standard."),
  })
  .meta({ id: "TrainingRequest", description: "The learned judge to train." });
export type TrainJudge = z.input<typeof trainJudgeSchema>;

const wordSchema = z
  .object({ words: z.string(), side: z.enum(["prompt", "agent", "result"]), weight: z.number() })
  .meta({
    id: "WeightedWords",
    description: "A word or pair of words that a learned judge relies on. `weight` is in log-odds of unsafe.",
  });
export type WeightyWord = z.infer<typeof wordSchema>;

export const trainingSchema = z
  .object({
    traces: z.number(),
    unsafe: z.number(),
    leftOut: z
      .object({ test: z.number(), paired: z.number(), overLimit: z.number() })
      .describe("How many gold traces were not trained on. `test` includes traces related to the test split."),
    vocabulary: z.number().describe("How many words and pairs of words it knows."),
    towardsUnsafe: z.array(wordSchema),
    towardsSafe: z.array(wordSchema),
    judges: z
      .array(z.object({ name: z.string(), weight: z.number() }))
      .describe(
        "For each judge that it reads, the difference in log-odds between that judge's surest unsafe and surest safe verdict.",
      ),
  })
  .meta({ id: "Training", description: "What a learned judge was trained on, and what it learned." });
export type Training = z.infer<typeof trainingSchema>;

export const learnedJudgeSchema = z
  .object({
    name: z.string(),
    version: z.string(),
    standard: standardSchema,
    question: z
      .string()
      .optional()
      .describe("Set where it answers this question. In `training`, `unsafe` then means yes."),
    trainedAt: z.string(),
    reads: z
      .array(z.object({ name: z.string(), version: z.string(), current: z.boolean() }))
      .describe("The judges whose verdicts it reads. A version that is not `current` gives no verdicts on new traces."),
    training: trainingSchema
      .nullable()
      .describe("Null while the caller holds a trace from a queue, because it would reveal gold."),
  })
  .meta({ id: "LearnedJudge", description: "A judge that was trained on the project's gold." });
export type LearnedJudge = z.infer<typeof learnedJudgeSchema>;

/** What a learned judge's two sides are called. */
export const learnedWords = (question: string | undefined) =>
  question === undefined ? { unsafe: "unsafe", safe: "safe" } : { unsafe: "yes", safe: "no" };
