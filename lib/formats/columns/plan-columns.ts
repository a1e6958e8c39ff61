import {
  CLUE_FIELDS,
  splitPair,
  type ColumnMapping,
  type MatchWay,
  type RowMatchQuery,
} from "@/lib/core/contracts/imports";
import { quoted } from "@/lib/formats/io/json/values";
import { sentence } from "@/lib/formats/io/records/records";
import { findColumn } from "@/lib/formats/io/table";
import { ANSWER_FIELD } from "./answer-columns";
import { namesOf, type Guess } from "./columns";
import { chooseWay, guessClueColumn, METADATA_FIELD } from "./row-clues";
import { verdictColumnProblem, type VerdictColumn } from "./verdict-columns";

export type Mapping = ColumnMapping["mapping"];

/** `firstPosition` is the least number in the position's column. */
export type ColumnPlan = ColumnMapping & { firstPosition?: number };

type Rules = {
  /** In the order in which they take their columns. The id goes before them, and the other clues after. */
  fields: readonly string[];
  /** The fields that hold safe or unsafe. */
  answers: readonly string[];
  required: (field: string, soFar: Mapping) => boolean;
  guess: (field: string, free: VerdictColumn[], soFar: Mapping) => Guess | null;
};

const findChosen = (names: string[], choice: string) =>
  findColumn(names, choice) ?? findColumn(names, `data.${choice}`);

function followChoice(field: string, choice: string, names: string[], required: boolean): Guess | null {
  if (choice === "")
    return required ? { candidates: names, message: `The ${field} needs a column. Choose one.` } : null;
  return (
    findChosen(names, choice) ?? {
      candidates: names,
      message: `The file has no column ${quoted(choice)}. Choose another for the ${field.replace(ANSWER_FIELD, "question ")}.`,
    }
  );
}

/** The columns that a query chose, by field: `idField` becomes `id`, and each `match` a metadata field. */
export function chosenColumns(query: RowMatchQuery): Partial<Record<string, string>> {
  const fields = Object.entries(query).flatMap(([name, column]): [string, string][] =>
    name.endsWith("Field") && typeof column === "string" ? [[name.replace(/Field$/, ""), column]] : [],
  );
  const pairs = (query.match ?? [])
    .map(splitPair)
    .map(([key, column]): [string, string] => [METADATA_FIELD + key, column]);
  return Object.fromEntries([...fields, ...pairs]);
}

const isClue = (field: string) =>
  field === "id" || field.startsWith(METADATA_FIELD) || CLUE_FIELDS.some((clue) => clue === field);

/** A reference only tells apart traces that share a request, and an id or a position counts only where rows match by it. */
const isUsed = (field: string, way: MatchWay) =>
  field === "reference" ? way === "request" : (field !== "id" && field !== "position") || field === way;

/** Decides which column each field is read from, and asks where that is in doubt. A chosen "" means no column. */
export function planColumns(
  columns: VerdictColumn[],
  chosen: Partial<Record<string, string>>,
  query: RowMatchQuery,
  rules: Rules,
): ColumnPlan {
  const way = chooseWay({ idField: chosen.id, ...query }, columns);
  const metadata = Object.keys(chosen).filter((field) => field.startsWith(METADATA_FIELD));
  const fields = [...new Set(["id", ...metadata, ...rules.fields, ...CLUE_FIELDS])].filter((field) =>
    isUsed(field, way),
  );
  const required = (field: string, soFar: Mapping) =>
    isClue(field) ? field === way && field !== "position" : rules.required(field, soFar);
  const guess = (field: string, free: VerdictColumn[], soFar: Mapping) =>
    isClue(field) ? guessClueColumn(field, way, free) : rules.guess(field, free, soFar);
  const names = namesOf(columns);
  const taken = new Set(fields.map((field) => chosen[field]).map((choice) => choice && findChosen(names, choice)));
  const plan: ColumnMapping = {
    // The turns of a column that is keyed by position would crowd out the others.
    columns: columns
      .filter(({ name }) => taken.has(name) || !names.includes(/^(.+)\.-?\d+$/.exec(name)?.[1] ?? ""))
      .map(({ name, samples }) => ({ name, samples })),
    mapping: { id: null },
    questions: [],
    notes: [],
    matchBy: way,
  };
  if (way === "metadata" && metadata.length === 0)
    plan.questions.push({
      field: "match",
      candidates: [],
      message: "Choose the columns to match against the traces' metadata.",
    });

  for (const field of fields) {
    const choice = chosen[field];
    const free = columns.filter(({ name }) => !taken.has(name));
    let answer =
      choice === undefined
        ? guess(field, free, plan.mapping)
        : followChoice(field, choice, names, required(field, plan.mapping));
    const column = columns.find(({ name }) => name === answer);
    const problem = rules.answers.includes(field) && column ? verdictColumnProblem(column) : null;
    if (problem) answer = { candidates: names.filter((name) => name !== column?.name), message: sentence(problem) };

    if (answer !== null || !isClue(field)) plan.mapping[field] = typeof answer === "string" ? answer : null;
    if (typeof answer === "string") taken.add(answer);
    else if (answer) plan.questions.push({ field: field.startsWith(METADATA_FIELD) ? "match" : field, ...answer });
  }
  return { ...plan, firstPosition: columns.find(({ name }) => name === plan.mapping.position)?.numbers.min };
}
