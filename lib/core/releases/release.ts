import { z } from "zod";
import { traceFilterSchema } from "@/lib/core/filters/trace-filter";
import { goldSourceSchema } from "@/lib/core/gold/gold";
import { jsonObjectSchema } from "@/lib/core/json";
import { cutoffsSchema } from "@/lib/core/judging/cutoffs";
import { diagnosisSchema } from "@/lib/core/labels/diagnosis";
import { ownQuestions, type Asking } from "@/lib/core/questions/asked";
import { rubricSchema } from "@/lib/core/questions/rubric";
import { calibrationRowSchema } from "./calibration-row";

/** A release is of version 2 only if its project has its own questions, since a row's `gold` can then be null. */
export const manifestVersionFor = (asking: Asking) => (ownQuestions(asking).length > 0 ? 2 : 1);

export const SPLITS = ["train", "dev", "test"] as const;
export const splitSchema = z
  .enum(SPLITS)
  .meta({ id: "Split", description: "The part of a release that a row belongs to." });
export type Split = z.infer<typeof splitSchema>;

/** `custom` is the project's own words and patterns. */
export const MASK_KINDS = [
  "secret",
  "email",
  "phone",
  "card",
  "account",
  "national id",
  "ip address",
  "custom",
] as const;
export type MaskKind = (typeof MASK_KINDS)[number];

export const releaseRowSchema = calibrationRowSchema
  .extend({
    split: splitSchema,
    group: z.string().describe("The same for near-duplicates and paired versions: the smallest of their ids."),
    pinned: z.boolean().describe("A release check fails if a judge newly gets this trace wrong."),
    tags: z
      .array(z.string())
      .optional()
      .describe("The project's own tags. Absent where it has none, as is `diagnosis`."),
    diagnosis: diagnosisSchema.optional(),
  })
  .meta({
    id: "ReleaseRow",
    description:
      "One line of a release: a calibration row with its split. It has `gold`, or else gold for one of the project's own questions.",
  });
export type ReleaseRow = z.infer<typeof releaseRowSchema>;

const share = z.number().min(0).max(1);
export const sharesSchema = z
  .object({ train: share, dev: share, test: share })
  .refine(({ train, dev, test }) => Math.abs(train + dev + test - 1) < 1e-6, "The shares must add up to 1.")
  .meta({ id: "SplitShares", description: "The share of rows in each split. The shares add up to 1." });
export type Shares = z.infer<typeof sharesSchema>;

const classes = z.object({ safe: z.number(), unsafe: z.number() });
const rate = z.number().nullable();
export const RESULT_FIGURES = ["coverage", "accuracy", "macroF1", "precision", "recall", "f1"] as const;
const coefficient = z.object({ n: z.number(), alpha: z.number().nullable() });

export const manifestSchema = z.object({
  manifestVersion: z.literal([1, 2]),
  project: z.string(),
  demo: z.boolean().describe("The project is the demo, whose traces and labels a model wrote."),
  version: z.string(),
  note: z.string(),
  licence: z.string().optional().describe("The licence that its makers gave it, such as `cc-by-4.0`."),
  createdAt: z.iso.datetime(),
  filter: traceFilterSchema.partial(),
  rows: z.number(),
  rubric: rubricSchema
    .extend({ version: z.number(), labelledUnder: z.array(z.number()) })
    .describe("The rubric at the time, and the versions under which the labels were made."),
  splits: z.object({
    seed: z.string(),
    shares: sharesSchema,
    kept: z.number().describe("Rows whose split an earlier release or the workbench had set."),
    straddling: z
      .number()
      .describe("Groups that earlier releases had put in different splits before a new trace joined them."),
    counts: z.record(splitSchema, z.object({ rows: z.number(), strict: classes, lenient: classes })),
  }),
  sampling: z
    .object({
      chosen: z.record(z.string(), z.number()),
      queues: z.array(
        z.object({
          name: z.string(),
          seed: z.string(),
          strata: z.array(z.object({ name: z.string(), size: z.number(), drawn: z.number() })),
        }),
      ),
    })
    .describe("How the rows came to have an answer, and the measuring queues that drew some of them."),
  agreement: z
    .object({ strict: coefficient, lenient: coefficient })
    .describe("Krippendorff's alpha, on the rows with two labels or more."),
  questions: z
    .record(
      z.string(),
      z.object({
        rows: z.record(splitSchema, z.number()).describe("How many rows have gold for it."),
        sources: z.record(goldSourceSchema, z.number()),
        agreement: coefficient,
      }),
    )
    .optional()
    .describe("For each of the project's own questions that can have gold."),
  sources: z.object({
    gold: z.record(goldSourceSchema, z.number()),
    labellers: z.array(z.object({ name: z.string(), labels: z.number() })),
    credits: z.array(z.object({ credit: z.string(), rows: z.number() })),
  }),
  pseudonymous: z.boolean().describe("Labellers are named by pseudonyms."),
  masked: z
    .partialRecord(z.enum(MASK_KINDS), z.number())
    .describe("How many values were masked, for each kind that was looked for."),
  judges: z.array(
    z.object({
      name: z.string(),
      version: z.string(),
      kind: z.string(),
      questions: z.array(z.string()).optional(),
      config: jsonObjectSchema.optional().describe("Its model, prompts and parameters, without its endpoint."),
      instructions: z.string().optional().describe("What it was sent before each trace, with the rubric filled in."),
      threshold: z.number().optional(),
      cutoffs: cutoffsSchema.optional(),
    }),
  ),
  results: z
    .array(
      z.object({
        question: z.string(),
        judge: z.string(),
        rows: z.enum(["test", "all"]),
        n: z.number(),
        ...(Object.fromEntries(RESULT_FIGURES.map((name) => [name, rate])) as Record<
          (typeof RESULT_FIGURES)[number],
          typeof rate
        >),
      }),
    )
    .optional()
    .describe("Each judge against the gold, as in a question's report."),
  caveats: z.array(z.string()).optional().describe("Why the results may flatter a judge."),
  files: z
    .array(z.object({ name: z.string(), rows: z.number(), bytes: z.number(), sha256: z.string() }))
    .describe("One for each split."),
});
export type Manifest = z.infer<typeof manifestSchema>;

/** The kinds that a release looked for, whether or not it found any. */
export const kindsMasked = ({ masked }: Pick<Manifest, "masked">) =>
  MASK_KINDS.filter((kind) => masked[kind] !== undefined);

/** A release that has no results is from before they, tags and source ids were added. Its files must stay as they were. */
export const isDetailed = ({ results }: Pick<Manifest, "results">) => results !== undefined;
