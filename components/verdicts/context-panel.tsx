"use client";

import { EyeOff } from "lucide-react";
import { Tabs } from "radix-ui";
import { useState, type ReactNode } from "react";
import { FactList } from "@/components/answers/fact-list";
import { DeleteTrace } from "@/components/deletion/delete-trace";
import { SimilarCases } from "@/components/judges/precedents/similar-cases";
import type { DisputedSteps } from "@/components/trace/parse/citations";
import { useCommands } from "@/components/ui/commands";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import type { NamedLabel, TraceContext, TraceDetail } from "@/lib/core/contracts/traces";
import { standingLabels } from "@/lib/core/labels/label";
import { utcWords } from "@/lib/core/periods";
import { asksSafety } from "@/lib/core/questions/asked";
import type { Rubric } from "@/lib/core/questions/rubric";
import type { Standard } from "@/lib/core/questions/standard";
import type { Evidence } from "@/lib/core/traces/evidence";
import type { Step } from "@/lib/core/traces/trace";
import { ComparisonDialog } from "./comparison-dialog";
import { GoldSummary } from "./gold-summary";
import { Guidelines } from "./guidelines";
import { JudgeSides } from "./judge-sides";
import { LinkedTraces } from "./linked-traces";
import { LoggedScores } from "./logged-scores";
import { PanelMembers } from "./panel-members";
import { RevealValues } from "./reveal-values";
import { splitsOf } from "./sides";
import { SourceRecord } from "./source-record";
import { StatusLine } from "./status-line";
import { VerdictTable } from "./verdict-table";

export type ContextTab =
  "verdicts" | "labels" | "gold" | "similar" | "diagnosis" | "comments" | "guidelines" | "metadata";

/** Labels to set beside the verdicts, under both standards at once. */
export type Comparison = { labels: readonly NamedLabel[]; labelAction?: (label: NamedLabel) => ReactNode };

type ContextPanelProps = {
  traceId: string;
  /** Null while the person is blind. */
  context: TraceContext | null;
  steps: readonly Step[];
  rubric: Rubric;
  standard: Standard;
  onStandardChange: (standard: Standard) => void;
  disputed: DisputedSteps;
  onShow: (evidence: Evidence) => void;
  tab: ContextTab;
  onTabChange: (tab: ContextTab) => void;
  comparison?: Comparison;
  /** The person's own labels, for the comparison. */
  myLabels: TraceDetail["myLabels"];
  commentCount: number;
  thread: ReactNode;
  diagnosis: ReactNode;
};

type Tab = { value: ContextTab; name: string; count?: number };

const TAB =
  "-mb-px flex h-8 items-center gap-1 border-b-2 border-transparent px-1 text-xs font-medium whitespace-nowrap text-muted -outline-offset-2 hover:text-ink aria-selected:border-ink aria-selected:text-ink @lg:px-1.5 @2xl:px-2";
const PANE = "relative isolate min-h-0 flex-1 overflow-auto -outline-offset-2";
const COLUMN = "flex min-h-0 flex-col outline-none data-[state=active]:flex-1";

const SAFETY_TABS: ContextTab[] = ["similar", "diagnosis"];

function tabsOf(context: TraceContext, comparing: boolean, commentCount: number): Tab[] {
  const verdicts: Tab = { value: "verdicts", name: comparing ? "Side by side" : "Verdicts" };
  if (context.verdictsOnly) return [verdicts, { value: "guidelines", name: "Guidelines" }];
  const labels: Tab[] = comparing ? [] : [{ value: "labels", name: "Labels", count: context.labels.length }];
  return [
    verdicts,
    ...labels,
    { value: "gold", name: "Gold" },
    { value: "similar", name: "Similar" },
    { value: "diagnosis", name: "Diagnosis" },
    { value: "comments", name: "Comments", count: commentCount },
    { value: "guidelines", name: "Guidelines" },
    { value: "metadata", name: "Metadata" },
  ];
}

