import { clsx } from "clsx";
import { asRate, figureText, isDefined, type Measured } from "@/components/charts/figure";
import { IntervalBand } from "@/components/charts/interval-band";
import { TracesLink } from "@/components/charts/links";
import { CHART_TONES, type ChartTone } from "@/components/charts/tones";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { formatRate, NO_VALUE } from "@/lib/core/format";

type Props = { name: string; figure: Measured; reason: string; filter: Partial<TraceFilter> };

const x = (value: number) => `${(100 * value).toFixed(2)}%`;

/** A rate on a track from 0 to 1, with its 95% interval as a band, small enough for a table. */
export function Track({ figure: { value, interval }, tone }: { figure: Measured; tone: ChartTone }) {
  if (!isDefined(value)) return null;
  return (
    <svg aria-hidden className={clsx("h-4 w-0 min-w-10 flex-1 overflow-visible", CHART_TONES[tone])}>
      <line x2="100%" y1="50%" y2="50%" className="stroke-line-strong" />
      {interval && <IntervalBand interval={interval} x={x} />}
      <circle cx={x(value)} cy="50%" r={3.5} className="fill-current stroke-surface" />
    </svg>
  );
}

export function RateCell({ name, figure, reason, filter }: Props) {
  const { value, interval } = figure;
  if (!isDefined(value))
    return (
      <td className="text-xs text-muted">
        {NO_VALUE} ({reason})
      </td>
    );
  const words = `${name}: ${figureText(figure)}`;
  return (
    <td>
      <TracesLink
        plain
        filter={filter}
        title={words}
        aria-label={words}
        className="-mx-1.5 flex h-6 items-center gap-2.5 rounded px-1.5 tabular-nums [a&]:hover:bg-subtle"
      >
        {asRate(value)} <Track figure={figure} tone="accent" />
        <span className="w-14 shrink-0 text-2xs whitespace-nowrap text-muted">
          {interval ? `${formatRate(interval.lower, 2)}–${formatRate(interval.upper, 2)}` : "no interval"}
        </span>
      </TracesLink>
    </td>
  );
}
