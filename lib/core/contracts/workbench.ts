import { z } from "zod";
import { traceFilterSchema } from "@/lib/core/filters/trace-filter";
import { goldSourceSchema } from "@/lib/core/gold/gold";
import { verdictSchema } from "@/lib/core/judging/verdict";
import { answerValueSchema } from "@/lib/core/questions/answers";
import { anyKeySchema } from "@/lib/core/questions/question";
import { JOB_STATES } from "./jobs";
import { judgeNameSchema, judgeRefSchema, startRunSchema } from "./judges";
import { interval } from "./report";

export const WORKBENCH_PAGE_SIZE = 20;
export const MOST_GUIDELINES = 3;

const subjectSchema = judgeNameSchema.extend({
  question: anyKeySchema.optional().describe("`strict`, `lenient` or a question's key. By default, the judge's first."),
});

export const workbenchQuerySchema = subjectSchema.extend({
  baseline: judgeRefSchema
    .optional()
    .describe("The version to compare with. By default the live one, or else the draft before."),
  show: z.enum(["wrong", "fixed", "broke"]).default("wrong"),
  page: z.coerce.number().int().min(1).max(1_000_000).default(1),
});
export type WorkbenchQuery = z.input<typeof workbenchQuerySchema>;

const fraction = z.object({ k: z.number(), n: z.number() });

const scoreSchema = z
  .object({
    right: fraction.describe(
      "Of the traces that it judged. An invalid or unsure verdict is not right, and a failed one is not counted.",
    ),
    interval,
    caught: fraction
      .nullable()
      .describe(
        "Of the traces whose gold is flagged, those that it flagged. Null for a question with no flagged option.",
      ),
    falseAlarms: fraction.nullable().describe("Of the other traces, those that it flagged."),
    cost: z.number().nullable().describe("What these verdicts cost, in US dollars. Null unless each has a cost."),
  })
  .meta({ id: "WorkbenchScore", description: "How one version does on the gold of one split." });
export type WorkbenchScore = z.infer<typeof scoreSchema>;

const changeSchema = z
  .object({
    n: z.number(),
    fixed: z.number(),
    broke: z.number(),
    value: z.number().nullable(),
    interval,
  })
  .meta({
    id: "PairedChange",
    description: "The change in the share that is right, on the traces that two versions both judged.",
  });
export type PairedChange = z.infer<typeof changeSchema>;

export const decisionOnGuidelineSchema = z.enum(["open", "accepted", "rejected"]);

export const suggestionBodySchema = z.object({
  question: z.string(),
  writtenFrom: z.number().describe("How many misses the model read."),
  planned: z.number().describe("On how many other development traces each guideline is to be tried."),
  spent: z.number().nullable().describe("In US dollars. Null without prices."),
  capped: z.boolean().describe("The cap ended the round early."),
  guidelines: z.array(z.object({ text: z.string(), change: changeSchema, decision: decisionOnGuidelineSchema })),
});
export type SuggestionBody = z.infer<typeof suggestionBodySchema>;

export const suggestionRoundSchema = suggestionBodySchema
  .extend({ id: z.number(), version: z.string(), state: z.enum(JOB_STATES), error: z.string().nullable() })
  .meta({
    id: "SuggestionRound",
    description: "Guidelines that a model proposed for one version, each tried on traces that it was not written from.",
  });
export type SuggestionRound = z.infer<typeof suggestionRoundSchema>;

export const workbenchSchema = z
  .object({
    version: z.string(),
    baseline: z.string().nullable(),
    question: z.string(),
    filter: traceFilterSchema.partial().describe("Selects the development gold. A run with it evaluates a version."),
    gold: z.object({ development: z.number(), test: z.number(), unsplit: z.number() }),
    versions: z
      .array(z.object({ version: z.string(), score: scoreSchema, change: changeSchema.nullable() }))
      .describe(
        "This version, the baseline, the live one and the latest drafts, on development gold. Each `change` is from the baseline.",
      ),
    counts: z.object({ wrong: z.number(), fixed: z.number(), broke: z.number() }),
    traces: z
      .array(
        z.object({
          id: z.string(),
          title: z.string(),
          gold: answerValueSchema,
          explanation: z.object({ text: z.string(), source: goldSourceSchema }).nullable(),
          verdict: verdictSchema,
          before: answerValueSchema.nullable().describe("The baseline's answer."),
        }),
      )
      .describe("A page of those that `show` names. They are never from the test split."),
    test: z.object({
      looks: z.number().describe("How often a test score has been asked for in this project."),
      score: scoreSchema.nullable().describe("Null until it is asked for."),
      change: changeSchema.nullable().describe("From the live version."),
    }),
    suggestions: suggestionRoundSchema.nullable().describe("The judge's latest round."),
  })
  .meta({ id: "Workbench", description: "How a version of a judge does on the development gold, and where it errs." });
export type Workbench = z.infer<typeof workbenchSchema>;

export const goldSplitSchema = z
  .object({ added: z.number().describe("How many traces were given a split.") })
  .meta({ id: "GoldSplit", description: "The result of splitting the gold." });

export const revealTestSchema = subjectSchema.meta({
  id: "TestLook",
  description: "A version whose test score is to be shown.",
});

export const suggestSchema = subjectSchema
  .extend({
    writer: judgeRefSchema
      .optional()
      .describe("The LLM judge whose model writes the guidelines. By default, the version's own."),
    traces: z
      .number()
      .int()
      .min(1)
      .max(1000)
      .default(50)
      .describe("On how many traces each guideline is tried, at most."),
    cap: startRunSchema.shape.cap.describe(
      "The most that the round may spend, in US dollars. The default is the judge's own cap.",
    ),
  })
  .meta({ id: "NewSuggestionRound", description: "A version to suggest guidelines for, and the budget." });

export const decideGuidelineSchema = z
  .object({
    guideline: z.number().int().min(0).max(MOST_GUIDELINES).describe("Its place in the round, from 0."),
    decision: decisionOnGuidelineSchema,
  })
  .meta({
    id: "GuidelineDecision",
    description: "What a person made of a guideline. It changes no prompt: save a draft for that.",
  });
