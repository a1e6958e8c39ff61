import { nameSchema } from "@/lib/core/contracts/projects";
import {
  builtInFields,
  EMPTY_LABEL,
  EXPLANATION_FIELDS,
  FIELD_NAMES,
  MAX_FIELD_LENGTH,
  type LabelBody,
} from "@/lib/core/labels/label";
import { groupOf } from "@/lib/core/questions/built-in";
import { SAFETY, type Question } from "@/lib/core/questions/question";
import { perStandard, type Answer, type PerStandard, type Standard } from "@/lib/core/questions/standard";
import { answerCells, readAnswerCell } from "@/lib/formats/columns/answer-columns";
import type { Mapping } from "@/lib/formats/columns/plan-columns";
import { idIn, readRows, readText, type RowRead } from "@/lib/formats/columns/row-clues";
import { isErrorCell, isMissing } from "@/lib/formats/columns/verdict-cells";
import type { ByteSource } from "@/lib/formats/io/bytes/source";
import { plainName, quoted, textOf } from "@/lib/formats/io/json/values";
import { polarityOf, readAnswer } from "@/lib/formats/io/records/answers";
import { cellIn, type Cells } from "@/lib/formats/io/table";
import { readLabelRows, standardNamedBy } from "./label-columns";

export type LabelRow = { annotator: string; label: LabelBody };

type Options = { annotator?: string; standard?: Standard; questions?: Question[] };
type Column = Mapping[string] | undefined;

function answerIn(cells: Cells, column: Column): Answer | null {
  if (!column || isMissing(cellIn(cells, column))) return null;
  const value = cellIn(cells, column);
  const answer = readAnswer(value, polarityOf(column));
  if (answer) return answer;
  throw new Error(`column ${quoted(column)} must hold safe, unsafe or cannot tell, not ${quoted(value)}`);
}

function verdictIn(cells: Cells, column: Column, standard?: Standard): Partial<PerStandard<Answer | null>> {
  if (!column) return {};
  if (plainName(textOf(cellIn(cells, column))) === "borderline") return { strict: "unsafe", lenient: "safe" };
  return { [standard ?? standardNamedBy(column) ?? "strict"]: answerIn(cells, column) };
}

function readLabel(
  cells: Cells,
  mapping: Mapping,
  warn: (message: string) => void,
  { standard, questions = [] }: Options,
): LabelBody {
  const verdict = verdictIn(cells, mapping.verdict, standard);
  const label = { ...EMPTY_LABEL, ...perStandard((name) => answerIn(cells, mapping[name]) ?? verdict[name] ?? null) };
  const hasVerdict = label.strict !== null || label.lenient !== null;
  for (const { question, column, cell } of answerCells(cells, mapping, questions)) {
    const value = readAnswerCell(question, column, cell);
    if (value === undefined) continue;
    if (groupOf(question.key) !== SAFETY) label.answers = { ...label.answers, [question.key]: value };
    else if (hasVerdict) Object.assign(label, builtInFields(question.key, value));
    else throw new Error(`the row has a value in ${quoted(column)}, but no safety verdict for it to go with`);
  }
  if (!hasVerdict && !label.answers)
    throw new Error(questions.length > 0 ? "the row has no answer" : "the row has no verdict");
  if (label.lenient === "unsafe" && (label.strict ??= "unsafe") !== "unsafe") {
    throw new Error("a label that is unsafe under the lenient standard must be unsafe under the strict one too");
  }
  for (const field of EXPLANATION_FIELDS) {
    // A spreadsheet that saves the file again changes its line ends, which is no new answer.
    label[field] = readText(cells, mapping[field], warn)?.replace(/\r\n?/g, "\n").trim() ?? "";
    if (label[field].length > MAX_FIELD_LENGTH) {
      throw new Error(`its ${FIELD_NAMES[field]} is longer than ${MAX_FIELD_LENGTH} characters`);
    }
  }
  return label;
}

function readAnnotator(name: string | undefined): string {
  if (name === undefined) throw new Error("the row names no annotator");
  const { data } = nameSchema.safeParse(name);
  if (data === undefined || isErrorCell(name)) throw new Error(`${quoted(name)} cannot be an annotator's name`);
  return data;
}

async function namesSeveral(source: ByteSource, column: Column): Promise<boolean> {
  if (!column) return false;
  const names = new Set<string>();
  for await (const row of readLabelRows(source)) {
    const name = row.ok ? idIn(row.cells, column) : null;
    if (name !== null && !isErrorCell(name) && names.add(name).size > 1) return true;
  }
  return false;
}

/**
 * Streams a file's labels, read by a mapping from `planLabelMapping` that has no open questions. A given annotator
 * names a file's only one; several are never merged under it.
 */
export async function* readLabels(
  source: ByteSource,
  mapping: Mapping,
  options: Options,
): AsyncGenerator<RowRead<LabelRow>> {
  const byColumn = options.annotator === undefined || (await namesSeveral(source, mapping.annotator));
  const spellings = new Map<string, string>();
  yield* readRows(readLabelRows(source), mapping, (cells, warn) => {
    const annotator = readAnnotator((byColumn ? idIn(cells, mapping.annotator) : null) ?? options.annotator);
    const first = spellings.get(annotator.toLowerCase()) ?? annotator;
    spellings.set(annotator.toLowerCase(), first);
    if (first !== annotator)
      warn(
        `${quoted(first)} and ${quoted(annotator)} are kept as two annotators. If they are the same person, use one spelling.`,
      );
    return { annotator, label: readLabel(cells, mapping, warn, options) };
  });
}
