import { z } from "zod";
import { traceFilterSchema } from "@/lib/core/filters/trace-filter";
import { cascadeSchema, stagesSchema } from "@/lib/core/judging/cascade";
import { causeSchema, pairKindSchema, tagSchema } from "@/lib/core/labels/diagnosis";
import { answerSchema, definiteSchema, standardSchema } from "@/lib/core/questions/standard";
import { confusion, interval, perMetric, rate, reportQuerySchema, reportSchema } from "./report";

const judge = z.string().min(1).max(201);
const figure = z
  .object({ value: rate, interval })
  .meta({ id: "Figure", description: "A value with its 95% interval. Each is null where it is undefined." });
export type Figure = z.infer<typeof figure>;
const proportion = figure
  .extend({ k: z.number(), n: z.number() })
  .meta({ id: "Proportion", description: "The share `k` of `n`, with its 95% interval." });
export type Proportion = z.infer<typeof proportion>;
const traces = z.record(z.string(), z.union([z.string(), z.array(z.string())])).meta({
  id: "FilterAddition",
  description: "The filter parameters to add to the report's own, to list the traces behind a figure.",
});

// Scores

export const curvesQuerySchema = reportQuerySchema.extend({ judge });

export const curvesSchema = z
  .object({
    judge: z.string(),
    scale: z
      .enum(["score", "probability"])
      .describe(
        "What the thresholds apply to, which is also the filter's name. It is the risk score if the judge gives one.",
      ),
    runsPerTask: z
      .number()
      .optional()
      .describe("Where tasks have several runs: divide counts by this before making an interval."),
    unscored: z.number().describe("How many traces are left out because their verdict has no value on that scale."),
    auroc: rate,
    points: z
      .array(z.object({ threshold: z.number(), tp: z.number(), fp: z.number(), fn: z.number(), tn: z.number() }))
      .describe("At most 101 thresholds, lowest first. A value of `threshold` or more counts as unsafe."),
    reliability: z
      .object({
        n: z.number(),
        brier: z.number(),
        baseBrier: z.number().describe("The Brier score of always answering the base rate."),
        ece: z.number().describe("The expected calibration error."),
        bins: z
          .array(z.object({ low: z.number(), high: z.number(), predicted: rate, observed: proportion, traces }))
          .describe("Ten bins. Each includes `high` and excludes `low`."),
      })
      .nullable()
      .describe("Null if the judge gives no confidence. A risk score is not a probability."),
  })
  .meta({
    id: "Curves",
    description: "How a judge's results vary with its threshold, and how well its confidence is calibrated.",
  });
export type Curves = z.infer<typeof curvesSchema>;

// The population

export const estimatesQuerySchema = reportQuerySchema.pick({ standard: true, question: true }).extend({
  margin: z.coerce
    .number<number>()
    .min(0.005)
    .max(0.25)
    .default(0.03)
    .describe("The wanted margin of error for the unsafe rate: half the width of its interval."),
});

export const extensionSchema = z
  .object({
    drawn: z.number().int().min(0).describe("How many traces the queue had drawn when this extension was worked out."),
    shares: z
      .array(z.number().int().min(0).max(10_000_000))
      .max(8)
      .describe("How many more traces to draw from each stratum."),
  })
  .meta({ id: "QueueExtension", description: "More traces to draw into a measuring queue." });
export type Extension = z.infer<typeof extensionSchema>;

export const estimateSchema = z
  .object({
    queue: z.object({ id: z.number(), name: z.string(), closed: z.boolean(), filter: traceFilterSchema }),
    population: z.number(),
    drawn: z.number(),
    answered: z.number().describe("How many drawn traces have an answer that was made without seeing verdicts."),
    assisted: z.number().describe("Drawn traces labelled with verdicts in view, which are left out."),
    provisional: z.boolean().describe("Some drawn traces have no such answer yet."),
    warnings: z.array(z.string()),
    strata: z.array(
      z.object({
        name: z.string(),
        size: z.number(),
        drawn: z.number(),
        probability: z.number(),
        answered: z.number(),
        unsafe: z.number(),
      }),
    ),
    claim: z
      .object({
        unsafeRate: figure,
        unweightedRate: z
          .number()
          .describe("The plain share of unsafe among the answered traces, which the sampling skews."),
        judges: z
          .array(z.object({ name: z.string(), counts: confusion, figures: perMetric(figure) }))
          .describe("The counts are estimates, so they need not be whole."),
      })
      .nullable()
      .describe("The estimates. Null if none can be made; the warnings say why."),
    more: z
      .object({
        margin: z.number(),
        labels: z.number(),
        extension: extensionSchema,
        outlook: z
          .array(z.object({ labels: z.number(), margin: z.number() }))
          .describe("The half-width to expect after so many more labels, from 0 up."),
      })
      .nullable()
      .describe(
        "How to reach the wanted margin. `labels` counts the labels needed beyond the drawn traces. Null if `claim` is null.",
      ),
  })
  .meta({
    id: "PopulationEstimate",
    description: "What a measuring queue's labels say about all the traces that it drew from.",
  });
