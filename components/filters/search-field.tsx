"use client";

import { CircleHelp, Search } from "lucide-react";
import { Fragment, useEffect, useId, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import { Popover } from "@/components/ui/popover";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import { messageOf } from "@/lib/core/errors";
import { parseSearch } from "@/lib/core/search/query";

const PAUSE_MS = 250;

const EXAMPLES = [
  ['deploy "all tests pass"', "A word and a phrase, anywhere in a trace"],
  ["(rm OR del) NOT test", "AND, OR and NOT, in capitals"],
  ["/sk-\\w{20,}/", "A regular expression"],
  ["user:delete", "In one kind of step: also system, thought, assistant, call, result and error"],
  ['tool:Bash tool.Bash:"git push"', "Calls a tool; has this in that tool’s calls or results"],
  ["reasoning:injection", "In a judge’s reasoning: also label, comment and tag"],
  ["meta.model:gpt meta.cost>2", "In the metadata: also =, <, <= and >="],
];

function problemOf(text: string): string | undefined {
  try {
    if (text.trim()) parseSearch(text);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

export function SearchField({ value, onSearch }: { value: string; onSearch: (text: string) => void }) {
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const problemId = useId();
  const [problem, setProblem] = useState<string>();
  useShortcuts({ "/": () => input.current?.select() });
  useEffect(() => () => clearTimeout(timer.current), []);
  // The URL is the source of truth, except while someone is typing.
  useEffect(() => {
    if (!input.current || document.activeElement === input.current) return;
    input.current.value = value;
    setProblem(undefined);
  }, [value]);

  /** A query that is half typed leaves the table as it is. Gives whether it could be read. */
  function submit(text: string): boolean {
    clearTimeout(timer.current);
    const found = problemOf(text);
    setProblem(found);
    if (!found) onSearch(text);
    return !found;
  }

  return (
    <div className="relative flex max-w-md min-w-52 flex-1 items-center">
      <Search aria-hidden className="absolute left-2.5 size-3.5 text-muted" />
      <Input
        ref={input}
        aria-label="Search traces"
        aria-keyshortcuts="/"
        aria-invalid={problem ? true : undefined}
        aria-describedby={problem && problemId}
        placeholder="Search text or id"
        spellCheck={false}
        defaultValue={value}
        maxLength={500}
        className="flex-1 pr-8 pl-8"
        onChange={({ target }) => {
          clearTimeout(timer.current);
          timer.current = setTimeout(() => submit(target.value), PAUSE_MS);
        }}
        onKeyDown={(event) => {
          const { key, currentTarget } = event;
          // Enter searches, and must not also send a form around the field.
          if (key === "Enter") event.preventDefault();
          if (key === "Escape" || (key === "Enter" && submit(currentTarget.value))) currentTarget.blur();
        }}
      />
      <Popover
        label="How to search"
        className="w-140 max-w-[calc(100vw-1rem)]"
        trigger={
          <Button variant="ghost" size="icon-xs" aria-label="How to search" className="absolute right-1">
            <CircleHelp aria-hidden />
          </Button>
        }
      >
        <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-2 text-xs">
          {EXAMPLES.map(([query, meaning]) => (
            <Fragment key={query}>
              <dt className="font-mono">{query}</dt>
              <dd className="text-muted">{meaning}</dd>
            </Fragment>
          ))}
        </dl>
      </Popover>
      {problem && (
        <p
          id={problemId}
          role="status"
          className="absolute top-full z-20 mt-1 rounded-md border bg-surface px-2 py-1 text-xs text-unsafe shadow-pop"
        >
          {problem}
        </p>
      )}
    </div>
  );
}
