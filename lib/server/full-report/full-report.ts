import { fullReportQuerySchema, type FullReport } from "@/lib/core/contracts/calibration";
import { AppError } from "@/lib/core/errors";
import { describeCascade } from "@/lib/server/cascade/adopt";
import { fitPlan } from "@/lib/server/cascade/plan";
import { compare, measureMatrix } from "@/lib/server/reports/comparison";
import { measureCurves } from "@/lib/server/reports/curves";
import { measureEstimates } from "@/lib/server/reports/estimates";
import { measureReport } from "@/lib/server/reports/get-report";
import { measureHardness } from "@/lib/server/reports/hardness";
import { measurePeople } from "@/lib/server/reports/people";
import { reportPart, scopeOf } from "@/lib/server/reports/scope";
import { measureSlices } from "@/lib/server/reports/slices";
import { listOf } from "@/lib/server/shared/filters/verdict-terms";

const MOST_PAIRS_COMPARED = 10;

async function mapSequentially<Item, Result>(
  items: Item[],
  measure: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results = [];
  for (const item of items) results.push(await measure(item));
  return results;
}

export const getFullReport = reportPart(fullReportQuerySchema, async (scope, query): Promise<FullReport> => {
  const { a, b, cheap, dataset = null, standard, question } = query;
  if (!a !== !b) throw new AppError("invalid", "A comparison needs both a and b.");
  const whole = await scopeOf(scope.access, { standard, question });
  const report = await measureReport(scope);
  const matrix = await measureMatrix(scope);
  const pairs = a && b ? [{ a, b }] : matrix.pairs.length <= MOST_PAIRS_COMPARED ? matrix.pairs : [];
  return {
    ...report,
    project: scope.access.project,
    dataset,
    createdAt: new Date().toISOString(),
    curves: await mapSequentially(
      report.judges.filter(({ scored }) => scored),
      ({ name }) => measureCurves(scope, { judge: name }),
    ),
    estimates: await measureEstimates(whole, query),
    matrix,
    comparisons: await mapSequentially(pairs, (pair) => compare(scope, pair)),
    people: await measurePeople(scope),
    slices: await mapSequentially([...new Set(["riskType", "steps", "tokens", ...listOf(query.by)])], (by) =>
      measureSlices(scope, { by }),
    ),
    hardness: await measureHardness(scope),
    cascadePlan: cheap ? await fitPlan(whole, { ...query, cheap }) : null,
    cascadeState: await describeCascade(scope.access),
  };
});
