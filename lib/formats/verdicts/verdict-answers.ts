import type { ColumnMapping } from "@/lib/core/contracts/imports";
import { messageOf } from "@/lib/core/errors";
import type { Cutoffs } from "@/lib/core/judging/cutoffs";
import type { Verdict } from "@/lib/core/judging/verdict";
import type { OwnAnswers } from "@/lib/core/judging/verdict-parts";
import { builtInFields } from "@/lib/core/labels/label";
import { own } from "@/lib/core/questions/answers";
import { groupOf } from "@/lib/core/questions/built-in";
import { SAFETY, type Question } from "@/lib/core/questions/question";
import { describeExpected } from "@/lib/core/questions/read-answer";
import { ANSWER_FIELD, answerCells, readAnswerCell } from "@/lib/formats/columns/answer-columns";
import type { Mapping } from "@/lib/formats/columns/plan-columns";
import { isMissing, splitScore } from "@/lib/formats/columns/verdict-cells";
import type { VerdictColumn } from "@/lib/formats/columns/verdict-columns";
import { pickFields, quoted } from "@/lib/formats/io/json/values";
import { sentence } from "@/lib/formats/io/records/records";
import type { Cells } from "@/lib/formats/io/table";

/** A column of numbers beyond 0 and 1 answers a yes or no question only with a threshold. */
export function askForCutoffs(
  mapping: Mapping,
  columns: readonly VerdictColumn[],
  questions: readonly Question[],
  cutoffs: Cutoffs,
): ColumnMapping["questions"] {
  return questions.flatMap(({ key, type }) => {
    const column = columns.find(({ name }) => name === mapping[ANSWER_FIELD + key]);
    const graded = column?.passed.get("graded") ?? 0;
    if (!column || type !== "boolean" || own(cutoffs, key) || graded * 10 <= column.filled) return [];
    const { min, max } = column.numbers;
    const message = `Column ${quoted(column.name)} holds scores from ${min} to ${max}. Say from which score the answer to "${key}" is yes.`;
    return { field: `yesFrom:${key}`, candidates: [], message };
  });
}

function readScoreCell(column: string, cell: unknown): number | undefined {
  const { number } = splitScore(cell);
  if (number !== null || isMissing(cell)) return number ?? undefined;
  throw new Error(`column ${quoted(column)} must hold a score, not ${quoted(cell)}`);
}

/** A cell that fits nothing costs only its own answer. */
export function readVerdictAnswers(
  cells: Cells,
  mapping: Mapping,
  questions: readonly Question[],
  cutoffs: Cutoffs,
  warn: (message: string) => void,
) {
  const read: Required<OwnAnswers> = { answers: {}, answerScores: {}, answerErrors: {} };
  const builtIn: Partial<Verdict> = {};
  for (const { question, column, cell } of answerCells(cells, mapping, questions)) {
    const { key } = question;
    const isBuiltIn = groupOf(key) === SAFETY;
    try {
      const score = own(cutoffs, key) && readScoreCell(column, cell);
      const value = own(cutoffs, key) ? undefined : readAnswerCell(question, column, cell);
      if (score !== undefined) read.answerScores[key] = score;
      else if (value !== undefined && isBuiltIn)
        Object.assign(
          builtIn,
          pickFields(builtInFields(key, value), (_, set) => set !== null),
        );
      else if (value !== undefined) read.answers[key] = value;
      else if (!isBuiltIn) read.answerErrors[key] = "The answer is empty.";
    } catch (error) {
      if (isBuiltIn)
        warn(`Column ${quoted(column)} does not hold ${describeExpected(question)}. The row is read without it.`);
      else read.answerErrors[key] = sentence(messageOf(error));
    }
  }
  return { ...read, builtIn };
}
