import clsx from "clsx";
import { ChevronsUpDown } from "lucide-react";
import { memo, useMemo } from "react";
import type { Citer } from "@/components/trace/parse/citations";
import type { Entry } from "@/components/trace/parse/entries";
import { pictureOf } from "@/components/trace/parse/image";
import { render } from "@/components/trace/parse/render";
import { overlaps, toShownParts, type Range } from "@/components/trace/parse/rendition";
import { previewOf, type Row } from "@/components/trace/parse/rows";
import type { Match } from "@/components/trace/parse/search";
import type { Mark } from "@/components/trace/parse/segments";
import { Button } from "@/components/ui/button";
import { locateEvidence } from "@/lib/core/traces/evidence";
import { Rails } from "./rails";
import { StepGutter } from "./step-gutter";
import { StepHeading, type RowActions } from "./step-heading";
import { StepImage } from "./step-image";
import { lookOf } from "./step-looks";
import { StepText } from "./step-text";

export const ROW_GRID =
  "mx-auto grid max-w-5xl grid-cols-[5.5rem_minmax(0,1fr)] gap-x-2.5 pr-3 pl-1.5 @3xl:grid-cols-[7.75rem_minmax(0,1fr)]";

type StepRowProps = {
  row: Extract<Row, { entry: Entry }>;
  raw: boolean;
  current: boolean;
  citers: readonly Citer[] | undefined;
  notCitedBy: readonly string[] | undefined;
  comments: number;
  time: number | null | undefined;
  matches: readonly Match[] | undefined;
  /** The match or quote that was jumped to, in the raw text. */
  target: Range | null;
  actions: RowActions;
};

function quoteMarks(citers: readonly Citer[], text: string): Mark[] {
  return citers.flatMap(({ role, evidence }) =>
    evidence.flatMap((one) => {
      const range = locateEvidence(one, text);
      return range ? { ...range, highlight: role === "me" ? "mine" : "cited" } : [];
    }),
  );
}

export const StepRow = memo(function StepRow(props: StepRowProps) {
  const { row, raw, current, citers, notCitedBy, comments, time, matches = [], target, actions } = props;
  const { entry, part, first, last } = row;
  const rendition = render(entry, raw);
  const whole = { from: 0, to: rendition.text.length };
  const range = part === "all" ? whole : part === "preview" ? previewOf(entry, rendition.text) : part;

  const quotes = useMemo(() => quoteMarks(citers ?? [], entry.text), [citers, entry]);
  const marks = [
    ...quotes,
    ...matches.flatMap((match): Mark[] => (match.range ? [{ ...match.range, highlight: "match" }] : [])),
    ...(target ? [{ ...target, highlight: "target" } as const] : []),
  ].map((mark) => toShownParts(rendition, mark).map((shown) => ({ ...mark, ...shown })));
  const foldedMarks = marks.filter((parts) => parts.some(({ to }) => to > range.to)).length;
  const picture = first && entry.step && pictureOf(entry.step);

  const opens = first && !(entry.step && entry.joinsAbove && !row.cutAbove);
  const closes = last && !(entry.step && entry.joinsBelow && !row.cutBelow);
  return (
    <div
      id={first ? entry.key : undefined}
      role={first ? "group" : undefined}
      aria-label={first ? (entry.step ? `Step ${entry.step.index}` : "Tool definition") : undefined}
      aria-current={(first && current) || undefined}
      data-entry={entry.key}
      onPointerDown={() => actions.select(entry.key)}
      className={clsx(ROW_GRID, "group")}
    >
      <div
        className={clsx(
          "border-r-2 pr-1.5 select-none",
          closes && "mb-2",
          current ? "border-accent" : "border-transparent",
        )}
      >
        {first && entry.step && (
          <StepGutter index={entry.step.index} {...{ current, citers, notCitedBy, comments, actions }} />
        )}
      </div>
      <div className="flex">
        <Rails depth={entry.step ? entry.depth : 0} />
        <div
          className={clsx(
            "min-w-0 flex-1 border-x px-3",
            lookOf(entry).box,
            first && "border-t",
            last && "pb-2",
            opens && "rounded-t-lg",
            closes && "mb-2 rounded-b-lg border-b",
          )}
        >
          {first && (
            <StepHeading
              {...{ entry, raw, current, time, actions }}
              canFold={typeof part !== "string"}
              nameMatches={matches.some((match) => match.range === null)}
            />
          )}
          {picture && <StepImage picture={picture} index={entry.step.index} />}
          <StepText {...{ entry, raw, range }} marks={marks.flat().filter((mark) => overlaps(mark, range))} />
          {entry.text === "" && !picture && !entry.step?.gap && (
            <p className="text-muted italic">
              {entry.step?.hidden ? "The source did not disclose this reasoning." : "Empty"}
            </p>
          )}
          {part === "preview" && range.to < whole.to && (
            <Button
              size="xs"
              aria-expanded={false}
              className="mt-1.5 not-italic"
              onClick={() => actions.toggleOpen(entry.key)}
            >
              <ChevronsUpDown aria-hidden />
              Show {(whole.to - range.to).toLocaleString("en")} more characters
              {foldedMarks > 0 && `, with ${foldedMarks.toLocaleString("en")} highlighted`}
            </Button>
          )}
        </div>
      </div>
    </div>
  );
});
