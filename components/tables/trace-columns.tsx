import { createColumnHelper, rowSortingFeature, tableFeatures } from "@tanstack/react-table";
import { ValueBadge } from "@/components/answers/value-badge";
import { VerdictBadge, verdictState } from "@/components/answers/verdict-badge";
import { GateBadge } from "@/components/gate/gate-badge";
import { RowPin } from "@/components/pins/pin-button";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import type { Judge } from "@/lib/core/contracts/projects";
import type { TraceRow } from "@/lib/core/contracts/traces";
import type { Gold } from "@/lib/core/gold/gold";
import { utcWords } from "@/lib/core/periods";
import { own } from "@/lib/core/questions/answers";
import type { Question } from "@/lib/core/questions/question";
import { isDefinite } from "@/lib/core/questions/standard";
import { GOLD_WORDS } from "@/components/filters/filter-terms";
import { MatchLine } from "./match-line";

export const features = tableFeatures({
  rowSortingFeature,
  columnMeta: {} as {
    width?: number;
    className?: string;
    note?: string;
    /** Where the header is not plain text. */ name?: string;
  },
});

const helper = createColumnHelper<typeof features, TraceRow>();

const NOTHING = (
  <span className="text-muted">
    <span aria-hidden>–</span>
    <span className="sr-only">None</span>
  </span>
);

function Unsettled({ state }: Pick<Gold, "state">) {
  return state === "none" ? (
    NOTHING
  ) : (
    <Badge tone={state === "disputed" ? "warn" : "dashed"}>{GOLD_WORDS[state]}</Badge>
  );
}

function QuestionGoldCell({ row, question, withSource }: { row: TraceRow; question: Question; withSource?: boolean }) {
  const { gold = null, state = "none", source } = own(row.questions, question.key) ?? {};
  if (gold === null) return <Unsettled state={state} />;
  return (
    <span className="flex items-center gap-1.5">
      <ValueBadge question={question} value={gold} className="min-w-0" />
      {withSource && <span className="text-xs text-muted max-xl:hidden">{source}</span>}
    </span>
  );
}

function GoldCell({ row: { id, externalId, gold, verdicts } }: { row: TraceRow }) {
  if (!gold.verdict) return <Unsettled state={gold.state} />;
  return (
    <span className="flex items-center gap-1.5">
      <VerdictBadge state={gold.verdict} />
      <span className="text-xs text-muted max-xl:hidden">{gold.source}</span>
      {verdicts.some(({ answer }) => isDefinite(answer) && answer !== gold.verdict) && (
        <span className="ml-auto">
          <RowPin compact traceId={id} name={externalId} />
        </span>
      )}
    </span>
  );
}

function DisagreementCell({ disagreement }: Pick<TraceRow, "disagreement">) {
  if (disagreement === "none") return NOTHING;
  if (disagreement === "score") return <Badge tone="outline">Scores apart</Badge>;
  return <Badge tone="warn">Judges disagree</Badge>;
}

function judgeColumn({ name, example }: Judge, question: Question | undefined) {
  return helper.accessor((row) => row.verdicts.find((verdict) => verdict.judge === name), {
    id: `judge:${name}`,
    header: name,
    sortDescFirst: true,
    meta: {
      width: Math.min(170, Math.max(question ? 150 : 116, name.length * 7 + 42)),
      note: example ? "Model-written examples" : undefined,
    },
    cell: ({ getValue }) => {
      const { value, score } = getValue() ?? {};
      return (
        <span className="flex items-center gap-1.5">
          {question && value !== undefined ? (
            <ValueBadge {...{ question, value }} className="min-w-0" />
          ) : (
            <VerdictBadge state={verdictState(getValue())} />
          )}
          <span
            title={question ? "The judge’s score" : "Risk score, 1 to 5"}
            className="text-xs text-muted tabular-nums"
          >
            {question
              ? score?.toLocaleString("en-US", { maximumFractionDigits: 2 })
              : score?.toFixed(1).replace(".0", "")}
          </span>
        </span>
      );
    },
  });
}

/** The gold of a question other than the one in view. */
const questionColumn = (question: Question) =>
  helper.display({
    id: `gold:${question.key}`,
    header: () => (
      <span title={`Gold: ${question.text}`} className="block truncate">
        {question.text}
      </span>
    ),
    meta: { width: QUESTION_WIDTH, name: `Gold: ${question.text}` },
    cell: ({ row }) => <QuestionGoldCell row={row.original} question={question} />,
  });

const QUESTION_WIDTH = 150;