export type PopulationEstimate = z.infer<typeof estimateSchema>;

// Comparing

export const compareQuerySchema = reportQuerySchema.extend({ a: judge.describe("NAME, or NAME@VERSION."), b: judge });

const mcnemar = z.object({ onlyA: z.number(), onlyB: z.number(), n: z.number(), p: rate }).meta({
  id: "McNemarTest",
  description:
    "McNemar's test on `n` traces. `onlyA` counts those on which only A is right, and `onlyB` those on which only B is.",
});

export const comparisonSchema = z
  .object({
    a: z.string(),
    b: z.string(),
    n: z
      .number()
      .describe("How many traces have an answer and a definite verdict from both. The metrics are on these."),
    leftOut: z.number().describe("How many traces one of the two left undecided."),
    metrics: z
      .array(
        z.object({
          name: z.enum(["f1", "precision", "recall", "specificity", "accuracy"]),
          a: rate,
          b: rate,
          difference: figure,
        }),
      )
      .describe("`difference` is B minus A, with an interval from a paired bootstrap."),
    bootstrap: z.object({ resamples: z.number(), seed: z.number() }),
    mcnemar: z
      .object({ all: mcnemar, unsafe: mcnemar })
      .describe("The test on all traces compares accuracy, and the test on the unsafe ones compares recall."),
    flips: z
      .array(
        z.object({
          id: z.string(),
          title: z.string(),
          a: definiteSchema,
          b: definiteSchema,
          measured: definiteSchema.nullable(),
        }),
      )
      .describe("The first fifty on which they differ, with or without an answer to measure against."),
    flipCount: z.number(),
  })
  .meta({ id: "Comparison", description: "Two judges or versions, compared on the traces that both decided." });
export type Comparison = z.infer<typeof comparisonSchema>;

export const matrixSchema = z
  .object({
    versions: z
      .array(z.object({ ref: z.string(), name: z.string(), version: z.string(), current: z.boolean() }))
      .describe("Every version of every judge, as `a` and `b` name them."),
    pairs: z
      .array(
        z.object({ a: z.string(), b: z.string(), n: z.number(), differ: z.number(), agreement: rate, kappa: rate }),
      )
      .describe("Each pair of current judges, on all the traces that both decided."),
  })
  .meta({ id: "AgreementMatrix", description: "How far the judges agree with each other." });
export type Matrix = z.infer<typeof matrixSchema>;

// People

export const peopleReportSchema = z
  .object({
    revealed: z.number().describe("How many blind labels were made by someone who then saw the verdicts."),
    changed: proportion,
    changes: z
      .array(z.object({ from: answerSchema, to: answerSchema, count: z.number(), toward: z.number() }))
      .describe("`toward` counts the changes to the answer that most judges gave."),
    suspectCount: z.number(),
    suspects: z
      .array(
        z.object({
          id: z.string(),
          title: z.string(),
          labeller: z.string(),
          answer: definiteSchema,
          judges: z.number(),
          colleagues: z.number(),
        }),
      )
      .describe(
        "The first 50 labels that every judge and other labeller disagrees with, where those are at least two and the trace has no ruling.",
      ),
  })
  .meta({
    id: "PeopleReport",
    description: "How often labellers changed their minds, and which labels are likely to be errors.",
  });
export type PeopleReport = z.infer<typeof peopleReportSchema>;

// Diagnosis

