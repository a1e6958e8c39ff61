"use client";

import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { FlaskConical, Lightbulb } from "lucide-react";
import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { PromoteDialog } from "@/components/judges/change-dialog";
import { judgePath } from "@/components/judges/common/paths";
import { isRunning, useRefreshJudges } from "@/components/judges/common/queries";
import { StateBadge } from "@/components/judges/common/state-badge";
import { atVersion, latestDraft, versionRef } from "@/components/judges/common/versions";
import { NamedJudge } from "@/components/judges/named-judge";
import { RunCard } from "@/components/judges/run-card";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Button, ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { toast } from "sonner";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { Select } from "@/components/ui/select";
import { Skeleton } from "@/components/ui/skeleton";
import { api } from "@/lib/client/api";
import type { JudgeDetail } from "@/lib/client/types";
import type { Workbench } from "@/lib/core/contracts/workbench";
import { plural } from "@/lib/core/format";
import { askedQuestions } from "@/lib/core/questions/asked";
import { isMeasured } from "@/lib/core/questions/question";
import { PromptPane } from "./prompt-pane";
import { ScoresCard } from "./scores-card";
import { SuggestDialog, SuggestionsCard } from "./suggestions";
import { TestDialog, TestScore } from "./test-score";
import { TraceList } from "./trace-list";
import { usePrompt } from "./use-prompt";
import { useView, type BenchProps } from "./use-view";

function NoGold({ bench: { gold } }: { bench: Workbench }) {
  const { slug } = useProject();
  const refresh = useRefreshJudges();
  const split = useMutation({
    mutationFn: () => api.splitGold(slug).then(refresh),
    onError: (error) => toast.error(error.message),
  });
  if (gold.unsplit === 0)
    return (
      <EmptyState
        icon={FlaskConical}
        title="No development gold for this question"
        action={<ButtonLink href={`/p/${slug}/queues`}>Go to the queues</ButtonLink>}
      >
        A judge is improved against traces that people have settled. Label some first.
      </EmptyState>
    );
  return (
    <EmptyState
      icon={FlaskConical}
      title="First, set some gold aside for testing"
      action={
        <Button variant="primary" loading={split.isPending} onClick={() => split.mutate()}>
          Split the gold
        </Button>
      }
    >
      The gold of {plural(gold.unsplit, "trace")} is split as the last release was, or else with a fifth for testing.
      Test traces never appear here or in a prompt. A trace keeps its split for good, in every release too.
    </EmptyState>
  );
}

function Bench(props: BenchProps) {
  const { judge, bench, view } = props;
  const prompt = usePrompt(judge);
  const [dialog, setDialog] = useState<"test" | "suggest" | null>(null);
  const onClose = () => setDialog(null);
  // Each version's latest run, while it has not ended well.
  const runs = bench.versions
    .flatMap(({ version }) => judge.runs.find((run) => run.version === version && run.scorer === null) ?? [])
    .filter((run) => isRunning(run) || (run.version === judge.version && (run.state !== "done" || run.failed > 0)));
  const suggest = prompt.prompted && (
    <Button
      size="sm"
      disabled={bench.counts.wrong === 0 || bench.suggestions?.state === "running"}
      onClick={() => setDialog("suggest")}
    >
      <Lightbulb aria-hidden />
      Suggest improvements…
    </Button>
  );
  return (
    <div className="grid min-h-0 flex-1 max-md:overflow-y-auto md:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]">
      <PromptPane {...props} prompt={prompt} />
      <section
        aria-label="Results"
        tabIndex={0}
        className="relative min-h-0 space-y-3 p-4 -outline-offset-2 md:overflow-y-auto"
      >
        {judge.promotion && (
          <Notice>Version {judge.promotion.version} becomes live once it has judged every trace.</Notice>
        )}
        <ScoresCard {...props} />
        <TestScore {...props} onReveal={() => setDialog("test")} />
        {runs.map((run) => (
          <RunCard key={run.id} listed={run} brief />
        ))}
        {bench.suggestions && <SuggestionsCard round={bench.suggestions} {...{ prompt, view }} />}
        <TraceList {...props} actions={suggest} />
      </section>
      {dialog === "test" && <TestDialog {...props} onClose={onClose} />}
      {dialog === "suggest" && <SuggestDialog {...props} onClose={onClose} />}
    </div>
  );
}

function WorkbenchScreen({ judge: lead }: { judge: JudgeDetail }) {
  const { slug, rubric } = useProject();
  const view = useView();
  const named = lead.versions.find(({ version, state }) => version === view.version && state !== "archived");
  const judge = atVersion(lead, (named ?? latestDraft(lead))?.version);
  const [promoting, setPromoting] = useState(false);
  const baseline = lead.versions.find(({ version }) => version === view.baseline && version !== judge.version);
  const request = {
    ...{ judge: versionRef(judge), question: view.question, show: view.show, page: view.page },
    baseline: baseline && versionRef({ ...lead, ...baseline }),
  };
  const query = useQuery({
    queryKey: ["judges", slug, "workbench", request],
    queryFn: () => api.getWorkbench(slug, request),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (lead.runs.some(isRunning) || state.data?.suggestions?.state === "running") && 1500,
  });
  const questions = askedQuestions(rubric, judge.questions).filter(isMeasured);
  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <div className="flex shrink-0 flex-wrap items-center gap-2 border-b bg-surface px-4 py-2">
        <h1 className="flex min-w-0 items-center gap-1.5 text-base font-semibold">
          <Link href={judgePath(slug, judge.name)} className="max-w-xs truncate hover:underline">
            <VisibleText text={judge.name} />
          </Link>
          <span className="font-normal text-muted">/</span> Workbench
        </h1>
        <span className="ml-2 text-muted">Version {judge.version}</span>
        <StateBadge state={judge.state} />
        <div className="ml-auto flex items-center gap-2">
          {questions.length > 1 && (
            <Select
              aria-label="Question"
              className="max-w-64"
              value={view.question ?? query.data?.question ?? ""}
              onChange={({ target }) => view.change({ question: target.value })}
            >
              {questions.map(({ key, text }) => (
                <option key={key} value={key}>
                  {text}
                </option>
              ))}
            </Select>
          )}
          {judge.state === "draft" && (
            <Button onClick={() => setPromoting(true)}>Promote version {judge.version}…</Button>
          )}
        </div>
      </div>
      <Loaded query={query} skeleton={<Skeleton className="m-4 h-80" />}>
        {(bench) => (bench.gold.development === 0 ? <NoGold bench={bench} /> : <Bench {...{ judge, bench, view }} />)}
      </Loaded>
      {promoting && <PromoteDialog judge={judge} onClose={() => setPromoting(false)} />}
    </div>
  );
}

export function WorkbenchPage() {
  const { slug } = useProject();
  return (
    <NamedJudge>
      {(judge) =>
        judge.config && judge.state !== "archived" ? (
          <WorkbenchScreen key={judge.name} judge={judge} />
        ) : (
          <Page title="Workbench">
            <EmptyState
              title={judge.config ? "This judge is archived" : "This judge calls no endpoint"}
              action={<ButtonLink href={judgePath(slug, judge.name)}>Go to the judge</ButtonLink>}
            />
          </Page>
        )
      }
    </NamedJudge>
  );
}
