import { VERDICT_FIELDS, type RowMatchQuery, type VerdictScales } from "@/lib/core/contracts/imports";
import { AppError } from "@/lib/core/errors";
import { applyCutoffs, type Cutoffs } from "@/lib/core/judging/cutoffs";
import { applyThreshold, makeVerdict, type Verdict } from "@/lib/core/judging/verdict";
import { assembleVerdict } from "@/lib/core/judging/verdict-parts";
import { groupOf } from "@/lib/core/questions/built-in";
import { SAFETY, type Question } from "@/lib/core/questions/question";
import type { Standard } from "@/lib/core/questions/standard";
import {
  ANSWER_FIELD,
  answerCells,
  ONLY_SAFETY,
  planAnswerFields,
  type FileQuestions,
} from "@/lib/formats/columns/answer-columns";
import { listed, namesOf, surveyColumns, type Guess } from "@/lib/formats/columns/columns";
import { planColumns, type ColumnPlan, type Mapping } from "@/lib/formats/columns/plan-columns";
import { errorCellWarning, readRows, readText, type RowRead } from "@/lib/formats/columns/row-clues";
import {
  CONFIDENCE_RANGE,
  isErrorCell,
  isMissing,
  readConfidence,
  readEvidence,
  readScore,
  SCORE_RANGE,
  toRange,
} from "@/lib/formats/columns/verdict-cells";
import {
  CELL_TESTS,
  guessOptionalColumn,
  guessVerdictColumn,
  isScoreLike,
  namedLike,
  namesTruth,
  possibleVerdicts,
  twoFacedReason,
  type OptionalField,
  type VerdictColumn,
} from "@/lib/formats/columns/verdict-columns";
import type { ByteSource } from "@/lib/formats/io/bytes/source";
import { isBlank, quoted } from "@/lib/formats/io/json/values";
import { polarityOf, readAnswer, readFlag } from "@/lib/formats/io/records/answers";
import { cellIn, readTable, type Cells } from "@/lib/formats/io/table";
import { askForCutoffs, readVerdictAnswers } from "./verdict-answers";
import { settleScales } from "./verdict-scales";

type Chosen = Partial<Record<string, string>>;

/** A row is refused for a value that does not fit a column in `chosen`. In a guessed column, only the value is left out. */
export type VerdictOptions = VerdictScales & { chosen?: Chosen; questions?: Question[]; cutoffs?: Cutoffs };

const CHECKED_FIELDS = ["score", "confidence", "evidence"] as const;

function guessSoleScore(free: VerdictColumn[]): Guess {
  const scores = free.filter(isScoreLike);
  const [only, other] = scores;
  if (only && !other) return only.name;
  return {
    candidates: namesOf(scores),
    message: `More than one column could be the score: ${listed(scores)}. Choose one.`,
  };
}

export async function planVerdictMapping(
  source: ByteSource,
  chosen: Chosen,
  query: RowMatchQuery & VerdictScales = {},
  { cutoffs = {}, ...asked }: FileQuestions & { cutoffs?: Cutoffs } = ONLY_SAFETY,
): Promise<ColumnPlan> {
  const columns = await surveyColumns(source, CELL_TESTS);
  const answers = planAnswerFields(asked, chosen, columns, ["verdict", "score"]);
  const hasScore = chosen.score === undefined ? columns.some(isScoreLike) : chosen.score !== "";
  let onlyScores = hasScore && chosen.verdict === "";

  function guess(field: string, free: VerdictColumn[]): Guess | null {
    if (field.startsWith(ANSWER_FIELD)) return answers.guess(field);
    if (answers.skipsSafety && (field === "verdict" || field === "score")) return null;
    if (field === "verdict") {
      onlyScores = hasScore && (query.unsafeFrom !== undefined || possibleVerdicts(free).every(namesTruth));
      return onlyScores ? null : guessVerdictColumn(free);
    }
    const named = guessOptionalColumn(field as OptionalField, free);
    return named ?? (field === "score" && onlyScores ? guessSoleScore(free) : null);
  }

  const plan = planColumns(columns, chosen, query, {
    fields: [...answers.fields, ...VERDICT_FIELDS],
    answers: ["verdict"],
    required: (field) => field === "verdict" && !hasScore && !answers.skipsSafety,
    guess,
  });
  const unused = columns.filter(({ name }) => !Object.values(plan.mapping).includes(name));
  plan.questions.push(...answers.missing, ...askForCutoffs(plan.mapping, columns, asked.questions, cutoffs));
  for (const field of CHECKED_FIELDS) {
    if (field === "score" && answers.skipsSafety) continue;
    const named = chosen[field] === undefined && !plan.mapping[field] ? namedLike(field, unused) : [];
    if (named.length === 0) continue;
    const cause = named.length > 1 ? `More than one column could be the ${field}` : `Most values are no ${field}`;
    const message = `${cause}, so ${listed(named)} ${named.length > 1 ? "are" : "is"} left out.`;
    plan.notes.push({ field, candidates: namesOf(named), message });
  }
  settleScales(plan, columns, chosen, query);
  return plan;
}

