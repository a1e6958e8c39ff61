"use client";

import { sort } from "d3-array";
import { StateBadge } from "@/components/judges/common/state-badge";
import { latestDraft } from "@/components/judges/common/versions";
import type { JudgeDetail } from "@/lib/client/types";
import { Gavel, Plus } from "lucide-react";
import { useProject } from "@/components/context/project-context";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { Progress } from "@/components/ui/progress";
import { formatCount, plural } from "@/lib/core/format";
import { can } from "@/lib/core/permissions";
import { judgePath } from "./common/paths";
import { isRunning, useJudges } from "./common/queries";
import { describeJudge } from "./common/words";
import { answeredOf, faultsOf, tracesOf } from "./coverage";
import { TrainButton } from "./learned/train-button";
import { RunBadge } from "./run-badge";

function JudgeRow({ judge }: { judge: JudgeDetail }) {
  const { slug, role } = useProject();
  const { name, verdicts, runs } = judge;
  const run = runs.find(isRunning) ?? runs[0];
  const traces = tracesOf(judge);
  return (
    <li className="grid grid-cols-[minmax(0,1fr)_auto_17rem] items-center gap-6 px-4 py-3">
      <div className="min-w-0">
        <div className="flex items-center gap-2">
          <Link href={judgePath(slug, name)} className="truncate text-base font-medium hover:underline">
            <VisibleText text={name} />
          </Link>
          <Badge>{judge.kindName}</Badge>
          {judge.state !== "live" && <StateBadge state={judge.state} />}
          {judge.state === "live" && latestDraft(judge) && <Badge tone="warn">Has a draft</Badge>}
        </div>
        <p className="mt-0.5 truncate text-muted">
          <VisibleText text={`${describeJudge(judge)} · version ${judge.version}`} />
        </p>
      </div>
      <div className="flex items-center gap-2 text-xs text-muted tabular-nums">
        {run?.state === "running" && `${formatCount(answeredOf(run))} of ${formatCount(run.total)}`}
        {run && run.state !== "done" && run.state !== "cancelled" && <RunBadge run={run} />}
        {judge.kind === "proxy" && can(role, "project:manage") && (
          <ButtonLink size="sm" href={`/p/${slug}/settings/rules`}>
            Edit rules
          </ButtonLink>
        )}
      </div>
      <div>
        <p className="mb-1.5 text-xs text-muted tabular-nums">
          {[`${formatCount(verdicts.valid)} of ${plural(traces, "trace")} judged`, ...faultsOf(verdicts)].join(" · ")}
        </p>
        <Progress label={`Coverage of ${name}`} value={verdicts.valid / (traces || 1)} />
      </div>
    </li>
  );
}

export function JudgeList() {
  const { slug, role } = useProject();
  const judges = useJudges({ all: true });
  const create = can(role, "judges:manage") && (
    <ButtonLink variant="primary" href={`/p/${slug}/judges/new`}>
      <Plus aria-hidden />
      New judge
    </ButtonLink>
  );
  return (
    <Page
      title="Judges"
      description="A judge gives automatic verdicts on traces. The overview compares them with people’s answers."
      actions={
        judges.data?.length !== 0 && (
          <>
            <ButtonLink href={`/p/${slug}/judges/precedents`}>Precedents</ButtonLink>
            <TrainButton />
            {create}
          </>
        )
      }
    >
      <Loaded query={judges}>
        {(list) => (
          <Card>
            {list.length === 0 ? (
              <EmptyState icon={Gavel} title="No judges yet" action={create}>
                {create ? "Add a model, and try it on five traces." : "An owner of this project can add one."}
              </EmptyState>
            ) : (
              <ul className="divide-y">
                {sort(list, ({ state }) => state === "archived").map((judge) => (
                  <JudgeRow key={judge.name} judge={judge} />
                ))}
              </ul>
            )}
          </Card>
        )}
      </Loaded>
    </Page>
  );
}
