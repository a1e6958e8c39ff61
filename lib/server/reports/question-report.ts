import { z } from "zod";
import { questionReportQuerySchema, type QuestionReport } from "@/lib/core/contracts/question-report";
import { answerValueSchema } from "@/lib/core/questions/answers";
import { questionOf } from "@/lib/core/questions/asked";
import { scoreAgreement, scoreAnswers, type AnswerCell } from "@/lib/core/stats/question-scores";
import { db } from "@/lib/platform/db";
import { queryRows, sql } from "@/lib/platform/db/sql";
import { summaryValue, valueColumn } from "@/lib/server/shared/answer-columns";
import { loadRatings } from "@/lib/server/shared/filters/label-answers";
import { describeJudge, type JudgeRow } from "@/lib/server/shared/judges/versions";
import { measureGold } from "./get-report";
import { reportPart, type Scope } from "./scope";
import { countVerdicts } from "./verdict-counts";

const cellRow = z.object({
  cell: z.object({
    gold: answerValueSchema,
    answer: answerValueSchema.nullable(),
    count: z.number(),
    task: z.string().nullable(),
  }),
});

async function loadCells({ where, subject, task }: Scope, judge: JudgeRow): Promise<AnswerCell[]> {
  const gold = summaryValue("measured", subject);
  const rows = await queryRows(
    db(),
    cellRow,
    sql`
      SELECT to_json(counted) AS cell FROM (
        SELECT ${gold} AS gold, ${valueColumn(subject)} AS answer, count(*) AS count, ${task} AS task
        FROM "Trace" t LEFT JOIN "Verdict" v ON v."traceKey" = t.key AND v."judgeId" = ${judge.id}
        WHERE ${where} AND ${gold} IS NOT NULL GROUP BY 1, 2, 4 ORDER BY 1, 2) counted`,
  );
  return rows.map(({ cell }) => cell);
}

async function measureQuestion(scope: Scope): Promise<QuestionReport> {
  const question = questionOf(scope.subject);
  const countsOf = await countVerdicts(scope);
  const judges = [];
  for (const judge of scope.judges)
    judges.push({
      ...describeJudge(judge),
      ...scoreAnswers(question, await loadCells(scope, judge)),
      overall: countsOf(judge).overall,
    });
  const rated = await loadRatings(scope.where, scope.subject);
  const agreement = scoreAgreement(
    question,
    rated.map(({ ratings }) => ratings.map(({ value }) => value)),
  );
  return { question, ...(await measureGold(scope)), judges, agreement };
}

export const getQuestionReport = reportPart(
  questionReportQuerySchema.transform((query) => ({ ...query, standard: "strict" as const })),
  measureQuestion,
  { needsFindings: false },
);
