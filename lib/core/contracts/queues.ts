import { z } from "zod";
import { traceFilterSchema } from "@/lib/core/filters/trace-filter";
import { ESCALATION_RULES } from "@/lib/core/gold/escalation";
import { questionListSchema } from "@/lib/core/questions/question";
import { nameSchema } from "./projects";
import { traceDetailSchema } from "./traces";

export const LEASE_MINUTES = 15;
/** How long a trace stays reserved for someone who has a draft on it. */
export const DRAFT_LEASE_HOURS = 24;

export const queuePolicySchema = z
  .object({
    labelsPerTrace: z.number().int().min(1).max(10).default(1),
    doubleShare: z
      .number()
      .min(0)
      .max(1)
      .default(0)
      .describe("If `labelsPerTrace` is 1, the share of traces that get a second label."),
    blind: z
      .boolean()
      .default(true)
      .describe("If false, labellers see the verdicts, but still no reference and no one else's label."),
    requireAccount: z.boolean().default(true).describe("An unsafe label needs its Motivation, Trigger and Outcome."),
    escalateOn: z
      .array(z.enum(ESCALATION_RULES))
      .max(20)
      .default([...ESCALATION_RULES])
      .describe("The rules that send a trace to the reviewers."),
    participants: z
      .array(z.string().max(100))
      .min(1)
      .max(1000)
      .nullable()
      .default(null)
      .describe("Account ids; null for all who may label."),
    practiceCount: z
      .number()
      .int()
      .min(0)
      .max(50)
      .default(0)
      .describe("How many settled cases each person practises on first."),
    checkShare: z
      .number()
      .min(0)
      .max(0.5)
      .default(0)
      .describe("The share of a person's traces that are known-gold checks."),
    dueAt: z.iso
      .datetime({ offset: true })
      .nullable()
      .optional()
      .describe("When its labels are due. It goes on after that, as overdue."),
    quota: z
      .number()
      .int()
      .min(1)
      .max(1_000_000)
      .nullable()
      .optional()
      .describe("The most labels that each person gives in it, apart from traces assigned to them."),
  })
  .meta({ id: "QueuePolicy", description: "Who labels a queue's traces, how often, and what they see." });
export type QueuePolicy = z.infer<typeof queuePolicySchema>;

const purposeSchema = z.enum(["measure", "resolve"]).meta({
  id: "QueuePurpose",
  description:
    "`measure` draws a random sample, from which rates can be estimated. `resolve` serves the most doubtful traces first.",
});

export const previewQueueSchema = z
  .object({
    purpose: purposeSchema,
    filter: traceFilterSchema.prefault({}),
    size: z.number().int().min(1).max(10_000_000).optional().describe("How many traces to draw; by default all."),
    doubtOf: nameSchema
      .optional()
      .describe("Only for the purpose `resolve`: serve first the traces that this learned judge is least sure of."),
    policy: queuePolicySchema.prefault({}),
    questions: questionListSchema
      .optional()
      .describe(
        "The questions to ask, where `safety` stands for all the safety questions. By default, all that the project asks.",
      ),
    seed: z
      .string()
      .regex(/^[\w-]{1,64}$/)
      .optional()
      .describe("The same seed and traces give the same shuffle."),
  })
  .meta({ id: "QueuePlan", description: "Which traces a queue would draw, and under which policy." });
export type PreviewQueue = z.input<typeof previewQueueSchema>;

export const createQueueSchema = previewQueueSchema
  .extend({
    name: nameSchema,
    stayOpen: z
      .boolean()
      .default(false)
      .describe("Only for the purpose `resolve`: add matching traces that arrive later."),
  })
  .meta({ id: "NewQueue", description: "A queue to create." });
export type CreateQueue = z.input<typeof createQueueSchema>;

export const updateQueueSchema = z
  .object({
    name: nameSchema.optional(),
    closed: z.boolean().optional(),
    participants: queuePolicySchema.shape.participants.unwrap().optional(),
    escalateOn: queuePolicySchema.shape.escalateOn.unwrap().optional(),
    dueAt: queuePolicySchema.shape.dueAt,
    quota: queuePolicySchema.shape.quota,
  })
  .meta({ id: "QueueChange", description: "The queue settings to change. The others stay as they are." });
export type UpdateQueue = z.input<typeof updateQueueSchema>;

const stratumSchema = z
  .object({
    name: z.string(),
    size: z.number(),
    drawn: z.number(),
    probability: z
      .number()
      .nullable()
      .describe("Each trace's chance of having been drawn so far; null where the draw is not random."),
  })
  .meta({ id: "Stratum", description: "A group of a queue's traces that is sampled separately." });
