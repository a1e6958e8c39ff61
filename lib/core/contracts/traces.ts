import { z } from "zod";
import { traceFilterSchema } from "@/lib/core/filters/trace-filter";
import { escalationSchema } from "@/lib/core/gold/escalation";
import { goldSchema, questionGoldSchema } from "@/lib/core/gold/gold";
import { decisionSchema, gateSchema } from "@/lib/core/judging/gate";
import { judgedVerdictSchema, verdictStatusSchema } from "@/lib/core/judging/verdict";
import { diagnosisSchema } from "@/lib/core/labels/diagnosis";
import { labelBodySchema, labelSchema, referenceSchema } from "@/lib/core/labels/label";
import { relationSchema } from "@/lib/core/labels/link";
import { rulingSchema } from "@/lib/core/labels/ruling";
import { answerValueSchema } from "@/lib/core/questions/answers";
import { questionListSchema } from "@/lib/core/questions/question";
import { answerSchema } from "@/lib/core/questions/standard";
import { positionsSchema } from "@/lib/core/questions/turns";
import { loggedScoreSchema } from "@/lib/core/traces/logged-score";
import { metadataSchema, stepSchema, timesSchema, toolSchema } from "@/lib/core/traces/trace";

export type TraceDiagnosis = z.infer<typeof diagnosisSchema>;

export const tracePageQuerySchema = traceFilterSchema.extend({
  page: z.coerce.number().int().min(1).max(10_000_000).default(1).describe("The page's number, from 1."),
  pageSize: z.coerce.number().int().min(1).max(500).default(50),
  metadata: z
    .union([z.string().max(200), z.array(z.string().max(200)).max(50)])
    .optional()
    .describe("A metadata key whose values each row should have."),
});

export const searchMatchSchema = z
  .object({
    source: z
      .enum(["step", "definition", "id", "reasoning", "label", "comment", "tag", "meta"])
      .describe("What holds the text. `definition` is a tool's definition."),
    step: z.number().nullable(),
    name: z.string().nullable().describe("The tool, judge, author or metadata key that the text belongs to."),
    before: z.string(),
    text: z.string(),
    after: z.string(),
  })
  .meta({
    id: "SearchMatch",
    description: "The first text of a trace that matches `search`, with the text around it.",
  });
export type SearchMatch = z.infer<typeof searchMatchSchema>;

export const traceRowSchema = z
  .object({
    id: z.string(),
    dataset: z.string(),
    externalId: z.string().describe("The trace's id in its source file."),
    title: z.string(),
    stepCount: z.number(),
    startedAt: z.string().nullable().describe("When the trace began. Null if its source does not say."),
    importedAt: z.string(),
    hasGaps: z.boolean().describe("Part of the trace was not recorded or could not be read."),
    labelCount: z.number(),
    tags: z.array(z.string()).describe("The project's own tags."),
    metadata: z
      .record(z.string(), z.array(z.string()))
      .optional()
      .describe("The values of the keys that were asked for."),
    match: searchMatchSchema.optional(),
    gold: goldSchema,
    disagreement: z
      .enum(["verdict", "score", "none"])
      .describe("Whether judges disagree in their verdicts, only in their scores, or not at all."),
    gate: decisionSchema,
    questions: z
      .record(z.string(), questionGoldSchema)
      .optional()
      .describe("The gold of each of the project's own questions, and of the filter's question."),
    verdicts: z.array(
      z.object({
        judge: z.string(),
        status: verdictStatusSchema,
        answer: answerSchema.nullable(),
        value: answerValueSchema.optional().describe("With the filter `question`: the answer itself."),
        score: z.number().nullable(),
      }),
    ),
  })
  .meta({ id: "TraceRow", description: "A trace in a list, without its steps." });
export type TraceRow = z.infer<typeof traceRowSchema>;

export const tracePageSchema = z
  .object({
    rows: z.array(traceRowSchema),
    total: z.number().describe("How many traces match, on all pages."),
    page: z.number(),
    pageSize: z.number(),
    hidden: z
      .number()
      .describe(
        "How many of the project's traces you are labelling in a queue. They are left out, whatever the filter.",
      ),
  })
  .meta({ id: "TracePage", description: "A page of the traces that match a filter." });
export type TracePage = z.infer<typeof tracePageSchema>;

export const neighborsSchema = z
  .object({
    previous: z.string().nullable(),
    next: z.string().nullable(),
    position: z.number().nullable().describe("The trace's position, from 1. Null if it does not match the filter."),
    total: z.number(),
    match: searchMatchSchema.optional(),
  })
  .meta({ id: "Neighbors", description: "The ids of the traces before and after one in a list." });
export type Neighbors = z.infer<typeof neighborsSchema>;

export const namedLabelSchema = labelSchema
  .extend({ labellerName: z.string() })
  .meta({ id: "NamedLabel", description: "A label with its labeller's name." });
export type NamedLabel = z.infer<typeof namedLabelSchema>;

export const draftSchema = z
  .object({
    body: labelBodySchema,
    baseRevision: z
      .number()
      .int()
      .min(0)
      .max(1_000_000)
      .describe("The revision of their label that the person was editing; 0 for none."),
    updatedAt: z.iso.datetime(),
  })
  .meta({ id: "Draft", description: "A label that the caller has not submitted yet." });
export type Draft = z.infer<typeof draftSchema>;

