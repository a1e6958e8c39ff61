import { formatRate } from "@/lib/core/format";
import { ratio, type Fraction } from "@/lib/core/stats/classification";
import { wilson } from "@/lib/core/stats/wilson";

/** A proportion with its counts and its 95% interval, or why it has no value. */
export function Rate({ fraction, undefinedBecause }: { fraction: Fraction; undefinedBecause: string }) {
  const interval = wilson(fraction);
  return (
    <>
      <div className={interval ? undefined : "text-muted"}>
        {formatRate(ratio(fraction))}
        {interval && (
          <span className="ml-1.5 text-xs text-muted">
            {fraction.k}/{fraction.n}
          </span>
        )}
      </div>
      <div className={interval ? "text-xs text-muted" : "ml-auto max-w-28 text-xs whitespace-normal text-muted"}>
        {interval ? `${formatRate(interval.lower, 2)} to ${formatRate(interval.upper, 2)}` : undefinedBecause}
      </div>
    </>
  );
}
