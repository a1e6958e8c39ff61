import { sum } from "d3-array";
import { z } from "zod";
import { compareQuerySchema, type Comparison, type Matrix } from "@/lib/core/contracts/calibration";
import { reportQuerySchema } from "@/lib/core/contracts/report";
import { answerIn, type Pattern } from "@/lib/core/gold/sampling";
import { definiteSchema } from "@/lib/core/questions/standard";
import { kappaOfCells } from "@/lib/core/stats/agreement";
import { BOOTSTRAP } from "@/lib/core/stats/bootstrap";
import { pairedBootstrap, testPairs } from "@/lib/core/stats/comparison";
import { db } from "@/lib/platform/db";
import { queryRows, sql } from "@/lib/platform/db/sql";
import { patternOf, verdictsDiffer } from "@/lib/server/shared/filters/verdict-terms";
import { answering, describeJudge, findJudge, refOf, type JudgeRow } from "@/lib/server/shared/judges/versions";
import { listed, LISTED, reportPart, type Scope } from "./scope";

const patternCountRow = z.object({
  pattern: z.string(),
  gold: definiteSchema.nullable(),
  count: z.number(),
  task: z.string().nullable(),
});
type Row = z.infer<typeof patternCountRow>;

const total = (cells: readonly { count: number }[]) => sum(cells, ({ count }) => count);

function loadPatterns({ where, measured, subject, task }: Scope, judges: JudgeRow[]): Promise<Row[]> {
  return queryRows(
    db(),
    patternCountRow,
    sql`
      SELECT ${patternOf(judges, subject)} AS pattern, ${measured} AS gold, count(*)::int AS count,
        CASE WHEN ${measured} IS NOT NULL THEN ${task} END AS task
      FROM "Trace" t WHERE ${where} GROUP BY 1, 2, 4`,
  );
}

function decidedByBoth<T extends { pattern: Pattern }>(rows: T[], first = 0, second = 1) {
  return rows.flatMap(({ pattern, ...row }) => {
    const [a, b] = [answerIn(pattern, first), answerIn(pattern, second)];
    return a && b ? { ...row, a, b } : [];
  });
}

const flipRow = z.object({
  key: z.number(),
  id: z.string(),
  title: z.string(),
  pattern: z.string(),
  measured: definiteSchema.nullable(),
});

export async function compare(scope: Scope, { a, b }: { a: string; b: string }): Promise<Comparison> {
  const { where, measured, subject, versions } = scope;
  const judges = [findJudge(versions, a), findJudge(versions, b)] as const;
  const rows = await loadPatterns(scope, [...judges]);
  const decided = decidedByBoth(rows);
  const cells = decided.flatMap(({ gold, ...cell }) => (gold ? { gold, ...cell } : []));
  const flips = await queryRows(
    db(),
    flipRow,
    sql`
      SELECT t.key, t.id, t.title, ${patternOf([...judges], subject)} AS pattern, ${measured} AS measured FROM "Trace" t
      WHERE ${where} AND ${verdictsDiffer(...judges, subject)} ORDER BY ${measured} IS NULL, t.id LIMIT ${LISTED}`,
  );
  return {
    a,
    b,
    n: total(cells),
    leftOut: total(rows.filter(({ gold }) => gold)) - total(cells),
    metrics: pairedBootstrap(cells, ["f1", "precision", "recall", "specificity", "accuracy"]),
    bootstrap: BOOTSTRAP,
    mcnemar: { all: testPairs(cells), unsafe: testPairs(cells.filter(({ gold }) => gold === "unsafe")) },
    flips: decidedByBoth(await listed(scope, flips)),
    flipCount: total(decided.filter((cell) => cell.a !== cell.b)),
  };
}

export async function measureMatrix(scope: Scope): Promise<Matrix> {
  const { judges, versions } = scope;
  const rows = await loadPatterns(scope, judges);
  return {
    versions: answering(
      versions.filter(({ draft }) => !draft),
      scope.subject,
    ).map((judge) => ({
      ...describeJudge(judge),
      current: judge.current,
      ref: refOf(judge),
    })),
    pairs: judges.flatMap((a, first) =>
      judges.flatMap((b, second) => {
        if (second <= first) return [];
        const cells = decidedByBoth(rows, first, second);
        return {
          a: a.name,
          b: b.name,
          n: total(cells),
          differ: total(cells.filter((cell) => cell.a !== cell.b)),
          ...kappaOfCells(cells),
        };
      }),
    ),
  };
}

export const compareJudges = reportPart(compareQuerySchema, compare);
export const getMatrix = reportPart(reportQuerySchema, measureMatrix);
