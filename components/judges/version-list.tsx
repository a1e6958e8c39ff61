import { StateBadge } from "@/components/judges/common/state-badge";
import { versionRef } from "@/components/judges/common/versions";
import type { JudgeConfig, JudgeDetail } from "@/lib/client/types";
import { useMutation } from "@tanstack/react-query";
import { FactList } from "@/components/answers/fact-list";
import { useProject } from "@/components/context/project-context";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Button } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { Disclosure } from "@/components/ui/disclosure";
import { Time } from "@/components/ui/time";
import { toast } from "@/components/ui/toaster";
import { api } from "@/lib/client/api";
import type { ConfigField } from "@/lib/core/contracts/judge-kinds";
import { can } from "@/lib/core/permissions";
import { useEndpoints, useRefreshJudges, useRemoteKinds } from "./common/queries";
import { describeConfig, STEP_KIND_NAMES } from "./common/words";
import { describeMemory } from "./precedents/words";

function describeValue(field: ConfigField, value: unknown): string {
  if (field.type === "choice") return field.options.find(({ id }) => id === value)?.label ?? String(value);
  if (typeof value === "number") return value.toLocaleString("en-US");
  if (field.type === "number") return field.whenEmpty ?? "";
  return typeof value === "string" ? value : JSON.stringify(value);
}

function factsOf(config: JudgeConfig, fields: ConfigField[] = []): [string, string][] {
  const values: Record<string, unknown> = config;
  const facts: [string, string | undefined][] = [
    ...fields.flatMap((field): [string, string][] =>
      values[field.key] === undefined ? [] : [[field.label, describeValue(field, values[field.key])]],
    ),
    ["Steps", config.steps?.map((kind) => STEP_KIND_NAMES[kind]).join(", ")],
    ["Metadata", config.metadata?.join(", ")],
  ];
  if ("prompt" in config) {
    const { memory, systemPrompt, prompt, secondPrompt, preset, replyRule, revision } = config;
    facts.push(
      ["Memory", memory ? describeMemory(memory) : "None"],
      ["Reply format", replyRule ? JSON.stringify(replyRule) : `Revision ${revision}`],
      ["System prompt", systemPrompt],
      ["Prompt", prompt],
      ["Second prompt", preset === "two-stage" || preset === "template" ? secondPrompt : undefined],
    );
  }
  return facts.flatMap(([name, text]): [string, string][] => (text ? [[name, text]] : []));
}

export function VersionList({ judge, onPromote }: { judge: JudgeDetail; onPromote: (version: string) => void }) {
  const { name, versions } = judge;
  const { slug, role } = useProject();
  const endpoints = useEndpoints().data;
  const kinds = useRemoteKinds().data;
  const refresh = useRefreshJudges();
  const discard = useMutation({
    mutationFn: (version: string) => api.archiveJudge(slug, { judge: versionRef({ name, version }) }).finally(refresh),
    onError: (error) => toast.error(error.message),
  });
  const manages = can(role, "judges:manage");

  return (
    <Card>
      <CardHeader
        title="Versions"
        description="Each version keeps its verdicts. Only those of the live version count in the table, the gate and reports."
      />
      <ul className="divide-y">
        {versions.map(({ version, state, createdAt, config }) => (
          <li key={version} className="px-4 py-2">
            <div className="flex min-h-7 items-center gap-2">
              <VisibleText text={`Version ${version}`} className="font-medium" />
              {config && <VisibleText text={describeConfig(config)} className="truncate text-muted" />}
              <StateBadge state={state} />
              <span className="ml-auto text-muted">
                <Time iso={createdAt} />
              </span>
              {manages && state === "draft" && (
                <Button
                  size="sm"
                  variant="ghost"
                  aria-label={`Archive version ${version}`}
                  disabled={discard.isPending}
                  onClick={() => discard.mutate(version)}
                >
                  Archive
                </Button>
              )}
              {manages && state !== "live" && (
                <Button size="sm" aria-label={`Make version ${version} live`} onClick={() => onPromote(version)}>
                  Make live…
                </Button>
              )}
            </div>
            {config && (
              <Disclosure summary={"prompt" in config ? "Prompt and settings" : "Settings"}>
                <div className="pt-1 pb-2 pl-5">
                  <FactList
                    facts={[
                      ["Endpoint", endpoints?.find(({ id }) => id === config.endpointId)?.name ?? "Not available"],
                      ...factsOf(config, kinds?.find(({ id }) => id === config.kind)?.fields),
                    ]}
                  />
                </div>
              </Disclosure>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}
