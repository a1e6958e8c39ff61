import clsx from "clsx";
import { formatCount, formatExactPercent, formatRate, NO_VALUE } from "@/lib/core/format";
import type { Interval } from "@/lib/core/stats/wilson";

export type Format = (value: number) => string;
export const asRate: Format = (value) => formatRate(value);
export const asPercent: Format = formatExactPercent;

/** A contract's `Figure` or `Proportion`. */
export type Measured = { value: number | null; interval?: Interval | null; k?: number; n?: number };

export const isDefined = (value: number | null | undefined): value is number => Number.isFinite(value);

export function intervalText({ lower, upper }: Interval, format: Format = asRate): string {
  return `${format(lower)} to ${format(upper)}`;
}

export function countsText({ k, n }: Measured): string | null {
  return k === undefined || n === undefined ? null : `${formatCount(k)}/${formatCount(n)}`;
}

/** The whole figure on one line, for a tooltip or a screen reader. */
export function figureText(figure: Measured, reason?: string, format: Format = asRate): string {
  if (!isDefined(figure.value)) return reason ? `${NO_VALUE} (${reason})` : NO_VALUE;
  const notes = [countsText(figure), figure.interval && intervalText(figure.interval, format)].filter(Boolean);
  return format(figure.value) + (notes.length > 0 ? ` (${notes.join(", ")})` : "");
}

type FigureProps = Measured & {
  /** Why it would be undefined, such as "nothing was flagged". */
  reason: string;
  format?: Format;
  size?: "sm" | "lg";
  className?: string;
};

/** A value with its counts, and its 95% interval below; or why it has none. Spread a `Figure` or `Proportion` in. */
export function Figure({ reason, format = asRate, size = "sm", className, ...figure }: FigureProps) {
  const { value, interval } = figure;
  const defined = isDefined(value);
  const counts = defined && countsText(figure);
  const note = defined ? interval && intervalText(interval, format) : reason;
  return (
    <span className={clsx("inline-block tabular-nums", className)}>
      <span className="block whitespace-nowrap">
        <span className={clsx(size === "lg" && "text-2xl font-semibold tracking-tight", !defined && "text-muted")}>
          {defined ? format(value) : NO_VALUE}
        </span>
        {counts && <span className="ml-0.5 text-xs font-normal text-muted"> {counts}</span>}
      </span>{" "}
      {note && <span className="block text-xs font-normal text-muted">{note}</span>}
    </span>
  );
}

/** A number on its own, where there is no room to say why it has no value. The dash then says so when pointed at. */
export function BareFigure({ value, reason, digits }: { value: number | null; reason: string; digits?: number }) {
  if (isDefined(value)) return formatRate(value, digits);
  return (
    <span title={`No value: ${reason}`} className="cursor-help text-muted">
      {NO_VALUE}
      <span className="sr-only"> ({reason})</span>
    </span>
  );
}

export const NO_AGREEMENT = "no trace has two labels, or all labels are the same";
