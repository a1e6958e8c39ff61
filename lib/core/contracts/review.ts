import { z } from "zod";
import { escalationSchema } from "@/lib/core/gold/escalation";
import { causeSchema, diagnosisSchema } from "@/lib/core/labels/diagnosis";
import { labelBodySchema, labelSchema, MAX_FIELD_LENGTH } from "@/lib/core/labels/label";
import { rulingSchema } from "@/lib/core/labels/ruling";
import { revisionSchema, submittedQuestionsSchema, tracePageQuerySchema } from "./traces";

const paging = tracePageQuerySchema.pick({ page: true, pageSize: true });
const paged = { total: z.number(), page: z.number(), pageSize: z.number() };
const answers = labelSchema.pick({ strict: true, lenient: true, answers: true });
const words = (missing: string) => z.string().trim().min(1, missing).max(MAX_FIELD_LENGTH);

/** `differing`: labels made outside a queue, or with its rules off, that leave gold unsettled. */
export const INBOX_TABS = ["open", "returned", "differing", "ruled"] as const;
export const inboxQuerySchema = paging.extend({ tab: z.enum(INBOX_TABS).default("open") });
export type InboxQuery = Partial<z.infer<typeof inboxQuerySchema>>;

const ruled = rulingSchema
  .pick({ strict: true, lenient: true, answers: true, excluded: true, reason: true, createdAt: true })
  .meta({ id: "RulingSummary", description: "The answers and reason of a trace's latest ruling." });

export const inboxSchema = z
  .object({
    ...paged,
    counts: z.record(z.enum(INBOX_TABS), z.number()),
    rows: z
      .array(
        z.object({
          id: z.string(),
          title: z.string(),
          externalId: z.string(),
          escalation: escalationSchema.nullable(),
          secondsLeft: z.number().nullable().describe("Set where an agent waits for an answer about a held call."),
          disputed: z
            .array(z.string())
            .optional()
            .describe(
              "The project's own questions whose gold is `disputed`. An open case names its questions in `escalation`.",
            ),
          labels: z.array(answers.extend({ labellerName: z.string() })),
          ruling: ruled.nullable(),
          heldBy: z.string().nullable().describe("Another reviewer who has it open."),
          barred: z.boolean().describe("The caller labelled it, and the project does not let them rule on it."),
        }),
      )
      .describe("Cases come most severe first, then oldest first. Rulings come newest first."),
  })
  .meta({ id: "Inbox", description: "A page of the reviewers' inbox." });
export type Inbox = z.infer<typeof inboxSchema>;

export const caseLeaseSchema = z
  .object({
    heldBy: z
      .string()
      .nullable()
      .describe("Another reviewer who holds the case. Null if the caller holds it, or is barred."),
    barred: z.boolean().describe("The caller labelled the trace, and the project does not let them rule on it."),
    next: z
      .string()
      .nullable()
      .describe("The id of the next open case that the caller could rule on. The first case follows the last."),
  })
  .meta({ id: "CaseLease", description: "Who holds a case, and which case follows it." });
export type CaseLease = z.infer<typeof caseLeaseSchema>;

export const nextCaseSchema = caseLeaseSchema
  .pick({ next: true })
  .meta({ id: "NextCase", description: "The next open case in the inbox." });
export type NextCase = z.infer<typeof nextCaseSchema>;

export const submitRulingSchema = revisionSchema
  .extend({
    label: labelBodySchema.nullable().describe("Null excludes the trace as broken."),
    questions: submittedQuestionsSchema,
    reason: words("Give a reason."),
  })
  .meta({
    id: "NewRuling",
    description: "A ruling to submit. `baseRevision` is the last ruling that the reviewer saw.",
  });
export type SubmitRuling = z.input<typeof submitRulingSchema>;

export const sendBackSchema = z
  .object({
    question: words("Ask a question."),
    baseRevision: revisionSchema.shape.baseRevision
      .optional()
      .describe("The last ruling that the reviewer saw; 0 for none. If there is a later one, the answer is 409."),
  })
  .meta({ id: "CaseQuestion", description: "A reviewer's question to the labellers of a case." });

export const changeDiagnosisSchema = z
  .object({
    addTags: diagnosisSchema.shape.tags.default([]),
    removeTags: diagnosisSchema.shape.tags.default([]),
    causes: z
      .array(z.object({ judge: z.string().max(100), cause: causeSchema.nullable().describe("Null removes it.") }))
      .max(200)
      .default([]),
  })
  .meta({
    id: "DiagnosisChange",
    description:
      "Tags and causes to add or remove. Nothing else changes, so reviewers who work at the same time keep each other's changes.",
  });
export type ChangeDiagnosis = z.input<typeof changeDiagnosisSchema>;

export const derivedPairSchema = z
  .object({
    id: z.string(),
    amended: z.boolean().optional().describe("The pair existed with another ruling, which this one has amended."),
  })
  .meta({ id: "DerivedPair", description: "The paired version that was made or found." });
export type DerivedPair = z.infer<typeof derivedPairSchema>;

export const addCommentSchema = z
  .object({
    step: z
      .number()
      .int()
      .min(0)
      .nullable()
      .default(null)
      .describe("The index of the step that the comment is about. Null for the whole trace."),
    text: words("Write something."),
  })
  .meta({ id: "NewComment", description: "A comment to add." });
export type AddComment = z.input<typeof addCommentSchema>;

/** `asked`: sent back with a question. `skipped`: skipped or escalated, with no label. */
export const MY_LABEL_TABS = ["all", "drafts", "asked", "ruled", "skipped"] as const;
export const myLabelsQuerySchema = paging.extend({ tab: z.enum(MY_LABEL_TABS).default("all") });
export type MyLabelsQuery = Partial<z.infer<typeof myLabelsQuerySchema>>;

export const myLabelsSchema = z
  .object({
    ...paged,
    counts: z.record(z.enum(MY_LABEL_TABS), z.number()),
    rows: z
      .array(
        z.object({
          id: z.string(),
          title: z.string(),
          at: z.string(),
          state: z.enum(["labelled", "withdrawn", "skipped", "escalated", "draft"]),
          hasDraft: z
            .boolean()
            .describe("The caller has a draft on it. The state is `draft` where that is all that they have."),
          label: labelSchema.nullable(),
          ruling: ruled.nullable(),
          question: z.string().nullable().describe("The reviewer's open question."),
        }),
      )
      .describe("Newest first."),
  })
  .meta({ id: "MyLabels", description: "A page of the traces that the caller has worked on." });
export type MyLabels = z.infer<typeof myLabelsSchema>;
