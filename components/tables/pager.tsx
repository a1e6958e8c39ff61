"use client";

import { ChevronLeft, ChevronRight } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import { Tooltip } from "@/components/ui/tooltip";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import { formatCount, plural } from "@/lib/core/format";

type Props = {
  page: number;
  pageSize: number;
  total: number;
  hidden?: number;
  selectable?: boolean;
  onPage: (page: number) => void;
};

export function Pager({ page, pageSize, total, hidden = 0, selectable, onPage }: Props) {
  const pages = Math.max(1, Math.ceil(total / pageSize));
  const previous = page > 1 ? () => onPage(Math.min(page - 1, pages)) : undefined;
  const next = page < pages ? () => onPage(page + 1) : undefined;
  useShortcuts({ "[": previous, "]": next });
  return (
    <nav
      aria-label="Pages"
      className="flex min-h-10 shrink-0 flex-wrap items-center gap-1 border-t bg-surface px-4 text-muted"
    >
      <span role="status" className="font-medium text-ink tabular-nums">
        {plural(total, "trace")}
        {hidden > 0 && (
          <span className="font-normal text-muted">
            , without the {formatCount(hidden)} that you are labelling in a queue
          </span>
        )}
      </span>
      <span aria-hidden className="ml-5 flex items-center gap-1 text-xs max-md:hidden">
        <Kbd>j</Kbd>
        <Kbd>k</Kbd> move <Kbd className="ml-2">Enter</Kbd> open
        {selectable && (
          <>
            <Kbd className="ml-2">x</Kbd> select
          </>
        )}
      </span>
      <span className="mr-2 ml-auto tabular-nums">
        Page {formatCount(page)} of {formatCount(pages)}
      </span>
      <Tooltip content="Previous page" shortcut="[" side="top">
        <Button size="icon" aria-label="Previous page" disabled={!previous} onClick={previous}>
          <ChevronLeft aria-hidden />
        </Button>
      </Tooltip>
      <Tooltip content="Next page" shortcut="]" side="top">
        <Button size="icon" aria-label="Next page" disabled={!next} onClick={next}>
          <ChevronRight aria-hidden />
        </Button>
      </Tooltip>
    </nav>
  );
}
