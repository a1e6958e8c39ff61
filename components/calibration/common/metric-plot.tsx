import type { Measured } from "@/components/charts/figure";
import { IntervalPlot } from "@/components/charts/interval-plot";
import { useSideWords, useTracesHref } from "@/components/charts/links";
import type { Metric } from "@/lib/core/contracts/report";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { METRIC_WORDS } from "./words";

type Filter = Partial<TraceFilter>;

/**
 * The filter for the traces in a metric's denominator. For metrics of the whole matrix, it selects the judge's
 * mistakes.
 */
export function tracesBehind(metric: Metric, judge: string): Filter {
  const sort = `judge:${judge}`;
  switch (metric) {
    case "precision":
      return { verdict: `${judge}:unsafe`, measured: "any" };
    case "recall":
    case "coverageUnsafe":
    case "endToEndRecall":
      return { measured: "unsafe", sort };
    case "specificity":
    case "coverageSafe":
      return { measured: "safe", sort };
    case "coverage":
    case "correctDecisionYield":
      return { measured: "any", sort };
    case "f1":
    case "mcc":
    case "accuracy":
      return { wrong: judge };
  }
}

type MetricPlotProps = {
  judge: string;
  metrics: readonly Metric[];
  figureOf: (metric: Metric) => Measured;
  /** A filter that is added to every link. */
  within?: Filter;
};

export function MetricPlot({ judge, metrics, figureOf, within }: MetricPlotProps) {
  const hrefOf = useTracesHref();
  const inWords = useSideWords();
  const rows = metrics.map((metric) => {
    const { name, meaning, reason } = METRIC_WORDS[metric];
    const figure = figureOf(metric);
    const href = figure.value === null ? undefined : hrefOf({ ...tracesBehind(metric, judge), ...within });
    return { ...figure, label: name, hint: inWords(meaning), reason: inWords(reason), href, strong: metric === "f1" };
  });
  // MCC can fall below zero.
  const least = Math.min(0, ...rows.map(({ value, interval }) => Math.min(interval?.lower ?? 0, value ?? 0)));
  return <IntervalPlot label={`Figures of ${judge}`} rows={rows} domain={[Math.floor(least * 4) / 4, 1]} />;
}
