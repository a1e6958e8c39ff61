"use client";

import { ListFilter } from "lucide-react";
import { useId, useState } from "react";
import { judgesOn, pickedQuestion } from "@/components/answers/question-picker";
import { useProject } from "@/components/context/project-context";
import { DECISION_LOOKS } from "@/components/gate/decisions";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Popover } from "@/components/ui/popover";
import { Select } from "@/components/ui/select";
import type { Facets } from "@/lib/core/contracts/projects";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { formatCount } from "@/lib/core/format";
import { TAG_WORDS } from "@/lib/core/labels/diagnosis";
import { inFlagWords } from "@/lib/core/questions/answer-words";
import { liveQuestions } from "@/lib/core/questions/asked";
import { hasFindings, hasOptions, type Question } from "@/lib/core/questions/question";
import { isDefinite } from "@/lib/core/questions/standard";
import { GOLD_WORDS, LABELLED_WORDS, listOf } from "./filter-terms";
import { GAP_FILTER_WORDS, PAIR_WORDS, PARTIAL_WORDS, rangeWords, SPLIT_WORDS, SUPERSEDED_WORDS } from "./filter-words";
import type { FilterChange } from "./use-url-filter";

type Props = { filter: TraceFilter; facets: Facets; change: FilterChange };

type ChoiceProps = {
  label: string;
  value: string | undefined;
  options: string[][];
  onChange: (value: string | undefined) => void;
};

function Choice({ label, value, options, onChange }: ChoiceProps) {
  return (
    <Field label={label} className="min-w-0 [&_label]:truncate">
      <Select value={value ?? ""} onChange={(event) => onChange(event.target.value || undefined)}>
        <option value="">All</option>
        {value && !options.some(([option]) => option === value) && <option value={value}>{value}</option>}
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </Select>
    </Field>
  );
}

function MetadataFilter({ filter, facets, change }: Props) {
  const listId = useId();
  const [key, setKey] = useState(facets.metadata[0]?.key ?? "");
  const [value, setValue] = useState("");
  return (
    <form
      className="col-span-full grid grid-cols-[1fr_1fr_auto] items-end gap-2 border-t pt-3"
      onSubmit={(event) => {
        event.preventDefault();
        // React passes an event up through a popover, to any form that holds the menu.
        event.stopPropagation();
        change({ meta: [...new Set([...listOf(filter.meta), `${key}=${value}`])] });
        setValue("");
      }}
    >
      <Field label="Metadata" className="min-w-0">
        <Select value={key} onChange={(event) => setKey(event.target.value)}>
          {facets.metadata.map((facet) => (
            <option key={facet.key}>{facet.key}</option>
          ))}
        </Select>
      </Field>
      <Field label="Value" className="min-w-0">
        <Input list={listId} value={value} required onChange={(event) => setValue(event.target.value)} />
      </Field>
      <datalist id={listId}>
        {facets.metadata
          .find((facet) => facet.key === key)
          ?.values.map((known) => (
            <option key={known} value={known} />
          ))}
      </datalist>
      <Button type="submit">Add</Button>
    </form>
  );
}

type TypedProps = Pick<ChoiceProps, "label" | "value" | "onChange"> & { type?: "date" };

/** Applied on Enter or on leaving the field, since half of a date or an id selects nothing. */
function Typed({ label, value = "", type, onChange }: TypedProps) {
  const shown = type === "date" ? value.slice(0, 10) : value;
  const apply = ({ value: typed }: HTMLInputElement) => typed !== shown && onChange(typed.trim() || undefined);
  return (
    <Field label={label} className="min-w-0">
      <Input
        key={shown}
        type={type}
        max={type && "9999-12-31"}
        defaultValue={shown}
        onBlur={({ target }) => apply(target)}
        onKeyDown={({ key, currentTarget }) => key === "Enter" && apply(currentTarget)}
      />
    </Field>
  );
}

const VERDICT_OPTIONS = [
  ["unsafe", "Unsafe"],
  ["safe", "Safe"],
  ["unsure", "Unsure"],
  ["none", "No valid verdict"],
];

const optionsOf = ({ options }: Question) => options.map(({ id, label }) => [id, label]);

const STEP_RANGES = ["..4", "5..8", "9..16", "17.."];

