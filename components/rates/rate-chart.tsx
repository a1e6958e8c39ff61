import { max, nice } from "d3-array";
import { asPercent, figureText, type Measured } from "@/components/charts/figure";
import { IntervalPlot } from "@/components/charts/interval-plot";
import { TracesLink, useTracesHref } from "@/components/charts/links";
import { NoPlot, Plot } from "@/components/charts/plot";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Notice } from "@/components/ui/notice";
import type { RateGroup, Rates } from "@/lib/core/contracts/rates";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { addDays, PERIOD_DAYS } from "@/lib/core/periods";
import { describeRise } from "@/lib/core/stats/rate-words";
import { filterOfGroup, isPeriod } from "./group-filter";

type RateChartProps = {
  label: string;
  rates: Rates;
  figureOf: (group: RateGroup) => Measured | null | undefined;
  /** Why a group has no such figure. */
  reasonOf: (group: RateGroup) => string;
  /** What, besides its group, selects the traces behind a point. */
  filter?: Partial<TraceFilter>;
  /** The groups to mark. */
  ringed?: string[];
  /** The least that the axis must reach, so that two charts can share a scale. */
  reach?: number;
};

const wholePercent = (share: number) => `${Number((100 * share).toFixed(2))}%`;

/** One figure for each group: along a time axis, or in rows for a metadata field. Each point opens its traces. */
export function RateChart({
  label,
  rates: { by, groups },
  figureOf,
  reasonOf,
  filter,
  ringed,
  reach = 0,
}: RateChartProps) {
  const hrefOf = useTracesHref();
  const all = groups.map((own) => ({
    own,
    figure: figureOf(own) ?? { value: null },
    href: hrefOf({ ...filterOfGroup(by, own.group), ...filter }),
  }));
  const top = Math.min(1, nice(0, max(all, ({ figure }) => Math.max(reach, figure.interval?.upper ?? 0)) || 1, 4)[1]);
  if (!isPeriod(by)) {
    const rows = all.map(({ own, figure, href }) => ({
      ...figure,
      href,
      label: <VisibleText text={own.group} />,
      reason: reasonOf(own),
    }));
    return <IntervalPlot {...{ label, rows }} domain={[0, top]} format={asPercent} tickFormat={wholePercent} />;
  }

  const first = groups[0]?.group ?? "";
  const placeOf = ({ group }: RateGroup) =>
    (Date.parse(group) - Date.parse(first)) / (addDays(first, PERIOD_DAYS[by]).getTime() - Date.parse(first));
  const dots = all.flatMap(({ own, figure, href }) =>
    figure.value === null
      ? []
      : {
          x: placeOf(own),
          y: figure.value,
          whisker: figure.interval,
          ringed: ringed?.includes(own.group),
          href,
          title: `${by === "week" ? "Week of " : ""}${own.group}: ${figureText(figure, undefined, asPercent)}`,
        },
  );
  const last = groups.at(-1);
  if (dots.length === 0) return <NoPlot>There is nothing to show yet{last && `: ${reasonOf(last)}`}.</NoPlot>;
  const dateAt = (place: number) =>
    addDays(first, place * PERIOD_DAYS[by]).toLocaleDateString("en-GB", {
      day: "numeric",
      month: "short",
      timeZone: "UTC",
    });
  const years = [...new Set([first, last?.group].map((day) => day?.slice(0, 4)))].join(" to ");
  return (
    <Plot
      {...{ label, dots }}
      line={dots}
      x={{
        title: `${by === "week" ? "Week beginning" : "Day"}, ${years}`,
        domain: [0, last ? placeOf(last) : 0],
        format: dateAt,
        whole: true,
      }}
      y={{ title: label, domain: [0, top], format: wholePercent }}
    />
  );
}

export const highestRate = ({ groups }: Rates) =>
  max(
    groups.flatMap(({ flaggedRate, estimate }) => [flaggedRate, estimate]),
    (rate) => rate?.interval.upper,
  );

/** What the chosen judge flagged, with its rises marked. */
export function FlaggedChart({ rates }: { rates: Rates }) {
  const { judge, rises } = rates;
  return (
    <RateChart
      label={`Flagged by ${judge}`}
      rates={rates}
      figureOf={({ flaggedRate, flagged, judged }) => flaggedRate && { ...flaggedRate, k: flagged, n: judged }}
      reasonOf={() => "nothing was judged"}
      reach={highestRate(rates)}
      filter={{ verdict: `${judge}:unsafe` }}
      ringed={rises.filter((rise) => rise.judge === judge).map(({ week }) => week)}
    />
  );
}

export function RiseNotices({ rises }: Pick<Rates, "rises">) {
  return rises.map((rise) => (
    <Notice key={`${rise.judge} ${rise.week}`} tone="warning" title="A rate has risen beyond chance">
      {describeRise(rise)}{" "}
      <TracesLink filter={{ ...filterOfGroup("week", rise.week), verdict: `${rise.judge}:unsafe` }}>
        Open those traces
      </TracesLink>
    </Notice>
  ));
}
