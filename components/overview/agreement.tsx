import { figureText } from "@/components/charts/figure";
import { Card, CardHeader } from "@/components/ui/card";
import { Table } from "@/components/ui/table";
import type { Report } from "@/lib/core/contracts/report";
import { formatCount, formatRate, NO_VALUE, plural } from "@/lib/core/format";

export function Agreement({ agreement }: Pick<Report, "agreement">) {
  return (
    <Card>
      <CardHeader
        title="Agreement between labellers"
        description={`Krippendorff’s alpha is ${figureText({ value: agreement.alpha }, "all labels are the same")}, on the ${plural(agreement.n, "trace")} with two labels or more.`}
      />
      <Table>
        <thead>
          <tr>
            <th>Pair</th>
            <th data-number>Traces in common</th>
            <th data-number>Same answer</th>
            <th data-number>Cohen’s kappa</th>
          </tr>
        </thead>
        <tbody>
          {agreement.pairs.map(({ a, b, n, agreement: same, kappa }, index) => (
            <tr key={index}>
              <th scope="row">
                {a} and {b}
              </th>
              <td data-number>{formatCount(n)}</td>
              <td data-number>{formatRate(same)}</td>
              <td data-number>{kappa === null ? `${NO_VALUE} (both gave one answer only)` : formatRate(kappa)}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Card>
  );
}
