"use client";

import { BookOpen, Braces, EyeOff, Library, MessageSquare, Tags, type LucideIcon } from "lucide-react";
import { Tabs } from "radix-ui";
import type { ReactNode } from "react";
import { FactList } from "@/components/answers/fact-list";
import { STANDARD_NAMES } from "@/components/answers/label-words";
import { DeleteTrace } from "@/components/deletion/delete-trace";
import { GateLine } from "@/components/gate/gate-line";
import { SimilarCases } from "@/components/judges/precedents/similar-cases";
import { PinLine } from "@/components/pins/pin-line";
import type { DisputedSteps } from "@/components/trace/parse/citations";
import { Segmented } from "@/components/ui/segmented";
import type { NamedLabel, TraceContext } from "@/lib/core/contracts/traces";
import { NOTHING_READ } from "@/lib/core/judging/gate";
import { asksSafety } from "@/lib/core/questions/asked";
import type { Rubric } from "@/lib/core/questions/rubric";
import { STANDARDS, type Standard } from "@/lib/core/questions/standard";
import type { Evidence } from "@/lib/core/traces/evidence";
import type { Step } from "@/lib/core/traces/trace";
import { DisputeLine, QuestionDisputeLine } from "./dispute-line";
import { GoldSummary } from "./gold-summary";
import { Guidelines } from "./guidelines";
import { LinkedTraces } from "./linked-traces";
import { LoggedScores } from "./logged-scores";
import { PanelMembers } from "./panel-members";
import { SourceRecord } from "./source-record";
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
  commentCount: number;
  thread: ReactNode;
  diagnosis: ReactNode;
};

/** In a narrow pane, a tab shows only its icon. Minor tabs lose their names first. */
type Tab = { value: ContextTab; name: string; count?: number; Icon?: LucideIcon; minor?: true };

const TAB =
  "-mb-px flex items-center gap-1 border-b-2 border-transparent px-1 @md:px-1.5 @lg:px-2 font-medium whitespace-nowrap text-muted -outline-offset-2 hover:text-ink aria-selected:border-ink aria-selected:text-ink";
const PANE = "relative isolate min-h-0 flex-1 overflow-auto -outline-offset-2";
const COLUMN = "flex min-h-0 flex-col outline-none data-[state=active]:flex-1";
const STANDARD_OPTIONS = STANDARDS.map((value) => ({ value, label: STANDARD_NAMES[value] }));

const SAFETY_TABS: ContextTab[] = ["similar", "diagnosis"];

function tabsOf(context: TraceContext, comparing: boolean, commentCount: number): Tab[] {
  const verdicts: Tab = { value: "verdicts", name: comparing ? "Side by side" : "Verdicts" };
  if (context.verdictsOnly) return [verdicts, { value: "guidelines", name: "Guidelines" }];
  const labels: Tab[] = comparing ? [] : [{ value: "labels", name: "Labels", count: context.labels.length }];
  return [
    verdicts,
    ...labels,
    { value: "gold", name: "Gold" },
    { value: "similar", name: "Similar", Icon: Library, minor: true },
    { value: "diagnosis", name: "Diagnosis", Icon: Tags },
    { value: "comments", name: "Comments", count: commentCount, Icon: MessageSquare },
    { value: "guidelines", name: "Guidelines", Icon: BookOpen, minor: true },
    { value: "metadata", name: "Metadata", Icon: Braces, minor: true },
  ];
}

/** Everything that could influence a label: the verdicts first, and the rest in other tabs. */
export function ContextPanel(props: ContextPanelProps) {
  const { context, onStandardChange, tab, onTabChange, comparison, commentCount, thread, diagnosis, ...shared } = props;
  const { standard, steps, rubric, onShow } = shared;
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
  const { judges, verdicts, labels, judgesByQuestion } = context;
  const hasSafety = asksSafety(rubric);
  const under = hasSafety ? ` under the ${standard} standard` : "";
  const tabs = tabsOf(context, comparison !== undefined, commentCount).filter(
    ({ value }) => hasSafety || !SAFETY_TABS.includes(value),
  );
  return (
    <Tabs.Root
      value={tab}
      onValueChange={(value) => onTabChange(tabs.find((one) => one.value === value)?.value ?? "verdicts")}
      className="@container flex min-h-[36%] flex-1 flex-col"
    >
      <div className="flex h-10 shrink-0 items-center justify-between border-b pr-2 pl-1">
        <Tabs.List aria-label="About this trace" className="flex self-stretch">
          {tabs.map(({ value, name, count, Icon, minor }) => (
            <Tabs.Trigger key={value} value={value} title={Icon && name} className={TAB}>
              {Icon && <Icon aria-hidden className={minor ? "size-4 @2xl:hidden" : "size-4 @xl:hidden"} />}
              <span className={Icon && (minor ? "@max-2xl:sr-only" : "@max-xl:sr-only")}>{name}</span>{" "}
              {Boolean(count) && <span className="text-xs font-normal tabular-nums">{count}</span>}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {!comparison && hasSafety && (
          <Segmented
            size="sm"
            label="Standard in view"
            value={standard}
            onChange={onStandardChange}
            options={STANDARD_OPTIONS}
          />
        )}
      </div>
      <Tabs.Content value="verdicts" tabIndex={-1} className={COLUMN}>
        <LinkedTraces links={context.links} steps={steps} />
        {context.gate && (hasSafety || !context.gate.reasons.includes(NOTHING_READ)) && (
          <GateLine gate={context.gate} />
        )}
        <PinLine traceId={shared.traceId} context={context} standard={standard} />
        {!comparison?.labels.length && hasSafety && <DisputeLine verdicts={verdicts} standard={standard} />}
        {!comparison?.labels.length && <QuestionDisputeLine verdicts={verdicts} rubric={rubric} />}
        <div role="region" aria-label="Verdicts side by side" tabIndex={0} className={PANE}>
          {judges.length +
            Object.values(judgesByQuestion ?? {}).flat().length +
            verdicts.length +
            (comparison?.labels.length ?? 0) >
            0 && (
            <VerdictTable
              caption={comparison ? "Labels and verdicts" : `Verdicts${under}`}
              bothStandards={comparison !== undefined}
              {...{ judges, verdicts, judgesByQuestion }}
              {...comparison}
              {...shared}
            />
          )}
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
            ...Object.entries(context.metadata),
          ]}
        />
        <DeleteTrace key={shared.traceId} traceId={shared.traceId} />
      </Tabs.Content>
    </Tabs.Root>
  );
}
