import { z } from "zod";
import { traceFilterSchema } from "@/lib/core/filters/trace-filter";
import { cutoffSchema } from "@/lib/core/judging/cutoffs";
import { judgeSettingsSchema, RATINGS } from "@/lib/core/judging/judge-settings";
import { verdictSchema } from "@/lib/core/judging/verdict";
import { answersSchema } from "@/lib/core/questions/answers";
import { questionKeySchema } from "@/lib/core/questions/question";
import { definiteSchema } from "@/lib/core/questions/standard";
import { nameSchema } from "./projects";

export const runSchema = z
  .object({
    id: z.number(),
    judge: z.string(),
    version: z.string(),
    scorer: z
      .string()
      .nullable()
      .describe("Set if the run rates the judge's explanations. It names the judge whose model does the rating."),
    state: z.enum(["running", "done", "cancelled", "capped", "failed"]),
    error: z.string().nullable(),
    total: z.number(),
    skipped: z.number(),
    valid: z.number(),
    invalid: z.number(),
    failed: z.number(),
    spent: z
      .number()
      .nullable()
      .describe("US dollars; null where that is not known, for lack of prices or of token counts."),
    cap: z.number().nullable().describe("The most that the run may spend, in US dollars."),
    automatic: z.boolean().describe("The run started by itself, because new traces arrived."),
    unattended: z.boolean().describe("The run is unfinished, but no worker is working on it."),
    createdAt: z.string(),
    endedAt: z.string().nullable(),
  })
  .meta({ id: "Run", description: "The progress and cost of one judge's run over some traces." });
export type Run = z.infer<typeof runSchema>;

export const presetSchema = z.enum(["rubric", "two-stage", "questions", "template"]);

export const presetsSchema = z
  .record(presetSchema, z.object({ prompt: z.string(), secondPrompt: z.string() }))
  .meta({ id: "PromptPresets", description: "The prompts that an LLM judge can start from, by the preset's name." });
export type Presets = z.infer<typeof presetsSchema>;

export const versionStateSchema = z.enum(["draft", "live", "archived"]).meta({
  id: "VersionState",
  description:
    "Only a judge's live version counts in the table, the gate and reports. A draft can be run and evaluated.",
});
export type VersionState = z.infer<typeof versionStateSchema>;

export const judgeRefSchema = z.string().trim().min(1).max(201).describe("A judge's name, or NAME@VERSION.");

export const judgeNameSchema = z.object({ judge: judgeRefSchema });

export const judgeListQuerySchema = z.object({
  all: z
    .enum(["true", "false"])
    .optional()
    .describe("Also the judges that have no live version: drafts, and archived ones."),
});

export const moveCutoffSchema = judgeNameSchema.extend({ question: questionKeySchema, cutoff: cutoffSchema }).meta({
  id: "CutoffChange",
  description: "A new threshold for the scores by which a judge answers a yes or no question.",
});

export const startRunSchema = judgeNameSchema
  .extend({
    filter: traceFilterSchema.prefault({}),
    limit: z.number().int().min(1).max(10_000_000).optional().describe("Judge only a sample of this many traces."),
    retry: z
      .enum(["failed", "invalid"])
      .optional()
      .describe("Only traces whose verdict has this status; by default, those with none."),
    withFailed: z.boolean().optional().describe("Without `retry`: also the traces whose verdict failed."),
    goldFirst: z
      .boolean()
      .optional()
      .describe("With `limit`: traces with gold are taken first, and none of the test split."),
    ignoreCascade: z
      .boolean()
      .optional()
      .describe("The strong judge of the gate's cascade also judges what the cheap one has decided, or not reached."),
    cap: judgeSettingsSchema.shape.cap
      .unwrap()
      .optional()
      .describe("The most that the run may spend, in US dollars. The default is the judge's own cap."),
    scorer: nameSchema
      .optional()
      .describe("If set, the run rates the judge's explanations with this LLM judge's model, and makes no verdicts."),
  })
  .meta({ id: "NewRun", description: "A run to start or estimate: which judge, on which traces." });
export type StartRun = z.input<typeof startRunSchema>;

export const estimateSchema = z
  .object({
    traces: z.number(),
    skipped: z.number().describe("Traces that have a valid verdict already."),
    failed: z.number().describe("Traces that are left out although their verdict failed."),
    invalid: z.number().describe("Traces that are left out although their verdict is invalid."),
    spared: z
      .number()
      .describe("Traces that are left out because the gate's cascade does not need this judge for them."),
    tooLong: z
      .number()
      .describe("How many traces do not fit the model's window. This and the tokens are estimated from a sample."),
    inputTokens: z.number(),
    outputTokens: z.number(),
    cost: z.number().nullable().describe("In US dollars. Null if the judge has no prices."),
    worstCost: z.number().nullable().describe("The cost if every reply is as long as allowed and needs a repair call."),
  })
  .meta({ id: "RunEstimate", description: "The tokens and cost that a run is expected to take." });
export type Estimate = z.infer<typeof estimateSchema>;

export const resumeRunSchema = z
  .object({
    cap: startRunSchema.shape.cap.describe("A new cap in US dollars, which includes what the run has already spent."),
  })
  .meta({ id: "RunResumption", description: "The options for resuming a run." });

export const runDetailSchema = runSchema
  .extend({
    results: z.array(
      z.object({
        id: z.string(),
        title: z.string(),
        verdict: verdictSchema,
        gold: definiteSchema.nullable(),
        answers: answersSchema.optional().describe("The gold of the judge's other questions."),
      }),
    ),
  })
  .meta({ id: "RunDetail", description: "A run with up to 20 of its verdicts. Those that are not valid come first." });
export type RunDetail = z.infer<typeof runDetailSchema>;

export const judgeInputSchema = z
  .object({
    parts: z.array(z.object({ instructions: z.string(), input: z.string() })),
    withheld: z
      .boolean()
      .optional()
      .describe(
        "Set where the judge's precedents or metadata are left out of `parts`, because the caller may not see them.",
      ),
  })
  .meta({
    id: "JudgeInput",
    description:
      "The text that a judge is sent for a trace. There is one part for each window, and none if the trace is refused as too long.",
  });
export type JudgeInput = z.infer<typeof judgeInputSchema>;

const tallySchema = z
  .record(z.enum(RATINGS), z.number())
  .meta({ id: "RatingCounts", description: "How many explanations got each rating." });

export const effectivenessSchema = z
  .object({
    eligible: z
      .number()
      .describe("How many traces have unsafe gold, a person's explanation and the judge's explanation."),
    scorer: tallySchema,
    effectiveness: z
      .number()
      .nullable()
      .describe("The mean of the scorer's ratings, where a partial match counts as half."),
    reviewers: tallySchema,
    agreement: z
      .object({ n: z.number(), same: z.number(), kappa: z.number().nullable() })
      .describe("The agreement between the scorer and reviewers, on the explanations that both rated."),
    next: z
      .object({ id: z.string(), title: z.string(), human: z.string(), judge: z.string() })
      .nullable()
      .describe(
        "The explanation for the caller to rate next, in a fixed random order. The scorer's rating of it is withheld.",
      ),
  })
  .meta({ id: "Effectiveness", description: "How well a judge's explanations match those that people wrote." });
export type Effectiveness = z.infer<typeof effectivenessSchema>;

export const rateExplanationSchema = judgeNameSchema.extend({ rating: z.enum(RATINGS) }).meta({
  id: "ExplanationRating",
  description: "A reviewer's rating of how well a judge's explanation matches the person's.",
});
