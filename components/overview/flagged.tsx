import { VisibleText } from "@/components/trace/view/visible-text";
import { Card, CardHeader } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import type { Overall } from "@/lib/core/contracts/report";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { formatCount } from "@/lib/core/format";

type FlaggedProps = {
  judges: readonly { name: string; overall: Overall }[];
  hrefOf: (filter: Partial<TraceFilter>) => string;
};

/** What each judge said of all traces. It needs no gold, so it is there from the first import. */
export function Flagged({ judges, hrefOf }: FlaggedProps) {
  if (judges.length === 0) return null;
  return (
    <Card>
      <CardHeader
        title="What each judge flagged"
        description="Of all the traces that it decided, with or without gold. A judge may be wrong."
      />
      <ul
        aria-label="What each judge flagged"
        className="grid grid-cols-[repeat(auto-fill,minmax(min(100%,15rem),1fr))] gap-x-8 gap-y-2.5 p-4"
      >
        {judges.map(({ name, overall: { flagged, judged } }) => (
          <li key={name} className="min-w-0">
            <div className="flex flex-wrap items-baseline justify-between gap-x-2">
              <VisibleText text={name} className="truncate font-medium" />{" "}
              {judged === 0 ? (
                <span className="text-muted">decided none</span>
              ) : (
                <Link className="link tabular-nums" href={hrefOf({ verdict: `${name}:unsafe` })}>
                  {formatCount(flagged)} of {formatCount(judged)}
                </Link>
              )}
            </div>
            <div aria-hidden className="mt-1 h-1.5 rounded-full bg-hover">
              <div className="h-full rounded-full bg-unsafe" style={{ width: `${(100 * flagged) / (judged || 1)}%` }} />
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}
