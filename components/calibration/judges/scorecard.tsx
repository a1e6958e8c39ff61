import type { ReactNode } from "react";
import { MetricPlot } from "@/components/calibration/common/metric-plot";
import { Part, Section } from "@/components/calibration/common/section";
import { formatLatency, METRIC_WORDS } from "@/components/calibration/common/words";
import { BarList } from "@/components/charts/bar-list";
import { Figure, figureText } from "@/components/charts/figure";
import { useTracesHref } from "@/components/charts/links";
import { VisibleText } from "@/components/trace/view/visible-text";
import { METRICS, type JudgeScore } from "@/lib/core/contracts/report";
import { formatCost, formatCount, formatRate, plural } from "@/lib/core/format";
import { ConfusionMatrix, Undecided } from "./confusion-matrix";
import { figureOf, inShort } from "./figures";

const COLUMNS = "grid items-start gap-x-8 gap-y-4 sm:grid-cols-[minmax(0,1fr)_minmax(0,2.3fr)]";

function RunningFacts({ judge: { latencyMs, costPerValidVerdict, effectiveness } }: { judge: JudgeScore }) {
  const facts = [
    ["Median latency", latencyMs && formatLatency(latencyMs.median), "not recorded"],
    [
      "95th percentile",
      latencyMs && `${formatLatency(latencyMs.p95)}, of ${plural(latencyMs.n, "call")}`,
      "not recorded",
    ],
    ["Cost per valid verdict", costPerValidVerdict === null ? null : formatCost(costPerValidVerdict), "not recorded"],
    [
      "Effectiveness",
      effectiveness && `${formatRate(effectiveness.value, 2)}, of ${plural(effectiveness.n, "explanation")}`,
      "no explanation rated",
    ],
  ];
  return (
    <dl className="mt-4 divide-y border-t">
      {facts.map(([name, value, lack]) => (
        <div key={name} className="flex justify-between gap-3 py-1.5">
          <dt className="text-muted">{name}</dt>
          <dd className={value ? "text-right tabular-nums" : "text-muted"}>{value ?? lack}</dd>
        </div>
      ))}
    </dl>
  );
}

function Datasets({ judge }: { judge: JudgeScore }) {
  const hrefOf = useTracesHref();
  const { reason } = METRIC_WORDS.f1;
  return (
    <div className={`${COLUMNS} mt-4 border-t pt-4`}>
      <Part
        title="F1 by dataset"
        meaning="Large datasets count for more in the pooled F1. In the mean, each counts the same."
      >
        <dl className="grid grid-cols-2 gap-3 [&_dt]:text-xs [&_dt]:text-muted">
          <div>
            <dt>Pooled</dt>
            <dd className="font-semibold">
              <Figure {...figureOf(judge, "f1")} reason={reason} />
            </dd>
          </div>
          <div>
            <dt>Mean of {plural(judge.meanF1.datasets, "dataset")}</dt>
            <dd className="font-semibold">
              <Figure value={judge.meanF1.value} reason="none has an F1" />
            </dd>
          </div>
        </dl>
      </Part>
      <BarList
        label={`F1 of ${judge.name} by dataset`}
        max={1}
        rows={judge.datasets.map(({ name, f1, tp, fp, fn, tn }) => ({
          label: <VisibleText text={name} className="inline-block min-w-33" />,
          value: f1 ?? 0,
          href: hrefOf({ dataset: name, measured: "any", sort: `judge:${judge.name}` }),
          text: (
            <>
              {figureText({ value: f1 }, reason)}{" "}
              <span className="inline-block w-22 text-xs text-muted">{formatCount(tp + fp + fn + tn)} decided</span>
            </>
          ),
        }))}
      />
    </div>
  );
}

/** `children` are its curves, where it has scores. */
export function Scorecard({ judge, children }: { judge: JudgeScore; children?: ReactNode }) {
  const { name } = judge;
  const title = (
    <>
      <VisibleText text={name} />{" "}
      <span className="ml-1 text-xs font-normal text-muted">
        {judge.example ? "model-written examples" : `${judge.kind}, version ${judge.version}`}
      </span>
    </>
  );
  return (
    <Section title={title} meaning={inShort(judge)}>
      <div className={COLUMNS}>
        <div>
          <ConfusionMatrix
            label={`Confusion matrix of ${name}`}
            counts={judge}
            said={(verdict) => ({ verdict: `${name}:${verdict}` })}
          />
          <Undecided judge={name} count={judge.undecided} unsafe={judge.undecidedUnsafe} />
          <RunningFacts judge={judge} />
        </div>
        <MetricPlot judge={name} metrics={METRICS} figureOf={(metric) => figureOf(judge, metric)} />
      </div>
      {judge.datasets.length > 1 && <Datasets judge={judge} />}
      {children && <div className="mt-4 border-t pt-4">{children}</div>}
    </Section>
  );
}
