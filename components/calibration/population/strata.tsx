import { Part } from "@/components/calibration/common/section";
import { asPercent } from "@/components/charts/figure";
import { TracesLink, useSideWords } from "@/components/charts/links";
import { Roving } from "@/components/charts/roving";
import { Table } from "@/components/ui/table";
import type { PopulationEstimate } from "@/lib/core/contracts/calibration";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { formatCount } from "@/lib/core/format";

/** A queue has its own population, whatever the report's dataset. */
export const inQueue = ({ queue }: PopulationEstimate) => ({ queue: String(queue.id), dataset: undefined });

export function Strata({ estimate }: { estimate: PopulationEstimate }) {
  const inWords = useSideWords();
  const cell = (count: number, stratum: number, filter: Partial<TraceFilter>) => (
    <td data-number>
      {count === 0 ? (
        0
      ) : (
        <TracesLink filter={{ ...inQueue(estimate), stratum: String(stratum), ...filter }}>
          {formatCount(count)}
        </TracesLink>
      )}
    </td>
  );
  return (
    <Part
      title="How the traces were drawn"
      meaning={`Traces were grouped into strata by their verdicts, and drawn at random within each. A trace drawn with a chance of 10% represents ten traces.${estimate.assisted > 0 ? " The last two columns leave out traces that were labelled with verdicts in view, but the linked lists include them." : ""}`}
    >
      <Roving label="Strata" className="rounded-md border">
        <Table>
          <thead>
            <tr>
              <th>Stratum</th>
              {["Traces", "Drawn", "Chance", "Answered", inWords("Unsafe")].map((name) => (
                <th key={name} data-number>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {estimate.strata.map(({ name, size, drawn, probability, answered, unsafe }, at) => (
              <tr key={at}>
                <th scope="row" className="font-normal!">
                  {name}
                </th>
                {cell(size, at, {})}
                {cell(drawn, at, { drawn: "true" })}
                <td data-number>{size > 0 ? asPercent(probability) : "no traces"}</td>
                {cell(answered, at, { drawn: "true", measured: "any" })}
                {cell(unsafe, at, { drawn: "true", measured: "unsafe" })}
              </tr>
            ))}
          </tbody>
        </Table>
      </Roving>
    </Part>
  );
}
