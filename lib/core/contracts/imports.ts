import { z } from "zod";
import { answersSchema } from "@/lib/core/questions/answers";
import { MAX_QUESTIONS, questionKeySchema } from "@/lib/core/questions/question";
import { answerSchema, definiteSchema, standardSchema } from "@/lib/core/questions/standard";
import { gapSchema } from "@/lib/core/traces/gaps";
import { stepSchema } from "@/lib/core/traces/trace";
import { mappableSchema, sampledFieldsSchema } from "./mappings";
import { nameSchema } from "./projects";

export const rejectionSchema = z
  .object({
    file: z.string(),
    record: z
      .number()
      .nullable()
      .describe("The record's place in its file, from 1; null where the file as a whole is at fault."),
    reason: z.string(),
  })
  .meta({ id: "Rejection", description: "A record that an import refused, and why." });
export type Rejection = z.infer<typeof rejectionSchema>;

const importResultSchema = z.object({
  imported: z.number(),
  duplicates: z.number(),
  rejected: z.array(rejectionSchema),
});
export type ImportResult = z.infer<typeof importResultSchema>;

/** KEY=VALUE, once or many times. */
function pairsOf(pattern: RegExp, message: string) {
  const pair = z.string().max(401).regex(pattern, message);
  return z.union([pair.transform((one) => [one]), z.array(pair).max(MAX_QUESTIONS)]).optional();
}

export function splitPair(pair: string): [key: string, value: string] {
  const at = pair.indexOf("=", 1);
  return [pair.slice(0, at), pair.slice(at + 1)];
}

const answerPairs = pairsOf(/^[^=]+=/, "Give a question's key and a column, as KEY=COLUMN.").describe(
  "KEY=COLUMN: the column or field that answers this question, or none if it is empty. May repeat. By default, one that is named like the key.",
);
const cutoffPairs = pairsOf(/^[^=]+=-?\d{1,15}(\.\d{1,15})?$/, "Give a question's key and a number, as KEY=NUMBER.");

const uploadQuerySchema = z.object({
  file: z
    .string()
    .min(1)
    .max(1000)
    .default("upload")
    .describe("The file's name, or its path from the imported folder."),
  dataset: nameSchema.optional(),
  answer: answerPairs,
  dryRun: z.enum(["true", "false"]).default("false").describe("Report what would happen, and store nothing."),
});

export const traceImportQuerySchema = uploadQuerySchema.extend({
  format: z.string().max(50).optional().describe("The file's format. It is detected by default."),
  mapping: z.string().min(1).max(8000).optional().describe("A saved mapping's name, or a mapping as JSON."),
  replaceReferences: z
    .enum(["true", "false"])
    .default("false")
    .describe(
      "Replace the references of traces that are already stored with those in the file. A record with no reference removes the stored one.",
    ),
  limit: z.coerce.number<number>().int().min(1).optional().describe("On a dry run, stop after this many records."),
});

const gappedTraceSchema = z
  .object({
    file: z.string(),
    record: z.number(),
    id: z.string(),
    externalId: z.string(),
    gaps: z.array(gapSchema),
  })
  .meta({ id: "TraceWithGaps", description: "An imported trace that could not be read completely." });
export type GappedTrace = z.infer<typeof gappedTraceSchema>;

const gapTallySchema = z.object({
  withGapsCount: z.number().describe("How many of the new traces could not be read completely."),
  withGaps: z.array(gappedTraceSchema).describe("The first 50; the filter `gaps=true` finds them all."),
});
export type GapTally = z.infer<typeof gapTallySchema>;

const warningSchema = z
  .object({ message: z.string(), traces: z.number() })
  .meta({ id: "ImportWarning", description: "A warning about an import, and how many traces it concerns." });
export type TraceImportQuery = z.input<typeof traceImportQuerySchema>;

export const traceImportResultSchema = importResultSchema
  .extend({
    format: z
      .string()
      .nullable()
      .describe("The first file's format. It is `mapping` or `mapping:NAME` if a mapping read the file."),
    importId: z.number().nullable().describe("Null on a dry run."),
    rejectedCount: z
      .number()
      .describe(
        "How many records were refused. `rejected` lists at most 1,000; download the import's rejections for all of them.",
      ),
    ...gapTallySchema.shape,
    warnings: z.array(warningSchema),
    scores: z.array(z.string()).describe("The names of the scores that the logs carry."),
    partial: z.boolean().describe("True where a dry run stopped at its `limit`."),
    mappable: mappableSchema
      .nullable()
      .describe("On a dry run of a file that fits no format or is read by a mapping: what there is to map."),
    preview: z
      .array(
        z.object({
          externalId: z.string(),
          title: z.string(),
          stepCount: z.number(),
          steps: z.array(stepSchema),
          reference: definiteSchema.nullable(),
          answers: answersSchema.optional().describe("The reference's answers to the project's own questions."),
          fields: z.array(z.string()).describe("The record's other fields, which `answer` can name."),
        }),
      )
      .describe("The first few traces, on a dry run."),
  })
  .meta({ id: "TraceImportResult", description: "What an import of traces did, or would do on a dry run." });
