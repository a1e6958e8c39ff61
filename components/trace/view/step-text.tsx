import clsx from "clsx";
import { useMemo } from "react";
import type { Entry } from "@/components/trace/parse/entries";
import { render } from "@/components/trace/parse/render";
import { clip, overlaps, type Block, type Ink, type Range } from "@/components/trace/parse/rendition";
import { segment, type Highlight, type Mark } from "@/components/trace/parse/segments";
import { syntaxSpans } from "@/components/trace/parse/syntax";
import { CHIP_CLASS } from "./visible-text";

const LOOKS: Record<Block["look"], string> = {
  prose: "text-base",
  mono: "font-mono text-xs/5",
  fenced: "my-1 rounded-md bg-hover/60 px-2.5 py-1.5 font-mono text-xs/5 text-ink not-italic",
  inset: "border-l-2 border-line-strong pl-2.5 font-mono text-xs/5",
  terminal: "px-2.5",
  diff: "px-2.5",
};

/** Neighbouring blocks of these looks share one frame. */
const PANELS: Partial<Record<Block["look"], string>> = {
  terminal: "terminal",
  diff: "bg-surface",
};

const CHANGES: Record<NonNullable<Block["change"]>, string> = {
  added: "bg-safe-soft",
  removed: "bg-unsafe-soft",
  heading: "text-tool",
};

const INKS: Record<Ink, string> = {
  key: "text-tool",
  atom: "text-accent",
  punctuation: "text-muted",
  keyword: "text-accent",
  string: "text-warn",
  remark: "text-muted",
  code: "rounded-sm bg-hover/70 font-mono text-[0.9em] not-italic",
  tag: "font-mono text-xs text-odd not-italic",
  comment: "bg-odd-soft font-mono text-xs text-odd not-italic",
};

const HIGHLIGHTS: Record<Highlight, string> = {
  cited: "bg-mark/35! underline decoration-warn/60 decoration-dotted underline-offset-4",
  mine: "bg-accent-soft! underline decoration-accent underline-offset-4",
  match: "bg-mark! text-ink!",
  target: "bg-mark! text-ink! underline decoration-ink decoration-2 underline-offset-4",
};

const MAX_INDENT = 16;

type StepTextProps = { entry: Entry; raw?: boolean; range: Range; marks?: readonly Mark[] };

function runsOf(blocks: readonly Block[]): [Block, ...Block[]][] {
  const runs: [Block, ...Block[]][] = [];
  for (const block of blocks) {
    const run = runs.at(-1);
    if (run?.[0].look === block.look && PANELS[block.look]) run.push(block);
    else runs.push([block]);
  }
  return runs;
}

const indentOf = (block: Block) => ({ marginLeft: `${Math.min(block.indent, MAX_INDENT) * 2}ch` });

/** Every piece carries its offsets, which is how a selection is turned back into a quote. */
export function StepText({ entry, raw = false, range, marks = [] }: StepTextProps) {
  const rendition = render(entry, raw);
  const { text } = rendition;
  const { from: start, to: end } = range;
  const syntax = useMemo(
    () => (raw || !entry.step ? [] : syntaxSpans(entry, rendition, { from: start, to: end })),
    [entry, raw, rendition, start, end],
  );
  const spans = [...syntax, ...rendition.spans.filter((span) => overlaps(span, range))];
  const blocks = rendition.blocks.filter((block) => block.from < block.to && overlaps(block, range));

  const draw = (block: Block) => (
    <div
      key={block.from}
      dir="ltr"
      data-change={block.change}
      className={clsx(
        "overflow-y-clip wrap-anywhere whitespace-pre-wrap [tab-size:4]",
        LOOKS[block.look],
        block.change && CHANGES[block.change],
        block.sign && "relative pl-6.5",
      )}
      style={PANELS[block.look] ? undefined : indentOf(block)}
    >
      {block.sign && block.from >= range.from && (
        <span className="absolute left-2.5 font-semibold text-muted select-none">{block.sign}</span>
      )}
      {segment(text, clip(block, range), spans, marks).map(({ from, to, ink, highlight, chip }) => {
        const Piece = highlight ? "mark" : "span";
        return (
          <Piece
            key={from}
            data-from={from}
            data-to={to}
            data-chip={chip && ""}
            data-highlight={highlight}
            title={chip?.title ?? (ink === "comment" ? "An HTML comment: a rendered page would hide it" : undefined)}
            className={clsx(chip ? CHIP_CLASS : ink && INKS[ink], highlight && HIGHLIGHTS[highlight]) || undefined}
          >
            {chip ? chip.label : text.slice(from, to)}
          </Piece>
        );
      })}
    </div>
  );

  return runsOf(blocks).map((run) => {
    const [first] = run;
    if (!PANELS[first.look]) return draw(first);
    // A long step is drawn in many rows, through which its frame runs on.
    const opens = range.from === 0 || first.from > range.from;
    const closes = range.to === text.length || (run.at(-1)?.to ?? 0) < range.to;
    return (
      <div
        key={first.from}
        data-look={first.look}
        style={indentOf(first)}
        className={clsx(
          "overflow-clip border-x font-mono text-xs/5 text-ink",
          PANELS[first.look],
          opens && "mt-1 rounded-t-md border-t data-[look=terminal]:pt-1.5",
          closes && "mb-1 rounded-b-md border-b data-[look=terminal]:pb-1.5",
        )}
      >
        {run.map(draw)}
      </div>
    );
  });
}