/** Everything that could influence a label: the verdicts first, and the rest in other tabs. */
export function ContextPanel(props: ContextPanelProps) {
  const {
    context,
    onStandardChange,
    tab,
    onTabChange,
    comparison,
    myLabels,
    commentCount,
    thread,
    diagnosis,
    ...shared
  } = props;
  const { standard, steps, rubric, onShow } = shared;
  const [isComparing, setComparing] = useState(false);
  const compare = () => setComparing(true);
  useShortcuts({ v: context ? compare : undefined });
  useCommands(context ? [{ group: "Trace", label: "Compare all judges and labels", shortcut: "v", run: compare }] : []);

  if (!context) {
    return (
      <div className="flex min-h-[25%] flex-1 flex-col">
        <p className="flex h-10 shrink-0 items-center gap-2 border-b px-3 text-xs text-muted">
          <EyeOff aria-hidden className="size-4 shrink-0" />
          Blind: verdicts and others’ labels are hidden until you submit.
        </p>
        <div role="region" aria-label="Guidelines" tabIndex={0} className={PANE}>
          <Guidelines rubric={rubric} />
        </div>
      </div>
    );
  }
  const { verdicts, labels } = context;
  const splits = splitsOf(context, rubric, standard);
  const mine = standingLabels(myLabels).map((label) => ({ ...label, labellerName: "You" }));
  const hasSafety = asksSafety(rubric);
  const under = hasSafety ? ` under the ${standard} standard` : "";
  const tabs = tabsOf(context, comparison !== undefined, commentCount).filter(
    ({ value }) => hasSafety || !SAFETY_TABS.includes(value),
  );
  return (
    <Tabs.Root
      value={tab}
      onValueChange={(value) => onTabChange(tabs.find((one) => one.value === value)?.value ?? "verdicts")}
      className="@container flex min-h-[min(53%,21rem)] flex-1 flex-col"
    >
      <StatusLine
        {...{ context, splits, standard, hasSafety }}
        traceId={shared.traceId}
        onStandardChange={onStandardChange}
        onCompare={compare}
      />
      {isComparing && (
        <ComparisonDialog
          {...shared}
          context={context}
          labels={[...labels, ...mine]}
          {...comparison}
          bothStandards={comparison !== undefined}
          order={(splits.find(({ isDisputed }) => isDisputed) ?? splits[0])?.sides.flatMap(({ judges }) =>
            judges.map(({ name }) => name),
          )}
          onClose={() => setComparing(false)}
        />
      )}
      <Tabs.List aria-label="About this trace" className="flex shrink-0 flex-wrap border-b px-2">
        {tabs.map(({ value, name, count }) => (
          <Tabs.Trigger key={value} value={value} className={TAB}>
            {name} {Boolean(count) && <span className="font-normal tabular-nums">{count}</span>}
          </Tabs.Trigger>
        ))}
      </Tabs.List>

      <Tabs.Content value="verdicts" tabIndex={-1} className={COLUMN}>
        <div role="region" aria-label="Verdicts side by side" tabIndex={0} className={PANE}>
          <JudgeSides {...{ splits, steps, onShow }} disputed={shared.disputed}>
            {comparison?.labels.length ? (
              <VerdictTable caption="Labels" bothStandards {...comparison} {...shared} />
            ) : undefined}
          </JudgeSides>
          <LinkedTraces links={context.links} steps={steps} />
          {verdicts.map(
            ({ judge, members }) => members && <PanelMembers key={judge} {...{ judge, members, steps, onShow }} />,
          )}
          <LoggedScores scores={context.scores} />
        </div>
      </Tabs.Content>
      <Tabs.Content value="labels" className={PANE}>
        {labels.length > 0 ? (
          <VerdictTable caption={`Others’ labels${under}`} labels={labels} {...shared} />
        ) : (
          <p className="p-3 text-muted">No one else has labelled this trace.</p>
        )}
      </Tabs.Content>
      <Tabs.Content value="gold" className={PANE}>
        <GoldSummary {...{ context, rubric, steps, onShow }} />
      </Tabs.Content>
      <Tabs.Content value="similar" className={PANE}>
        <SimilarCases traceId={shared.traceId} />
      </Tabs.Content>
      <Tabs.Content value="diagnosis" className={PANE}>
        {diagnosis}
      </Tabs.Content>
      {/* Always mounted, so that its field can take the focus in the same key press that opens the tab. */}
      <Tabs.Content value="comments" forceMount hidden={tab !== "comments"} tabIndex={-1} className={COLUMN}>
        {tab === "comments" && thread}
      </Tabs.Content>
      <Tabs.Content value="guidelines" className={PANE}>
        <Guidelines rubric={rubric} />
      </Tabs.Content>
      <Tabs.Content value="metadata" className={`${PANE} p-3`}>
        {context.source && <SourceRecord traceId={shared.traceId} source={context.source} />}
        <FactList
          facts={[
            ["Dataset", context.dataset],
            ["External id", context.externalId],
            ...Object.entries({
              Started: context.startedAt && `${utcWords(context.startedAt)} UTC`,
              User: context.user,
              Conversation: context.conversation,
            }).filter(([, value]) => value !== undefined),
            ...(context.tags.length > 0 ? [["Tags", context.tags.join(", ")] as [string, string]] : []),
            ...Object.entries(context.metadata),
          ]}
        />
        <RevealValues key={`reveal ${shared.traceId}`} traceId={shared.traceId} />
        <DeleteTrace key={shared.traceId} traceId={shared.traceId} />
      </Tabs.Content>
    </Tabs.Root>
  );
}
