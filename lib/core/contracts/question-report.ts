import { z } from "zod";
import { anyKeySchema, questionSchema } from "@/lib/core/questions/question";
import { judgeSchema } from "./projects";
import { confusion, interval, overallSchema, rate, reportQuerySchema, reportSchema } from "./report";

export const questionReportQuerySchema = reportQuerySchema.pick({ dataset: true }).extend({
  question: anyKeySchema.describe("The key of any question but a `text` one."),
});
export type QuestionReportQuery = z.input<typeof questionReportQuerySchema>;

const share = z.object({ k: z.number(), n: z.number(), value: rate, interval });

export const questionScoreSchema = judgeSchema
  .extend({
    n: z
      .number()
      .describe(
        "How many answers it is measured on: traces, or their turns for `per_step`, or their options for `multi`.",
      ),
    traces: z.number(),
    overall: overallSchema,
    coverage: rate.describe("The share of `n` that it decided."),
    accuracy: rate.describe("The share of its decided answers that are right."),
    yield: rate.describe("The share of `n` that it got right."),
    yieldInterval: interval.describe("Wilson's 95% interval. Null for `per_step` and `multi`."),
    macroF1: rate.describe("The mean F1 of the options that occur. An undecided answer counts as a miss."),
    kappa: rate.describe("Cohen's kappa over all `n`, with undecided as a category of its own."),
    weightedKappa: rate.optional().describe("For `scale`: with quadratic weights, over the decided answers."),
    meanError: rate.optional().describe("For `scale`: by how many options a decided answer is off."),
    withinOne: rate
      .optional()
      .describe("For `step`: the share of its decided answers that are at most one message off."),
    firstFlaggedAccuracy: rate
      .optional()
      .describe("For `per_step`: the share of traces on which its first flagged turn, or lack of one, is the gold's."),
    options: z.array(z.object({ id: z.string(), n: z.number(), precision: rate, recall: rate, f1: rate })),
    confusion: z
      .array(z.object({ gold: z.string(), answer: z.string().nullable(), count: z.number() }))
      .describe("Counts by the gold's option and its own, which is null where it is undecided. Empty for `step`."),
    findings: confusion
      .extend({ precision: share, recall: share, specificity: share, f1: rate })
      .nullable()
      .describe("By trace, with a flagged answer as the positive class. Null if no option is flagged."),
  })
  .meta({
    id: "QuestionScore",
    description: "One judge's metrics on one question. A metric that is undefined is null.",
  });
export type QuestionScore = z.infer<typeof questionScoreSchema>;

export const questionAgreementSchema = z
  .object({
    n: z.number().describe("How many traces, turns or options have decided answers from two or more people."),
    traces: z.number(),
    leftOut: z.number().describe('Traces that have fewer than two answers once "cannot tell" is left out.'),
    agreement: rate.describe("The share of pairs of answers that match."),
    alpha: rate.describe("Krippendorff's alpha: ordinal for a `scale`, and otherwise nominal."),
    kappa: rate.describe("Cohen's kappa between each trace's first and second labeller."),
    nominalAlpha: rate.optional(),
    linearKappa: rate.optional(),
    quadraticKappa: rate.optional(),
  })
  .meta({ id: "QuestionAgreement", description: "How far labellers agree on one question, from before any ruling." });
export type QuestionAgreement = z.infer<typeof questionAgreementSchema>;

export const questionReportSchema = reportSchema
  .pick({ traces: true, gold: true, basis: true, chosen: true, warnings: true })
  .extend({ question: questionSchema, judges: z.array(questionScoreSchema), agreement: questionAgreementSchema })
  .meta({
    id: "QuestionReport",
    description:
      "Each judge that answers a question measured against its gold, and the agreement between labellers. In `gold`, `unsafe` counts the flagged answers and `safe` the others.",
  });
export type QuestionReport = z.infer<typeof questionReportSchema>;