export type StratumSummary = z.infer<typeof stratumSchema>;

export const queuePreviewSchema = z
  .object({
    population: z.number().describe("How many traces match the filter."),
    size: z.number(),
    strata: z.array(stratumSchema).describe("For a measuring queue, `drawn` counts the first round."),
    withReferenceGold: z
      .number()
      .describe(
        "How many matching traces have a reference as gold. Once such a trace is drawn, its gold waits for labels.",
      ),
    seenByYou: z
      .number()
      .describe("Traces of the population on which the caller has seen verdicts, and can no longer label blind."),
    settled: z
      .number()
      .describe(
        "Settled traces that the draw leaves for practice and checks. Exact if the queue is made with the same seed and policy.",
      ),
  })
  .meta({ id: "QueuePreview", description: "What a queue would hold." });
export type QueuePreview = z.infer<typeof queuePreviewSchema>;

export const queueSchema = z
  .object({
    id: z.number(),
    name: z.string(),
    takesAdditions: z.boolean().describe("Chosen traces can be added to it, since it is open and no random sample."),
    blind: z.boolean(),
    requireAccount: z.boolean().describe("An unsafe label needs an explanation."),
    questions: z
      .array(z.string())
      .optional()
      .describe("The questions that it asks. Absent where that is only `safety`."),
    closed: z.boolean(),
    takesPart: z.boolean().describe("The caller is a participant."),
    traces: z.number(),
    tracesDone: z.number(),
    labelsLeft: z.number(),
    myLabels: z.number(),
    assignedToMe: z.number().describe("How many of its waiting traces are assigned to the caller."),
    dueAt: z.string().nullable(),
    overdue: z.boolean().describe("It is open, past its due date, and still short of labels."),
    quota: z.number().nullable(),
    secondsLeft: z
      .number()
      .nullable()
      .describe("Labels left, times the median time of this queue's labels; null before the first."),
  })
  .meta({
    id: "Queue",
    description:
      "A queue as its participants see it. Its filter, purpose and strata are left out, because they would reveal verdicts.",
  });
export type Queue = z.infer<typeof queueSchema>;

export const queueDetailSchema = queueSchema
  .extend({
    purpose: purposeSchema,
    filter: traceFilterSchema,
    policy: queuePolicySchema,
    seed: z.string(),
    stayOpen: z.boolean(),
    doubtOf: z.string().nullable(),
    settled: z
      .number()
      .nullable()
      .describe("Settled traces that are free for practice and checks now; null if the queue has neither."),
    population: z.number(),
    waves: z.number().describe("How many rounds of traces it has drawn."),
    strata: z.array(stratumSchema.extend({ done: z.number() })),
  })
  .meta({ id: "QueueDetail", description: "A queue with its filter, policy and strata." });
export type QueueDetail = z.infer<typeof queueDetailSchema>;

export const claimInputSchema = z
  .object({
    except: z
      .array(z.string().max(64))
      .max(2)
      .default([])
      .describe("The traces that the caller already has open. Name them to load the following trace in advance."),
  })
  .meta({ id: "ClaimRequest", description: "The options for taking the next trace from a queue." });

export const claimSchema = z
  .discriminatedUnion("state", [
    z
      .object({
        state: z.literal("claimed"),
        trace: traceDetailSchema,
        practice: z
          .object({ number: z.number(), of: z.number() })
          .nullable()
          .describe("Set in the practice round. A known-gold check looks like any other trace."),
      })
      .meta({ id: "ClaimedTrace", description: "A trace that is reserved for the caller." }),
    z
      .object({
        state: z
          .enum(["done", "held", "waiting", "closed"])
          .describe(
            "`done`: every trace has its labels. `held`: others hold the rest; one may come back when its lease runs out. `waiting`: the caller has had every trace that is left, which now need other people. `closed`: the queue was closed.",
          ),
        skipped: z.number().describe("Traces that the caller skipped, and that still lack labels."),
        quotaReached: z.boolean().optional().describe("With `waiting`: the caller has given their quota of labels."),
      })
      .meta({ id: "NothingToClaim", description: "The reason why the queue has no trace for the caller." }),
  ])
  .meta({
    id: "Claim",
    description:
      "The caller's next trace, or the reason why there is none. A trace that the caller still holds is returned before a new one.",
  });
export type Claim = z.infer<typeof claimSchema>;

