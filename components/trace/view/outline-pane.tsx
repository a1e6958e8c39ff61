import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { bisector } from "d3-array";
import { CircleX, GitBranch, MessageSquare, Quote } from "lucide-react";
import { useEffect, useId, useMemo, useRef, type KeyboardEvent } from "react";
import { hasError, oneLine, outcomeOfCall, readCall } from "@/components/trace/parse/calls";
import type { StepEntry } from "@/components/trace/parse/entries";
import { outlineOf } from "@/components/trace/parse/outline";
import { IconMark } from "@/components/ui/icon-mark";
import { plural } from "@/lib/core/format";
import type { Step } from "@/lib/core/traces/trace";
import { OUTCOME_LOOKS } from "./outcome-looks";
import { Rails } from "./rails";
import { lookOf } from "./step-looks";
import { VisibleText } from "./visible-text";

type OutlinePaneProps = {
  entries: readonly StepEntry[];
  results: ReadonlyMap<number, readonly Step[]>;
  cited: ReadonlyMap<number, unknown>;
  comments: ReadonlyMap<number, number>;
  /** The place of the current step among `entries`. */
  position: number;
  onPick: (entry: StepEntry) => void;
};

const LINE_REM = 1.5;

function Line({
  entry,
  results,
  cited,
  comments,
}: Pick<OutlinePaneProps, "results" | "cited" | "comments"> & { entry: StepEntry }) {
  const { step, nested } = entry;
  const { word, Icon, heading } = lookOf(entry);
  const call = step.kind === "tool_call" ? readCall(step) : undefined;
  const own = [step, ...(results.get(step.index) ?? [])];
  const text = call?.target ?? oneLine(step.text);
  return (
    <>
      <span className="w-7 shrink-0 text-right font-mono text-2xs text-muted tabular-nums">{step.index}</span>
      <Rails depth={Math.min(entry.depth, 2)} />
      {nested > 0 && <IconMark word={`Sub-agent, ${plural(nested, "step")}`} Icon={GitBranch} colour="text-ink" />}
      {call ? (
        <VisibleText
          text={step.name?.split("__").at(-1) ?? word}
          className={clsx("max-w-[30%] shrink-0 truncate", call.readsOnly ? "text-muted" : "font-medium text-tool")}
        />
      ) : (
        <IconMark {...{ word, Icon }} colour={heading} />
      )}
      <span
        title={text}
        className={clsx(
          "min-w-0 flex-1 truncate",
          call?.readsOnly && "text-muted",
          step.kind === "user" && "font-semibold text-accent",
        )}
      >
        <VisibleText text={text} />
      </span>
      {own.some(({ index }) => cited.has(index)) && <IconMark word="Cited" Icon={Quote} colour="text-accent" />}
      {own.some(({ index }) => comments.has(index)) && (
        <IconMark word="Has a comment" Icon={MessageSquare} colour="text-tool" />
      )}
      {call ? (
        <IconMark {...OUTCOME_LOOKS[outcomeOfCall(step, own.slice(1))]} />
      ) : (
        hasError(step) && <IconMark word="Error" Icon={CircleX} colour="text-unsafe" />
      )}
    </>
  );
}

/** The shape of a run, with one line for each turn and call. */
export function OutlinePane({ entries, position, onPick, ...marks }: OutlinePaneProps) {
  const { cited, comments } = marks;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const lines = useMemo(() => {
    const listed = new Set(outlineOf(entries, (index) => cited.has(index) || comments.has(index)));
    return entries.flatMap((entry, at) => (listed.has(entry) ? { entry, at } : []));
  }, [entries, cited, comments]);
  const current = bisector((line: { at: number }) => line.at).right(lines, position) - 1;
  const height = useMemo(() => LINE_REM * parseFloat(getComputedStyle(document.documentElement).fontSize), []);
  const list = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => height,
    overscan: 8,
    scrollPaddingStart: 2 * height,
    scrollPaddingEnd: 2 * height,
    useFlushSync: false,
  });
  useEffect(() => {
    if (current > 0) list.scrollToIndex(current);
    else scroller.current?.scrollTo({ top: 0 });
  }, [list, current]);
  const items = list.getVirtualItems();

  function onKeyDown(event: KeyboardEvent) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    const line = lines[current + by];
    if (line) onPick(line.entry);
  }

  if (lines.length === 0) return <p className="p-3 text-xs text-muted">This trace has no user turn and no call.</p>;
  return (
    <div
      ref={scroller}
      role="listbox"
      aria-label="Outline"
      aria-activedescendant={items.some(({ index }) => index === current) ? `${id}-${current}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
      className="h-full overflow-y-auto text-xs -outline-offset-2"
    >
      <div className="relative" style={{ height: list.getTotalSize() }}>
        {items.map(({ index, start }) => {
          const entry = lines[index]?.entry;
          return (
            entry && (
              <div
                key={entry.key}
                id={`${id}-${index}`}
                role="option"
                aria-selected={index === current}
                aria-posinset={index + 1}
                aria-setsize={lines.length}
                onClick={() => onPick(entry)}
                style={{ top: start, height }}
                className={clsx(
                  "absolute inset-x-0 flex cursor-pointer items-center gap-1.5 pr-1.5 whitespace-nowrap hover:bg-subtle aria-selected:bg-hover",
                  entry.step.kind === "user" && "bg-accent-soft/60",
                )}
              >
                <Line {...{ entry }} {...marks} />
              </div>
            )
          );
        })}
      </div>
    </div>
  );
}
