import { z } from "zod";
import { labelsOn } from "@/lib/core/labels/label";
import { answerValueSchema, type AnswerValue } from "@/lib/core/questions/answers";
import type { Subject } from "@/lib/core/questions/asked";
import { keyOf } from "@/lib/core/questions/asked";
import { groupOf } from "@/lib/core/questions/built-in";
import { answerSchema, type Answer } from "@/lib/core/questions/standard";
import { db } from "@/lib/platform/db";
import { labelRow } from "@/lib/platform/db/rows";
import { queryRows, sql, type Sql } from "@/lib/platform/db/sql";
import { answerColumn, valueColumn } from "@/lib/server/shared/answer-columns";
import type { JudgeRow } from "@/lib/server/shared/judges/versions";
import { STANDING_LABELS } from "@/lib/server/shared/records/labels";
import { isRuledOn } from "@/lib/server/shared/records/rulings";

/** `answer` is the flag of `value`. The ratings come in the order in which their makers first labelled the trace. */
export type Rated = { key: number; ratings: { labeller: string; answer: Answer; value: AnswerValue }[] };
export type Change = { key: number; from: Answer; to: Answer };

/** `labeller` is the pseudonym. */
const revisionsRow = z.object({
  key: z.number(),
  revisions: z.array(
    labelRow.pick({ revision: true, withdrawn: true, blind: true, blindTo: true, questions: true }).extend({
      labeller: z.string(),
      answer: answerSchema.nullable(),
      value: answerValueSchema.nullable(),
    }),
  ),
});

function loadRevisions(where: Sql, subject: Subject) {
  return queryRows(
    db(),
    revisionsRow,
    sql`
      SELECT t.key, json_agg(json_build_object('labeller', r.pseudonym, 'revision', l.revision, 'withdrawn', l.withdrawn,
        'blind', l.blind, 'blindTo', l."blindTo", 'questions', l.questions,
        'answer', ${answerColumn(subject, "l")}, 'value', ${valueColumn(subject, "l")}) ORDER BY l.id) AS revisions
      FROM "Trace" t JOIN "Label" l ON l."traceKey" = t.key AND l.trial IS NULL JOIN "Labeller" r ON r.id = l."labellerId"
      WHERE ${where} GROUP BY t.key ORDER BY t.key`,
  );
}

/** The traces that two or more people answered, with one independent answer from each. */
export async function loadRatings(where: Sql, subject: Subject): Promise<Rated[]> {
  const traces = await loadRevisions(sql`${where} AND t."labelCount" > 1`, subject);
  return traces
    .map(({ key, revisions }) => ({
      key,
      ratings: labelsOn(revisions, keyOf(subject)).independent.flatMap(({ labeller, answer, value }) =>
        answer && value !== null ? { labeller, answer, value } : [],
      ),
    }))
    .filter(({ ratings }) => ratings.length > 1);
}

/** The blind labels whose labeller changed the answer after seeing the verdicts. */
export async function loadChanges(where: Sql, subject: Subject): Promise<Change[]> {
  const revised = sql`t.key IN (SELECT "traceKey" FROM "Label" WHERE revision > 1 AND NOT blind)`;
  return (await loadRevisions(sql`${where} AND ${revised}`, subject)).flatMap(({ key, revisions }) => {
    const { blind, current } = labelsOn(revisions, keyOf(subject));
    return blind.flatMap(({ labeller, answer: from }) => {
      const last = current.find((label) => label.labeller === labeller && !label.blind);
      return from && last?.answer && last.answer !== from ? { key, from, to: last.answer } : [];
    });
  });
}

/**
 * A subquery for the labels on the trace `t` that every judge and other labeller with an answer disagrees with, if it
 * has no ruling.
 */
export function suspectLabels(judges: JudgeRow[], subject: Subject): Sql {
  const [own, other] = [answerColumn(subject, "l"), answerColumn(subject, "o")];
  return sql`(
    SELECT l."labellerId", ${own} AS answer, voices.judges, voices.colleagues FROM ${STANDING_LABELS} l, LATERAL (
      SELECT (count(*) FILTER (WHERE judge))::int AS judges, (count(*) FILTER (WHERE NOT judge))::int AS colleagues,
        bool_and(answer NOT IN (${own}, 'unsure')) AS against
      FROM (
        SELECT true AS judge, ${other} AS answer FROM "Verdict" o WHERE o."traceKey" = t.key AND o."judgeId" = ANY(${judges.map(({ id }) => id)}::int[])
        UNION ALL SELECT false, ${other} FROM ${STANDING_LABELS} o WHERE o."labellerId" <> l."labellerId") said
      WHERE answer IS NOT NULL) voices
    WHERE ${own} <> 'unsure' AND voices.against AND voices.judges > 0 AND voices.judges + voices.colleagues > 1
      AND NOT ${isRuledOn(sql`${[groupOf(keyOf(subject))]}::text[]`)})`;
}