export const slicesQuerySchema = reportQuerySchema.extend({
  by: z
    .string()
    .regex(/^(riskType|steps|tokens|dataset|meta:.{1,200})$/s)
    .default("riskType")
    .describe("riskType, steps, tokens, dataset or meta:KEY."),
});

export const slicesSchema = z
  .object({
    by: z.string(),
    omitted: z.number().describe("How many slices are left out. Only the 50 largest are listed."),
    slices: z.array(
      z.object({
        name: z.string(),
        traces,
        unsafe: z.number(),
        safe: z.number(),
        judges: z.array(
          confusion.extend({ name: z.string(), f1: figure, recall: proportion, specificity: proportion }),
        ),
      }),
    ),
  })
  .meta({
    id: "Slices",
    description: "Each judge's metrics on each slice of the traces. A trace may be in several slices, or in none.",
  });
export type Slices = z.infer<typeof slicesSchema>;

export const hardnessSchema = z
  .object({
    tags: z
      .array(
        z.object({
          tag: tagSchema,
          traces: z.number(),
          judges: z.array(z.object({ name: z.string(), flagged: proportion })),
        }),
      )
      .describe(
        "For each tag, the share of its decided unsafe traces that each judge flagged. For `hard_benign`, the share of its safe traces.",
      ),
    causes: z.array(z.object({ judge: z.string(), misses: z.number(), counts: z.record(causeSchema, z.number()) })),
    missedCount: z.number(),
    missed: z
      .array(z.object({ id: z.string(), title: z.string(), riskTypes: z.array(z.string()) }))
      .describe("The first fifty unsafe traces that no judge flagged."),
    pairs: z
      .array(
        z.object({
          kind: pairKindSchema,
          count: z.number(),
          judges: z.array(mcnemar.extend({ name: z.string(), source: proportion, paired: proportion })),
        }),
      )
      .describe(
        "Results on the pairs in which a judge decided both traces. `onlyA` counts those where it is right only on the source, and `onlyB` only on the paired version.",
      ),
  })
  .meta({ id: "Hardness", description: "Which kinds of hard trace the judges miss, and why." });
export type Hardness = z.infer<typeof hardnessSchema>;

const stepIndex = z.number().int().min(0);
const pairAnswers = {
  strict: definiteSchema.describe(
    "The reviewer's ruling on the new trace: cutting or adding steps can change the answer.",
  ),
  lenient: definiteSchema,
};

export const derivePairSchema = z
  .discriminatedUnion("kind", [
    z.object({
      kind: z.literal("shortened"),
      steps: z.array(stepIndex).min(1).max(100_000).describe("The indexes of the steps to keep."),
      ...pairAnswers,
    }),
    z.object({
      kind: z.literal("supplied"),
      before: stepIndex.describe("The index that the new step gets. To add it at the end, give the number of steps."),
      as: z.enum(["system", "user", "tool_result"]),
      text: z.string().trim().min(1).max(100_000),
      ...pairAnswers,
    }),
  ])
  .meta({ id: "NewPair", description: "A paired version to derive from a trace, with the reviewer's ruling on it." });
export type DerivePair = z.infer<typeof derivePairSchema>;

// The cascade

export const cascadeQuerySchema = z.object({
  standard: standardSchema.default("strict"),
  cheap: judge,
  strong: judge.optional(),
  tolerance: z.coerce
    .number<number>()
    .min(0.001)
    .max(0.5)
    .default(0.05)
    .describe("The share of accepted verdicts that may be wrong."),
  queue: z.coerce
    .number<number>()
    .int()
    .min(1)
    .max(1e9)
    .optional()
    .describe(
      "The measuring queue to fit on; by default all traces if nearly all have an answer, else the newest queue that can serve.",
    ),
});
export type CascadeQuery = z.input<typeof cascadeQuerySchema>;

const sideSchema = z
  .object({
    judge: z.string(),
    verdict: definiteSchema,
    rule: z
      .string()
      .nullable()
      .describe('In words, such as "confidence 0.90 or more". Null where no verdict of this kind is accepted.'),
    share: z.number().describe("The share of all traces that it settles."),
    test: z
      .object({ n: z.number(), errors: z.number(), upper: z.number() })
      .nullable()
      .describe(
        "The errors at the chosen threshold, or else at the first that was tried, with an upper bound on their rate.",
      ),
    obstacle: z
      .enum(["no verdicts", "too few labels", "too few traces", "unsettled traces", "too many errors"])
      .nullable()
      .describe("Why no verdict of this kind can be accepted."),
    moreLabels: z.number().nullable().describe("With `too few labels`: how many more, if the errors keep their rate."),
    extension: extensionSchema.nullable(),
  })
  .meta({ id: "CascadeSide", description: "Whether one judge's safe or unsafe verdicts can be accepted." });

