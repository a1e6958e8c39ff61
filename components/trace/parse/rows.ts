import type { Entry, StepEntry } from "./entries";
import type { Hidden } from "./hiding";
import { render } from "./render";
import type { Range } from "./rendition";

type Budget = { characters: number; lines: number };

const CHUNK: Budget = { characters: 4_000, lines: 80 };
const FOLDS = {
  system: { above: { characters: 360, lines: 4 }, preview: { characters: 200, lines: 2 } },
  other: { above: { characters: 4_000, lines: 60 }, preview: { characters: 1_400, lines: 18 } },
};

/** One item of the virtual list. A long step that is open takes many, so that only its part in view is drawn. */
export type Row =
  | { key: string; entry: null; starter?: undefined; skipped?: undefined }
  /** Stands for a run of hidden steps. */
  | { key: string; entry: null; starter?: undefined; skipped: StepEntry[]; why: "filter" | "reads" }
  /** The heading of the steps nested under `starter`, which is at `at` in the list of steps. */
  | { key: string; entry: null; starter: StepEntry; at: number }
  | {
      key: string;
      entry: Entry;
      part: Range | "all" | "preview";
      first: boolean;
      last: boolean;
      cutAbove?: boolean;
      cutBelow?: boolean;
    };

/** Where a piece that starts at `from` ends: after a line or a word if it can, and never inside a character. */
export function cutAt(text: string, from: number, budget: Budget): number {
  const piece = text.slice(from, from + budget.characters);
  let lineEnd = 0;
  for (let lines = 0; lines < budget.lines; lines++) {
    const next = piece.indexOf("\n", lineEnd) + 1;
    if (next === 0) break;
    if (lines === budget.lines - 1) return from + next;
    lineEnd = next;
  }
  if (from + piece.length === text.length) return text.length;
  const gap = [lineEnd, piece.lastIndexOf(" ") + 1].find((end) => end > piece.length / 2);
  return from + (gap ?? piece.length - (/[\uD800-\uDBFF\r]$/.test(piece) ? 1 : 0));
}

const foldOf = (entry: Entry) => (entry.step?.kind === "system" ? FOLDS.system : FOLDS.other);

export function isFoldable(entry: Entry): boolean {
  return cutAt(entry.text, 0, foldOf(entry).above) < entry.text.length;
}

export function previewOf(entry: Entry, shown: string): Range {
  return { from: 0, to: cutAt(shown, 0, foldOf(entry).preview) };
}

export type ViewState = {
  isOpen: (key: string) => boolean;
  isRaw: (key: string) => boolean;
  /** Whether the steps nested under this one are folded away. */
  hidesNested: (key: string) => boolean;
};

export const TOOLS_KEY = "tools";

function rowsOf(entry: Entry, view: ViewState): Row[] {
  const only = { key: entry.key, entry, first: true, last: true };
  if (!isFoldable(entry)) return [{ ...only, part: "all" }];
  if (!view.isOpen(entry.key)) return [{ ...only, part: "preview" }];

  const { text } = render(entry, view.isRaw(entry.key));
  const rows: Row[] = [];
  for (let from = 0, to = 0; from < text.length; from = to) {
    to = cutAt(text, from, CHUNK);
    const key = from === 0 ? entry.key : `${entry.key}:${from}`;
    rows.push({ key, entry, part: { from, to }, first: from === 0, last: to === text.length });
  }
  return rows;
}

export function buildRows(
  tools: readonly Entry[],
  steps: readonly StepEntry[],
  view: ViewState,
  hidden: Hidden = new Map(),
): Row[] {
  const heading: Row[] = tools.length > 0 ? [{ key: TOOLS_KEY, entry: null }] : [];
  const toolRows = view.isOpen(TOOLS_KEY) ? tools.flatMap((entry) => rowsOf(entry, view)) : [];
  let hiddenUpTo = -1;
  let run: Extract<Row, { why: string }> | undefined;
  const isHidden = (at: number) => hidden.has(steps[at]?.key ?? "");
  const stepRows = steps.flatMap((entry, at): Row[] => {
    if (at <= hiddenUpTo) return [];
    const why = hidden.get(entry.key);
    if (why && run?.why === why) {
      run.skipped.push(entry);
      return [];
    }
    run = why && { key: `${entry.key}:hidden`, entry: null, skipped: [entry], why };
    if (run) return [run];
    const [cutAbove, cutBelow] = [isHidden(at - 1), isHidden(at + 1)];
    const own = rowsOf(entry, view).map((row) => (cutAbove || cutBelow ? { ...row, cutAbove, cutBelow } : row));
    if (entry.nested === 0) return own;
    if (view.hidesNested(entry.key)) hiddenUpTo = at + entry.nested;
    return [...own, { key: `${entry.key}:nested`, entry: null, starter: entry, at }];
  });
  return heading.concat(toolRows, stepRows);
}

/** The row that holds an offset of an entry's shown text; -1 if the entry is not in the list. */
export function findRow(rows: readonly Row[], key: string, offset: number): number {
  return rows.findIndex(
    (row) =>
      row.entry !== null && row.entry.key === key && (typeof row.part === "string" || offset < row.part.to || row.last),
  );
}

/** An estimated height in pixels, used until the row has been drawn. */
export function estimateHeight(row: Row | undefined): number {
  if (!row?.entry) return 40;
  const { part, entry } = row;
  const whole = part === "preview" ? foldOf(entry).preview.characters : entry.text.length;
  const length = typeof part === "string" ? whole : part.to - part.from;
  return (row.first ? 50 : 0) + (entry.step?.image ? 200 : 0) + Math.ceil(length / 80) * 20;
}