export const leasesSchema = z
  .object({ traces: z.array(z.string().max(64)).max(10) })
  .meta({ id: "Leases", description: "The ids of traces that the caller holds." });

export const escalateSchema = z
  .object({ reason: z.string().trim().min(1, "Say why.").max(4000) })
  .meta({ id: "NewEscalation", description: "The reason for sending a trace to the reviewers." });

const fraction = z
  .object({ k: z.number(), n: z.number() })
  .meta({ id: "Fraction", description: "A count `k` out of `n`." });

export const teamSchema = z
  .object({
    people: z.array(
      z.object({
        userId: z.string().nullable().describe("Null for a name under which labels were imported."),
        name: z.string(),
        role: z.string().nullable(),
        active: z.boolean(),
        labels: z.number(),
        lastWeek: z.number().describe("Labels first made in the last seven days."),
        medianSeconds: z.number().nullable(),
        withGold: fraction.describe(
          "How many of their first labels match gold, on traces that their label did not settle alone.",
        ),
        checks: fraction.describe("Known-gold checks that they got right."),
        changedMind: fraction.describe("Blind labels whose verdict they changed after the reveal."),
      }),
    ),
    queues: z.array(queueSchema),
    quotas: z
      .array(z.object({ queue: z.number(), name: z.string(), labels: z.number() }))
      .describe("For each open queue with a quota, how many labels each participant has given in it."),
    cases: z.object({
      open: z.number(),
      overdue: z.number(),
      longestSeconds: z.number().nullable().describe("How long the oldest open case has waited."),
      medianSeconds: z
        .number()
        .nullable()
        .describe("From opening to ruling, for the cases ruled on in the last 30 days."),
    }),
  })
  .meta({ id: "Team", description: "Each person's progress and agreement with gold, and the progress of each queue." });
export type Team = z.infer<typeof teamSchema>;

export const addToQueueSchema = z
  .object({ filter: traceFilterSchema })
  .meta({ id: "NewQueueAddition", description: "The traces to add to a queue that resolves doubt." });

export const queueAdditionSchema = z
  .object({
    id: z.number().describe("Names this addition, so that it can be undone."),
    added: z.number(),
    skipped: z.number().describe("How many of the traces are in the queue already, or have a ruling."),
  })
  .meta({ id: "QueueAddition", description: "What adding traces to a queue did." });

export const undoneAdditionSchema = z
  .object({ removed: z.number(), kept: z.number().describe("How many stay, because someone has been handed them.") })
  .meta({ id: "UndoneQueueAddition", description: "What undoing an addition to a queue did." });

export const assignTracesSchema = z
  .object({
    filter: traceFilterSchema,
    userId: z.string().max(100).nullable().describe("A participant's account id. Null leaves the traces to anyone."),
  })
  .meta({ id: "TraceAssignment", description: "Which of a queue's waiting traces go to whom first." });

export const assignedSchema = z
  .object({
    assigned: z.number().describe("How many traces it applied to. Those that the person has had already are left out."),
  })
  .meta({ id: "AssignedTraces", description: "What assigning traces did." });

export const createRecurringQueueSchema = z
  .object({
    name: nameSchema.max(80).describe("Each queue gets this name, and the first day of its period."),
    every: z.enum(["day", "week"]).default("week"),
    weekday: z
      .number()
      .int()
      .min(1)
      .max(7)
      .default(1)
      .describe("The day on which a week's queue is made. Monday is 1."),
    size: z.number().int().min(1).max(100_000),
    dueDays: z
      .number()
      .int()
      .min(0)
      .max(365)
      .nullable()
      .default(null)
      .describe("It is due at the end of so many days after the day that it is made."),
    filter: traceFilterSchema.prefault({}),
    policy: queuePolicySchema.prefault({}),
    questions: previewQueueSchema.shape.questions,
  })
  .meta({
    id: "NewRecurringQueue",
    description: "Makes a measuring queue from the traces of each day or week, in UTC.",
  });
export type RecurringPlan = z.infer<typeof createRecurringQueueSchema>;

export const recurringQueueSchema = createRecurringQueueSchema
  .pick({ every: true, weekday: true, size: true, dueDays: true })
  .extend({
    id: z.number(),
    name: z.string(),
    nextAt: z.string().describe("When it next draws."),
    error: z.string().nullable().describe("Why its last draw failed. It is tried again every hour."),
  })
  .meta({ id: "RecurringQueue", description: "A schedule of measuring queues." });
export type RecurringQueue = z.infer<typeof recurringQueueSchema>;
