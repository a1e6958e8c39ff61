"use client";

import { atVersion, latestDraft, versionRef } from "@/components/judges/common/versions";
import type { JudgeDetail } from "@/lib/client/types";
import { useMutation } from "@tanstack/react-query";
import { FlaskConical, Play } from "lucide-react";
import { useRef, useState } from "react";
import { useProject } from "@/components/context/project-context";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";
import { toast } from "@/components/ui/toaster";
import { api } from "@/lib/client/api";
import type { Run } from "@/lib/core/contracts/judges";
import { questionsIn } from "@/lib/core/gold/escalation";
import { can } from "@/lib/core/permissions";
import { nameOfKey } from "@/lib/core/questions/answer-words";
import { SAFETY } from "@/lib/core/questions/question";
import { ChangeDialog, PromoteDialog } from "./change-dialog";
import { judgePath } from "./common/paths";
import { isRunning, useRefreshJudges } from "./common/queries";
import { describeJudge } from "./common/words";
import { tracesOf } from "./coverage";
import { CutoffCard } from "./cutoff-card";
import { EffectivenessCard } from "./effectiveness-card";
import { LearnedCards, RetrainButton } from "./learned/learned-cards";
import { NamedJudge } from "./named-judge";
import { NewTracesCard } from "./new-traces-card";
import { RunCard } from "./run-card";
import { RunDialog, type RunPlan } from "./run-dialog";
import { RunHistory } from "./run-history";
import { StateNotices } from "./state-notices";
import { ThresholdCard } from "./threshold-card";
import { VerdictCounts } from "./verdict-counts";
import { VersionList } from "./version-list";

const TRIAL_SIZE = 5;

function JudgeScreen({ judge }: { judge: JudgeDetail }) {
  const { slug, role, rubric } = useProject();
  const { name, config, settings, runs } = judge;
  const refresh = useRefreshJudges();
  const [plan, setPlan] = useState<(RunPlan & { version?: string }) | null>(null);
  const [promoted, setPromoted] = useState<string | null>(null);
  const [archiving, setArchiving] = useState(false);
  const [chosen, setChosen] = useState<number | null>(null);
  const runPlace = useRef<HTMLDivElement>(null);
  const shown = runs.find(({ id }) => id === chosen) ?? runs.find(isRunning) ?? runs[0];

  function show({ id }: Run) {
    setChosen(id);
    runPlace.current?.focus();
  }
  const onStarted = (run: Run) => refresh().then(() => show(run));
  const tested = atVersion(judge, latestDraft(judge)?.version);
  const isOther = tested.version !== judge.version;
  const trial = useMutation({
    mutationFn: () =>
      api
        .startRun(slug, { judge: versionRef(tested), limit: TRIAL_SIZE, goldFirst: true, withFailed: true })
        .then(onStarted),
    onError: (error) => toast.error(error.message),
  });

  const isArchived = judge.state === "archived";
  const manages = can(role, "judges:manage") && !isArchived;
  const mayRun = config !== null && !isArchived && can(role, "judges:run");
  const busy = trial.isPending || runs.some(isRunning);
  const tried = runs.some(({ version, valid }) => version === judge.version && valid > 0);
  const learned = judge.kind === "learned";
  const actions = (
    <>
      {judge.kind === "proxy" && can(role, "project:manage") && (
        <ButtonLink href={`/p/${slug}/settings/rules`}>Edit rules</ButtonLink>
      )}
      {manages && (
        <Button variant="ghost" onClick={() => setArchiving(true)}>
          Archive…
        </Button>
      )}
      {config && manages && <ButtonLink href={judgePath(slug, name, "edit")}>Edit</ButtonLink>}
      {config && manages && <ButtonLink href={judgePath(slug, name, "workbench")}>Workbench</ButtonLink>}
      {learned && !isArchived && <RetrainButton name={name} />}
      {mayRun && (
        <>
          <Button
            variant={tried ? "secondary" : "primary"}
            disabled={busy || (!isOther && judge.verdicts.missing + judge.verdicts.failed === 0)}
            onClick={() => trial.mutate()}
          >
            <FlaskConical aria-hidden />
            Try {isOther && "the draft "}on {TRIAL_SIZE} traces
          </Button>
          <Button variant={tried ? "primary" : "secondary"} disabled={busy} onClick={() => setPlan({})}>
            <Play aria-hidden />
            Run…
          </Button>
        </>
      )}
    </>
  );

  return (
    <Page
      title={<VisibleText text={name} />}
      description={<VisibleText text={`${judge.kindName} · ${describeJudge(judge)} · version ${judge.version}`} />}
      actions={actions}
    >
      <StateNotices
        judge={judge}
        onPromote={setPromoted}
        onRetry={(version) => setPlan({ version, retry: "invalid" })}
      />
      {judge.questions && (
        <p className="text-muted">It answers: {judge.questions.map((key) => nameOfKey(rubric, key)).join(" · ")}</p>
      )}
      <VerdictCounts judge={judge} onRetry={mayRun && !busy ? (retry) => setPlan({ retry }) : undefined} />
      <div ref={runPlace} tabIndex={-1} className="outline-none empty:hidden">
        {shown && <RunCard key={shown.id} listed={shown} />}
        {!shown && config && (
          <Card>
            <EmptyState icon={FlaskConical} title="It has not run yet">
              {tracesOf(judge) === 0
                ? "This project has no traces to judge."
                : "Try it on five traces to see how it answers and what a trace costs."}
            </EmptyState>
          </Card>
        )}
      </div>
      {learned && <LearnedCards name={name} />}
      {judge.thresholdStep !== null && settings && (
        <ThresholdCard {...{ judge, settings }} step={judge.thresholdStep} />
      )}
      {judge.scores?.map((scored) => (
        <CutoffCard key={scored.question} judge={name} scored={scored} />
      ))}
      {!learned && questionsIn(judge).includes(SAFETY) && (
        <EffectivenessCard judge={judge} onScore={(scorers) => setPlan({ scorers })} />
      )}
      {settings && judge.state === "live" && <NewTracesCard {...{ name, settings }} />}
      {runs.length > 1 && <RunHistory runs={runs} onShow={show} />}
      {judge.versions.length > 0 && <VersionList judge={judge} onPromote={setPromoted} />}
      {promoted !== null && <PromoteDialog judge={atVersion(judge, promoted)} onClose={() => setPromoted(null)} />}
      {archiving && (
        <ChangeDialog
          judge={judge}
          change={{ archive: true }}
          title="Archive this judge"
          description="It leaves the table, the gate and reports, and its runs stop. Its verdicts are kept, and you can restore it."
          submitLabel="Archive judge"
          onSubmit={() => api.archiveJudge(slug, { judge: name }).then(refresh)}
          onClose={() => setArchiving(false)}
        />
      )}
      {plan && (
        <RunDialog
          {...plan}
          judge={atVersion(judge, plan.version)}
          onStarted={onStarted}
          onClose={() => setPlan(null)}
        />
      )}
    </Page>
  );
}

export function JudgePage() {
  return <NamedJudge>{(judge) => <JudgeScreen key={judge.name} judge={judge} />}</NamedJudge>;
}
