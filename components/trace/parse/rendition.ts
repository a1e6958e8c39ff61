export type Range = { from: number; to: number };

export type Ink = "key" | "atom" | "punctuation" | "code" | "tag" | "comment" | "keyword" | "string" | "remark";
export type Span = Range & { ink: Ink };

/** `inset` is the inside of a string, set apart so that its text cannot pass for the structure around it. */
export type Block = Range & {
  look: "prose" | "mono" | "fenced" | "inset" | "terminal" | "diff";
  indent: number;
  change?: "added" | "removed" | "heading";
  /** Drawn in the margin, as no part of the text: a prompt, or a diff's plus or minus. */
  sign?: string;
};

/** For each unit of a text, the range of the raw text that it stands for. Both arrays ascend. */
export type Origins = { starts: number[]; ends: number[] };

/** One way to show a raw text. Blocks and spans are in offsets of `text`; a later span overrides an earlier one. */
export type Rendition = {
  text: string;
  blocks: Block[];
  spans: Span[];
  /** Null where `text` is the raw text itself. */
  origins: Origins | null;
  /**
   * A diff interleaves two strings, so the old string has its own origins. A removed line maps to raw text only here,
   * an added line only in `origins`, and an unchanged line in both.
   */
  replaced?: Origins;
};

function countUpTo(ascending: readonly number[], limit: number): number {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ascending[middle] ?? Infinity) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

const originAt = ({ starts, ends }: Origins, at: number) => ({ from: starts[at] ?? 0, to: ends[at] ?? 0 });
const isFilled = ({ from, to }: Range) => from < to;

function hull(ranges: readonly Range[]): Range | undefined {
  const [first, ...rest] = ranges.filter(isFilled);
  return first && rest.reduce((a, b) => ({ from: Math.min(a.from, b.from), to: Math.max(a.to, b.to) }), first);
}

export function toRaw({ origins, replaced }: Rendition, shown: Range): Range {
  if (!origins) return shown;
  const units = Array.from({ length: shown.to - shown.from }, (_, offset) => shown.from + offset);
  const only = (side: Origins, other: Origins) =>
    units.some((at) => isFilled(originAt(side, at)) && !isFilled(originAt(other, at)));
  const sides =
    !replaced || !only(replaced, origins) ? [origins] : only(origins, replaced) ? [origins, replaced] : [replaced];
  return hull(sides.flatMap((side) => units.map((at) => originAt(side, at)))) ?? { from: 0, to: 0 };
}

const shownIn = ({ starts, ends }: Origins, raw: Range) => ({
  from: countUpTo(ends, raw.from),
  to: countUpTo(starts, raw.to - 1),
});

/** From the first to the last unit that stands for some of a raw range. */
export function toShown({ origins, replaced }: Rendition, raw: Range): Range {
  if (!origins) return raw;
  const shown = shownIn(origins, raw);
  return (replaced && hull([shown, shownIn(replaced, raw)])) ?? shown;
}

/** As `toShown`, without the lines of a diff's other side that lie between. */
export function toShownParts(rendition: Rendition, raw: Range): Range[] {
  const { origins, replaced } = rendition;
  const shown = toShown(rendition, raw);
  if (!origins || !replaced) return [shown];
  const parts: Range[] = [];
  for (let at = shown.from; at < shown.to; at++) {
    const meant = [originAt(origins, at), originAt(replaced, at)].filter(isFilled);
    if (meant.length > 0 && !meant.some((origin) => overlaps(origin, raw))) continue;
    const last = parts.at(-1);
    if (last?.to === at) last.to++;
    else if (meant.length > 0) parts.push({ from: at, to: at + 1 });
  }
  return parts;
}

export function overlaps(a: Range, b: Range): boolean {
  return a.from < b.to && b.from < a.to;
}

export function clip(range: Range, within: Range): Range {
  return { from: Math.max(range.from, within.from), to: Math.min(range.to, within.to) };
}