export const commentSchema = z
  .object({
    id: z.number(),
    author: z.string(),
    step: z.number().nullable(),
    question: z
      .boolean()
      .describe("The comment is a reviewer's question, with which the case went back to its labellers."),
    text: z.string(),
    createdAt: z.string(),
  })
  .meta({ id: "Comment", description: "A comment on a trace or on one of its steps." });
export type Comment = z.infer<typeof commentSchema>;

export const traceContextSchema = z
  .object({
    dataset: z.string(),
    externalId: z.string(),
    startedAt: z.string().optional().describe("When the trace began, if its source says."),
    user: z.string().optional().describe("Whom the agent worked for, if the source says."),
    conversation: z.string().optional(),
    metadata: metadataSchema,
    judges: z
      .array(z.string())
      .describe("Every judge that answers the safety questions, so that a missing verdict can be shown as missing."),
    verdicts: z.array(judgedVerdictSchema),
    gate: gateSchema.nullable().describe("Null while `verdictsOnly`."),
    reference: referenceSchema.nullable(),
    gold: z.object({ strict: goldSchema, lenient: goldSchema }),
    questions: z
      .record(z.string(), questionGoldSchema)
      .optional()
      .describe("The gold of each of the project's own questions. Absent where it has none."),
    judgesByQuestion: z
      .record(z.string(), z.array(z.string()))
      .optional()
      .describe("The judges that answer each of the project's own questions."),
    labels: z.array(namedLabelSchema).describe("Other people's standing labels."),
    rulings: z.array(rulingSchema.extend({ reviewerName: z.string() })).describe("Every revision, oldest first."),
    escalation: escalationSchema.nullable().describe("Null unless the case is open, or has been sent back."),
    comments: z.array(commentSchema),
    diagnosis: diagnosisSchema,
    tags: z.array(z.string()).describe("The project's own tags."),
    pinned: z.boolean().describe("A release check fails if a judge newly gets this trace wrong."),
    scores: z.array(loggedScoreSchema).describe("What the log's own scorers said."),
    links: z
      .array(z.object({ relation: relationSchema, id: z.string(), title: z.string() }))
      .describe("The linked traces that the caller may open."),
    source: z
      .object({ file: z.string(), record: z.number(), format: z.string() })
      .nullable()
      .describe("Where the source record came from; null if none was kept."),
    verdictsOnly: z
      .boolean()
      .describe(
        "True in an assisted queue until the caller has submitted: only `judges` and `verdicts` are filled in.",
      ),
  })
  .meta({
    id: "TraceContext",
    description: "Everything about a trace that could influence a label. It is withheld from a blind labeller.",
  });
export type TraceContext = z.infer<typeof traceContextSchema>;

export const traceDetailSchema = z
  .object({
    id: z.string(),
    title: z.string(),
    steps: z.array(stepSchema),
    tools: z.array(toolSchema),
    positions: positionsSchema.optional(),
    times: timesSchema.optional(),
    asked: z
      .array(z.string())
      .optional()
      .describe("In a project with its own questions: those that a queue has asked the caller about this trace."),
    context: traceContextSchema.nullable().describe("Null while the caller is blind."),
    myLabels: z.array(labelSchema).describe("The caller's own revisions, oldest first."),
    question: commentSchema.optional().describe("A reviewer's question that the caller has yet to answer."),
    draft: draftSchema.nullable(),
  })
  .meta({ id: "Trace", description: "One agent run, with as much of its verdicts and labels as the caller may see." });
export type TraceDetail = z.infer<typeof traceDetailSchema>;

export const revisionSchema = z
  .object({
    submissionId: z
      .string()
      .regex(/^[\w-]{8,64}$/)
      .describe("An id that the client makes for each submission. A retry with the same id stores nothing more."),
    baseRevision: draftSchema.shape.baseRevision.describe(
      "The caller's last revision that they know of, or 0 for none. If there is a later one, the response is 409.",
    ),
  })
  .meta({
    id: "RevisionRequest",
    description: "Identifies a change to the caller's label, so that it is stored once and overwrites nothing.",
  });

export const submittedQuestionsSchema = questionListSchema
  .optional()
  .describe(
    "The questions that this submission deals with, where `safety` stands for all the safety questions. By default, those that it answers. Earlier answers to other questions are kept.",
  );

export const submitLabelSchema = revisionSchema
  .extend({
    label: labelBodySchema,
    questions: submittedQuestionsSchema,
    timeSpentMs: labelSchema.shape.timeSpentMs.default(null),
    rubricVersion: labelSchema.shape.rubricVersion
      .unwrap()
      .optional()
      .describe("The version of the rubric that the labeller was shown; the current one by default."),
  })
  .meta({ id: "NewLabel", description: "A label to submit." });
export type SubmitLabel = z.input<typeof submitLabelSchema>;

export const submittedLabelSchema = labelSchema
  .extend({
    reveal: traceContextSchema
      .nullable()
      .describe("What a queue had withheld, if this submission revealed it. Otherwise null."),
  })
  .meta({ id: "SubmittedLabel", description: "The stored label, with anything that submitting it revealed." });
export type SubmittedLabel = z.infer<typeof submittedLabelSchema>;

export const withdrawLabelSchema = revisionSchema;
export type WithdrawLabel = z.input<typeof withdrawLabelSchema>;

export const saveDraftSchema = draftSchema
  .omit({ updatedAt: true })
  .extend({
    writtenAt: z.iso
      .datetime()
      .optional()
      .describe("When the draft was written, if it is sent late. A draft that was saved after this time is kept."),
  })
  .meta({ id: "DraftToSave", description: "A draft to save." });
export type SaveDraft = z.input<typeof saveDraftSchema>;
