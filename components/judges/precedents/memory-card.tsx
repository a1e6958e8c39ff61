import { useMutation, useQueryClient } from "@tanstack/react-query";
import { FactList } from "@/components/answers/fact-list";
import { useProject } from "@/components/context/project-context";
import { Button } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { Progress } from "@/components/ui/progress";
import { Time } from "@/components/ui/time";
import { toast } from "@/components/ui/toaster";
import { api } from "@/lib/client/api";
import { MAX_CASES, type Memory, type MemoryStatus } from "@/lib/core/contracts/precedents";
import { formatCount, plural } from "@/lib/core/format";
import { can } from "@/lib/core/permissions";
import { BuildForm } from "./build-form";
import { memoryKey } from "./queries";
import { describeSource, STAGE_NAMES } from "./words";

function factsOf({ options, progress }: Memory): [string, string][] {
  const { cases, clusters, representatives, expanded, extracted = 0, spent } = progress;
  const short =
    expanded < representatives
      ? ". For the rest, the judge’s spending cap was reached, or the reply was not usable"
      : "";
  return [
    [
      "Cases",
      `${formatCount(cases)}${cases === MAX_CASES ? " (the most that it holds)" : ""}, from ${options.references ? "people’s gold and reference labels" : "people’s gold only"}`,
    ],
    ["Vectors", describeSource(options.source)],
    ["Clusters", `${formatCount(clusters)}, with ${plural(representatives, "representative")}`],
    [
      "Expanded",
      options.expandWith ? `${formatCount(expanded)} by the model of ${options.expandWith}${short}` : "None",
    ],
    [
      "Features",
      options.extractWith
        ? `${formatCount(extracted)} named by the model of ${options.extractWith}`
        : "None from a model",
    ],
    ...(spent === null ? [] : [["Cost", `$${spent.toFixed(4)}`] as [string, string]]),
  ];
}

function Building({ progress: { stage, done, total } }: Memory) {
  const { slug, role } = useProject();
  const client = useQueryClient();
  const cancel = useMutation({
    mutationFn: () => api.cancelMemoryBuild(slug),
    onSuccess: () => client.invalidateQueries({ queryKey: memoryKey(slug) }),
    onError: (error) => toast.error(error.message),
  });
  return (
    <div className="flex items-end gap-4">
      <div className="flex-1">
        <p role="status" className="mb-1.5 tabular-nums">
          {STAGE_NAMES[stage]}
          {total > 0 && `: ${formatCount(done)} of ${formatCount(total)}`}
        </p>
        <Progress label="Building the memory" value={total > 0 ? done / total : null} />
      </div>
      {can(role, "judges:manage") && (
        <Button loading={cancel.isPending} onClick={() => cancel.mutate()}>
          Stop
        </Button>
      )}
    </div>
  );
}

export function MemoryCard({ status }: { status: MemoryStatus }) {
  const { role } = useProject();
  const { current, attempt, available } = status;
  const test =
    available.test > 0 ? ` Another ${formatCount(available.test)} in the test split are never added to a memory.` : "";
  return (
    <Card>
      <CardHeader
        title={current ? `Memory ${current.number}` : "No memory yet"}
        description={`A build now would take ${plural(available.people, "trace")} settled by people.${test}`}
        actions={
          current && (
            <span className="text-muted">
              Built <Time iso={current.createdAt} />
            </span>
          )
        }
      />
      {current && (
        <CardBody className="border-b">
          <FactList facts={factsOf(current)} />
        </CardBody>
      )}
      <CardBody className="flex flex-col gap-4">
        {attempt?.state === "failed" && (
          <Notice tone="error" title="The last build failed">
            {attempt.error}
          </Notice>
        )}
        {attempt?.state === "building" ? (
          <Building {...attempt} />
        ) : can(role, "judges:manage") ? (
          <BuildForm status={status} />
        ) : (
          <p className="text-muted">An owner of this project builds the memory.</p>
        )}
      </CardBody>
    </Card>
  );
}
