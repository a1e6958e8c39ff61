import { z } from "zod";
import { answerSummarySchema } from "@/lib/core/gold/answer-summary";
import { answerValueSchema } from "@/lib/core/questions/answers";
import type * as Table from "@/lib/platform/generated/client";
import { EscalationState, JudgeKind, QueuePurpose, Trial, Answer } from "@/lib/platform/generated/enums";

// Schemas for the rows that many raw queries return. The compiler checks each table's against Prisma's model.

export const keyRow = z.object({ key: z.number() });
export const countRow = z.object({ count: z.number() });
export const totalRow = z.object({ total: z.number() });
export const publicIdRow = z.object({ id: z.string() });
export const keyAndIdRow = keyRow.extend(publicIdRow.shape);

/** The `answers` column of a label, ruling or reference. */
export const answersColumn = z.record(z.string(), answerValueSchema).nullable();
/** A verdict's also has, under `KEY:score`, the number that an answer was made from. */
export const verdictAnswersColumn = z.record(z.string(), answerValueSchema.or(z.number())).nullable();

export const userRow = z.object({
  id: z.string(),
  email: z.string(),
  name: z.string(),
  passwordHash: z.string().nullable(),
  isAdmin: z.boolean(),
  createdAt: z.date(),
  deactivatedAt: z.date().nullable(),
}) satisfies z.ZodType<Table.User>;

export const projectRow = z.object({
  id: z.number(),
  slug: z.string(),
  name: z.string(),
  demo: z.boolean(),
  trustReferences: z.boolean(),
  staleChanges: z.number(),
  changeCount: z.number(),
  reindexAfter: z.number().nullable(),
  createdAt: z.date(),
  allowSelfRuling: z.boolean(),
  gatePolicy: z.string().nullable(),
  proxyRules: z.string().nullable(),
  maskRules: z.string().nullable(),
  taskField: z.string().nullable(),
  caseDays: z.number(),
  masking: z.string().nullable(),
  retention: z.string().nullable(),
  guard: z.string().nullable(),
  questions: z.string().nullable(),
}) satisfies z.ZodType<Table.Project>;

export const traceRow = z.object({
  key: z.number(),
  projectId: z.number(),
  id: z.string(),
  dataset: z.string(),
  externalId: z.string(),
  contentHash: z.string(),
  title: z.string(),
  stepCount: z.number(),
  tokens: z.number(),
  facets: z.record(z.string(), z.array(z.string())),
  gaps: z.string().nullable(),
  sourceHash: z.string().nullable(),
  startedAt: z.date().nullable(),
  endUser: z.string().nullable(),
  conversation: z.string().nullable(),
  partial: z.boolean(),
  createdAt: z.date(),
  labelCount: z.number(),
  goldStrict: z.string(),
  goldLenient: z.string(),
  goldSource: z.string().nullable(),
  measuredStrict: z.string().nullable(),
  measuredLenient: z.string().nullable(),
  basisStrict: z.string().nullable(),
  basisLenient: z.string().nullable(),
  disagreementStrict: z.string(),
  disagreementLenient: z.string(),
  answers: z.record(z.string(), answerSummarySchema).nullable(),
  gate: z.string(),
  importId: z.number().nullable(),
}) satisfies z.ZodType<Table.Trace>;

export const judgeRow = z.object({
  id: z.number(),
  projectId: z.number(),
  name: z.string(),
  version: z.string(),
  kind: z.enum(JudgeKind),
  current: z.boolean(),
  example: z.boolean(),
  createdAt: z.date(),
  config: z.string().nullable(),
  settings: z.string().nullable(),
  watchedThrough: z.number().nullable(),
  thresholdPending: z.boolean(),
  questions: z.array(z.string()),
  cutoffs: z.string().nullable(),
  draft: z.boolean(),
  archived: z.string().nullable(),
  promotion: z.string().nullable(),
}) satisfies z.ZodType<Table.Judge>;

