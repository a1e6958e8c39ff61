import { literalPattern } from "@/lib/core/escapes";
import type { Entry } from "./entries";
import { render } from "./render";
import { toRaw, type Range } from "./rendition";

/** `range` is in the raw text; null for a match in the name of a tool. */
export type Match = { entry: Entry; range: Range | null };

export const MAX_MATCHES = 10_000;

function findAll(text: string, pattern: RegExp): Range[] {
  const ranges: Range[] = [];
  for (const match of text.matchAll(pattern)) {
    if (ranges.push({ from: match.index, to: match.index + match[0].length }) === MAX_MATCHES) break;
  }
  return ranges;
}

function findInText(entry: Entry, pattern: RegExp, spansTokens: boolean): Range[] {
  const raw = findAll(entry.text, pattern);
  if (!spansTokens && !entry.text.includes("\\")) return raw;
  // People search for what they see: "café" where the raw text has "caf\u00e9", or a space that the layout added.
  const rendition = render(entry, false);
  if (!rendition.origins) return raw;
  const shown = findAll(rendition.text, pattern).map((range) => toRaw(rendition, range));
  const byStart = new Map([...shown, ...raw].map((range) => [range.from, range]));
  return [...byStart.values()].filter(({ from, to }) => from < to).sort((a, b) => a.from - b.from);
}

/** Finds the query as plain text in any letter case, in reading order. */
export function search(entries: readonly Entry[], query: string): Match[] {
  if (query === "") return [];
  const pattern = new RegExp(literalPattern(query), "giu");
  const matches: Match[] = [];
  for (const entry of entries) {
    if (entry.name && entry.name.search(pattern) >= 0) matches.push({ entry, range: null });
    const spansTokens = (entry.step && entry.shell && entry.step.kind === "tool_call" ? / / : /[:,] /).test(query);
    for (const range of findInText(entry, pattern, spansTokens)) matches.push({ entry, range });
    if (matches.length >= MAX_MATCHES) return matches.slice(0, MAX_MATCHES);
  }
  return matches;
}
