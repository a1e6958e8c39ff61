"use client";

import { useRef, type KeyboardEvent, type PointerEvent } from "react";

type SplitterProps = {
  label: string;
  /** Which neighbour it resizes. */
  pane: "before" | "after";
  /** The pane's share of the room, in percent. */
  share: number;
  limits: readonly [least: number, most: number];
  /** Null goes back to the usual size. */
  onResize: (share: number | null) => void;
  onFold: () => void;
};

const KEY_STEP = 2;

/** The edge between two panes. It measures nothing until it is dragged, so it also works in a screen that is not shown yet. */
export function Splitter({ label, pane, share, limits: [least, most], onResize, onFold }: SplitterProps) {
  const isDragging = useRef(false);
  const resize = (to: number) => onResize(Math.round(10 * Math.min(most, Math.max(least, to))) / 10);

  function onPointerMove({ clientX, currentTarget }: PointerEvent<HTMLElement>) {
    const room = isDragging.current && currentTarget.parentElement?.getBoundingClientRect();
    if (room) resize((100 * (pane === "before" ? clientX - room.left : room.right - clientX)) / room.width);
  }

  function onKeyDown(event: KeyboardEvent) {
    const by = { ArrowLeft: -KEY_STEP, ArrowRight: KEY_STEP }[event.key];
    if (by) resize(share + (pane === "before" ? by : -by));
    else if (event.key === "Enter" && !event.ctrlKey && !event.metaKey) onFold();
    else return;
    event.preventDefault();
  }

  return (
    <div
      role="separator"
      aria-orientation="vertical"
      aria-label={label}
      aria-valuenow={share}
      aria-valuemin={least}
      aria-valuemax={most}
      tabIndex={0}
      title="Drag to resize. Double-click for the usual size."
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
        isDragging.current = true;
      }}
      onLostPointerCapture={() => (isDragging.current = false)}
      onDoubleClick={() => onResize(null)}
      {...{ onPointerMove, onKeyDown }}
      className="relative z-10 w-px shrink-0 cursor-col-resize touch-none bg-line outline-offset-0 after:absolute after:-inset-x-1 after:inset-y-0 hover:bg-accent max-md:hidden"
    />
  );
}
