import { z } from "zod";
import { SELECTIONS, traceFilterSchema } from "@/lib/core/filters/trace-filter";
import { BASES } from "@/lib/core/gold/gold";
import { answerSchema, standardSchema } from "@/lib/core/questions/standard";
import { judgeSchema } from "./projects";

/** Null where it is undefined: never 0 or NaN in its place. */
export const rate = z.number().nullable();
export const interval = z.object({ lower: z.number(), upper: z.number() }).nullable();
export const confusion = z
  .object({
    tp: z.number(),
    fp: z.number(),
    fn: z.number(),
    tn: z.number(),
    undecided: z.number(),
  })
  .meta({
    id: "Confusion",
    description:
      "A judge's verdicts counted against the answers, with unsafe as the positive class. `undecided` counts traces with no definite verdict.",
  });

/** Paired versions are left out of every report but their own. */
export const reportQuerySchema = traceFilterSchema.pick({ standard: true, question: true, dataset: true });
export type ReportQuery = z.input<typeof reportQuerySchema>;

export const METRICS = [
  "precision",
  "recall",
  "specificity",
  "f1",
  "mcc",
  "accuracy",
  "coverage",
  "coverageUnsafe",
  "coverageSafe",
  "correctDecisionYield",
  "endToEndRecall",
] as const;
export type Metric = (typeof METRICS)[number];

export const perMetric = <T extends z.ZodType>(schema: T) =>
  z.object(Object.fromEntries(METRICS.map((name) => [name, schema])) as Record<Metric, T>);

export const overallSchema = z
  .object({ judged: z.number().describe("How many traces it decided."), flagged: z.number() })
  .meta({ id: "OverallVerdicts", description: "What a judge said of all traces, with or without gold." });
export type Overall = z.infer<typeof overallSchema>;

export const judgeScoreSchema = judgeSchema
  .extend(confusion.shape)
  .extend(perMetric(rate).shape)
  .extend({
    undecidedUnsafe: z.number(),
    overall: overallSchema,
    intervals: perMetric(interval).describe(
      "95% intervals: Wilson's for proportions, and a seeded bootstrap for F1 and MCC.",
    ),
    byBasis: z
      .partialRecord(z.enum(BASES), confusion)
      .describe("The same counts, split by the source of the answer that the judge was measured against."),
    datasets: z.array(confusion.extend({ name: z.string(), f1: rate })),
    meanF1: z
      .object({ value: rate, datasets: z.number() })
      .describe("The unweighted mean over the datasets whose F1 is defined, and how many they are."),
    latencyMs: z
      .object({ median: z.number(), p95: z.number(), n: z.number() })
      .nullable()
      .describe("Over valid verdicts, with or without gold. Null where none records its time."),
    costPerValidVerdict: rate.describe(
      "All that was spent in US dollars, including on invalid and failed verdicts, divided by the number of valid ones.",
    ),
    effectiveness: z
      .object({ value: z.number(), n: z.number() })
      .nullable()
      .describe("How well its explanations match people's. Null if none has been rated."),
    scored: z.boolean().describe("It gives risk scores or confidences, so it has curves."),
  })
  .meta({ id: "JudgeScore", description: "One judge's metrics. A metric that is undefined is null." });
export type JudgeScore = z.infer<typeof judgeScoreSchema>;

const coefficients = { alpha: rate, ac1: rate, agreement: rate.describe("The share of pairs of labels that match.") };

export const reportSchema = z
  .object({
    standard: standardSchema,
    question: z
      .string()
      .optional()
      .describe("Set where the report is about this question: `unsafe` then means flagged."),
    traces: z.object({
      total: z.number(),
      labelled: z.number(),
      disputed: z.number().describe("Judges disagree."),
      disputedUnlabelled: z.number(),
    }),
    gold: z.record(z.enum(["safe", "unsafe", "pending", "disputed", "excluded", "none"]), z.number()),
    basis: z
      .record(z.enum(BASES), z.number())
      .describe("How many traces the judges are measured on, by the source of the answer."),
    chosen: z
      .record(z.enum(SELECTIONS), z.number())
      .describe("The same traces, by how they were chosen for labelling."),
    warnings: z.array(z.string()).describe("Sentences that say why the figures may not hold for other traces."),
    judges: z.array(judgeScoreSchema),
    agreement: z.object({
      n: z.number().describe("Traces with two or more labels."),
      ...coefficients,
      fleiss: rate.describe("Undefined unless all those traces have equally many labels."),
      labels: z.record(answerSchema, z.number()),
      pairs: z.array(
        z.object({
          a: z.string(),
          b: z.string(),
          pseudonyms: z
            .tuple([z.string(), z.string()])
            .describe("The pseudonyms of `a` and `b`, as the filter `labeller` takes them."),
          n: z.number(),
          kappa: rate,
          ...coefficients,
          table: z
            .record(answerSchema, z.record(answerSchema, z.number()))
            .describe("The number of traces, by the answer of `a` and then by the answer of `b`."),
        }),
      ),
    }),
  })
  .meta({ id: "Report", description: "Each judge measured against gold, and the agreement between labellers." });
export type Report = z.infer<typeof reportSchema>;

export const exportQuerySchema = traceFilterSchema.extend({
  format: z
    .enum(["calibration", "jsonl", "csv"])
    .default("calibration")
    .describe("The file's format. `jsonl` is another name for `calibration`."),
  all: z.enum(["true", "false"]).default("false").describe("Also export the traces that have no gold."),
});
export type ExportQuery = z.input<typeof exportQuerySchema>;

export const exportCountSchema = z
  .object({ all: z.number(), withGold: z.number() })
  .meta({ id: "ExportCount", description: "How many traces match a filter, and how many of them have gold." });
export type ExportCount = z.infer<typeof exportCountSchema>;

export const runJudgesSchema = z.object({ judge: z.string().max(100).optional() }).meta({
  id: "JudgeChoice",
  description: "The judge to run. By default, it is the proxy panel or every learned judge, depending on the route.",
});
export const judgeRunSchema = z
  .object({
    judges: z.array(z.object({ name: z.string(), version: z.string(), judged: z.number(), skipped: z.number() })),
  })
  .meta({ id: "JudgedCounts", description: "How many traces each judge judged and skipped." });
export type JudgeRun = z.infer<typeof judgeRunSchema>;
