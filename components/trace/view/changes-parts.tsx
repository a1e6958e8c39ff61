import clsx from "clsx";
import { useState, type ReactNode } from "react";
import { outcomeOfCall, readCall } from "@/components/trace/parse/calls";
import type { StepEntry } from "@/components/trace/parse/entries";
import { render } from "@/components/trace/parse/render";
import type { Range } from "@/components/trace/parse/rendition";
import { cutAt } from "@/components/trace/parse/rows";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { IconMark } from "@/components/ui/icon-mark";
import { formatCount, plural } from "@/lib/core/format";
import type { Step } from "@/lib/core/traces/trace";
import { OUTCOME_LOOKS } from "./outcome-looks";
import { StepText } from "./step-text";
import { VisibleText } from "./visible-text";

/** What every part of the view needs. */
export type Showing = { results: ReadonlyMap<number, readonly Step[]>; onShow: (entry: StepEntry) => void };

export function StepLink({ entry, onShow }: Pick<Showing, "onShow"> & { entry: StepEntry }) {
  return (
    <button
      type="button"
      onClick={() => onShow(entry)}
      className="link min-h-6 shrink-0 text-xs font-normal whitespace-nowrap tabular-nums"
    >
      Step {entry.step.index}
    </button>
  );
}

export function Part({ title, note, children }: { title: string; note?: ReactNode; children?: ReactNode }) {
  return (
    <section aria-label={title} className="min-w-0">
      <div className="flex min-h-6 flex-wrap items-center gap-x-2">
        <h2 className="font-semibold">{title}</h2>
        <div className="flex items-center gap-2 text-xs text-muted">{note}</div>
      </div>
      {children}
    </section>
  );
}

/** A list that starts with its first few items, and grows on request. */
export function Growing<Item>({
  items,
  first,
  children,
}: {
  items: readonly Item[];
  first: number;
  children: (item: Item) => ReactNode;
}) {
  const [count, setCount] = useState(first);
  const more = Math.min(items.length - count, 200);
  return (
    <>
      <ul>
        {items.slice(0, count).map((item, at) => (
          <li key={at}>{children(item)}</li>
        ))}
      </ul>
      {more > 0 && (
        <Button variant="ghost" size="xs" onClick={() => setCount(count + more)}>
          Show {formatCount(more)} more
        </Button>
      )}
    </>
  );
}

export function CallLines({
  entries,
  first = 6,
  results,
  onShow,
}: Showing & { entries: readonly StepEntry[]; first?: number }) {
  return (
    <Growing items={entries} first={first}>
      {(entry) => {
        const { step } = entry;
        const { target, use, readsOnly } = readCall(step);
        return (
          <div className="flex items-center gap-2 text-xs">
            <IconMark {...OUTCOME_LOOKS[outcomeOfCall(step, results.get(step.index))]} />
            <span title={target} className={clsx("min-w-0 flex-1 truncate font-mono", readsOnly && "text-muted")}>
              <VisibleText text={use?.kind === "shell" ? target : `${step.name ?? ""} ${target}`} />
            </span>
            {step.byUser && <Badge tone="accent">By the user</Badge>}
            <StepLink {...{ entry, onShow }} />
          </div>
        );
      }}
    </Growing>
  );
}

/** A part of a step as the viewer shows it. Of a long one, only the start or the end is shown, and the rest counted. */
export function Excerpt({
  entry,
  range,
  budget,
  fromEnd,
}: {
  entry: StepEntry;
  range?: Range;
  budget: { characters: number; lines: number };
  fromEnd?: boolean;
}) {
  const { text } = render(entry, false);
  const whole = range ?? { from: 0, to: text.trimEnd().length };
  const tail = text
    .slice(Math.max(0, whole.to - budget.characters), whole.to)
    .split("\n")
    .slice(-budget.lines)
    .join("\n");
  const shown = fromEnd
    ? { from: whole.to - tail.length, to: whole.to }
    : { from: whole.from, to: Math.min(whole.to, cutAt(text, whole.from, budget)) };
  const left = whole.to - whole.from - (shown.to - shown.from);
  const note = left > 0 && (
    <p className="text-xs text-muted">
      The step has {plural(left, "more character")}
      {fromEnd && " before this"}.
    </p>
  );
  return (
    <>
      {fromEnd && note}
      <StepText entry={entry} range={shown} />
      {!fromEnd && note}
    </>
  );
}