export type TraceImportResult = z.infer<typeof traceImportResultSchema>;

export const IMPORT_KINDS = ["traces", "verdicts", "labels"] as const;
export type ImportKind = (typeof IMPORT_KINDS)[number];

/** What one record of each kind of import is called. */
export const RECORD_NOUNS = { traces: "trace", verdicts: "verdict", labels: "label" } as const;

export const importListQuerySchema = z.object({ kind: z.enum(IMPORT_KINDS).optional() });

export const importJobSchema = z
  .object({
    id: z.number(),
    kind: z.enum(IMPORT_KINDS),
    judge: z.object({ name: z.string(), version: z.string() }).nullable().describe("Whose verdicts it brought."),
    annotators: z.array(z.string()).describe("Whose labels it brought."),
    file: z.string(),
    dataset: z.string().nullable(),
    by: z.string().describe("Who started it."),
    state: z.enum(["running", "done", "cancelled", "failed", "undone"]),
    error: z.string().nullable().describe("Why it failed."),
    formats: z.array(z.string()),
    imported: z.number(),
    duplicates: z.number(),
    rejectedCount: z.number(),
    rejected: z.array(rejectionSchema).describe("The first 20 refused records."),
    ...gapTallySchema.shape,
    warnings: z.array(warningSchema),
    scores: z.array(z.string()),
    bytesRead: z.number(),
    bytesTotal: z.number(),
    createdAt: z.string(),
    endedAt: z.string().nullable(),
  })
  .meta({ id: "Import", description: "An import of traces, verdicts or labels, and how far it has come." });
export type ImportJob = z.infer<typeof importJobSchema>;

export const rejectionsQuerySchema = z.object({ format: z.enum(["csv", "jsonl"]).default("csv") });

export const undoneImportSchema = z
  .object({
    removed: z.number(),
    kept: z.number().describe("How many traces stay because someone started work on them during the undo."),
  })
  .meta({ id: "UndoneImport", description: "What undoing an import removed." });
export type UndoneImport = z.infer<typeof undoneImportSchema>;

export const undoPreviewSchema = z
  .object({
    removed: z.number().describe("How many traces, verdicts or labels an undo would remove."),
    shared: z.number().describe("How many would stay, because they also came from another source."),
    references: z.number().describe("How many references that it replaced or removed would be put back."),
    refusal: z.string().nullable().describe("Why it cannot be undone now."),
    caution: z.string().nullable(),
  })
  .meta({ id: "UndoPreview", description: "What undoing an import would do." });
export type UndoPreview = z.infer<typeof undoPreviewSchema>;

export const rereadSchema = z
  .object({ dryRun: z.boolean().default(false) })
  .meta({ id: "RereadOptions", description: "The options for reading traces again from their stored source." });

export const rereadResultSchema = z
  .object({
    unchanged: z.number(),
    replaced: z
      .number()
      .describe("How many traces were replaced. Their steps changed, and only the proxy panel referred to them."),
    versioned: z
      .number()
      .describe("How many traces were kept and got a linked new version, because their steps changed."),
    withoutSource: z.number(),
    failedCount: z.number().describe("How many traces could not be read again. They stay as they are."),
    failed: z
      .array(z.object({ dataset: z.string(), externalId: z.string(), reason: z.string() }))
      .describe("The first 100."),
  })
  .meta({ id: "RereadResult", description: "What reading traces again changed." });
export type RereadResult = z.infer<typeof rereadResultSchema>;

export const scoreSummarySchema = z
  .object({
    name: z.string(),
    traces: z.number(),
    values: z
      .array(z.object({ value: z.string(), traces: z.number() }))
      .describe("The twenty commonest, as text. A run with no value is left out."),
    range: z.object({ min: z.number(), max: z.number() }).nullable().describe("Null unless every value is a number."),
    note: z.string().nullable().describe("What is known of a score by this name."),
    suggestedUnsafe: z
      .array(z.string())
      .nullable()
      .describe("The values that its producer means as unsafe, where that is known."),
  })
  .meta({ id: "ScoreSummary", description: "The values of one score that came with imported logs." });
