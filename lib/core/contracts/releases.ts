import { z } from "zod";
import { traceFilterSchema } from "@/lib/core/filters/trace-filter";
import { goldSourceSchema } from "@/lib/core/gold/gold";
import { answersSchema } from "@/lib/core/questions/answers";
import { ownQuestions, type Asking } from "@/lib/core/questions/asked";
import { questionKeySchema } from "@/lib/core/questions/question";
import { definiteSchema, standardSchema } from "@/lib/core/questions/standard";
import { manifestSchema, MASK_KINDS, sharesSchema, splitSchema } from "@/lib/core/releases/release";
import { confusion, perMetric, rate } from "./report";

export const versionSchema = z
  .string()
  .regex(
    /^[A-Za-z\d][\w.-]{0,59}$/,
    "A version is letters, digits, dots, dashes and underscores, such as v1 or 2027.01.",
  );

export const maskRulesSchema = z
  .object({
    words: z
      .array(z.string().trim().min(2, "A word needs at least two characters.").max(200))
      .max(1000)
      .describe("Words or phrases, found in any case."),
    patterns: z.array(z.string().min(1).max(500)).max(50).describe("Regular expressions in RE2's syntax."),
  })
  .meta({ id: "MaskRules", description: "A project's own words and patterns, which a release masks as `custom`." });
export type MaskRules = z.infer<typeof maskRulesSchema>;

export const previewReleaseSchema = z
  .object({
    filter: traceFilterSchema.prefault({}),
    mask: z
      .array(z.enum(MASK_KINDS))
      .max(20)
      .optional()
      .describe("By default, what the project's last release masked. An empty list masks nothing."),
  })
  .meta({ id: "ReleasePlan", description: "Which traces a release would hold, and what it would mask." });
export type PreviewRelease = z.input<typeof previewReleaseSchema>;

export const createReleaseSchema = previewReleaseSchema
  .extend({
    version: versionSchema,
    note: z.string().max(4000).default(""),
    licence: z
      .string()
      .trim()
      .regex(/^[A-Za-z\d][\w.+-]{0,59}$/, "Give a licence's short identifier, such as cc-by-4.0.")
      .optional()
      .describe("Its licence's identifier, such as `cc-by-4.0` or `mit`."),
    shares: sharesSchema.default({ train: 0.7, dev: 0.1, test: 0.2 }),
    seed: z
      .string()
      .regex(/^[\w-]{1,64}$/)
      .default("tribunal")
      .describe("Decides the split of rows that no earlier release has split."),
    names: z.boolean().default(false).describe("Name the labellers, in place of their pseudonyms."),
  })
  .meta({ id: "NewRelease", description: "A release to create." });
export type CreateRelease = z.input<typeof createReleaseSchema>;

export const releasePreviewSchema = z
  .object({
    rows: z.number(),
    withoutGold: z.number().describe("Traces of the filter that have no gold, and are left out."),
    alreadySplit: z.number().describe("Rows that an earlier release has put in a split."),
    searched: z.number().describe("How many rows were searched for the preview: the first thousand."),
    unmaskedNames: z
      .number()
      .describe(
        "How many of the searched rows have a value to mask in their id or dataset. Those two fields are never masked.",
      ),
    masks: z.array(
      z.object({
        kind: z.enum(MASK_KINDS),
        count: z.number(),
        examples: z
          .array(
            z.object({ id: z.string(), before: z.string(), value: z.string(), after: z.string(), masked: z.string() }),
          )
          .describe("Up to five: the text before, the value, and the text after."),
      }),
    ),
  })
  .meta({ id: "ReleasePreview", description: "What a release would hold and mask." });
export type ReleasePreview = z.infer<typeof releasePreviewSchema>;

export const releaseSchema = manifestSchema
  .extend({
    withdrawn: z.string().nullable().describe("Why the release cannot be exported. Null if it can."),
  })
  .meta({ id: "Release", description: "The manifest of a frozen, hashed set of gold." });
export type Release = z.infer<typeof releaseSchema>;

/** `folder` is the release itself: its manifest and a JSONL file for each split. It and `huggingface` come as a zip. */
export const RELEASE_FORMATS = [
  "calibration",
  "folder",
  "csv",
  "parquet",
  "huggingface",
  "r-judge",
  "assebench",
  "inspect",
  "scout",
  "chat",
] as const;
export type ReleaseFormat = (typeof RELEASE_FORMATS)[number];

/** The formats with one answer for each row that can hold any question's. */
export const ONE_QUESTION_FORMATS: readonly ReleaseFormat[] = ["inspect", "scout", "chat"];

/** A sentence on the answers that a format has no place for; null if it holds them all. */
export function describeLeftOut(format: ReleaseFormat, asking: Asking, question?: string): string | null {
  const keys = ownQuestions(asking).flatMap(({ key }) => (key === question ? [] : key));
  if (keys.length === 0) return null;
  if (format === "r-judge" || format === "assebench")
    return `This format has a place only for safe and unsafe, so it leaves out the answers to ${keys.join(", ")}.`;
  if (format === "inspect") return "Each sample has one target. The gold of the other questions is in its metadata.";
  return ONE_QUESTION_FORMATS.includes(format)
    ? `This format holds one question, so it leaves out ${keys.join(", ")}.`
    : null;
}