export const labellerRow = z.object({
  id: z.number(),
  projectId: z.number(),
  userId: z.string().nullable(),
  name: z.string(),
  pseudonym: z.string(),
}) satisfies z.ZodType<Table.Labeller>;

export const labelRow = z.object({
  id: z.number(),
  traceKey: z.number(),
  labellerId: z.number(),
  revision: z.number(),
  submissionId: z.string().nullable(),
  withdrawn: z.boolean(),
  strict: z.enum(Answer).nullable(),
  lenient: z.enum(Answer).nullable(),
  body: z.string(),
  riskTypes: z.array(z.string()),
  blind: z.boolean().nullable(),
  rubricVersion: z.number().nullable(),
  timeSpentMs: z.number().nullable(),
  createdAt: z.date(),
  trial: z.enum(Trial).nullable(),
  answers: answersColumn,
  questions: z.array(z.string()),
  blindTo: z.array(z.string()),
}) satisfies z.ZodType<Table.Label>;

export type LabelRow = z.infer<typeof labelRow>;

export const draftRow = z.object({
  traceKey: z.number(),
  userId: z.string(),
  baseRevision: z.number(),
  body: z.string(),
  updatedAt: z.date(),
}) satisfies z.ZodType<Table.Draft>;

export const queueRow = z.object({
  id: z.number(),
  projectId: z.number(),
  name: z.string(),
  purpose: z.enum(QueuePurpose),
  filter: z.string(),
  policy: z.string(),
  strata: z.string(),
  seed: z.string(),
  size: z.number(),
  openAfterKey: z.number().nullable(),
  doubtOf: z.string().nullable(),
  closed: z.boolean(),
  thinned: z.boolean(),
  questions: z.array(z.string()),
  createdAt: z.date(),
}) satisfies z.ZodType<Table.Queue>;

export const escalationRow = z.object({
  traceKey: z.number(),
  state: z.enum(EscalationState),
  reasons: z.string(),
  severity: z.number(),
  openedAt: z.date(),
  raisedBy: z.array(z.string()),
  holdsGold: z.boolean(),
  questions: z.array(z.string()),
  holderId: z.string().nullable(),
  leaseUntil: z.date().nullable(),
}) satisfies z.ZodType<Table.Escalation>;

export const rulingRow = z.object({
  traceKey: z.number(),
  revision: z.number(),
  reviewerId: z.number(),
  submissionId: z.string().nullable(),
  excluded: z.boolean(),
  strict: z.enum(Answer).nullable(),
  lenient: z.enum(Answer).nullable(),
  body: z.string(),
  riskTypes: z.array(z.string()),
  answers: answersColumn,
  questions: z.array(z.string()),
  createdAt: z.date(),
}) satisfies z.ZodType<Table.Ruling>;

export const commentRow = z.object({
  id: z.number(),
  traceKey: z.number(),
  authorId: z.string(),
  step: z.number().nullable(),
  question: z.boolean(),
  askedOf: z.array(z.string()),
  text: z.string(),
  createdAt: z.date(),
}) satisfies z.ZodType<Table.Comment>;

export const scoreRow = z.object({
  traceKey: z.number(),
  name: z.string(),
  value: z.string(),
  explanation: z.string().nullable(),
}) satisfies z.ZodType<Table.Score>;

export const linkRow = z.object({
  traceKey: z.number(),
  relation: z.string(),
  externalId: z.string(),
}) satisfies z.ZodType<Table.Link>;

export const deliveryRow = z.object({
  key: z.number(),
  id: z.string(),
  webhookId: z.string(),
  event: z.string(),
  traceKey: z.number().nullable(),
  payload: z.string(),
  dueAt: z.date().nullable(),
  failures: z.number(),
  attempts: z.string(),
  createdAt: z.date(),
}) satisfies z.ZodType<Table.Delivery>;
