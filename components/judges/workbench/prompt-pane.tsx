import { useMutation, useQuery } from "@tanstack/react-query";
import { Play, Plus, X } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { useProject } from "@/components/context/project-context";
import { judgePath } from "@/components/judges/common/paths";
import { isRunning, useRefreshJudges } from "@/components/judges/common/queries";
import { versionRef } from "@/components/judges/common/versions";
import { promptHint } from "@/components/judges/prompt-fields";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Badge } from "@/components/ui/badge";
import { Button, ButtonLink } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Kbd } from "@/components/ui/kbd";
import { Textarea } from "@/components/ui/textarea";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import { useUnsaved } from "@/components/unsaved/use-unsaved";
import { api } from "@/lib/client/api";
import { formatCost, plural } from "@/lib/core/format";
import { ModelDialog } from "./model-dialog";
import type { OtherModel, Prompt } from "./use-prompt";
import type { BenchProps } from "./use-view";

/** What evaluating would do and cost. An edited prompt is taken to cost what this version does. */
function usePlanText({ judge, bench }: BenchProps, isEdited: boolean): string {
  const { slug } = useProject();
  const score = bench.versions.find(({ version }) => version === judge.version)?.score;
  const request = { judge: versionRef(judge), filter: bench.filter, withFailed: true, ignoreCascade: true };
  const estimate = useQuery({
    queryKey: ["judges", slug, "estimate", request],
    queryFn: () => api.estimateRun(slug, request),
  }).data;
  if (!estimate) return "";
  const traces = isEdited ? bench.gold.development : estimate.traces;
  const more = bench.gold.unsplit > 0 ? ` New gold on ${plural(bench.gold.unsplit, "trace")} is split first.` : "";
  if (traces === 0) return `This version has judged all the development gold.${more}`;
  const judged = isEdited && score?.right.n ? score.cost : 0;
  const cost =
    estimate.cost === null || judged === null
      ? "at a cost that is not known"
      : `for about ${formatCost(estimate.cost + judged)}`;
  const what = isEdited
    ? "Saves a draft, and runs it"
    : judge.state === "live"
      ? "Runs the live version, whose verdicts count,"
      : "Runs this draft";
  return `${what} on ${plural(traces, "trace")}, ${cost}.${more}`;
}

export function PromptPane({ prompt, ...props }: BenchProps & { prompt: Prompt }) {
  const { judge, bench, view } = props;
  const { slug } = useProject();
  const { name } = judge;
  const refresh = useRefreshJudges();
  const others = useUnsaved(`models:${name}`, { models: [] as OtherModel[] });
  const { models } = others.value;
  const [adding, setAdding] = useState(false);
  const plan = usePlanText(props, prompt.edited);

  const evaluate = useMutation({
    async mutationFn() {
      if (bench.gold.unsplit > 0) await api.splitGold(slug);
      const versions = new Set<string>();
      for (const model of models) versions.add(await prompt.save({ model }));
      const main = await prompt.save();
      await refresh();
      prompt.discard();
      view.change({ version: main });
      let traces = 0;
      for (const version of versions.add(main)) {
        const request = {
          judge: versionRef({ name, version }),
          filter: bench.filter,
          withFailed: true,
          ignoreCascade: true,
        };
        const isUnderWay = judge.runs.some((run) => isRunning(run) && run.version === version);
        if (isUnderWay) traces++;
        else if ((await api.estimateRun(slug, request)).traces > 0) traces += (await api.startRun(slug, request)).total;
      }
      if (traces === 0) toast("This prompt has been evaluated already. Its results are shown.");
    },
    onError: (error) => toast.error(error.message),
    onSettled: refresh,
  });
  const run = () => !evaluate.isPending && evaluate.mutate();
  useShortcuts({ "mod+Enter": run });

  const editor = (key: "prompt" | "secondPrompt") => (
    <Textarea
      maxLength={50_000}
      spellCheck={false}
      rows={3}
      readOnly={evaluate.isPending}
      className="min-h-0 flex-1 resize-none font-mono text-xs/5"
      value={prompt.value[key]}
      onChange={({ target }) => prompt.change({ [key]: target.value })}
    />
  );
  const { prompted } = prompt;
  return (
    <section
      aria-label="The prompt and its models"
      className="flex min-h-96 min-w-0 flex-col gap-3 border-r bg-surface p-4 md:min-h-0"
    >
      {prompted ? (
        <Field label="Prompt" hint={promptHint(prompted.preset)} className="min-h-0 flex-1">
          {editor("prompt")}
        </Field>
      ) : (
        <p className="flex-1 text-muted">
          This kind of judge has no prompt. Try another model, or change its other settings.
        </p>
      )}
      {prompted?.secondPrompt && <Field label="Second prompt">{editor("secondPrompt")}</Field>}
      <div className="flex flex-wrap items-center gap-1.5">
        <Badge className="max-w-full">
          <VisibleText text={judge.config?.model ?? ""} className="truncate" />
        </Badge>
        {models.map((other, at) => (
          <Button
            key={at}
            size="xs"
            aria-label={`Remove ${other.model}`}
            onClick={() => others.change({ models: models.toSpliced(at, 1) })}
          >
            <span className="max-w-48 truncate">{other.model}</span>
            <X aria-hidden className="text-muted" />
          </Button>
        ))}
        <Button size="xs" variant="ghost" onClick={() => setAdding(true)}>
          <Plus aria-hidden />
          Another model
        </Button>
        <span className="ml-auto flex gap-1.5">
          {prompt.edited && (
            <Button size="xs" variant="ghost" onClick={prompt.discard}>
              Discard edits
            </Button>
          )}
          <ButtonLink size="xs" variant="ghost" href={judgePath(slug, name, "edit", judge.version)}>
            Other settings
          </ButtonLink>
        </span>
      </div>
      <div className="flex items-center gap-3">
        <Button variant="primary" loading={evaluate.isPending} aria-keyshortcuts="Control+Enter" onClick={run}>
          {!evaluate.isPending && <Play aria-hidden />}
          Evaluate
          <Kbd aria-hidden>Ctrl Enter</Kbd>
        </Button>
        <p className="min-h-8 content-center text-xs text-muted">
          {plan} {models.length > 0 && `It also runs on ${plural(models.length, "other model")}.`}
        </p>
      </div>
      {adding && (
        <ModelDialog
          judge={judge}
          onAdd={(model) => others.change({ models: [...models, model] })}
          onClose={() => setAdding(false)}
        />
      )}
    </section>
  );
}
