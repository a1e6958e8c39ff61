import type { ReactNode } from "react";
import { VerdictBadge } from "@/components/answers/verdict-badge";
import { Section } from "@/components/calibration/common/section";
import { asPercent } from "@/components/charts/figure";
import { TracesLink } from "@/components/charts/links";
import { Table } from "@/components/ui/table";
import type { CascadePlan } from "@/lib/core/contracts/calibration";
import { formatCount, NO_VALUE, plural } from "@/lib/core/format";
import { exactPercent, obstacleWords } from "./words";

export type Side = CascadePlan["sides"][number];

/** The filter for the traces that a plan's shares refer to. */
export const planFilter = ({ stages, sample }: Pick<CascadePlan, "stages" | "sample">) => ({
  cascade: JSON.stringify(stages),
  dataset: undefined,
  queue: sample?.queue?.id.toString(),
});

function Settles({ plan, side }: { plan: CascadePlan; side: Side }) {
  if (!side.rule) return <span className="text-muted">none</span>;
  const stages = plan.stages.slice(0, 1 + plan.stages.findIndex(({ judge }) => judge === side.judge));
  const earlier = stages.slice(0, -1).some((stage) => stage[side.verdict] !== null);
  return (
    <TracesLink
      filter={{ ...planFilter({ ...plan, stages }), accepted: side.verdict }}
      title={earlier ? "Opens these traces, together with those that the cheap judge decides" : undefined}
    >
      {asPercent(side.share)}
    </TracesLink>
  );
}

export function Sides({ plan, sideAction }: { plan: CascadePlan; sideAction?: (side: Side) => ReactNode }) {
  const tolerance = exactPercent(plan.tolerance);
  return (
    <Section
      flush
      title="Which verdicts are accepted"
      meaning={`Each kind of verdict is tested separately. It is accepted only if the upper bound on its error rate is within ${tolerance}. That needs ${plural(plan.leastLabels, "label")} of that kind even with no error.`}
      note="Choose the judges and the tolerance before you look at the result. The guarantee is weaker if you try several until one passes, or if new traces differ from the sample."
    >
      <Table>
        <thead>
          <tr>
            <th>Judge</th>
            <th>Says</th>
            <th className="w-full">Rule</th>
            <th data-number>Wrong in the sample</th>
            <th data-number>Bound</th>
            <th data-number>Settles</th>
          </tr>
        </thead>
        <tbody>
          {plan.sides.map((side, place) => (
            <tr key={place}>
              <th scope="row" className="max-w-48 truncate">
                {side.judge}
              </th>
              <td>
                <VerdictBadge state={side.verdict} />
              </td>
              <td>
                <div className="flex items-center justify-between gap-3">
                  <p>
                    <span className="font-medium">{side.rule ? "Accepted" : "Not accepted"}</span>{" "}
                    <span className="block text-xs text-muted first-letter:uppercase">
                      {side.rule ? `${side.rule}.` : obstacleWords(side)}
                    </span>
                  </p>
                  {sideAction?.(side)}
                </div>
              </td>
              {side.test?.n ? (
                <>
                  <td data-number>
                    {formatCount(side.test.errors)} of {formatCount(side.test.n)}
                  </td>
                  <td data-number>{asPercent(side.test.upper)}</td>
                </>
              ) : (
                <td data-number colSpan={2} className="text-xs whitespace-nowrap text-muted">
                  {NO_VALUE} (none in the sample)
                </td>
              )}
              <td data-number>
                <Settles {...{ plan, side }} />
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}