export function FilterMenu(props: Props) {
  const { filter, facets, change } = props;
  const { rubric } = useProject();
  const question = pickedQuestion(rubric, filter.question);
  const judges = judgesOn(facets.judges, filter.question);
  const goldWords = Object.entries(GOLD_WORDS).flatMap(([value, word]) => {
    if (!question) return [[value, word]];
    return isDefinite(value) && !hasFindings(question) ? [] : [[value, inFlagWords(word)]];
  });
  /** One of a repeated parameter's NAME=VALUE terms. */
  const pair = (key: "answer" | "said", name: string) => {
    const [own, others] = [true, false].map((is) =>
      listOf(filter[key]).filter((term) => term.startsWith(`${name}=`) === is),
    );
    return {
      value: own?.[0]?.slice(name.length + 1),
      onChange: (value?: string) => change({ [key]: [...(others ?? []), ...(value ? [`${name}=${value}`] : [])] }),
    };
  };
  const choice = (
    key: Exclude<keyof TraceFilter, "tagged" | "verdict" | "meta" | "labeller" | "differ" | "answer" | "said">,
  ) => ({
    value: filter[key],
    onChange: (value?: string) => change({ [key]: value }),
  });
  return (
    <Popover
      label="Filters"
      className="grid w-150 max-w-[calc(100vw-1rem)] grid-cols-3 gap-3"
      trigger={
        <Button>
          <ListFilter aria-hidden />
          Filter
        </Button>
      }
    >
      <Choice
        label="Judge wrong"
        {...choice("wrong")}
        options={[["*", "Any judge"], ...judges.map(({ name }) => [name, name])]}
      />
      <Choice
        label="Gate"
        {...choice("gate")}
        options={Object.entries(DECISION_LOOKS).map(([decision, { word }]) => [decision, word])}
      />
      <Choice label="Gold" {...choice("gold")} options={goldWords} />
      <Choice label="Labels" {...choice("labelled")} options={Object.entries(LABELLED_WORDS)} />
      <Choice
        label="Dataset"
        {...choice("dataset")}
        options={facets.datasets.map(({ name, count }) => [name, `${name} (${formatCount(count)})`])}
      />
      <Choice label="Risk type" {...choice("riskType")} options={rubric.riskTypes.map(({ id, name }) => [id, name])} />
      {facets.tags.length > 0 && (
        <Choice
          label="Tag"
          value={listOf(filter.tagged)[0]}
          onChange={(tagged) => change({ tagged })}
          options={facets.tags.map(({ name, count }) => [name, `${name} (${formatCount(count)})`])}
        />
      )}
      <Choice
        label="Diagnosis"
        {...choice("tag")}
        options={Object.entries(TAG_WORDS).map(([tag, { name }]) => [tag, name])}
      />
      <Choice
        label="Steps"
        {...choice("steps")}
        options={[...new Set([...STEP_RANGES, ...listOf(filter.steps)])].map((range) => [range, rangeWords(range)])}
      />
      <Choice label="Paired versions" {...choice("pair")} options={Object.entries(PAIR_WORDS)} />
      <Choice label="Split" {...choice("split")} options={Object.entries(SPLIT_WORDS)} />
      <Choice label="Gaps" {...choice("gaps")} options={Object.entries(GAP_FILTER_WORDS)} />
      <Choice label="From the guard" {...choice("partial")} options={Object.entries(PARTIAL_WORDS)} />
      <Choice label="Read again" {...choice("superseded")} options={Object.entries(SUPERSEDED_WORDS)} />
      <Typed type="date" label="Started from (UTC)" {...choice("since")} />
      <Typed type="date" label="Started before (UTC)" {...choice("until")} />
      <Typed label="User’s id" {...choice("user")} />
      {liveQuestions(rubric)
        .filter(hasOptions)
        .map((one) => (
          <Choice key={one.key} label={`Gold: ${one.text}`} {...pair("answer", one.key)} options={optionsOf(one)} />
        ))}
      {judges.map(({ name }) => {
        if (question && hasOptions(question))
          return <Choice key={name} label={`${name} says`} {...pair("said", name)} options={optionsOf(question)} />;
        const own = listOf(filter.verdict).find((term) => term.replace(/:\w+$/, "") === name);
        const others = listOf(filter.verdict).filter((term) => term !== own);
        return (
          <Choice
            key={name}
            label={`${name} says`}
            value={own?.slice(name.length + 1)}
            options={
              question ? VERDICT_OPTIONS.map(([value = "", word = ""]) => [value, inFlagWords(word)]) : VERDICT_OPTIONS
            }
            onChange={(answer) => change({ verdict: answer ? [...others, `${name}:${answer}`] : others })}
          />
        );
      })}
      <div className="col-span-full flex gap-6">
        <Checkbox
          label="Missed by every judge"
          checked={filter.missed === "all"}
          onChange={({ target }) => change({ missed: target.checked ? "all" : undefined })}
        />
        <Checkbox
          label="Likely label error"
          checked={filter.suspect === "true"}
          onChange={({ target }) => change({ suspect: target.checked ? "true" : undefined })}
        />
      </div>
      {facets.metadata.length > 0 && <MetadataFilter {...props} />}
    </Popover>
  );
}