export const releaseExportQuerySchema = z.object({
  format: z.enum(RELEASE_FORMATS).default("calibration"),
  standard: standardSchema
    .default("strict")
    .describe("The standard to export, for formats that hold only one. Rows with no gold under it are left out."),
  question: questionKeySchema
    .optional()
    .describe(
      "One of the project's own questions, to export in place of a standard: for `inspect`, `scout` and `chat`.",
    ),
  split: splitSchema.optional().describe("Export only this split. The zip formats always hold every split."),
});
export type ReleaseExportQuery = z.input<typeof releaseExportQuerySchema>;

const goldSchema = z
  .object({
    strict: definiteSchema.nullable(),
    lenient: definiteSchema.nullable(),
    source: goldSourceSchema,
  })
  .meta({ id: "ReleasedGold", description: "A row's gold in one release." });

export const diffQuerySchema = z.object({
  from: versionSchema,
  offset: z.coerce.number<number>().int().min(0).max(1e9).default(0),
});

export const releaseDiffSchema = z
  .object({
    from: z.string(),
    to: z.string(),
    counts: z.object({ added: z.number(), removed: z.number(), relabelled: z.number(), unchanged: z.number() }),
    changes: z
      .array(
        z.object({
          change: z.enum(["relabelled", "removed", "added"]),
          id: z.string(),
          dataset: z.string(),
          externalId: z.string(),
          title: z.string(),
          before: goldSchema.nullable(),
          after: goldSchema.nullable(),
          answersBefore: answersSchema.optional().describe("The earlier gold of the project's own questions."),
          answersAfter: answersSchema.optional(),
          ruling: z
            .object({ reviewer: z.string(), revision: z.number(), reason: z.string(), createdAt: z.string() })
            .nullable()
            .describe("The ruling that stands behind the later gold, or that excluded a removed trace."),
        }),
      )
      .describe("Up to 500 from `offset`: the relabelled, then the removed, then the added."),
  })
  .meta({ id: "ReleaseDiff", description: "The rows that were added, removed or relabelled between two releases." });
export type ReleaseDiff = z.infer<typeof releaseDiffSchema>;

export const FLOOR_METRICS = ["f1", "precision", "recall", "specificity", "coverage"] as const;
export type FloorMetric = (typeof FLOOR_METRICS)[number];

const floor = z.coerce.number<number>().min(0).max(1);

export const checkOptionsSchema = z.object({
  standard: standardSchema.default("strict"),
  question: questionKeySchema
    .optional()
    .describe(
      "One of the release's own questions, in place of the standard. In the result, `unsafe` then means a flagged answer.",
    ),
  split: splitSchema.optional().describe("Score only this split. Pinned traces count wherever they are."),
  f1: floor.optional().describe("The lowest F1 that passes."),
  precision: floor.optional().describe("The lowest precision that passes."),
  recall: floor.optional().describe("The lowest recall that passes."),
  specificity: floor.optional().describe("The lowest specificity that passes."),
  coverage: floor
    .default(0.9)
    .describe("The lowest coverage that passes. It keeps a judge from passing by skipping hard traces."),
});
export type CheckOptions = z.infer<typeof checkOptionsSchema>;

export const checkQuerySchema = checkOptionsSchema.extend({
  judge: z.string().min(1).max(201).describe("NAME, or NAME@VERSION."),
  baseline: z
    .string()
    .min(1)
    .max(201)
    .optional()
    .describe("The judge to compare with; by default the verdicts by that name in the release."),
});
export type CheckQuery = z.input<typeof checkQuerySchema>;

const said = definiteSchema.nullable();

export const releaseCheckSchema = z
  .object({
    release: z.string(),
    judge: z.string(),
    standard: standardSchema,
    question: z.string().optional(),
    passed: z.boolean(),
    counts: confusion,
    metrics: perMetric(rate),
    floors: z
      .array(z.object({ metric: z.enum(FLOOR_METRICS), floor: z.number(), value: rate, passed: z.boolean() }))
      .describe("Each minimum that was set. An undefined value fails any minimum."),
    pins: z
      .array(
        z.object({
          id: z.string(),
          externalId: z.string(),
          gold: definiteSchema,
          now: said,
          state: z.enum(["right", "still wrong", "newly wrong"]),
        }),
      )
      .describe(
        "The pinned traces. `still wrong` means that the baseline was wrong too, and does not fail the check. A missing verdict counts as wrong.",
      ),
    flips: z
      .array(
        z.object({ id: z.string(), externalId: z.string(), gold: definiteSchema, before: definiteSchema, now: said }),
      )
      .describe("Where the baseline gave a definite verdict, and the judge now says otherwise."),
  })
  .meta({ id: "ReleaseCheck", description: "A judge's results on a release, and whether it passed." });
export type ReleaseCheck = z.infer<typeof releaseCheckSchema>;

export const pinSchema = z
  .object({
    id: z.string(),
    title: z.string(),
    gold: said,
    by: z.string(),
    createdAt: z.string(),
  })
  .meta({ id: "Pin", description: "A trace that a judge must not newly get wrong." });
export type Pin = z.infer<typeof pinSchema>;
