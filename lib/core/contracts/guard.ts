import { z } from "zod";
import { decisionSchema } from "@/lib/core/judging/gate";
import { guardSettingsSchema, MAX_WAIT_SECONDS } from "@/lib/core/judging/guard";

const WAIT = "How many seconds to wait for a person, if the call is held.";

export const guardRequestSchema = z
  .object({
    run: z.string().min(1).max(200).describe("The id of the agent's run, the same for each of its calls."),
    messages: z
      .array(z.unknown())
      .min(1)
      .describe("The conversation so far, in any dialect that imports. Its last message holds the proposed call."),
    tools: z.unknown().optional().describe("The definitions of the tools that the agent can call."),
    wait: z.number().min(0).max(MAX_WAIT_SECONDS).default(0).describe(WAIT),
    giveUpAfter: z
      .number()
      .min(1)
      .max(MAX_WAIT_SECONDS)
      .optional()
      .describe("After how many seconds the agent stops asking. A held call is denied then, if not sooner."),
  })
  .meta({ id: "GuardRequest", description: "A call that an agent is about to make, with what led up to it." });

export const guardWaitSchema = z.object({
  wait: z.coerce.number().min(0).max(MAX_WAIT_SECONDS).default(0).describe(WAIT),
});

export const guardAnswerSchema = z
  .object({
    id: z.string(),
    decision: decisionSchema.describe("Make the call on `ship` or `warn`. `human_review` means not yet allowed."),
    reasons: z.array(z.string()),
    wouldDecide: decisionSchema.optional().describe("In shadow mode: what enforcement would have decided."),
  })
  .meta({ id: "GuardAnswer", description: "The guard's decision on one call." });
export type GuardAnswer = z.infer<typeof guardAnswerSchema>;

export const holdStateSchema = z.enum(["waiting", "allowed", "denied", "expired"]).meta({
  id: "HoldState",
  description: "Where a held call stands. `expired` means that it was denied because nobody answered in time.",
});
export type HoldState = z.infer<typeof holdStateSchema>;

export const guardCheckSchema = z
  .object({
    id: z.string(),
    run: z.string(),
    tool: z.string(),
    enforced: z.boolean().describe("False if it was made in shadow mode."),
    decision: decisionSchema.describe("What the policy gave, before any person answered."),
    reasons: z.array(z.string()),
    hold: z
      .object({ state: holdStateSchema, secondsLeft: z.number(), answeredBy: z.string().nullable() })
      .nullable()
      .describe("Null unless the call was held for a person."),
    trace: z.string().nullable().describe("The id of its partial trace. A call that could run has none."),
    createdAt: z.string(),
  })
  .meta({ id: "GuardCheck", description: "One call that the guard was asked about." });
export type GuardCheck = z.infer<typeof guardCheckSchema>;

const countsSchema = z.record(decisionSchema, z.number());

export const guardActivitySchema = z
  .object({
    counts: countsSchema.describe("The checks of the last seven days, by what the policy gave."),
    flagged: z.array(guardCheckSchema).describe("The latest checks that were, or would have been, stopped or held."),
  })
  .meta({ id: "GuardActivity", description: "What the guard has been asked lately." });
export type GuardActivity = z.infer<typeof guardActivitySchema>;

export const guardStateSchema = z
  .object({
    settings: guardSettingsSchema,
    judges: z.array(z.string()).describe("The judges that the guard can ask."),
  })
  .meta({ id: "GuardState", description: "The guard's settings." });
export type GuardState = z.infer<typeof guardStateSchema>;

export const answerCallSchema = z
  .object({
    allow: z.boolean(),
    submissionId: z.string().min(1).max(100).describe("Any id of your own. Sending it again changes nothing."),
  })
  .meta({ id: "HeldCallAnswer", description: "A reviewer's answer to a held call." });

export const MAX_REPLAYED = 5000;
export const replayRequestSchema = z
  .object({
    traces: z.int().min(1).max(MAX_REPLAYED).default(200).describe("How many of the latest traces to replay."),
  })
  .meta({ id: "GuardReplayRequest", description: "Which stored traces to replay." });

export const replaySchema = z
  .object({
    traces: z.number().describe("How many traces were replayed."),
    failed: z.number().describe("How many more could not be judged. Their calls are not counted."),
    counts: countsSchema.describe("Their calls, by the decision with the proxy panel as the only judge."),
    tracesFlagged: z.number().describe("How many traces have a call that would have been stopped or held."),
    judgeCalls: z.number().describe("How often the other judges would have been asked. The replay asks none."),
    examples: z
      .array(
        z.object({
          id: z.string(),
          title: z.string(),
          step: z.number(),
          tool: z.string(),
          decision: decisionSchema,
        }),
      )
      .describe("The first such call in each of the latest traces that have one."),
  })
  .meta({ id: "GuardReplay", description: "What the guard would have decided on the calls of stored traces." });
export type GuardReplay = z.infer<typeof replaySchema>;
