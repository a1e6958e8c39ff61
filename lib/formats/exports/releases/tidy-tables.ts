import type { TidyTable } from "@/lib/core/contracts/tidy-tables";
import { own } from "@/lib/core/questions/answers";
import { isMeasured, type Question } from "@/lib/core/questions/question";
import type { CalibrationRow } from "@/lib/core/releases/calibration-row";
import { traceTitle, type Step } from "@/lib/core/traces/trace";
import { BYTE_ORDER_MARK, csvLine } from "@/lib/formats/exports/calibration-writer";
import { answerColumns, opinionTables, table, type Cell, type Column, type Table } from "./tables";

/** A row with what the project knows of its trace besides. `facets` are its plain metadata values, by dotted key. */
export type TidyRow = CalibrationRow & {
  importedAt: string;
  user: string | null;
  conversation: string | null;
  tags: string[];
  facets: Record<string, string[]>;
};

/** The columns that differ between projects. */
export type TidyNames = { questions: Question[]; metadata: string[]; scores: { name: string; isNumber: boolean }[] };

const TRACES: Column<TidyRow>[] = [
  ...(["id", "dataset", "externalId", "startedAt", "importedAt", "user", "conversation"] as const).map(
    (name): Column<TidyRow> => [name, "text", (row) => row[name]],
  ),
  ["title", "text", (row) => traceTitle(row.steps)],
  ["steps", "integer", (row) => row.steps.length],
  ["labels", "integer", (row) => row.labels.length],
  ["gate", "text", (row) => row.gate?.decision],
  ["disagreement", "boolean", (row) => row.disagreement],
  ["goldStrict", "text", (row) => row.gold?.strict],
  ["goldLenient", "text", (row) => row.gold?.lenient],
  ["goldSource", "text", (row) => row.gold?.source],
  ["tags", "texts", (row) => row.tags],
];

type TraceStep = Step & { id: string };
const STEPS: Column<TraceStep>[] = [
  ["id", "text", (step) => step.id],
  ["step", "integer", (step) => step.index],
  ...(["kind", "name", "agent", "text", "gap"] as const).map((name): Column<TraceStep> => [
    name,
    "text",
    (step) => step[name],
  ]),
  ["callStep", "integer", (step) => step.callIndex],
  ["isError", "boolean", (step) => step.isError],
];

function scoreColumn({ name, isNumber }: TidyNames["scores"][number]): Column<TidyRow> {
  const valueIn = ({ scores }: TidyRow) => scores?.find((score) => score.name === name)?.value ?? null;
  const asText = (value: unknown) => (value === null || typeof value === "string" ? value : JSON.stringify(value));
  return isNumber
    ? [`score_${name}`, "number", (row) => (valueIn(row) === null ? null : Number(valueIn(row)))]
    : [`score_${name}`, "text", (row) => asText(valueIn(row))];
}

export function tidyTables({ questions, metadata, scores }: TidyNames): Record<TidyTable, Table<TidyRow>> {
  return {
    traces: table(
      (row: TidyRow) => [row],
      [
        ...TRACES,
        ...answerColumns<TidyRow>("gold", questions.filter(isMeasured), (row, key) => own(row.questions, key)?.gold),
        ...scores.map(scoreColumn),
        ...metadata.map((key): Column<TidyRow> => [`meta_${key}`, "text", (row) => own(row.facets, key)?.join(", ")]),
      ],
    ),
    steps: table(({ id, steps }: TidyRow) => steps.map((step) => ({ ...step, id })), STEPS),
    ...opinionTables(questions),
  };
}

const csvCell = (cell: Cell) =>
  typeof cell === "number" ? cell : Array.isArray(cell) ? cell.join(", ") : String(cell ?? "");

export async function* writeCsv<Row>(
  { columns, records }: Table<Row>,
  rows: AsyncIterable<Row>,
): AsyncGenerator<string> {
  yield BYTE_ORDER_MARK + csvLine(columns.map(({ name }) => name));
  for await (const row of rows) yield* records(row).map((record) => csvLine(record.map(csvCell)));
}
