import type { AnswerValue } from "@/lib/core/questions/answers";
import type { Question } from "@/lib/core/questions/question";
import { describeExpected, readAnswerValue } from "@/lib/core/questions/read-answer";
import { quoted } from "@/lib/formats/io/json/values";
import { cellIn, findColumn, type Cells } from "@/lib/formats/io/table";
import { namesOf } from "./columns";
import type { Mapping } from "./plan-columns";
import { isErrorCell, isMissing } from "./verdict-cells";
import type { VerdictColumn } from "./verdict-columns";

/** In a mapping, begins the name of a field that holds the answers to a question other than strict and lenient. */
export const ANSWER_FIELD = "answer:";

/** The questions that a file of labels or verdicts may answer. `questions` includes the built-in ones that were chosen. */
export type FileQuestions = { questions: Question[]; safety: boolean };

export const ONLY_SAFETY: FileQuestions = { questions: [], safety: true };

const fieldOf = ({ key }: Question) => ANSWER_FIELD + key;

/**
 * Adds the questions' columns to the rules for a file. Where a question's column is chosen, nothing else is guessed to
 * hold answers, since a file of one question's ones and zeros looks like a file of safety verdicts.
 */
export function planAnswerFields(
  { questions, safety }: FileQuestions,
  chosen: Partial<Record<string, string>>,
  columns: readonly VerdictColumn[],
  safetyFields: readonly string[],
) {
  const isChosen = questions.some((question) => chosen[fieldOf(question)]);
  const guess = (field: string) => (isChosen ? null : findColumn(namesOf(columns), field.slice(ANSWER_FIELD.length)));
  const fields = questions.map(fieldOf);
  const hasAnswers = fields.some((field) => chosen[field] ?? guess(field));
  return {
    fields,
    guess,
    /** The file need not hold safety verdicts, and is read for them only where their column is chosen. */
    skipsSafety: (hasAnswers || !safety) && !safetyFields.some((field) => chosen[field]),
    missing:
      hasAnswers || safety || safetyFields.some((field) => chosen[field])
        ? []
        : [{ field: "answer", candidates: [], message: "Choose the column that answers at least one question." }],
  };
}

/** The mapped questions, each with its column and the row's cell. */
export function answerCells(cells: Cells, mapping: Mapping, questions: readonly Question[]) {
  return questions.flatMap((question) => {
    const column = mapping[fieldOf(question)];
    return column ? { question, column, cell: cellIn(cells, column) } : [];
  });
}

/** Undefined where the cell is empty. Throws an Error where it fits no answer. */
export function readAnswerCell(question: Question, column: string, cell: unknown): AnswerValue | undefined {
  const isEmpty = cell === undefined || cell === null || (typeof cell === "string" && cell.trim() === "");
  const value = isEmpty || isErrorCell(cell) ? undefined : readAnswerValue(question, cell);
  if (value !== undefined || isMissing(cell)) return value;
  throw new Error(`column ${quoted(column)} must hold ${describeExpected(question)}, not ${quoted(cell)}`);
}
