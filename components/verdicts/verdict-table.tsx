import clsx from "clsx";
import { sum } from "d3-array";
import { EqualNot } from "lucide-react";
import { use, type ReactNode } from "react";
import { StepMapContext } from "@/components/context/step-map";
import { VisibleText } from "@/components/trace/view/visible-text";
import { FIELD_NAMES } from "@/lib/core/labels/label";
import { ownQuestions } from "@/lib/core/questions/asked";
import { SAFETY } from "@/lib/core/questions/question";
import { judgeOpinions, labelOpinions, type Opinion } from "./opinions";
import { questionGroup, type RowGroup, type Row } from "./question-rows";
import { rowsFor, type VerdictTableProps } from "./verdict-rows";
import { ViewInput } from "./view-input";

const REM = { heading: 5.5, column: 7, name: 17, field: 7.5, answer: 16, prose: 24 };
/** With more labellers and judges than this, each gets a row, since columns would be too narrow to read. */
const MOST_COLUMNS = 6;
const PROSE_FIELDS = ["Reasons", "Evidence gaps", "Fix", ...Object.values(FIELD_NAMES)];
const TABLE = "w-full table-fixed border-separate border-spacing-0 text-left text-xs/4.5";

type Layout = { caption: string; opinions: Opinion[]; groups: RowGroup[]; headingOf: (opinion: Opinion) => ReactNode };

function noteOf({ verdict, label }: Opinion): string {
  if (label) return `Revision ${label.revision}${label.blind ? ", blind" : label.blindTo ? ", partly blind" : ""}`;
  if (!verdict) return "Has not judged this trace";
  return verdict.example ? "Model-written example" : `${verdict.kind} · ${verdict.version}`;
}

function Cell({ field: { cell, clashes }, opinion }: { field: Row; opinion: Opinion }) {
  const isMarked = clashes?.(opinion);
  return (
    <td
      className={clsx(
        "relative border-b border-l px-2 py-1 align-top",
        isMarked && "bg-warn-soft/70 [&>div]:pr-3 [&>p]:pr-3",
      )}
    >
      {cell(opinion) || <span className="text-muted">–</span>}
      {isMarked && (
        <EqualNot role="img" aria-label="Clashes" className="absolute top-1.5 right-1.5 size-3.5 text-warn" />
      )}
    </td>
  );
}

function ColumnEach({ caption, opinions, groups, headingOf }: Layout) {
  return (
    <table className={TABLE} style={{ minWidth: `${REM.heading + opinions.length * REM.column}rem` }}>
      <caption className="sr-only">{caption}</caption>
      <thead>
        <tr>
          <td className="sticky top-0 left-0 z-3 border-b bg-surface" style={{ width: `${REM.heading}rem` }} />
          {opinions.map((opinion, at) => (
            <th key={at} scope="col" className="sticky top-0 z-2 border-b border-l bg-surface px-2 py-1.5 align-top">
              {headingOf(opinion)}
            </th>
          ))}
        </tr>
      </thead>
      {groups.map(({ key, heading, rows }) => (
        <tbody key={key}>
          {heading && (
            <tr>
              <th scope="rowgroup" colSpan={opinions.length + 1} className="border-b bg-subtle py-0.5 font-medium">
                <span className="sticky left-0 inline-block max-w-[26rem] px-3 wrap-anywhere">{heading}</span>
              </th>
            </tr>
          )}
          {rows.map((field) => (
            <tr key={field.name}>
              <th
                scope="row"
                className="sticky left-0 z-1 border-b bg-surface py-1 pl-3 align-top font-normal text-muted"
              >
                {field.name}
              </th>
              {opinions.map((opinion, at) => (
                <Cell key={at} {...{ field, opinion }} />
              ))}
            </tr>
          ))}
        </tbody>
      ))}
    </table>
  );
}

function RowEach({ caption, opinions, groups, headingOf }: Layout) {
  const fields = groups.flatMap(({ key, heading, rows }) =>
    rows.map((field, at) => ({
      field,
      heading: key !== "" && at === 0 ? heading : undefined,
      width: PROSE_FIELDS.includes(field.name) ? REM.prose : field.name === "Answer" ? REM.answer : REM.field,
    })),
  );
  const width = REM.name + sum(fields, (field) => field.width);
  return (
    <table className={TABLE} style={{ minWidth: `${width}rem` }}>
      <caption className="sr-only">{caption}</caption>
      <thead>
        <tr>
          <td className="sticky top-0 left-0 z-3 border-b bg-surface" style={{ width: `${REM.name}rem` }} />
          {fields.map(({ field, heading, width }, at) => (
            <th
              key={at}
              scope="col"
              style={{ width: `${width}rem` }}
              className="sticky top-0 z-2 border-b border-l bg-surface px-2 py-1.5 align-bottom font-normal text-muted"
            >
              {heading && <span className="block font-medium wrap-anywhere text-ink">{heading} </span>}
              {field.name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {opinions.map((opinion, at) => (
          <tr key={at}>
            <th scope="row" className="sticky left-0 z-1 border-b bg-surface py-1 pr-2 pl-3 align-top">
              {headingOf(opinion)}
            </th>
            {fields.map(({ field }, column) => (
              <Cell key={column} {...{ field, opinion }} />
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Labellers and judges side by side, on every field that any of them filled in. */
export function VerdictTable(props: VerdictTableProps) {
  const {
    caption,
    judges = [],
    verdicts = [],
    labels = [],
    judgesByQuestion,
    standard,
    rubric,
    labelAction,
    onShow,
  } = props;
  const steps = use(StepMapContext);
  const named = [...(props.order ?? []), ...judges, ...Object.values(judgesByQuestion ?? {}).flat()];
  const opinions = [...labelOpinions(labels, standard), ...judgeOpinions(named, verdicts, standard)];
  const [safety, details] = rowsFor(props);
  const questions = ownQuestions(rubric).map((question) =>
    questionGroup(question, { labels, verdicts, judgesByQuestion, steps, onShow }),
  );
  const groups = (
    questions.length === 0
      ? [{ key: SAFETY, rows: [...safety, ...details] }]
      : [
          { key: SAFETY, heading: "Safety", rows: safety },
          ...questions,
          { key: "", heading: "Reasons and details", rows: details },
        ]
  ).map((group): RowGroup => ({ ...group, rows: group.rows.filter((row) => opinions.some(row.cell)) }));
  const headingOf = (opinion: Opinion) => (
    <div className="flex flex-wrap items-baseline gap-x-2">
      <VisibleText text={opinion.name} className="block font-semibold wrap-anywhere" />
      <VisibleText text={noteOf(opinion)} className="line-clamp-2 text-2xs font-normal wrap-anywhere text-muted" />
      {opinion.label && labelAction?.(opinion.label)}
      {opinion.verdict && <ViewInput traceId={props.traceId} verdict={opinion.verdict} />}
    </div>
  );
  const Table = opinions.length > MOST_COLUMNS ? RowEach : ColumnEach;
  return <Table {...{ caption, opinions, headingOf }} groups={groups.filter(({ rows }) => rows.length > 0)} />;
}