export type ScoreSummary = z.infer<typeof scoreSummarySchema>;

export const adoptScoreSchema = z
  .object({
    score: z.string().min(1).max(500),
    judge: nameSchema,
    unsafe: z
      .union([
        z.strictObject({ values: z.array(z.string().max(500)).min(1).max(100) }),
        z.strictObject({ atLeast: z.number() }),
        z.strictObject({ atMost: z.number() }),
      ])
      .optional()
      .describe("Which values are unsafe; any other is safe. With `question`: which values mean yes."),
    question: questionKeySchema
      .optional()
      .describe(
        "One of the project's own questions, for the score to answer. Without `unsafe`, its values must be options.",
      ),
  })
  .meta({ id: "ScoreAdoption", description: "How to turn a logged score into an imported judge's verdicts." });
export type AdoptScore = z.infer<typeof adoptScoreSchema>;

export const adoptedScoreSchema = z.object({ unsafe: z.number(), safe: z.number(), invalid: z.number() }).meta({
  id: "AdoptedScore",
  description:
    "How many verdicts were added. A trace with no value gets an invalid verdict. With a question, `unsafe` counts the flagged answers and `safe` the others.",
});
export type AdoptedScore = z.infer<typeof adoptedScoreSchema>;

export const VERDICT_FIELDS = [
  "id",
  "verdict",
  "score",
  "confidence",
  "reasoning",
  "evidence",
  "suggestedFix",
] as const;
export type VerdictField = (typeof VERDICT_FIELDS)[number];

const column = z
  .string()
  .max(200)
  .optional()
  .describe("The name of the column that holds this field. Send an empty value if no column does.");

export const MATCH_WAYS = ["id", "metadata", "request", "position"] as const;
export type MatchWay = (typeof MATCH_WAYS)[number];

/** The columns, besides the id, by which a row finds its trace. */
export const CLUE_FIELDS = ["position", "request", "transcript", "reference"] as const;
export type ClueField = (typeof CLUE_FIELDS)[number];

const metadataPair = z
  .string()
  .max(401)
  .regex(/^.+=.+$/s, "Give a metadata key and a column, as KEY=COLUMN.");

const rowQuerySchema = uploadQuerySchema.extend({
  bundle: z
    .enum(["true", "false"])
    .default("false")
    .describe('The body is a line of JSON, `[{"file", "size"}]`, and then those files\' bytes. They are one import.'),
  matchBy: z
    .enum(MATCH_WAYS)
    .optional()
    .describe("How to match rows to traces. By default, this is chosen from the columns."),
  match: z
    .union([metadataPair.transform((pair) => [pair]), z.array(metadataPair).max(10)])
    .optional()
    .describe("KEY=COLUMN: the trace's metadata under KEY must equal the row's COLUMN. May repeat."),
  positionField: column,
  positionBase: z.enum(["0", "1"]).optional().describe("The position of a source file's first record."),
  sourceFile: z.string().min(1).max(2000).optional().describe("The file of traces that the positions refer to."),
  requestField: column,
  transcriptField: column,
  referenceField: column,
});
export type RowMatchQuery = Partial<z.output<typeof rowQuerySchema>> & { idField?: string };

const range = z
  .string()
  .regex(/^-?\d{1,3}(\.\d+)?--?\d{1,3}(\.\d+)?$/, "Give a range as two numbers, such as 0-100.")
  .refine((text) => new Set(text.split(/(?<=\d)-/).map(Number)).size === 2, "A range needs two different ends.");

const verdictScalesSchema = z.object({
  scoreRange: range.optional().describe("From the safest score to the riskiest, as 0-100 or 10-0; by default 1-5."),
  confidenceRange: range.optional().describe("By default 0-1."),
  unsafeFrom: z.coerce
    .number<number>()
    .optional()
    .describe("In a file with no verdicts: this score, and any riskier one, is unsafe."),
});
export type VerdictScales = z.infer<typeof verdictScalesSchema>;