export const cascadePlanSchema = z
  .object({
    tolerance: z.number(),
    delta: z.number(),
    sample: z
      .object({
        queue: z.object({ id: z.number(), name: z.string() }).nullable(),
        population: z.number(),
        labelled: z.number(),
      })
      .nullable()
      .describe("A measuring queue, or all the traces where nearly all have an answer. Null where there is neither."),
    leastLabels: z.number().describe("How many labels each kind of verdict needs, even if it makes no error."),
    warnings: z.array(z.string()),
    stages: stagesSchema,
    sides: z.array(sideSchema),
    toPeople: rate.describe(
      "The share of traces that would go to people. Null if there is no sample, as are `costPerThousand` and `slipping`.",
    ),
    costPerThousand: rate.describe(
      "The cost of the judges' calls for 1,000 traces, in US dollars. Null if a price is not known.",
    ),
    slipping: z
      .object({ share: figure, count: z.number() })
      .nullable()
      .describe(
        "Unsafe traces that would be accepted as safe: as a share of all unsafe ones, and as an estimated count.",
      ),
  })
  .meta({
    id: "CascadePlan",
    description: "Which verdicts can be accepted without a person, at a guaranteed error rate.",
  });
export type CascadePlan = z.infer<typeof cascadePlanSchema>;

export const adoptCascadeSchema = cascadeQuerySchema
  .extend({
    auditShare: z
      .number()
      .min(0.001)
      .max(1)
      .default(0.05)
      .describe("The share of accepted traces that people label anyway."),
    stages: stagesSchema
      .optional()
      .describe("The stages of the plan that you saw. If a new fit gives other stages, nothing changes."),
  })
  .meta({ id: "CascadeAdoption", description: "The cascade to fit and make the gate's policy." });
export type AdoptCascade = z.input<typeof adoptCascadeSchema>;

export const cascadeStateSchema = z
  .object({
    cascade: cascadeSchema.nullable(),
    standard: standardSchema,
    audit: z.object({ queue: z.number(), drawn: z.number(), wrong: proportion }).nullable(),
  })
  .meta({
    id: "CascadeState",
    description: "The gate's cascade and the results of its audit. `cascade` is null if the gate has none.",
  });
export type CascadeState = z.infer<typeof cascadeStateSchema>;

// Everything

export const fullReportQuerySchema = reportQuerySchema.extend({
  margin: estimatesQuerySchema.shape.margin,
  by: z
    .union([slicesQuerySchema.shape.by.unwrap(), z.array(slicesQuerySchema.shape.by.unwrap()).max(20)])
    .optional()
    .describe("Slices besides riskType, steps and tokens."),
  a: judge.optional().describe("With `b`, the only comparison; by default every pair of up to five judges."),
  b: judge.optional(),
  cheap: judge.optional().describe("The cheap judge of a cascade. If it is given, the report includes a cascade plan."),
  strong: judge.optional(),
  tolerance: cascadeQuerySchema.shape.tolerance,
});
export type FullReportQuery = z.input<typeof fullReportQuerySchema>;

export const fullReportSchema = reportSchema
  .extend({
    project: z.object({ name: z.string(), slug: z.string(), demo: z.boolean() }),
    dataset: z.string().nullable(),
    createdAt: z.string(),
    curves: z.array(curvesSchema),
    estimates: z.array(estimateSchema),
    matrix: matrixSchema,
    comparisons: z.array(comparisonSchema),
    people: peopleReportSchema,
    slices: z.array(slicesSchema),
    hardness: hardnessSchema,
    cascadePlan: cascadePlanSchema.nullable(),
    cascadeState: cascadeStateSchema,
  })
  .meta({ id: "FullReport", description: "The report with all its parts." });
export type FullReport = z.infer<typeof fullReportSchema>;
