import { AppError } from "@/lib/core/errors";
import { chosenIn } from "@/lib/core/questions/answers";
import { questionOf, type Subject, keyOf } from "@/lib/core/questions/asked";
import { readAnswerValue } from "@/lib/core/questions/read-answer";
import type { Sql } from "@/lib/platform/db/sql";
import { namesOption, summaryValue, valueColumn } from "@/lib/server/shared/answer-columns";
import { findJudge, type JudgeRow } from "@/lib/server/shared/judges/versions";
import { resolveSubject } from "@/lib/server/shared/records/asking";
import type { ResolvedFilter } from "./resolved-filter";
import { hasVerdict, listOf } from "./verdict-terms";

function splitTerm(name: string, term: string, form: string): [string, string] {
  const [, left, right] = /^(.+?)=(.+)$/s.exec(term) ?? [];
  if (left === undefined || right === undefined) throw new AppError("invalid", `${name}: "${term}" is not ${form}.`);
  return [left, right];
}

function optionOf(subject: Subject, name: string): string {
  const question = questionOf(subject);
  const value = readAnswerValue({ ...question, type: question.type === "per_step" ? "choice" : question.type }, name);
  const [option] = value === undefined ? [] : chosenIn(value);
  if (option === undefined)
    throw new AppError("invalid", `"${name}" is not an answer to the question "${keyOf(subject)}".`);
  return option;
}

/** The filter parameters that name a question's options. */
export async function answerTerms(projectId: number, filter: ResolvedFilter, versions: JudgeRow[]): Promise<Sql[]> {
  const { subject, standard, against } = filter;
  const terms = against ? [namesOption(summaryValue("measured", subject), optionOf(subject, against))] : [];
  for (const term of listOf(filter.answer)) {
    const [question, name] = splitTerm("answer", term, "KEY=OPTION");
    const asked = await resolveSubject(projectId, { standard, question });
    terms.push(namesOption(summaryValue("gold", asked), optionOf(asked, name)));
  }
  for (const term of listOf(filter.said)) {
    const [judge, name] = splitTerm("said", term, "JUDGE=OPTION");
    terms.push(hasVerdict([findJudge(versions, judge)], namesOption(valueColumn(subject), optionOf(subject, name))));
  }
  return terms;
}
