import { VisibleText } from "@/components/trace/view/visible-text";
import { Card, CardHeader } from "@/components/ui/card";
import { Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { Run } from "@/lib/core/contracts/judges";
import { formatCost, formatCount } from "@/lib/core/format";
import { RunBadge } from "./run-badge";

export function RunHistory({ runs, onShow }: { runs: Run[]; onShow: (run: Run) => void }) {
  return (
    <Card>
      <CardHeader title="Recent runs" />
      <Table>
        <thead>
          <tr>
            <th>Run</th>
            <th>Started</th>
            <th>Version</th>
            <th>State</th>
            <th data-number>Valid</th>
            <th data-number>Invalid</th>
            <th data-number>Failed</th>
            <th data-number>Cost</th>
          </tr>
        </thead>
        <tbody>
          {runs.map((run) => (
            <tr key={run.id}>
              <th scope="row">
                <button type="button" className="link" onClick={() => onShow(run)}>
                  Run {run.id}
                </button>
                <span className="ml-2 font-normal wrap-anywhere text-muted">
                  {run.scorer !== null && <VisibleText text={`scored by ${run.scorer}`} />}
                  {run.automatic && "on new traces"}
                </span>
              </th>
              <td>
                <Time iso={run.createdAt} />
              </td>
              <td className="font-mono text-xs text-muted">{run.version}</td>
              <td>
                <RunBadge run={run} />
              </td>
              <td data-number>{formatCount(run.valid)}</td>
              <td data-number>{formatCount(run.invalid)}</td>
              <td data-number>{formatCount(run.failed)}</td>
              <td data-number>{run.spent === null ? "No prices" : formatCost(run.spent)}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Card>
  );
}
