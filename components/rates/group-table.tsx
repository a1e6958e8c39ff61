import { useReportQuery } from "@/components/calibration/common/use-report-query";
import { asPercent, Figure } from "@/components/charts/figure";
import { TracesLink } from "@/components/charts/links";
import { useProject } from "@/components/context/project-context";
import { VisibleText } from "@/components/trace/view/visible-text";
import { ButtonLink } from "@/components/ui/button";
import { Table } from "@/components/ui/table";
import { filterSearch } from "@/lib/client/filter";
import type { Rates } from "@/lib/core/contracts/rates";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { formatCount } from "@/lib/core/format";
import { can } from "@/lib/core/permissions";
import { whyNoEstimate } from "@/lib/core/stats/rate-words";
import { filterOfGroup, isPeriod } from "./group-filter";

export function GroupTable({ rates: { by, judge, groups } }: { rates: Rates }) {
  const { slug, role } = useProject();
  const picked = useReportQuery();
  const drawHref = (filter: Partial<TraceFilter>) => `/p/${slug}/queues/new${filterSearch({ ...picked, ...filter })}`;
  return (
    <Table>
      <thead>
        <tr>
          <th>{by === "week" ? "Week of" : by === "day" ? "Day" : <VisibleText text={by.slice("meta:".length)} />}</th>
          {["Traces", "Not judged", "Flagged", "Random labels", "True rate"].map((name) => (
            <th key={name} data-number>
              {name}
            </th>
          ))}
          <td />
        </tr>
      </thead>
      <tbody>
        {(isPeriod(by) ? groups.toReversed() : groups).map((own) => {
          const { group, traces, judged, flagged, flaggedRate, estimate, labels, waiting } = own;
          const filter = filterOfGroup(by, group);
          return (
            <tr key={group}>
              <th scope="row" className="max-w-72 wrap-anywhere">
                <VisibleText text={group} />
              </th>
              <td data-number>
                <TracesLink filter={filter}>{formatCount(traces)}</TracesLink>
              </td>
              <td data-number>{formatCount(traces - judged)}</td>
              <td data-number>
                <TracesLink
                  plain
                  className="hover:underline"
                  filter={{ ...filter, verdict: judge === null ? undefined : `${judge}:unsafe` }}
                >
                  <Figure
                    value={null}
                    {...flaggedRate}
                    k={flagged}
                    n={judged}
                    format={asPercent}
                    reason="nothing was judged"
                  />
                </TracesLink>
              </td>
              <td data-number>{formatCount(labels)}</td>
              <td data-number>
                <Figure value={null} {...estimate} format={asPercent} reason={whyNoEstimate(own)} />
              </td>
              <td className="w-0">
                {!estimate &&
                  can(role, "queues:manage") &&
                  (waiting > 0 ? (
                    <ButtonLink size="xs" href={`/p/${slug}/queues`} aria-label={`Label the sample of ${group}`}>
                      Label
                    </ButtonLink>
                  ) : (
                    <ButtonLink size="xs" href={drawHref(filter)} aria-label={`Draw a sample of ${group}`}>
                      Draw a sample
                    </ButtonLink>
                  ))}
              </td>
            </tr>
          );
        })}
      </tbody>
    </Table>
  );
}
