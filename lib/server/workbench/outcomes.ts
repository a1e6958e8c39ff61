import { fsum } from "d3-array";
import { z } from "zod";
import type { PairedChange, WorkbenchScore } from "@/lib/core/contracts/workbench";
import { AppError } from "@/lib/core/errors";
import { traceFilterSchema, type TraceFilter } from "@/lib/core/filters/trace-filter";
import { answerValueSchema, flagOf, isSame, own, turnAnswers, type AnswerValue } from "@/lib/core/questions/answers";
import { findSubject, keyOf, leadSubject, questionOf, type Subject } from "@/lib/core/questions/asked";
import { hasFindings, isMeasured, UNSURE } from "@/lib/core/questions/question";
import { countFlips, pairedChange } from "@/lib/core/stats/paired-change";
import { designEffect, proportionOver, shareWhere } from "@/lib/core/stats/repeated-runs";
import { db } from "@/lib/platform/db";
import { queryRows, sql, type Sql } from "@/lib/platform/db/sql";
import type { Access } from "@/lib/server/shared/access/permissions";
import { summaryValue, valueColumn } from "@/lib/server/shared/answer-columns";
import { compileFilter } from "@/lib/server/shared/filters/compile-filter";
import { requireJudge } from "@/lib/server/shared/judges/configured";
import { answering, type JudgeRow } from "@/lib/server/shared/judges/versions";
import { currentRubric } from "@/lib/server/shared/records/rubric";
import { taskColumn } from "@/lib/server/shared/records/task-column";

/** One version of a judge, and the question that it is held against. */
export type Bench = { access: Access; judge: JudgeRow; subject: Subject; key: string };

export async function openBench(
  access: Access,
  { judge: ref, question }: { judge: string; question?: string },
): Promise<Bench> {
  const judge = await requireJudge(access.project.id, ref);
  const rubric = await currentRubric(db(), access.project.id);
  const subject = question === undefined ? leadSubject(rubric, judge.questions) : findSubject(rubric, question);
  const key = keyOf(subject);
  if (answering([judge], subject).length === 0 || !isMeasured(questionOf(subject)))
    throw new AppError("invalid", `question: the judge "${judge.name}" cannot be measured on "${key}".`);
  return { access, judge, subject, key };
}

/** Selects the traces of a split that judges are measured on, as in a report. */
export const goldFilter = ({ subject }: Bench, split: TraceFilter["split"]): Partial<TraceFilter> => ({
  ...(typeof subject === "string" ? { standard: subject } : { question: subject.key }),
  split,
  measured: "any",
  pair: "none",
});

export async function goldCondition(bench: Bench, split: TraceFilter["split"]): Promise<Sql> {
  return (await compileFilter(bench.access, traceFilterSchema.parse(goldFilter(bench, split)))).where;
}

/** Each turn that has gold must have that answer. An answer to any other question must be the gold itself. */
export function isRight(subject: Subject, gold: AnswerValue, answer: AnswerValue | null | undefined): boolean {
  if (questionOf(subject).type !== "per_step") return isSame(gold, answer ?? undefined);
  return Object.entries(turnAnswers(gold)).every(
    ([turn, id]) => id === UNSURE || own(turnAnswers(answer), turn) === id,
  );
}

const outcomeRow = z.object({
  outcome: z.object({
    key: z.number(),
    gold: answerValueSchema,
    answer: answerValueSchema.nullable(),
    cost: z.number().nullable(),
    task: z.string().nullable(),
  }),
});
export type Outcome = z.infer<typeof outcomeRow>["outcome"] & { right: boolean };

/** What a version said of the traces `t` that it has judged, by key, in the order of their ids. */
export async function loadOutcomes(
  { access, subject }: Bench,
  judge: JudgeRow,
  where: Sql,
): Promise<Map<number, Outcome>> {
  const rows = await queryRows(
    db(),
    outcomeRow,
    sql`
      SELECT json_build_object('key', t.key, 'gold', ${summaryValue("measured", subject)}, 'answer', ${valueColumn(subject)}, 'cost', v.cost,
        'task', ${taskColumn(access.project)}) AS outcome
      FROM "Trace" t JOIN "Verdict" v ON v."traceKey" = t.key AND v."judgeId" = ${judge.id} AND v.status <> 'failed'
      WHERE ${where} ORDER BY t.id`,
  );
  return new Map(
    rows.map(({ outcome }) => [outcome.key, { ...outcome, right: isRight(subject, outcome.gold, outcome.answer) }]),
  );
}

export function scoreOutcomes(subject: Subject, outcomes: Map<number, Outcome>): WorkbenchScore {
  const question = questionOf(subject);
  const all = [...outcomes.values()];
  const isFlagged = (value: AnswerValue | null) => flagOf(question, value) === "unsafe";
  function flaggedWhere(goldIsFlagged: boolean) {
    const among = all.filter(({ gold }) => isFlagged(gold) === goldIsFlagged);
    return hasFindings(question)
      ? { k: among.filter(({ answer }) => isFlagged(answer)).length, n: among.length }
      : null;
  }
  const right = { k: all.filter((outcome) => outcome.right).length, n: all.length };
  return {
    right,
    interval: proportionOver(
      all.map(({ right, task }) => ({ right, task, count: 1 })),
      shareWhere((cell) => cell.right),
    ).interval,
    caught: flaggedWhere(true),
    falseAlarms: flaggedWhere(false),
    cost: all.length > 0 && all.every(({ cost }) => cost !== null) ? fsum(all, ({ cost }) => cost) : null,
  };
}

export function compareOutcomes(before: Map<number, Outcome>, after: Map<number, Outcome>): PairedChange {
  const shared = [...after.values()].filter(({ key }) => before.has(key));
  const pairs = shared.map(({ key, right, task }) => ({ was: before.get(key)?.right === true, right, task, count: 1 }));
  return pairedChange(
    countFlips(pairs.map(({ was, right }) => [was, right])),
    designEffect(pairs, ({ was, right }) => Number(right) - Number(was)),
  );
}
