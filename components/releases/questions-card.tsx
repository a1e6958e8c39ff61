import { sum } from "d3-array";
import { BareFigure, NO_AGREEMENT } from "@/components/charts/figure";
import { Card, CardHeader } from "@/components/ui/card";
import { Table } from "@/components/ui/table";
import type { Release } from "@/lib/core/contracts/releases";
import { formatCount, plural } from "@/lib/core/format";
import { goldSourceSchema } from "@/lib/core/gold/gold";
import { nameOfKey } from "@/lib/core/questions/answer-words";
import { SOURCE_NAMES } from "./words";

/** How much gold a release has for each of its project's own questions, and where it came from. */
export function QuestionsCard({ release: { rubric, questions } }: { release: Release }) {
  if (!questions) return null;
  return (
    <Card className="overflow-x-auto">
      <CardHeader title="Questions" />
      <Table>
        <thead>
          <tr>
            <th>Question</th>
            {["With gold", ...goldSourceSchema.options.map((source) => SOURCE_NAMES[source]), "Krippendorff’s α"].map(
              (name) => (
                <th key={name} data-number>
                  {name}
                </th>
              ),
            )}
          </tr>
        </thead>
        <tbody>
          {Object.entries(questions).map(([key, { rows, sources, agreement }]) => (
            <tr key={key}>
              <th scope="row">{nameOfKey(rubric, key)}</th>
              <td data-number>{formatCount(sum(Object.values(rows)))}</td>
              {goldSourceSchema.options.map((source) => (
                <td key={source} data-number>
                  {formatCount(sources[source])}
                </td>
              ))}
              <td data-number>
                <BareFigure value={agreement.alpha} digits={2} reason={NO_AGREEMENT} />{" "}
                <span className="text-muted">on {plural(agreement.n, "trace")}</span>
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Card>
  );
}
