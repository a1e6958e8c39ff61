import type { AnswerSummary } from "@/lib/core/gold/answer-summary";
import { ownQuestions, type Subject } from "@/lib/core/questions/asked";
import type { Question } from "@/lib/core/questions/question";
import type { Standard } from "@/lib/core/questions/standard";
import { join, raw, sql, type Sql } from "@/lib/platform/db/sql";
import type { Project } from "@/lib/platform/generated/client";
import { askingOf } from "@/lib/server/shared/records/asking";

// A question's answers in SQL. The pair has columns of its own and every other question an entry in `answers`; nothing
// outside this file needs to know. A "flag" is an answer in the pair's terms, where 'unsafe' means that it is a finding.

const pairColumn = (standard: Standard, alias: string) =>
  raw(`${alias}.${standard === "strict" ? "strict" : "lenient"}`);

/** What `flagOf` gives for a JSON value. */
function flagColumn({ type, flagged }: Question, value: Sql): Sql {
  const chosen = type === "per_step" ? sql`jsonb_path_query_array(${value}, '$.*')` : value;
  const isFinding =
    type === "step" ? sql`jsonb_typeof(${value}) = 'number'` : sql`jsonb_exists_any(${chosen}, ${flagged}::text[])`;
  return sql`(CASE WHEN ${isFinding} THEN 'unsafe'
    WHEN ${value} IN ('"unsure"', '{}') OR jsonb_exists(${chosen}, 'unsure') THEN 'unsure'
    WHEN ${value} IS NOT NULL THEN 'safe' END)`;
}

/** The answer of a verdict, label, ruling or reference, as JSON. */
export const valueColumn = (subject: Subject, alias = "v") =>
  typeof subject === "string"
    ? sql`to_jsonb(${pairColumn(subject, alias)}::text)`
    : sql`(${raw(alias)}.answers -> ${subject.key}::text)`;

/** The same as a flag. */
export const answerColumn = (subject: Subject, alias = "v") =>
  typeof subject === "string"
    ? sql`${pairColumn(subject, alias)}::text`
    : flagColumn(subject, valueColumn(subject, alias));

/** The number that the verdict `v`'s answer was made from. */
export const answerScoreColumn = (key: string) => sql`(v.answers -> ${`${key}:score`}::text)::float8`;

const entry = ({ key }: Question, field: keyof AnswerSummary) =>
  sql`(t.answers -> ${key}::text -> ${raw(`'${field}'`)})`;
const entryText = (question: Question, field: keyof AnswerSummary) => sql`(${entry(question, field)} #>> '{}')`;

/** A column of the trace `t`'s summary. `gold` is a flag or else a state, and `measured` is a flag. */
export function summaryColumn(name: "gold" | "measured" | "basis" | "disagreement" | "source", subject: Subject): Sql {
  if (typeof subject === "string")
    return raw(name === "source" ? `t."goldSource"` : `t."${name}${subject === "strict" ? "Strict" : "Lenient"}"`);
  if (name === "measured") return flagColumn(subject, entry(subject, name));
  if (name === "gold")
    return sql`COALESCE(${flagColumn(subject, entry(subject, name))}, ${entryText(subject, "state")}, 'none')`;
  return name === "disagreement" ? sql`COALESCE(${entryText(subject, name)}, 'none')` : entryText(subject, name);
}

/** The trace `t`'s gold, or what its judges are measured against, as JSON. Null where it has none. */
export function summaryValue(name: "gold" | "measured", subject: Subject): Sql {
  if (typeof subject !== "string") return entry(subject, name);
  const column = summaryColumn(name, subject);
  return sql`(CASE WHEN ${column} IN ('safe', 'unsafe') THEN to_jsonb(${column}) END)`;
}

/** A JSON answer is this option or position, or names it among others. */
export const namesOption = (value: Sql, option: string) =>
  sql`(${value} #>> '{}' = ${option} OR CASE jsonb_typeof(${value}) WHEN 'array' THEN jsonb_exists(${value}, ${option})
    WHEN 'object' THEN jsonb_exists(jsonb_path_query_array(${value}, '$.*'), ${option}) ELSE false END)`;

/** Some own question of the trace `t` is in this state. */
export function hasOwnInState(project: Pick<Project, "questions">, state: "settled" | "disputed"): Sql {
  const tests = ownQuestions(askingOf(project)).map((question) => sql`${entryText(question, "state")} = ${state}`);
  return tests.length > 0 ? sql`(${join(tests, " OR ")}) IS TRUE` : sql`false`;
}

/** The trace `t` has gold for safety, or for one of the project's own questions. */
export const hasGold = (project: Pick<Project, "questions">) =>
  sql`(t."goldSource" IS NOT NULL OR ${hasOwnInState(project, "settled")})`;
