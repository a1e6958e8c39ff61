import { useQuery } from "@tanstack/react-query";
import { asPercent, figureText } from "@/components/charts/figure";
import { useProject } from "@/components/context/project-context";
import { isRunning, useRefreshJudges } from "@/components/judges/common/queries";
import { versionRef } from "@/components/judges/common/versions";
import { RunEstimate } from "@/components/judges/run-estimate";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { FormDialog } from "@/components/ui/form-dialog";
import { Loaded } from "@/components/ui/loaded";
import { api } from "@/lib/client/api";
import { plural } from "@/lib/core/format";
import { proportion } from "@/lib/core/stats/wilson";
import { describeChange } from "./change-words";
import type { BenchProps } from "./use-view";
export function TestDialog({ judge, bench, onClose }: BenchProps & { onClose: () => void }) {
  const { slug } = useProject();
  const refresh = useRefreshJudges();
  const request = {
    judge: versionRef(judge),
    filter: { ...bench.filter, split: "test" as const },
    withFailed: true,
    ignoreCascade: true,
  };
  const estimate = useQuery({
    queryKey: ["run-estimate", slug, request],
    queryFn: () => api.estimateRun(slug, request),
    gcTime: 0,
  });
  return (
    <FormDialog
      title={`Show the test score of version ${judge.version}`}
      description="Do this when you have chosen a version. The more often you choose by the test score, the more it flatters."
      submitLabel="Show the test score"
      disabled={!estimate.data}
      onSubmit={() => api.revealTestScore(slug, { judge: request.judge, question: bench.question }).then(refresh)}
      onClose={onClose}
    >
      <p>
        {bench.test.score
          ? "This finishes a look that is counted already."
          : `This will be look ${bench.test.looks + 1} at this project’s test gold.`}
      </p>
      <Loaded query={estimate}>{(data) => <RunEstimate estimate={data} />}</Loaded>
    </FormDialog>
  );
}

/** Only totals: no test trace is ever listed. */
export function TestScore({ judge, bench: { test, gold }, onReveal }: BenchProps & { onReveal: () => void }) {
  const { score, change, looks } = test;
  const isWhole = score?.right.n === gold.test;
  return (
    <Card aria-label="Test score" className="flex items-center gap-4 px-4 py-2">
      <div className="min-w-0 flex-1">
        <div className="flex flex-wrap items-baseline gap-x-2">
          <h2 className="font-semibold">Test gold: {plural(gold.test, "trace")}</h2>
          <span className="text-muted">{looks === 0 ? "Never looked at" : `Looked at ${plural(looks, "time")}`}</span>
        </div>
        {score && score.right.n > 0 && (
          <p>
            Version {judge.version} is right on {figureText(proportion(score.right), undefined, asPercent)}
            {isWhole ? "." : ` of those that it has judged so far.`}{" "}
            {change && change.n > 0 && `Against the live version: ${describeChange(change)}`}
          </p>
        )}
      </div>
      {!isWhole && gold.test > 0 && (
        <Button
          size="sm"
          disabled={judge.runs.some((run) => isRunning(run) && run.version === judge.version)}
          onClick={onReveal}
        >
          {score ? "Judge the rest…" : "Show the score…"}
        </Button>
      )}
    </Card>
  );
}
