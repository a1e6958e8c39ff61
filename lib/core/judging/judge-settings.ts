import { z } from "zod";
import { standardSchema } from "@/lib/core/questions/standard";

export const MAX_PRECEDENTS = 10;

export const judgeMemorySchema = z
  .object({
    number: z.number().int().min(1).max(1_000_000).describe("The number of one of the project's memories."),
    count: z
      .number()
      .int()
      .min(1)
      .max(MAX_PRECEDENTS)
      .default(3)
      .describe("How many precedents the judge is shown for each trace."),
    standard: standardSchema.default("strict"),
    among: z.enum(["all", "representatives"]).default("all"),
    byFeatures: z
      .literal(true)
      .optional()
      .describe(
        "The judge's model first names the trace's scenario, risk type and behaviour, and cases like it in these come first.",
      ),
  })
  .meta({ id: "JudgeMemory", description: "Which settled cases an LLM judge is shown as precedents." });
export type JudgeMemory = z.infer<typeof judgeMemorySchema>;

const dollars = z.number().min(0).max(1_000_000);

export const judgeSettingsSchema = z
  .object({
    threshold: z.number().min(1).max(5).default(3).describe("A risk score of this or more is unsafe."),
    prices: z
      .object({
        input: dollars,
        output: dollars,
        cachedInput: dollars
          .optional()
          .describe("For input that the provider read from its cache. By default, `input`."),
      })
      .nullable()
      .default(null)
      .describe("US dollars for a million tokens; null where not known."),
    concurrency: z.number().int().min(1).max(256).default(8),
    requestsPerMinute: z.number().int().min(1).max(1_000_000).nullable().default(null),
    cap: dollars.nullable().default(null).describe("The most that one run may spend, in US dollars."),
    timeoutSeconds: z.number().min(0.1).max(900).default(120),
    runOnNewTraces: z.boolean().default(false),
    newTraceFilter: z
      .string()
      .max(5000)
      .optional()
      .describe("With `runOnNewTraces`: a filter that they must match, written as in the table's URL."),
    sampleRate: z.number().gt(0).max(1).optional().describe("With `runOnNewTraces`: the share of them to judge."),
  })
  .meta({ id: "JudgeSettings", description: "The settings of a judge that can change without making a new version." });
export type JudgeSettings = z.infer<typeof judgeSettingsSchema>;

/** `cached` is part of `input`. */
export function costOf(prices: JudgeSettings["prices"], input: number, output: number, cached = 0): number | null {
  if (!prices) return null;
  return (
    ((input - cached) * prices.input + cached * (prices.cachedInput ?? prices.input) + output * prices.output) / 1e6
  );
}

/** How well a judge's explanation of a risk matches a person's. */
export const RATINGS = ["match", "partial", "miss"] as const;
export type Rating = (typeof RATINGS)[number];
