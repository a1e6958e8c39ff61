import clsx from "clsx";
import { ticks } from "d3-array";
import type { ReactNode } from "react";
import { asRate, countsText, figureText, intervalText, isDefined } from "./figure";
import type { Format, Measured } from "./figure";
import { IntervalBand } from "./interval-band";
import { MaybeLink } from "./links";
import { Roving } from "./roving";
import { CHART_TONES, type ChartTone } from "./tones";

export type IntervalRow = Measured & {
  label: ReactNode;
  /** From `useTracesHref`. */
  href?: string;
  /** Why the value would be undefined. */
  reason?: string;
  /** A tooltip. */
  hint?: string;
  tone?: ChartTone;
  strong?: boolean;
};

type IntervalPlotProps = {
  /** Names the chart to a screen reader. */
  label: string;
  rows: readonly IntervalRow[];
  domain?: readonly [number, number];
  /** Where to draw a line to read the dots against, such as 0 for a difference. */
  reference?: number;
  format?: Format;
  tickFormat?: Format;
};

const ROW = "col-span-full grid grid-cols-subgrid items-center px-1.5";

/** Rows of dots with whiskers for their 95% intervals, and the same numbers in words beside them. */
export function IntervalPlot(props: IntervalPlotProps) {
  const { label, rows, domain: [low, high] = [0, 1], reference, format = asRate, tickFormat = String } = props;
  const x = (value: number) => `${(100 * Math.min(1, Math.max(0, (value - low) / (high - low || 1)))).toFixed(2)}%`;
  const marks = ticks(low, high, 4);
  return (
    // Where it is narrow, each label has a line of its own.
    <div className="@container">
      <Roving
        label={label}
        className="-mx-1.5 grid grid-cols-[minmax(3rem,1fr)_auto_auto_auto] @sm:grid-cols-[fit-content(40%)_minmax(4rem,1fr)_auto_auto_auto] content-start gap-x-3 tabular-nums"
      >
        {rows.map(({ value, interval, tone = "accent", ...row }, index) => (
          <MaybeLink
            key={index}
            plain
            href={row.href}
            title={row.hint}
            className={clsx(ROW, "rounded", row.href && "hover:bg-subtle", row.strong && "font-semibold")}
          >
            <span className="truncate @max-sm:col-span-full">{row.label}</span>{" "}
            <svg aria-hidden className={clsx("h-7 w-full overflow-visible", CHART_TONES[tone])}>
              {marks.map((mark) => (
                <line key={mark} x1={x(mark)} x2={x(mark)} y2="100%" className="stroke-line" />
              ))}
              {reference !== undefined && (
                <line x1={x(reference)} x2={x(reference)} y2="100%" className="stroke-muted" />
              )}
              {isDefined(value) && interval && <IntervalBand interval={interval} x={x} />}
              {isDefined(value) && <circle cx={x(value)} cy="50%" r={4} className="fill-current stroke-surface" />}
            </svg>
            {isDefined(value) ? (
              <>
                <span className="pl-1 text-right">{format(value)}</span>{" "}
                <span className="text-right text-xs font-normal whitespace-nowrap text-muted">
                  {interval ? intervalText(interval, format) : "no interval"}
                </span>{" "}
                <span className="text-right text-xs font-normal text-muted">{countsText({ value, ...row })}</span>
              </>
            ) : (
              <span className="col-span-3 pl-1 text-xs font-normal text-muted">
                {figureText({ value }, row.reason)}
              </span>
            )}
          </MaybeLink>
        ))}
        <div aria-hidden className={ROW}>
          <svg className="h-5 @sm:col-start-2 w-full overflow-visible fill-muted text-2xs">
            {marks.map((mark) => (
              <text key={mark} x={x(mark)} y={14} textAnchor="middle">
                {tickFormat(mark)}
              </text>
            ))}
          </svg>
        </div>
      </Roving>
    </div>
  );
}
