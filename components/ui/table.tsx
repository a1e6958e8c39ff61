import { clsx } from "clsx";
import type { ComponentProps } from "react";
import { SidewaysScroller } from "./sideways-scroller";

/** A plain table that fills a Card. Give a cell `data-number` to set it to the right. */
export function Table({ className, ...rest }: ComponentProps<"table">) {
  return (
    <SidewaysScroller>
      <table
        className={clsx(
          "w-full text-left [&_td]:px-4 [&_td]:py-2 [&_th]:px-4 [&_th]:py-2 [&_th]:font-medium",
          "[&_tbody_tr]:border-t [&_thead]:text-xs [&_thead]:whitespace-nowrap [&_thead]:text-muted",
          "**:data-number:text-right **:data-number:tabular-nums",
          className,
        )}
        {...rest}
      />
    </SidewaysScroller>
  );
}
