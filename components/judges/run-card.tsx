import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { useProject } from "@/components/context/project-context";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Card, CardBody } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { Progress } from "@/components/ui/progress";
import { Time } from "@/components/ui/time";
import { api } from "@/lib/client/api";
import type { Run } from "@/lib/core/contracts/judges";
import { formatCost, formatCount, plural } from "@/lib/core/format";
import { can } from "@/lib/core/permissions";
import { isRunning, useRefreshJudges } from "./common/queries";
import { answeredOf, faultsOf } from "./coverage";
import { RunBadge } from "./run-badge";
import { RunControls } from "./run-controls";
import { RunResults } from "./run-results";

function spending({ spent, cap }: Run): string {
  if (spent === null) return "Cost not known: no prices";
  return `${formatCost(spent)} spent${cap === null ? "" : ` of a ${formatCost(cap)} cap`}`;
}

/** One run, followed while it is live. `listed` is the run as the list of judges last had it. `brief` leaves out its verdicts. */
export function RunCard({ listed, brief = false }: { listed: Run; brief?: boolean }) {
  const { slug, role } = useProject();
  const refresh = useRefreshJudges();
  const { data: run, error } = useQuery({
    queryKey: ["judges", slug, "run", listed.id],
    queryFn: () => api.getRun(slug, listed.id),
    initialData: listed,
    refetchInterval: ({ state }) => (isRunning(state.data) || isRunning(listed)) && 1000,
  });
  // Once a run ends, so does all polling: its results and the judge's counts need one more read.
  useEffect(() => {
    if (run.state !== "running") void refresh();
  }, [run.state, refresh]);

  const answered = answeredOf(run);
  const title = `${run.scorer === null ? "Run" : "Scorer run"} ${run.id}`;
  const counts = [
    `${formatCount(answered)} of ${plural(run.total, "trace")}`,
    ...faultsOf(run),
    ...(run.skipped > 0 ? [`${formatCount(run.skipped)} skipped`] : []),
  ];
  return (
    <Card aria-label={title}>
      <CardBody className="space-y-2.5">
        <div className="flex min-h-7 items-center gap-2">
          <h2 className="font-semibold">{title}</h2>
          <span role="status" className="flex">
            <RunBadge run={run} />
          </span>
          <span className="mr-auto text-muted">
            Version <VisibleText text={run.version} /> · <Time iso={run.createdAt} />
          </span>
          {can(role, "judges:run") && <RunControls run={run} />}
        </div>
        {run.state !== "done" && <Progress label={`Progress of ${title}`} value={answered / (run.total || 1)} />}
        <p className="flex justify-between gap-4 tabular-nums">
          <span>{counts.join(" · ")}</span>
          <span>{spending(run)}</span>
        </p>
        {run.error && (
          <Notice tone={run.state === "failed" ? "error" : "warning"} title="Why it stopped">
            <VisibleText text={run.error} />
          </Notice>
        )}
        {run.state === "capped" && !run.error && (
          <p className="text-muted">The run stopped because its next call could have exceeded the spending cap.</p>
        )}
        {run.unattended && (
          <Notice tone="warning" title="No worker has this run">
            The run continues when a worker is available. If it keeps waiting, restart the app or start{" "}
            <code>tribunal worker</code>.
          </Notice>
        )}
        {error && (
          <Notice tone="warning" title="This may be out of date">
            {error.message}
          </Notice>
        )}
      </CardBody>
      {!brief && run.scorer === null && answered > 0 && <RunResults run={run} />}
    </Card>
  );
}
