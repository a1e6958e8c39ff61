"use client";

import { useEffect, useRef, useState, type ReactNode } from "react";

/** Lets wide content scroll in a narrow window. It is a stop for the Tab key only while there is something to scroll. */
export function SidewaysScroller({ children }: { children: ReactNode }) {
  const box = useRef<HTMLDivElement>(null);
  const [overflows, setOverflows] = useState(false);
  useEffect(() => {
    const element = box.current;
    if (!element) return;
    const observer = new ResizeObserver(() => setOverflows(element.scrollWidth > element.clientWidth));
    for (const watched of [element, ...element.children]) observer.observe(watched);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={box} tabIndex={overflows ? 0 : undefined} className="relative overflow-x-auto -outline-offset-2">
      {children}
    </div>
  );
}
