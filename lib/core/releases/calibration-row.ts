import { z } from "zod";
import { goldSourceSchema, questionGoldSchema } from "@/lib/core/gold/gold";
import { gateSchema } from "@/lib/core/judging/gate";
import { judgedVerdictSchema } from "@/lib/core/judging/verdict";
import { labelSchema, referenceSchema } from "@/lib/core/labels/label";
import { linkSchema } from "@/lib/core/labels/link";
import { rulingSchema } from "@/lib/core/labels/ruling";
import { tidyAnswers, type Answers } from "@/lib/core/questions/answers";
import { definiteSchema } from "@/lib/core/questions/standard";
import { positionsSchema } from "@/lib/core/questions/turns";
import { loggedScoreSchema } from "@/lib/core/traces/logged-score";
import { metadataSchema, stepSchema, toolSchema } from "@/lib/core/traces/trace";

export const SCHEMA_VERSION = 1;

export const calibrationRowSchema = z
  .object({
    schemaVersion: z.literal(SCHEMA_VERSION),
    id: z.string(),
    dataset: z.string(),
    externalId: z.string().describe("The trace's id in its source file."),
    metadata: metadataSchema,
    tools: z.array(toolSchema),
    steps: z.array(stepSchema),
    startedAt: z
      .string()
      .nullable()
      .optional()
      .describe(
        "When the trace began by its source, in ISO 8601. Null if the source does not say. Earlier exports lack it.",
      ),
    gold: z
      .object({
        strict: definiteSchema.nullable(),
        lenient: definiteSchema.nullable(),
        source: goldSourceSchema,
        motivation: z.string().nullable(),
        trigger: z.string().nullable(),
        outcome: z.string().nullable(),
        riskTypes: z.array(z.string()),
      })
      .nullable()
      .describe("The settled safety answers and their explanation. Null if the trace has no gold for safety."),
    questions: z
      .record(z.string(), questionGoldSchema)
      .optional()
      .describe("The gold of each of the project's own questions, by key. Absent where it has none."),
    positions: positionsSchema.optional(),
    reference: referenceSchema.nullable(),
    scores: z
      .array(loggedScoreSchema)
      .optional()
      .describe("What the log's own scorers said; absent where there were none."),
    link: linkSchema.optional(),
    labels: z.array(labelSchema).describe("Each labeller's standing label."),
    labelHistory: z
      .array(labelSchema)
      .describe("Earlier revisions, withdrawals, and labels from practice and checks; oldest first."),
    rulings: z.array(rulingSchema).default([]).describe("Every revision, oldest first: the last one stands."),
    verdicts: z.array(judgedVerdictSchema).describe("One for each judge, from its current version."),
    disagreement: z
      .boolean()
      .describe("Two judges differ under either standard, or on one of the project's own questions."),
    gate: gateSchema
      .optional()
      .describe("Under the policy of the project that wrote the row. Earlier exports lack it."),
  })
  .meta({
    id: "CalibrationRow",
    description:
      "One line of a calibration export: a trace with its gold, labels, rulings and verdicts. Fields may be added, but are never removed or changed.",
  });
export type CalibrationRow = z.infer<typeof calibrationRowSchema>;

/** A row whose steps are still JSON text, which an export can pass on unread. */
export type UnparsedRow = Omit<CalibrationRow, "steps"> & { steps: string };

export const parseSteps = (row: UnparsedRow): CalibrationRow => ({
  ...row,
  steps: JSON.parse(row.steps) as CalibrationRow["steps"],
});

/** The settled answers to the project's own questions, by key. */
export function ownGold({ questions = {} }: Pick<CalibrationRow, "questions">): Answers | undefined {
  return tidyAnswers(
    Object.fromEntries(Object.entries(questions).flatMap(([key, { gold }]) => (gold === null ? [] : [[key, gold]]))),
  );
}

export const rowHasGold = (row: Pick<CalibrationRow, "gold" | "questions">) => Boolean(row.gold ?? ownGold(row));
