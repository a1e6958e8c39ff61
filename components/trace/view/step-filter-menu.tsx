import { rollups } from "d3-array";
import { ListFilter } from "lucide-react";
import { hasError } from "@/components/trace/parse/calls";
import { filtersSteps, type StepFilter } from "@/components/trace/parse/hiding";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { Popover } from "@/components/ui/popover";
import { formatCount } from "@/lib/core/format";
import type { Step, StepKind } from "@/lib/core/traces/trace";
import { VisibleText } from "./visible-text";

type StepFilterMenuProps = { steps: readonly Step[]; filter: StepFilter; onChange: (filter: StepFilter) => void };

const KIND_WORDS: Record<StepKind, string> = {
  system: "System",
  user: "User",
  thought: "Thoughts",
  assistant: "Assistant",
  tool_call: "Calls",
  tool_result: "Results",
  other: "Other",
};

type ChoicesProps<Value> = {
  title: string;
  all: Value[];
  chosen: readonly Value[];
  wordOf: (value: Value) => string;
  onChange: (chosen: Value[]) => void;
};

function Choices<Value extends string>({ title, all, chosen, wordOf, onChange }: ChoicesProps<Value>) {
  const counted = rollups(
    all,
    ({ length }) => length,
    (value) => value,
  ).sort(([, a], [, b]) => b - a);
  if (counted.length === 0) return null;
  return (
    <fieldset className="min-w-0 space-y-1.5">
      <legend className="text-xs text-muted">{title}</legend>
      {counted.map(([value, count]) => (
        <Checkbox
          key={value}
          checked={chosen.includes(value)}
          onChange={({ target }) =>
            onChange(target.checked ? [...chosen, value] : chosen.filter((one) => one !== value))
          }
          label={<VisibleText text={`${wordOf(value)} (${formatCount(count)})`} className="wrap-anywhere" />}
        />
      ))}
    </fieldset>
  );
}

function Fields({ steps, filter, onChange }: StepFilterMenuProps) {
  return (
    <>
      <Checkbox
        className="col-span-2"
        label={`Only errors (${formatCount(steps.filter(hasError).length)})`}
        checked={filter.errors}
        onChange={({ target }) => onChange({ ...filter, errors: target.checked })}
      />
      <Choices
        title="Only these kinds"
        all={steps.map(({ kind }) => kind)}
        chosen={filter.kinds}
        wordOf={(kind) => KIND_WORDS[kind]}
        onChange={(kinds) => onChange({ ...filter, kinds })}
      />
      <Choices
        title="Only these tools"
        all={steps.flatMap(({ kind, name }) => (kind === "tool_call" && name) || [])}
        chosen={filter.tools}
        wordOf={String}
        onChange={(tools) => onChange({ ...filter, tools })}
      />
    </>
  );
}

export function StepFilterMenu(props: StepFilterMenuProps) {
  return (
    <Popover
      label="Filter the steps"
      align="end"
      className="grid w-96 max-w-[calc(100vw-1rem)] grid-cols-2 gap-3"
      trigger={
        <Button
          variant="ghost"
          size="xs"
          aria-label="Filter the steps"
          className={filtersSteps(props.filter) ? "bg-accent-soft text-accent!" : undefined}
        >
          <ListFilter aria-hidden /> <span className="@max-xl:hidden">Filter</span>
        </Button>
      }
    >
      <Fields {...props} />
    </Popover>
  );
}