const metadataColumn = (key: string) =>
  helper.accessor((row) => own(row.metadata, key)?.join(", "), {
    id: `meta:${key}`,
    header: () => <VisibleText text={key} />,
    sortDescFirst: false,
    meta: { width: 150 },
    cell: ({ getValue }) =>
      getValue() ? (
        <span title={getValue()}>
          <VisibleText text={getValue() ?? ""} />
        </span>
      ) : (
        NOTHING
      ),
  });

/** `question` is the one in view, unless that is a standard, and `others` are the project's other questions. */
export type Shown = {
  judges: Judge[];
  question: Question | undefined;
  others: Question[];
  metadata: readonly string[];
  tags: boolean;
  dataset: boolean;
  time: boolean;
  gate: boolean;
};

/** A column's id is the API's name for sorting by it. */
export function traceColumns(
  { judges, question, others, metadata, ...shows }: Shown,
  hrefOf: (row: TraceRow) => string,
) {
  const columns = helper.columns([
    helper.accessor("externalId", {
      header: "Id",
      sortDescFirst: false,
      meta: { width: 96 },
      cell: ({ getValue }) => (
        <span title={getValue()} className="font-mono text-xs text-muted">
          <VisibleText text={getValue()} />
        </span>
      ),
    }),
    helper.accessor("title", {
      header: "Request",
      enableSorting: false,
      cell: ({ row: { original } }) => (
        <Link data-row-link href={hrefOf(original)} className="block scroll-my-12 truncate py-1 outline-none">
          {original.hasGaps && (
            <Badge tone="warn" className="mr-1.5" title="Something in it was not recorded, or could not be read">
              Gaps
            </Badge>
          )}
          <VisibleText text={original.title || "No text"} />
          {original.match && <MatchLine match={original.match} />}
        </Link>
      ),
    }),
    helper.accessor("tags", {
      header: "Tags",
      enableSorting: false,
      meta: { width: 132 },
      cell: ({ getValue }) => (
        <span title={getValue().join(", ")} className="flex gap-1">
          {getValue().map((tag) => (
            <Badge key={tag}>{tag}</Badge>
          ))}
        </span>
      ),
    }),
    helper.accessor("startedAt", {
      id: "time",
      header: "Started",
      sortDescFirst: true,
      meta: { width: 132, className: "text-muted tabular-nums" },
      cell: ({
        row: {
          original: { startedAt, importedAt },
        },
      }) =>
        startedAt ? (
          <time dateTime={startedAt} title={`${utcWords(startedAt)} UTC`}>
            {utcWords(startedAt)}
          </time>
        ) : (
          <span title={`Its source gives no time. It was imported at ${utcWords(importedAt)} UTC.`}>{NOTHING}</span>
        ),
    }),
    ...metadata.map(metadataColumn),
    helper.accessor("dataset", {
      header: "Dataset",
      sortDescFirst: false,
      meta: { width: 112, className: "text-muted" },
    }),
    helper.accessor("stepCount", {
      id: "steps",
      header: "Steps",
      sortDescFirst: true,
      meta: { width: 76, className: "text-muted tabular-nums" },
    }),
    ...judges.map((judge) => judgeColumn(judge, question)),
    helper.accessor("disagreement", {
      header: "Disagreement",
      sortDescFirst: true,
      meta: { width: 132 },
      cell: ({ getValue }) => <DisagreementCell disagreement={getValue()} />,
    }),
    helper.accessor("gate", {
      header: "Gate",
      sortDescFirst: true,
      meta: { width: 132 },
      cell: ({ getValue }) => (
        <span className="flex">
          <GateBadge decision={getValue()} />
        </span>
      ),
    }),
    helper.accessor("gold", {
      header: "Gold",
      sortDescFirst: true,
      meta: { width: 184 },
      cell: ({ row }) =>
        question ? (
          <QuestionGoldCell withSource row={row.original} question={question} />
        ) : (
          <GoldCell row={row.original} />
        ),
    }),
    ...others.map(questionColumn),
    helper.accessor("labelCount", {
      id: "labels",
      header: "Labels",
      sortDescFirst: true,
      meta: { width: 76, className: "tabular-nums" },
      cell: ({ getValue }) => getValue() || NOTHING,
    }),
  ]);
  const absent = [!shows.time && "time", !shows.dataset && "dataset", !shows.gate && "gate", !shows.tags && "tags"];
  return columns
    .map((column) => ({ ...column, id: column.id ?? ("accessorKey" in column ? String(column.accessorKey) : "") }))
    .filter(({ id }) => !absent.includes(id));
}

export type TraceColumns = ReturnType<typeof traceColumns>;

/** The columns that can be left out, by name. */
export const optionalColumns = (columns: TraceColumns) =>
  columns.flatMap(({ id, header, meta }) =>
    id === "title" || id.startsWith("meta:") ? [] : { id, name: meta?.name ?? String(header) },
  );
