import type { Api } from "@/lib/client/types";
import type { FullReportQuery } from "@/lib/core/contracts/calibration";
import { formatRate, plural } from "@/lib/core/format";
import { BASIS_NAMES } from "@/lib/core/gold/basis-names";
import { BASES } from "@/lib/core/gold/gold";
import { agreementFigures, figuresFor } from "@/lib/core/contracts/question-figures";
import { hasFindings } from "@/lib/core/questions/question";
import type { Interval } from "@/lib/core/stats/wilson";
import { block, oneLine, rest, table, traceLine, warn } from "./lines";

/** A question's own report, with the parts that count findings if it has flagged options. */
export async function loadQuestionReport(api: Api, project: string, query: FullReportQuery & { question: string }) {
  const { question, dataset, margin, a, b } = query;
  const report = await api.getQuestionReport(project, { question, dataset });
  if (!hasFindings(report.question)) return { ...report, estimates: [], comparisons: [], people: null };
  return {
    ...report,
    estimates: await api.getEstimates(project, { question, margin }),
    comparisons: a && b ? [await api.compareJudges(project, { question, dataset, a, b })] : [],
    people: await api.getPeopleReport(project, { question, dataset }),
  };
}

const range = (interval: Interval | null) =>
  interval ? ` (${formatRate(interval.lower)} to ${formatRate(interval.upper)})` : "";

export function describeQuestionReport(report: Awaited<ReturnType<typeof loadQuestionReport>>): string {
  const { question, traces, basis, warnings, judges, agreement, estimates, comparisons, people } = report;
  const against = BASES.filter((name) => basis[name] > 0).map((name) => `${BASIS_NAMES[name]} on ${basis[name]}`);
  const figures = figuresFor(question);
  return [
    `${question.key}: ${question.text}`,
    `${plural(traces.total, "trace")}; ${traces.labelled} labelled; judges disagree on ${traces.disputed}.`,
    `Measured against ${against.join(", ") || "nothing: there is no gold yet"}.`,
    ...warn(warnings),
    ...block(
      "Judges",
      table(
        ["Judge", "n", ...figures.map(({ name }) => name)],
        judges.map((judge) => [judge.name, judge.n, ...figures.map(({ of }) => formatRate(of(judge)))]),
      ),
    ),
    ...block(
      `Labellers, on ${plural(agreement.traces, "trace")} with two or more answers`,
      agreement.n === 0
        ? []
        : agreementFigures(question, agreement).map(({ name, value }) => `${name}: ${formatRate(value, 4)}`),
    ),
    ...block(
      "Share of traces that are flagged",
      estimates.flatMap(({ queue, claim, warnings }) => [
        `${queue.name}: ${claim ? formatRate(claim.unsafeRate.value) + range(claim.unsafeRate.interval) : "no estimate yet"}`,
        ...warn(warnings),
      ]),
    ),
    ...comparisons.flatMap(({ a, b, n, mcnemar: { all } }) =>
      block(`${a} against ${b}, on ${plural(n, "trace")}`, [
        `Only ${a} is right on ${all.onlyA}, and only ${b} on ${all.onlyB}. McNemar's p is ${formatRate(all.p)}.`,
      ]),
    ),
    ...block("Likely label errors", [
      ...(people?.suspects ?? []).map((suspect) => `${traceLine(suspect)}  (${suspect.labeller})`),
      ...rest(people?.suspects.length ?? 0, people?.suspectCount ?? 0),
    ]),
  ]
    .map(oneLine)
    .join("\n");
}