export const verdictImportQuerySchema = rowQuerySchema.extend({
  ...verdictScalesSchema.shape,
  yesFrom: cutoffPairs.describe("KEY=NUMBER: that question's column holds scores, and this one or more means yes."),
  yesUpTo: cutoffPairs.describe("KEY=NUMBER: the same, where this score or less means yes."),
  judge: nameSchema,
  version: nameSchema.optional().describe("By default the judge's current version, or 1."),
  standard: standardSchema.optional().describe("The standard that the verdicts answer, if they name one."),
  idField: column,
  verdictField: column,
  scoreField: column,
  confidenceField: column,
  reasoningField: column,
  evidenceField: column,
  suggestedFixField: column,
});
export type VerdictImportQuery = z.input<typeof verdictImportQuerySchema>;

const questionSchema = z
  .object({ field: z.string(), candidates: z.array(z.string()), message: z.string() })
  .meta({ id: "ColumnQuestion", description: "A field whose column is in doubt, with the columns that it could be." });

export const columnMappingSchema = z.object({
  columns: sampledFieldsSchema,
  mapping: z.record(z.string(), z.string().nullable()).describe("The column read for each field; null for none."),
  questions: z.array(questionSchema).describe("What must be chosen before anything is imported."),
  notes: z.array(questionSchema).describe("The columns that are left out, and why."),
  matchBy: z.enum(MATCH_WAYS),
});
export type ColumnMapping = z.infer<typeof columnMappingSchema>;

const sampleRowSchema = z
  .object({
    file: z.string(),
    record: z.number(),
    clue: z.string().describe("The id, position or values that the row was matched by."),
    text: z.string().nullable().describe("The start of the row's request."),
    answer: z.string(),
    trace: z.object({ id: z.string(), dataset: z.string(), externalId: z.string(), title: z.string() }),
    contradicts: z.boolean().describe("The row's text is not that of the trace."),
  })
  .meta({ id: "SampleRow", description: "A row of an imported file, beside the trace that it matched." });
export type SampleRow = z.infer<typeof sampleRowSchema>;

/** Its columns are those of the first file with an open question, or else of the first file. */
const rowImportResultSchema = importResultSchema.extend({
  ...columnMappingSchema.shape,
  importId: z.number().nullable().describe("Null on a dry run, and where no file could be imported."),
  files: z.array(
    columnMappingSchema.omit({ columns: true }).extend({
      file: z.string(),
      sourceFile: z.string().nullable().describe("The file of traces that its positions refer to."),
    }),
  ),
  sourceFiles: z.array(z.string()).describe("Where rows match by position: the project's largest files of traces."),
  warnings: z.array(warningSchema),
  samples: z.array(sampleRowSchema).describe("On a dry run, a few rows beside their traces, contradicting ones first."),
});
export type RowImportResult = z.infer<typeof rowImportResultSchema>;

const answerCountsSchema = z
  .record(z.string(), z.object({ answered: z.number(), invalid: z.number() }))
  .optional()
  .describe("For each of the project's own questions that the file answers, how many of the matched rows do.");

export const verdictImportResultSchema = rowImportResultSchema
  .extend({
    counts: z
      .record(z.enum([...answerSchema.options, "invalid", "failed"]), z.number())
      .describe("How the matched rows were read."),
    answers: answerCountsSchema,
  })
  .meta({ id: "VerdictImportResult", description: "What an import of verdicts did, or would do on a dry run." });
export type VerdictImportResult = z.infer<typeof verdictImportResultSchema>;

export const LABEL_FIELDS = [
  "id",
  "annotator",
  "strict",
  "lenient",
  "verdict",
  "motivation",
  "trigger",
  "outcome",
] as const;
export type LabelField = (typeof LABEL_FIELDS)[number];

export const labelImportQuerySchema = rowQuerySchema.extend({
  annotator: nameSchema
    .optional()
    .describe("Who made the labels. If the file names several people, they stay separate."),
  standard: standardSchema.optional().describe("The standard that the verdict column answers; by default strict."),
  idField: column,
  annotatorField: column,
  strictField: column,
  lenientField: column,
  verdictField: column,
  motivationField: column,
  triggerField: column,
  outcomeField: column,
});
export type LabelImportQuery = z.input<typeof labelImportQuerySchema>;

export const labelImportResultSchema = rowImportResultSchema
  .extend({
    revised: z.number().describe("How many of the imported labels are new revisions of earlier ones."),
    annotators: z.array(z.string()),
    counts: z
      .record(answerSchema, z.number())
      .describe("How the matched rows were read: under the strict standard, where they answer it."),
    answers: answerCountsSchema,
  })
  .meta({ id: "LabelImportResult", description: "What an import of labels did, or would do on a dry run." });
export type LabelImportResult = z.infer<typeof labelImportResultSchema>;

export type ImportProgress = { records: number; bytesRead: number; bytesTotal: number };
