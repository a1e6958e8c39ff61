import { labelBodySchema, type Label, type LabelBody } from "@/lib/core/labels/label";
import { answeredKeys, tidyAnswers } from "@/lib/core/questions/answers";
import { SAFETY } from "@/lib/core/questions/question";
import { labellerRow, labelRow } from "@/lib/platform/db/rows";
import { isAmong, queryRows, sql, type Sql, type SqlClient } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import { toStorableText } from "@/lib/platform/db/text";
import type { Label as LabelRow, Project } from "@/lib/platform/generated/client";
import { hasOwnQuestions, toAnswersColumn } from "./asking";
import { groupByTrace } from "./batches";

export type StoredLabel = { id: number; traceKey: number; userId: string | null; labellerName: string; label: Label };

/** The questions that a label or ruling is taken to deal with, where only its answers are known. */
export function coveredBy(body: LabelBody): string[] {
  const keys = answeredKeys(body);
  return keys.length > 0 ? keys : [SAFETY];
}

export function toLabelColumns(body: LabelBody) {
  return {
    strict: body.strict,
    lenient: body.lenient,
    riskTypes: body.riskTypes.map(toStorableText),
    answers: toAnswersColumn(body),
    questions: coveredBy(body),
    body: JSON.stringify(labelBodySchema.parse({ ...body, answers: tidyAnswers(body.answers) })),
  };
}

export function toLabel(row: LabelRow, pseudonym: string): Label {
  const { revision, withdrawn, blind, rubricVersion, timeSpentMs } = row;
  const body = parseStored(labelBodySchema, row.body);
  return {
    labeller: pseudonym,
    ...body,
    revision,
    withdrawn,
    blind,
    ...(row.blindTo.length > 0 && { blindTo: row.blindTo }),
    ...(row.trial && { trial: row.trial }),
    rubricVersion,
    timeSpentMs,
    createdAt: row.createdAt.toISOString(),
  };
}

const signedLabelRow = labelRow.extend(labellerRow.pick({ userId: true, name: true, pseudonym: true }).shape);

/** Every revision, oldest first, in an order that does not depend on the database that holds them. */
export async function loadLabels(client: SqlClient, keys: number[]): Promise<(key: number) => StoredLabel[]> {
  // OFFSET keeps the planner from seeking every key once for each labeller.
  const rows = await queryRows(
    client,
    signedLabelRow,
    sql`
      SELECT l.*, r."userId", r.name, r.pseudonym FROM (SELECT * FROM "Label" WHERE "traceKey" ${isAmong(keys)} OFFSET 0) l
      JOIN "Labeller" r ON r.id = l."labellerId" ORDER BY l."createdAt", r.pseudonym COLLATE "C", l.revision`,
  );
  return groupByTrace(
    rows.map((row) => ({
      id: row.id,
      traceKey: row.traceKey,
      userId: row.userId,
      labellerName: row.name,
      label: toLabel(row, row.pseudonym),
    })),
  );
}

/** True if this account has a current label on the trace `t`, and one that deals with all these `questions`, if any are named. */
export function labelledBy(userId: string, questions: readonly string[] = []): Sql {
  return sql`COALESCE((
    SELECT NOT l.withdrawn AND l.questions @> ${questions}::text[] FROM "Label" l JOIN "Labeller" r ON r.id = l."labellerId"
    WHERE l."traceKey" = t.key AND r."userId" = ${userId} ORDER BY l.revision DESC LIMIT 1), false)`;
}

/** A subquery for the labels on the trace `t` that count towards gold. */
export const STANDING_LABELS = sql`(
  SELECT * FROM (SELECT DISTINCT ON ("labellerId") * FROM "Label" WHERE "traceKey" = t.key ORDER BY "labellerId", revision DESC) latest
  WHERE NOT withdrawn AND trial IS NULL)`;

/** How many of the trace `t`'s standing labels deal with all the questions in an array. */
export const countLabelsOn = (questions: Sql) =>
  sql`(CASE WHEN t."labelCount" = 0 THEN 0 ELSE (SELECT count(*)::int FROM ${STANDING_LABELS} l WHERE l.questions @> ${questions}) END)`;

/** The same, from the summary where the project has only ever asked one thing. */
export const labelCountFor = (project: Pick<Project, "questions">, questions: readonly string[]) =>
  hasOwnQuestions(project) ? countLabelsOn(sql`${questions}::text[]`) : sql`t."labelCount"`;
