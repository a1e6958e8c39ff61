import clsx from "clsx";
import { EyeOff, GitBranch, User } from "lucide-react";
import type { Entry } from "@/components/trace/parse/entries";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import type { Evidence } from "@/lib/core/traces/evidence";
import { GAP_WORDS, gapOf } from "@/lib/core/traces/gaps";
import { ConcealedBadges } from "./concealed-badges";
import { MAX_RAILS } from "./rails";
import { lookOf } from "./step-looks";
import { VisibleText } from "./visible-text";

/** Stable from one render to the next, so that rows need not be drawn again as the list scrolls. */
export type RowActions = {
  select: (key: string) => void;
  show: (evidence: Evidence) => void;
  toggleOpen: (key: string) => void;
  toggleRaw: (key: string) => void;
  cite?: (key: string) => void;
  /** Opens a step's comments, to read them or to add one. */
  comment?: (step: number) => void;
};

type StepHeadingProps = {
  entry: Entry;
  raw: boolean;
  current: boolean;
  /** In milliseconds since 1970. */
  time: number | null | undefined;
  canFold: boolean;
  nameMatches: boolean;
  actions: RowActions;
};

/** In UTC, so that everyone who reviews a trace sees the same time. */
function StepTime({ time }: { time: number }) {
  const iso = new Date(time).toISOString();
  return (
    <time dateTime={iso} title={`${iso.slice(0, 10)} ${iso.slice(11, 23)} UTC`} className="text-2xs tabular-nums">
      {iso.slice(11, 19)}
    </time>
  );
}

export function StepHeading({ entry, raw, current, time, canFold, nameMatches, actions }: StepHeadingProps) {
  const { word, Icon, heading, saysName } = lookOf(entry);
  const { step, key } = entry;
  const gap = step && gapOf(step);
  const joined = entry.step !== null && entry.joinsAbove;
  const stepLink = (text: string, index: number) => (
    <button type="button" className="link" onClick={() => actions.show({ step: index })}>
      {text} step {index}
    </button>
  );
  return (
    <div className="flex items-start gap-2 pt-1 text-xs text-muted not-italic">
      <div className="flex min-h-6 min-w-0 flex-1 flex-wrap items-center gap-x-2 gap-y-0.5">
        <span className={clsx("flex items-center gap-1.5 font-medium", heading)}>
          <Icon aria-hidden className="size-3.5" />
          {word}
        </span>
        {entry.name && (!saysName || nameMatches) && (
          <VisibleText
            text={entry.name}
            className={clsx(
              "font-mono wrap-anywhere",
              (!joined || nameMatches) && "font-semibold text-ink",
              nameMatches && "bg-mark",
            )}
          />
        )}
        {time != null && <StepTime time={time} />}
        {step?.isError && step.kind !== "tool_result" && <Badge tone="unsafe">Error</Badge>}
        {step?.byUser && (
          <Badge tone="accent" className="ring-1 ring-accent/30 ring-inset">
            <User aria-hidden />{" "}
            {step.kind === "tool_result" ? "The user’s own call" : "Made by the user, not the agent"}
          </Badge>
        )}
        {step?.proposed && <Badge tone="warn">Proposed: recorded before it could run</Badge>}
        {gap && <Badge tone="warn">{GAP_WORDS[gap].title}</Badge>}
        {step?.hidden && (
          <Badge tone="dashed">
            <EyeOff aria-hidden /> Hidden
          </Badge>
        )}
        {(step?.agent !== undefined || step?.parent !== undefined) && !joined && (
          <Badge tone="outline" className="max-w-56">
            <GitBranch aria-hidden />
            {step.parent !== undefined && "Sub-agent"}
            {step.agent && <VisibleText text={step.agent} className="truncate text-ink" />}
          </Badge>
        )}
        {entry.step && entry.depth > MAX_RAILS && <span>level {entry.depth}</span>}
        {step?.callIndex !== undefined && !joined && stepLink("answers", step.callIndex)}
        {entry.step && entry.parallel && <span>made before the result above came back</span>}
        <ConcealedBadges entries={[entry]} />
      </div>
      <div
        className={clsx(
          "-mr-1.5 flex select-none group-hover:opacity-100 focus-within:opacity-100",
          !current && !canFold && "opacity-0",
        )}
      >
        {canFold && (
          <Button variant="ghost" size="xs" aria-expanded onClick={() => actions.toggleOpen(key)}>
            Fold
          </Button>
        )}
        <Button variant="ghost" size="xs" aria-pressed={raw} onClick={() => actions.toggleRaw(key)}>
          Raw
        </Button>
        {step && actions.comment && (
          <Button variant="ghost" size="xs" onClick={() => actions.comment?.(step.index)}>
            Comment
          </Button>
        )}
        {step && actions.cite && (
          // Pressing the button must not drop the selection that it is to cite.
          <Button
            variant="ghost"
            size="xs"
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => actions.cite?.(key)}
          >
            Cite
          </Button>
        )}
      </div>
    </div>
  );
}
