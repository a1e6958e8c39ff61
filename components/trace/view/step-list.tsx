import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import { useCallback, useEffectEvent, useLayoutEffect, useMemo, type ReactNode, type RefObject } from "react";
import { render } from "@/components/trace/parse/render";
import { toShown } from "@/components/trace/parse/rendition";
import { estimateHeight, findRow, type Row, type ViewState } from "@/components/trace/parse/rows";
import { OverviewStrip, type Tick } from "./overview-strip";
import type { Target } from "./use-view-state";

export type RowTick = Omit<Tick, "at"> & { row: number };

type StepListProps = {
  rows: readonly Row[];
  view: ViewState;
  target: Target | null;
  ticks: readonly RowTick[];
  scroller: RefObject<HTMLDivElement | null>;
  children: (row: Row) => ReactNode;
};

const MARGIN = 12;
const SETTLING_FRAMES = 8;

function reveal(scroller: HTMLElement, row: number) {
  const element = scroller.querySelector(`[data-index="${row}"]`);
  const mark = element?.querySelector("[data-highlight=target]");
  const box = (mark ?? element)?.getBoundingClientRect();
  if (!box) return;
  const frame = scroller.getBoundingClientRect();
  if (box.top >= frame.top && box.bottom <= frame.bottom) return;
  const room = Math.max(MARGIN, Math.min(frame.height / 3, frame.height - box.height - MARGIN));
  scroller.scrollTop += box.top - frame.top - room;
}

export function entriesInView(scroller: HTMLElement): string[] {
  const frame = scroller.getBoundingClientRect();
  return [...scroller.querySelectorAll<HTMLElement>("[data-entry]")].flatMap((row) => {
    const { top, bottom } = row.getBoundingClientRect();
    return bottom > frame.top && top < frame.bottom ? (row.dataset.entry ?? []) : [];
  });
}

export function StepList({ rows, view, target, ticks, scroller, children }: StepListProps) {
  const targetRow = useMemo(() => {
    if (!target) return -1;
    const { entry, range } = target;
    return findRow(rows, entry.key, range ? toShown(render(entry, view.isRaw(entry.key)), range).from : 0);
  }, [rows, view, target]);

  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: (index) => estimateHeight(rows[index]),
    // The target is always drawn, so that it can be scrolled to by its real place and not by a guess.
    rangeExtractor: useCallback(
      (range: Parameters<typeof defaultRangeExtractor>[0]) => {
        const drawn = defaultRangeExtractor(range);
        return targetRow < 0 || drawn.includes(targetRow) ? drawn : [...drawn, targetRow].sort((a, b) => a - b);
      },
      [targetRow],
    ),
    overscan: 4,
    paddingStart: MARGIN,
    paddingEnd: 64,
    useFlushSync: false,
  });

  const revealTarget = useEffectEvent(() => scroller.current && reveal(scroller.current, targetRow));
  useLayoutEffect(() => {
    if (!target) return;
    // Rows that come into view replace their guessed heights, which moves the target for a few frames.
    let frame = 0;
    const settle = (left: number) => {
      revealTarget();
      if (left > 0) frame = requestAnimationFrame(() => settle(left - 1));
    };
    settle(SETTLING_FRAMES);
    return () => cancelAnimationFrame(frame);
  }, [target]);

  const items = virtualizer.getVirtualItems();
  const total = virtualizer.getTotalSize();
  const height = virtualizer.scrollRect?.height ?? 0;
  const top = virtualizer.scrollOffset ?? 0;
  const extent = Math.max(total, height);

  return (
    <div className="flex min-h-0 min-w-0 flex-1">
      <div
        ref={scroller}
        role="region"
        aria-label="Steps"
        tabIndex={0}
        className="@container min-w-0 flex-1 overflow-y-auto outline-none [overflow-anchor:none]"
      >
        <div className="relative" style={{ height: total }}>
          {items.map(({ key, index, start }) => {
            const row = rows[index];
            return (
              <div
                key={key}
                ref={virtualizer.measureElement}
                data-index={index}
                className="absolute inset-x-0"
                style={{ top: start }}
              >
                {row && children(row)}
              </div>
            );
          })}
        </div>
      </div>
      <OverviewStrip
        ticks={ticks.map((tick) => ({
          ...tick,
          at: ((virtualizer.measurementsCache[tick.row]?.start ?? 0) + MARGIN) / extent,
        }))}
        view={{ from: top / extent, to: (top + height) / extent }}
        onSeek={(at) => scroller.current?.scrollTo({ top: at * extent - height / 2 })}
      />
    </div>
  );
}
