"use client";

import { CircleDashed, Split, X } from "lucide-react";
import type { ReactNode } from "react";
import { QuestionPicker } from "@/components/answers/question-picker";
import { useProject } from "@/components/context/project-context";
import { FilterChips } from "@/components/filters/filter-chips";
import { Button } from "@/components/ui/button";
import { useCommands } from "@/components/ui/commands";
import { Tooltip } from "@/components/ui/tooltip";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import type { Facets } from "@/lib/core/contracts/projects";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { FilterMenu } from "@/components/filters/filter-menu";
import { filterTerms, NO_CONDITIONS } from "@/components/filters/filter-terms";
import { SearchField } from "@/components/filters/search-field";
import type { FilterChange } from "@/components/filters/use-url-filter";

type Props = { filter: TraceFilter; facets: Facets; change: FilterChange; actions?: ReactNode };

const TOGGLES = [
  {
    key: "disputed",
    on: "true",
    name: "Judges disagree",
    hint: "Two judges give different verdicts",
    command: "Traces where judges disagree",
    shortcut: "d",
    Icon: Split,
  },
  {
    key: "labelled",
    on: "false",
    name: "Unlabelled",
    hint: "Nobody has labelled it yet",
    command: "Unlabelled traces",
    shortcut: "n",
    Icon: CircleDashed,
  },
] as const;

/** These name an option of the question in view, and mean nothing for another. */
const ABOUT_ONE_QUESTION = { said: undefined, against: undefined };

export function FilterBar({ filter, facets, change, actions }: Props) {
  const { rubric } = useProject();
  const toggles = TOGGLES.map((toggle) => {
    const pressed = filter[toggle.key] === toggle.on;
    return { ...toggle, pressed, run: () => change({ [toggle.key]: pressed ? undefined : toggle.on }) };
  });
  useShortcuts(Object.fromEntries(toggles.map(({ shortcut, run }) => [shortcut, run])));
  useCommands([
    ...toggles.map(({ command, shortcut, run, Icon }) => ({
      label: command,
      group: "Filter",
      shortcut,
      icon: Icon,
      run,
    })),
    { label: "Clear filters", group: "Filter", icon: X, run: () => change(NO_CONDITIONS) },
  ]);
  const chips = filterTerms(filter, rubric).filter(
    ({ key }) => key !== "search" && !toggles.some((toggle) => toggle.pressed && toggle.key === key),
  );

  return (
    <div className="shrink-0 space-y-2 border-b bg-surface px-4 py-2.5">
      <div className="flex flex-wrap items-center gap-2">
        <SearchField value={filter.search ?? ""} onSearch={(search) => change({ search }, { replace: true })} />
        {toggles.map(({ key, name, hint, shortcut, pressed, run, Icon }) => (
          <Tooltip key={key} content={hint} shortcut={shortcut}>
            <Button
              aria-pressed={pressed}
              onClick={run}
              className="aria-pressed:border-accent/50 aria-pressed:bg-accent-soft aria-pressed:text-accent"
            >
              <Icon aria-hidden />
              {name}
            </Button>
          </Tooltip>
        ))}
        <FilterMenu filter={filter} facets={facets} change={change} />
        <div className="ml-auto flex flex-wrap items-center gap-2">
          <QuestionPicker
            value={filter}
            onChange={(picked) => change({ ...picked, ...(picked.question !== filter.question && ABOUT_ONE_QUESTION) })}
          />
          {actions}
        </div>
      </div>
      <FilterChips terms={chips} change={change} />
    </div>
  );
}
