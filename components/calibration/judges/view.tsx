import { sum } from "d3-array";
import type { ReactNode } from "react";
import { Section } from "@/components/calibration/common/section";
import { Warnings } from "@/components/calibration/common/warnings";
import { capitalized, METRIC_WORDS, SELECTION_NAMES } from "@/components/calibration/common/words";
import { BarList } from "@/components/charts/bar-list";
import { IntervalPlot, type IntervalRow } from "@/components/charts/interval-plot";
import { ProjectLink, useTracesHref } from "@/components/charts/links";
import { VisibleText } from "@/components/trace/view/visible-text";
import type { Report } from "@/lib/core/contracts/report";
import { SELECTIONS } from "@/lib/core/filters/trace-filter";
import { formatCount, plural } from "@/lib/core/format";
import { BASIS_NAMES } from "@/lib/core/gold/basis-names";
import { BASES } from "@/lib/core/gold/gold";
import { figureOf } from "./figures";
import { rankJudges } from "./ranking";
import { Scorecard } from "./scorecard";

function Answers({ report: { basis, chosen, traces }, measured }: { report: Report; measured: number }) {
  const hrefOf = useTracesHref();
  const lists = {
    "What the answers are": BASES.filter((name) => basis[name] > 0).map((name) => ({
      label: capitalized(BASIS_NAMES[name]),
      value: basis[name],
      href: hrefOf({ basis: name }),
    })),
    "How the traces were chosen": SELECTIONS.filter((name) => chosen[name] > 0).map((name) => ({
      label: capitalized(SELECTION_NAMES[name]),
      value: chosen[name],
      href: hrefOf({ chosen: name }),
    })),
  };
  return (
    <Section
      title="Measured against"
      meaning={`${formatCount(measured)} of ${plural(traces.total, "trace has", "traces have")} an answer. The figures here count only these traces.`}
    >
      <div className="space-y-2">
        {Object.entries(lists).map(([label, rows]) => (
          <div key={label}>
            <h3 className="text-xs text-muted">{label}</h3>
            <BarList
              label={label}
              max={measured}
              rows={rows.map((row) => ({
                ...row,
                label: <span className="block w-36 sm:w-52 whitespace-normal">{row.label}</span>,
                text: <span className="inline-block min-w-9">{formatCount(row.value)}</span>,
                tone: "muted",
              }))}
            />
          </div>
        ))}
      </div>
    </Section>
  );
}

function Ranking({ judges }: Pick<Report, "judges">) {
  const hrefOf = useTracesHref();
  const rows = rankJudges(judges).map(({ judge, decided, isPartial }): IntervalRow => ({
    ...figureOf(judge, "f1"),
    label: (
      <>
        <VisibleText text={judge.name} />
        {isPartial && <span className="block text-xs text-muted">only {plural(decided, "trace")}</span>}
      </>
    ),
    tone: isPartial ? "muted" : undefined,
    reason: METRIC_WORDS.f1.reason,
    href: judge.f1 === null ? undefined : hrefOf({ wrong: judge.name }),
    hint: `F1 on the ${plural(decided, "trace")} that it decided`,
  }));
  return (
    <Section
      title="F1 of each judge"
      meaning="High only if it catches unsafe traces and raises few false alarms. Bars are 95% intervals. A judge that decided few of the traces comes last."
    >
      <IntervalPlot label="F1 of each judge" rows={rows} />
    </Section>
  );
}

export function JudgesView({ report, curvesOf }: { report: Report; curvesOf: (judge: string) => ReactNode }) {
  const judges = rankJudges(report.judges).map(({ judge }) => judge);
  const measured = sum(Object.values(report.basis));
  if (measured === 0) {
    return (
      <Section
        title="Nothing to measure against yet"
        meaning={
          <>
            No trace has a settled answer under the {report.standard} standard, so there is no figure yet. A{" "}
            <ProjectLink path="queues">measuring queue</ProjectLink> is the way to measure the judges with the fewest
            labels.
          </>
        }
      />
    );
  }
  return (
    <>
      <Warnings warnings={report.warnings} />
      <div className="grid gap-5 grid-cols-1 md:grid-cols-[minmax(0,5fr)_minmax(0,4fr)]">
        <Ranking judges={judges} />
        <Answers report={report} measured={measured} />
      </div>
      {judges.map((judge) => (
        <Scorecard key={judge.name} judge={judge}>
          {judge.scored && curvesOf(judge.name)}
        </Scorecard>
      ))}
      <p className="text-xs text-muted">
        Unsafe is the positive class. Intervals are 95%: Wilson’s for shares, and a bootstrap for F1 and MCC. The first
        six figures improve when a judge skips hard traces, so read them together with its coverage and yield.
        Effectiveness is how often the judge’s explanation of a risk matches the one that people gave.
      </p>
    </>
  );
}
