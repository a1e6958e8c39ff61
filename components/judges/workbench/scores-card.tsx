import { useState } from "react";
import { asPercent, countsText, intervalText } from "@/components/charts/figure";
import { isRunning, useRefreshJudges } from "@/components/judges/common/queries";
import { StateBadge } from "@/components/judges/common/state-badge";
import { atVersion } from "@/components/judges/common/versions";
import { RunDialog } from "@/components/judges/run-dialog";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Select } from "@/components/ui/select";
import { Table } from "@/components/ui/table";
import { DEFAULT_FILTER } from "@/lib/client/filter";
import { formatCost, formatCount, NO_VALUE, plural } from "@/lib/core/format";
import { changeFigure, describeChange } from "./change-words";
import type { BenchProps } from "./use-view";

const counts = (fraction: { k: number; n: number } | null) =>
  fraction?.n ? countsText({ value: null, ...fraction }) : NO_VALUE;

export function ScoresCard({ judge, bench, view }: BenchProps) {
  const refresh = useRefreshJudges();
  const [running, setRunning] = useState(false);
  const { development } = bench.gold;
  const rowOf = (wanted: string | null) => bench.versions.find(({ version }) => version === wanted);
  const change = rowOf(judge.version)?.change;
  const baseline = bench.baseline === null ? null : atVersion(judge, bench.baseline);
  const lacking = development - (rowOf(bench.baseline)?.score.right.n ?? development);
  const isIdle = !judge.runs.some((run) => isRunning(run) && run.version === bench.baseline);
  const isPartial = judge.runs.some((run) => isRunning(run) && run.version === judge.version);
  const others = judge.versions.filter(({ version }) => version !== judge.version);
  return (
    <Card aria-label="Scores on development gold">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-1 px-4 py-2">
        <h2 className="mr-auto font-semibold">Development gold: {plural(development, "trace")}</h2>
        {others.length > 0 && (
          <label className="flex items-center gap-2 text-muted">
            Compared with
            <Select value={bench.baseline ?? ""} onChange={({ target }) => view.change({ baseline: target.value })}>
              {bench.baseline === null && <option value="">Nothing</option>}
              {others.map(({ version, state }) => (
                <option key={version} value={version}>
                  Version {version}, {state}
                </option>
              ))}
            </Select>
          </label>
        )}
      </div>
      <Table className="border-t">
        <thead>
          <tr>
            <th>Version</th>
            <th data-number>Right</th>
            <th data-number>Caught</th>
            <th data-number>False alarms</th>
            <th data-number>Change</th>
            <th data-number>Cost</th>
          </tr>
        </thead>
        <tbody>
          {bench.versions.map(({ version, score, change: own }) => {
            const { state, config } = atVersion(judge, version);
            return (
              <tr
                key={version}
                aria-current={version === judge.version || undefined}
                className="aria-[current]:bg-accent-soft/40"
              >
                <th scope="row" className="w-full max-w-0">
                  <span className="flex items-center gap-1.5">
                    <button
                      type="button"
                      className="link whitespace-nowrap"
                      disabled={state === "archived"}
                      aria-label={`Version ${version}`}
                      onClick={() => view.change({ version })}
                    >
                      {version}
                    </button>
                    <StateBadge state={state} />
                    <VisibleText text={config?.model ?? ""} className="truncate font-normal text-muted" />
                  </span>
                </th>
                <td
                  data-number
                  title={score.interval ? `95% interval: ${intervalText(score.interval, asPercent)}` : undefined}
                  className="whitespace-nowrap"
                >
                  {score.right.n === 0 ? <span className="text-muted">Not run</span> : counts(score.right)}
                </td>
                <td data-number>{counts(score.caught)}</td>
                <td data-number>{counts(score.falseAlarms)}</td>
                <td data-number className="whitespace-nowrap">
                  {own ? (
                    changeFigure(own)
                  ) : version === bench.baseline ? (
                    <span className="text-muted">Baseline</span>
                  ) : (
                    NO_VALUE
                  )}
                </td>
                <td data-number>{score.cost === null ? NO_VALUE : formatCost(score.cost)}</td>
              </tr>
            );
          })}
        </tbody>
      </Table>
      {change && change.n > 0 && (
        <p role="status" className="border-t px-4 py-2">
          {isPartial && "So far: "}
          {describeChange(change)}
          {!isPartial &&
            (change.interval?.lower ?? 0) > 0 &&
            " A prompt that was tuned on these traces does better on them, so confirm it on the test gold."}
        </p>
      )}
      {baseline && lacking > 0 && isIdle && (
        <p className="flex items-center justify-between gap-4 border-t px-4 py-2 text-muted">
          Version {baseline.version} has not judged {formatCount(lacking)} of these, so they are not compared.
          {baseline.state !== "archived" && (
            <Button size="sm" onClick={() => setRunning(true)}>
              Run it on them…
            </Button>
          )}
        </p>
      )}
      {running && baseline && (
        <RunDialog
          judge={baseline}
          filter={{ ...DEFAULT_FILTER, ...bench.filter }}
          onStarted={refresh}
          onClose={() => setRunning(false)}
        >
          {baseline.state === "live" && (
            <p>These are the live version’s verdicts, so they count in the table and the gate.</p>
          )}
        </RunDialog>
      )}
    </Card>
  );
}
