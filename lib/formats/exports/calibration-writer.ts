import { stringify } from "csv-stringify/sync";
import { answerTo, own, type AnswerValue } from "@/lib/core/questions/answers";
import { ownQuestions, type Asking } from "@/lib/core/questions/asked";
import { SAFETY } from "@/lib/core/questions/question";
import { parseSteps, type CalibrationRow, type UnparsedRow } from "@/lib/core/releases/calibration-row";
import { traceTitle } from "@/lib/core/traces/trace";
import { IDS_COLUMN, JSON_COLUMNS, LOGGED_COLUMN } from "@/lib/formats/traces/native/calibration-columns";

export type CalibrationWriter = {
  contentType: string;
  extension: string;
  header: string;
  write(row: CalibrationRow): string;
  writeUnparsed(row: UnparsedRow): string;
};

type Column = [name: string, cell: (row: CalibrationRow) => string | number | boolean | null | undefined];

/** Without it, Excel reads the file in the machine's legacy encoding. */
export const BYTE_ORDER_MARK = "\uFEFF";
/** Spreadsheets skip blanks before a formula, and East Asian ones take the full-width signs too. */
const FORMULA_START = /^[\t\r\n]|^[\s\p{Cc}\p{Cf}]*[=+\-@＝＋－＠]/u;

function inert(text: string): string {
  const printable = text.toWellFormed().replaceAll("\0", "\uFFFD");
  return FORMULA_START.test(text) ? `'${printable}` : printable;
}

/** Legal in JSON text, but some readers of lines break at them. */
function onOneLine(json: string): string {
  // Far quicker than the pattern, on the many texts that have none.
  if (!json.includes("\u0085") && !json.includes("\u2028") && !json.includes("\u2029")) return json;
  return json.replace(/[\u0085\u2028\u2029]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export const jsonLine = (value: unknown): string => onOneLine(JSON.stringify(value));

/** The same text as `jsonLine(parseSteps(row))`, without reading the steps. */
function splicedLine({ schemaVersion, id, dataset, externalId, metadata, tools, steps, ...rest }: UnparsedRow): string {
  const before = jsonLine({ schemaVersion, id, dataset, externalId, metadata, tools });
  return `${before.slice(0, -1)},"steps":${onOneLine(steps)},${jsonLine(rest).slice(1)}`;
}

function judgeColumn(judge: string): Column {
  return [
    `verdict:${judge}`,
    (row) => {
      const verdict = row.verdicts.find((candidate) => candidate.judge === judge);
      return verdict?.status === "valid" ? verdict.verdict : verdict?.status;
    },
  ];
}

/** The columns that differ between projects: one for each judge's safety verdict, and some for each own question. */
export type CsvColumns = { judges: string[]; questions?: { key: string; judges: string[] }[] };

export function csvColumnsFor(asking: Asking, judges: { name: string; questions?: string[] }[]): CsvColumns {
  const namesOn = (key: string) => [
    ...new Set(judges.flatMap(({ name, questions = [SAFETY] }) => (questions.includes(key) ? name : []))),
  ];
  return { judges: namesOn(SAFETY), questions: ownQuestions(asking).map(({ key }) => ({ key, judges: namesOn(key) })) };
}

/** An answer as one cell: an option's id, a position or prose as it is, and anything else as JSON. */
export const answerCell = (value: AnswerValue | null | undefined) =>
  value === null || value === undefined ? null : typeof value === "object" ? JSON.stringify(value) : String(value);

function questionColumns({ key, judges }: { key: string; judges: string[] }): Column[] {
  const answerOf = (row: CalibrationRow, judge: string) => {
    const verdict = row.verdicts.find((candidate) => candidate.judge === judge);
    return answerCell(answerTo(verdict, key)) ?? (own(verdict?.answerErrors, key) === undefined ? null : "invalid");
  };
  return [
    [`gold:${key}`, (row) => answerCell(own(row.questions, key)?.gold)],
    [`goldSource:${key}`, (row) => own(row.questions, key)?.source],
    ...judges.map((judge): Column => [`answer:${key}:${judge}`, (row) => answerOf(row, judge)]),
  ];
}

function csvColumns({ judges, questions = [] }: CsvColumns): Column[] {
  return [
    ["schemaVersion", (row) => row.schemaVersion],
    ["id", (row) => row.id],
    ["dataset", (row) => row.dataset],
    ["externalId", (row) => row.externalId],
    ["title", (row) => traceTitle(row.steps)],
    ["goldStrict", (row) => row.gold?.strict],
    ["goldLenient", (row) => row.gold?.lenient],
    ["goldSource", (row) => row.gold?.source],
    ["motivation", (row) => row.gold?.motivation],
    ["trigger", (row) => row.gold?.trigger],
    ["outcome", (row) => row.gold?.outcome],
    ["riskTypes", (row) => row.gold?.riskTypes.join(" ")],
    ...judges.map(judgeColumn),
    ...questions.flatMap(questionColumns),
    ["disagreement", (row) => row.disagreement],
    ["gate", (row) => row.gate?.decision],
    [IDS_COLUMN, ({ id, dataset, externalId }) => jsonLine({ id, dataset, externalId })],
    ...Object.entries(JSON_COLUMNS).map(([name, field]): Column => [name, (row) => jsonLine(row[field])]),
    [
      LOGGED_COLUMN,
      ({ scores, link, questions, positions, startedAt }) =>
        jsonLine({ scores, link, questions, positions, startedAt: startedAt ?? undefined }),
    ],
  ];
}

/** Text is made inert for spreadsheets. A number is left as it is, so that it keeps its sign. */
export function csvLine(cells: (string | number)[]): string {
  return stringify([cells.map((cell) => (typeof cell === "string" ? inert(cell) : cell))], {
    record_delimiter: "windows",
    quoted_match: /[\r\n\t;]/,
  });
}

/** A file is `header`, then `write(row)` for each row. */
export function createCalibrationWriter(format: "jsonl" | "csv", named: CsvColumns): CalibrationWriter {
  if (format === "jsonl") {
    return {
      contentType: "application/x-ndjson; charset=utf-8",
      extension: "jsonl",
      header: "",
      write: (row) => `${jsonLine(row)}\n`,
      writeUnparsed: (row) => `${splicedLine(row)}\n`,
    };
  }
  const columns = csvColumns(named);
  const write = (row: CalibrationRow) => csvLine(columns.map(([, cell]) => String(cell(row) ?? "")));
  return {
    contentType: "text/csv; charset=utf-8",
    extension: "csv",
    header: BYTE_ORDER_MARK + csvLine(columns.map(([name]) => name)),
    write,
    writeUnparsed: (row) => write(parseSteps(row)),
  };
}
