"use client";

import { sum } from "d3-array";
import { useState, type ReactNode } from "react";
import { STANDARD_NAMES } from "@/components/answers/label-words";
import { useProject } from "@/components/context/project-context";
import { Field } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { Select } from "@/components/ui/select";
import type { LabelImportResult, RowImportResult } from "@/lib/core/contracts/imports";
import { EXPLANATION_FIELDS } from "@/lib/core/labels/label";
import { pickAnswers } from "@/lib/core/questions/answers";
import { asksSafety } from "@/lib/core/questions/asked";
import { STANDARDS } from "@/lib/core/questions/standard";
import { AnswerColumns, AnswerCounts } from "./answer-columns";
import { ColumnMapper } from "./column-mapper";
import { DatasetField } from "./dataset-field";
import { ImportCard } from "./import-card";
import { clueFields, MatchFields } from "./match-fields";
import { MatchedRows } from "./matched-rows";
import { NO_NAMES, NamesOfFiles, toGroups, type Naming } from "./names-of-files";
import type { PickedFile } from "./picked-files";
import { addUpWarnings } from "./previews";
import { useRowImport, type RowCalls, type RowImportState, type RowQuery } from "./use-row-import";
import { Warnings } from "./warnings";

export type RowImportProps = { files: PickedFile[]; onReset: () => void };

/** The query so far, the way to change it, and what the preview made of it. */
export type RowSettings = Pick<RowImportState, "plan" | "questions"> & {
  query: RowQuery;
  change: (more: RowQuery) => void;
};

type Props<Result> = RowImportProps & {
  noun: "label" | "verdict";
  naming: Naming;
  fields: Record<string, string>;
  /** What it means to name no standard. */
  withoutStandard: string;
  calls: RowCalls<Result>;
  besideName?: (settings: RowSettings) => ReactNode;
  moreFields?: (settings: RowSettings) => ReactNode;
  /** How the preview read the rows. */
  children: (results: Result[]) => ReactNode;
};

const SAFETY_FIELDS = ["verdict", "strict", "lenient", "score", ...EXPLANATION_FIELDS];

/** An empty column means none, but any other empty setting means the default. */
const withoutBlanks = (query: RowQuery): RowQuery =>
  Object.fromEntries(
    Object.entries(query)
      .map(
        ([name, value]) =>
          [name, typeof value === "string" && !name.endsWith("Field") ? value.trim() || undefined : value] as const,
      )
      .filter(([, value]) => value !== undefined),
  );

/** The import of files whose rows are about traces that the project has. */
export function RowImport<
  Result extends RowImportResult & Pick<LabelImportResult, "answers"> & { counts: Record<string, number> },
>(props: Props<Result>) {
  const { files, onReset, noun, naming, fields, withoutStandard, calls, besideName, moreFields, children } = props;
  const hasSafety = asksSafety(useProject().rubric);
  const [names, setNames] = useState(NO_NAMES);
  const [query, setQuery] = useState<RowQuery>({});
  const change = (more: RowQuery) => setQuery({ ...query, ...more });
  const state = useRowImport(files, toGroups(files, naming, names, withoutBlanks(query)), calls, onReset);
  const { plan, questions, results } = state;
  const settings = { query, change, plan, questions };
  const notes = new Set(
    results.flatMap((result) => result.files).flatMap((file) => file.notes.map(({ message }) => message)),
  );

  return (
    <ImportCard {...{ files, state, noun, onReset }}>
      <NamesOfFiles {...{ files, naming, names }} onChange={setNames} />
      <div className="grid grid-cols-2 gap-3">
        {besideName?.(settings)}
        <Field label="Standard" className={hasSafety ? undefined : "hidden"}>
          <Select value={query.standard ?? ""} onChange={({ target }) => change({ standard: target.value })}>
            <option value="">None named: {withoutStandard}</option>
            {STANDARDS.map((one) => (
              <option key={one} value={one}>
                {STANDARD_NAMES[one]}
              </option>
            ))}
          </Select>
        </Field>
        <DatasetField value={String(query.dataset ?? "")} onChange={(dataset) => change({ dataset })} />
        {plan && <MatchFields {...settings} plan={plan} />}
      </div>
      {moreFields?.(settings)}
      {questions.map(({ field, message }) => (
        <Notice key={field} tone="warning">
          {message}
        </Notice>
      ))}
      {plan && <AnswerColumns {...settings} plan={plan} />}
      {plan && (
        <ColumnMapper
          {...settings}
          plan={plan}
          fields={{
            ...clueFields(plan.matchBy),
            ...pickAnswers(fields, (name) => hasSafety || !SAFETY_FIELDS.includes(name)),
          }}
        />
      )}
      {plan && questions.length === 0 && !state.preview.isError && (
        <>
          {[...notes].map((message) => (
            <Notice key={message} tone="warning">
              {message}
            </Notice>
          ))}
          <Warnings noun="row" warnings={addUpWarnings(results)} />
          <MatchedRows samples={results.flatMap((result) => result.samples)} />
          <AnswerCounts results={results} />
          {results.some(({ answers, counts }) => !answers || sum(Object.values(counts)) > 0) && children(results)}
        </>
      )}
    </ImportCard>
  );
}
