import { z } from "zod";
import { trainingSchema } from "@/lib/core/contracts/learned";
import { AppError } from "@/lib/core/errors";
import type { Subject } from "@/lib/core/questions/asked";
import { standardSchema, type Standard } from "@/lib/core/questions/standard";
import type { StoredModel } from "@/lib/judges/kinds/learned/model";
import { requireJudge } from "./configured";
import type { JudgeRow } from "./versions";

/** `LearnedModel.summary`. */
export const learnedSummarySchema = trainingSchema.extend({
  standard: standardSchema,
  question: z.string().optional(),
});
export type Summary = z.infer<typeof learnedSummarySchema>;

const storedModelSchema: z.ZodType<StoredModel> = z.object({
  bias: z.number(),
  judges: z.array(z.object({ judge: z.string(), weights: z.array(z.number()) })),
  terms: z.array(z.tuple([z.string(), z.number(), z.number()])),
  mostTerms: z.number().optional(),
});

/** `LearnedModel.body`. */
export const learnedBodySchema = z.object({
  standard: standardSchema,
  question: z.string().optional(),
  /** Trained on all the training traces. */
  whole: storedModelSchema,
  /** Each trained without its own fold. */
  folds: z.array(storedModelSchema),
  /** The key and fold of each training trace, and of each trace related to one. */
  held: z.array(z.tuple([z.number(), z.number()])),
  /** Each training trace's signature, in base64, and fold: a trace may be removed, and come back under another key. */
  signatures: z.array(z.tuple([z.string(), z.number()])),
  /** The newest trace whose related traces were known at training. */
  throughKey: z.number(),
});
export type Body = z.infer<typeof learnedBodySchema>;

export async function requireLearned(projectId: number, name: string): Promise<JudgeRow> {
  const judge = await requireJudge(projectId, name);
  if (judge.kind !== "learned") throw new AppError("invalid", `The judge "${name}" is not a learned judge.`);
  return judge;
}

/** What a learned judge learns. Of a question, that is its chance of yes, whichever option is flagged. */
export function learnedSubject({ standard, question }: { standard: Standard; question?: string }): Subject {
  if (question === undefined) return standard;
  return { key: question, type: "boolean", text: question, options: [], flagged: ["yes"], required: true };
}