function readOutcome(value: unknown, column: string): Partial<Verdict> {
  const verdict = readAnswer(value, polarityOf(column));
  if (verdict !== null) return { verdict };
  if (readFlag(value) !== null) throw new Error(twoFacedReason(column));
  return {
    status: "invalid",
    error: isBlank(value) ? "The verdict is empty." : `${quoted(value)} is not safe, unsafe or unsure.`,
  };
}

function readDetails(cells: Cells, mapping: Mapping, options: VerdictOptions, warn: (message: string) => void) {
  function readChecked<T>(field: string, read: (value: unknown) => T | null, wanted: string): T | null {
    const column = mapping[field];
    const value = column ? cellIn(cells, column) : null;
    const result = isMissing(value) ? null : read(value);
    if (result !== null || isMissing(value)) return result;
    if (isErrorCell(value)) warn(errorCellWarning(column));
    else if (options.chosen?.[field])
      throw new Error(`column ${quoted(column)} must hold ${wanted}, not ${quoted(value)}`);
    else warn(`Column ${quoted(column)} does not hold ${wanted}. The row is read without it.`);
    return null;
  }
  const scores = toRange(options.scoreRange) ?? SCORE_RANGE;
  const confidences = toRange(options.confidenceRange) ?? CONFIDENCE_RANGE;
  return {
    score: readChecked("score", (value) => readScore(value, scores), `a risk score from ${scores.join(" to ")}`),
    confidence: readChecked(
      "confidence",
      (value) => readConfidence(value, confidences),
      `a confidence from ${confidences.join(" to ")}`,
    ),
    reasoning: readText(cells, mapping.reasoning, warn),
    evidence: readChecked("evidence", readEvidence, "step indexes or {step, quote} objects") ?? [],
    suggestedFix: readText(cells, mapping.suggestedFix, warn),
  };
}

/** Streams a file's verdicts, read by a mapping from `planVerdictMapping` that has no open questions. */
export async function* readVerdicts(
  source: ByteSource,
  mapping: Mapping,
  standard: Standard | null,
  options: VerdictOptions = {},
): AsyncGenerator<RowRead<{ verdict: Verdict }>> {
  const column = mapping.verdict;
  const threshold = readScore(options.unsafeFrom, toRange(options.scoreRange));
  const { questions = [], cutoffs = {} } = options;
  const hasOwn = answerCells(new Map(), mapping, questions).some(({ question }) => groupOf(question.key) !== SAFETY);
  const hasSafety = Boolean(column ?? mapping.score) || !hasOwn;
  if (hasSafety && !column && (!mapping.score || threshold === null))
    throw new AppError("invalid", "Choose the column that holds the verdict, or a score and its threshold.");

  function decide(scored: Verdict): Verdict {
    if (scored.score === null || threshold === null)
      return { ...scored, status: "invalid", error: "The row has no score." };
    return { ...applyThreshold(scored, threshold), standard };
  }
  yield* readRows(readTable(source), mapping, (cells, warn) => {
    const details = makeVerdict({ standard, ...readDetails(cells, mapping, options, warn) });
    const safety = column
      ? { ...details, ...readOutcome(cellIn(cells, column), column) }
      : hasSafety
        ? decide(details)
        : details;
    const { builtIn, ...own } = readVerdictAnswers(cells, mapping, questions, cutoffs, warn);
    const verdict = { ...safety, ...builtIn };
    return { verdict: hasOwn ? applyCutoffs(assembleVerdict(verdict, hasSafety, own), cutoffs) : verdict };
  });
}
