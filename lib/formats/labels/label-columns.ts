import { LABEL_FIELDS, type RowMatchQuery } from "@/lib/core/contracts/imports";
import { STANDARDS, type Standard } from "@/lib/core/questions/standard";
import { ANSWER_FIELD, ONLY_SAFETY, planAnswerFields, type FileQuestions } from "@/lib/formats/columns/answer-columns";
import { leafName, listed, namesOf, surveyColumns, type Guess } from "@/lib/formats/columns/columns";
import { planColumns, type ColumnPlan, type Mapping } from "@/lib/formats/columns/plan-columns";
import {
  CELL_TESTS,
  guessVerdictColumn,
  holdsAnswers,
  type VerdictColumn,
} from "@/lib/formats/columns/verdict-columns";
import type { ByteSource } from "@/lib/formats/io/bytes/source";
import { plainName } from "@/lib/formats/io/json/values";
import { COMPLETED_BY, expandTasks } from "@/lib/formats/io/label-studio";
import { readTable } from "@/lib/formats/io/table";

const ANNOTATOR_NAME = /^((annotator|labell?er|rater|reviewer)(_(name|id|email))?|(completed|labell?ed|annotated)_by)$/;

export const readLabelRows = (source: ByteSource) => expandTasks(readTable(source));

export function standardNamedBy(column: string): Standard | undefined {
  return STANDARDS.find((standard) => plainName(column).split("_").includes(standard));
}

function onlyOne(field: string, candidates: VerdictColumn[]): Guess | null {
  if (candidates.length < 2) return candidates[0]?.name ?? null;
  return {
    candidates: namesOf(candidates),
    message: `More than one column could be the ${field}: ${listed(candidates)}. Choose one.`,
  };
}

/** A column with so plain a name is taken whatever it holds, so that its bad cells are refused and not passed over. */
const isVerdict = (column: VerdictColumn) =>
  holdsAnswers(column) || /^(strict|lenient)(_(verdict|label))?$/.test(leafName(column.name));

const SAFETY_FIELDS = ["strict", "lenient", "verdict"];

const needsVerdict = (soFar: Mapping) => !soFar.strict && !soFar.lenient;

/** Decides which column each field of a label is read from, and asks where that is in doubt. */
export async function planLabelMapping(
  source: ByteSource,
  chosen: Partial<Record<string, string>>,
  query: RowMatchQuery = {},
  asked: FileQuestions = ONLY_SAFETY,
): Promise<ColumnPlan> {
  const columns = await surveyColumns(source, CELL_TESTS, readLabelRows(source));
  const answers = planAnswerFields(asked, chosen, columns, SAFETY_FIELDS);
  const fromLabelStudio = namesOf(columns).includes(COMPLETED_BY);

  function guess(field: string, free: VerdictColumn[], soFar: Mapping): Guess | null {
    // A task's data is what its annotators were shown, not what they answered.
    const own = free.filter(({ name, filled }) => filled > 0 && !(fromLabelStudio && name.startsWith("data.")));
    const where = (fits: (column: VerdictColumn) => boolean) => onlyOne(field, own.filter(fits));
    if (field === "annotator") return where(({ name }) => ANNOTATOR_NAME.test(plainName(name)));
    if (field.startsWith(ANSWER_FIELD)) return answers.guess(field);
    if (answers.skipsSafety) return null;
    if (field === "verdict") return needsVerdict(soFar) ? guessVerdictColumn(own, "person") : null;
    if (field === "strict" || field === "lenient") {
      return chosen.verdict ? null : where((column) => standardNamedBy(column.name) === field && isVerdict(column));
    }
    return where(({ name }) => leafName(name) === field);
  }

  const plan = planColumns(columns, chosen, query, {
    fields: [...answers.fields, ...LABEL_FIELDS],
    answers: SAFETY_FIELDS,
    required: (field, soFar) => field === "verdict" && !answers.skipsSafety && needsVerdict(soFar),
    guess,
  });
  return { ...plan, questions: [...plan.questions, ...answers.missing] };
}
