import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { toast } from "sonner";
import { useProject } from "@/components/context/project-context";
import { AwaitedJob } from "@/components/jobs/awaited-job";
import { useJudges, useRefreshJudges } from "@/components/judges/common/queries";
import { lendsModel, versionRef } from "@/components/judges/common/versions";
import { numberOf } from "@/components/judges/judge-draft";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Disclosure } from "@/components/ui/disclosure";
import { Field } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { Input } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { Select } from "@/components/ui/select";
import { api } from "@/lib/client/api";
import { MOST_GUIDELINES, type SuggestionRound } from "@/lib/core/contracts/workbench";
import { formatCost, plural } from "@/lib/core/format";
import { describeChange } from "./change-words";
import type { Prompt } from "./use-prompt";
import type { BenchProps } from "./use-view";

export function SuggestDialog({ judge, bench, onClose }: BenchProps & { onClose: () => void }) {
  const { slug } = useProject();
  const refresh = useRefreshJudges();
  const writers =
    useJudges({ all: true }).data?.filter((other) => lendsModel(other) && other.name !== judge.name) ?? [];
  const [writer, setWriter] = useState("");
  const [traces, setTraces] = useState(String(Math.min(50, bench.gold.development)));
  const [cap, setCap] = useState(String(judge.settings?.cap ?? ""));
  const score = bench.versions.find(({ version }) => version === judge.version)?.score;
  const most = MOST_GUIDELINES * Number(traces);
  const cost = score?.cost == null ? "" : `, for about ${formatCost((score.cost / score.right.n) * most)}`;
  const request = {
    judge: versionRef(judge),
    question: bench.question,
    writer: writer || undefined,
    traces: Number(traces),
    cap: numberOf(cap),
  };
  return (
    <FormDialog
      title="Suggest improvements"
      description={`A model reads some of version ${judge.version}’s misses, with people’s reasons, and proposes up to ${MOST_GUIDELINES} guidelines. Each is tried on other development traces.`}
      submitLabel="Suggest"
      onSubmit={() => api.suggestGuidelines(slug, request).then(refresh)}
      onClose={onClose}
    >
      {writers.length > 0 && (
        <Field label="Written by">
          <Select value={writer} onChange={({ target }) => setWriter(target.value)}>
            <option value="">This version’s model</option>
            {writers.map(({ name }) => (
              <option key={name} value={name}>
                The model of {name}
              </option>
            ))}
          </Select>
        </Field>
      )}
      <Field label="Traces to try each on" hint={`That makes up to ${plural(most, "verdict")}${cost}.`}>
        <Input
          required
          type="number"
          min={1}
          max={1000}
          value={traces}
          onChange={({ target }) => setTraces(target.value)}
        />
      </Field>
      {judge.settings?.prices && (
        <Field label="Spending cap ($)">
          <Input
            type="number"
            min={0}
            step="any"
            placeholder="No cap"
            value={cap}
            onChange={({ target }) => setCap(target.value)}
          />
        </Field>
      )}
    </FormDialog>
  );
}

type Decision = SuggestionRound["guidelines"][number]["decision"];

export function SuggestionsCard({
  round,
  prompt,
  view,
}: Pick<BenchProps, "view"> & { round: SuggestionRound; prompt: Prompt }) {
  const { slug } = useProject();
  const refresh = useRefreshJudges();
  const { state, guidelines, spent } = round;
  const decide = useMutation({
    async mutationFn({ guideline, decision }: { guideline: number; decision: Decision }) {
      const version = decision === "accepted" ? await prompt.save({ guideline: guidelines[guideline]?.text }) : null;
      await api.decideGuideline(slug, round.id, { guideline, decision });
      await refresh();
      if (version === null) return;
      prompt.discard();
      view.change({ version });
    },
    onError: (error) => toast.error(error.message),
  });
  const button = (guideline: number, decision: Decision, label: string) => (
    <Button
      size="sm"
      variant={decision === "accepted" ? "secondary" : "ghost"}
      loading={decide.isPending}
      aria-label={`${label} guideline ${guideline + 1}`}
      onClick={() => decide.mutate({ guideline, decision })}
    >
      {label}
    </Button>
  );
  const isOver = state === "done" && guidelines.length > 0 && guidelines.every(({ decision }) => decision !== "open");
  const list = (
    <ul className="divide-y border-t">
      {guidelines.map(({ text, change, decision }, at) => (
        <li key={at} className="flex items-start gap-3 px-4 py-2">
          <div className="min-w-0 flex-1">
            <VisibleText text={text} className="wrap-anywhere" />
            <p className="text-xs text-muted">{describeChange(change)}</p>
          </div>
          {decision !== "open" && <Badge className="mt-1">{decision === "accepted" ? "Accepted" : "Rejected"}</Badge>}
          {state !== "running" && decision === "open" && (
            <>
              {button(at, "accepted", "Accept")}
              {button(at, "rejected", "Reject")}
            </>
          )}
          {decision === "rejected" && button(at, "open", "Reopen")}
        </li>
      ))}
    </ul>
  );
  if (isOver)
    return (
      <Disclosure summary={`Guidelines suggested for version ${round.version}: all decided`}>
        <Card aria-label="Suggested guidelines">{list}</Card>
      </Disclosure>
    );
  return (
    <Card aria-label="Suggested guidelines">
      <div className="space-y-2 px-4 py-2">
        <div>
          <h2 className="font-semibold">Guidelines suggested for version {round.version}</h2>
          <p className="text-xs text-muted">
            A model writes them from {plural(round.writtenFrom, "miss", "misses")}, and each is tried on up to{" "}
            {plural(round.planned, "other trace")}.{spent !== null && ` ${formatCost(spent)} spent.`}
          </p>
        </div>
        {state === "running" && <AwaitedJob kind="suggestion" />}
        {state === "failed" && (
          <Notice tone="error">
            <VisibleText text={round.error ?? ""} />
          </Notice>
        )}
        {state === "cancelled" && <p>It was cancelled.</p>}
        {round.capped && (
          <Notice tone="warning">It stopped early, because its next call could have exceeded the cap.</Notice>
        )}
        {state === "done" && !round.capped && guidelines.length === 0 && (
          <p>The model proposed nothing short and general enough to try.</p>
        )}
      </div>
      {guidelines.length > 0 && list}
    </Card>
  );
}
