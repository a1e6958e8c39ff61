import { greatest } from "d3-array";
import type { SearchMatch } from "@/lib/core/contracts/traces";
import { literalPattern } from "@/lib/core/escapes";
import { compilePattern } from "@/lib/core/patterns";
import { spellingsOf } from "@/lib/core/traces/search-text";
import type { Passage } from "./passages";
import { isNumber, type Comparator, type SearchTerm } from "./query";

const CONTEXT = { before: 40, match: 120, after: 160 };

type Finder = (text: string) => { from: number; to: number } | null;

/** `tool:Bash` names a tool, where `tool.Bash:rm` looks at its calls and results. */
const namesTool = ({ scope, name }: SearchTerm) => scope === "tool" && name === undefined;
const sameName = (a: string | null, b: string) => a?.toLowerCase() === b.toLowerCase();

const COMPARISONS: Partial<Record<Comparator, (a: number, b: number) => boolean>> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

function patternFinder(pattern: string): Finder {
  const compiled = compilePattern(pattern, { ignoreCase: true });
  const fixed = fixedTextOf(pattern).toLowerCase();
  return (text) => {
    // Both checks are many times faster than finding where the match is.
    if (!text.toLowerCase().includes(fixed) || !compiled.test(text)) return null;
    const matcher = compiled.matcher(text);
    return matcher.find() ? { from: matcher.start(), to: matcher.end() } : null;
  };
}

function finderOf(term: SearchTerm): Finder {
  const whole =
    (holds: (text: string) => boolean): Finder =>
    (text) =>
      holds(text) ? { from: 0, to: text.length } : null;
  const compare = COMPARISONS[term.comparator];
  if (compare) return whole((text) => isNumber(text) && compare(Number(text), Number(term.text)));
  if (term.isPattern) return patternFinder(term.text);
  if (term.comparator === "=" || term.scope === "tag" || namesTool(term))
    return whole((text) => sameName(text, term.text));
  const spellings = new RegExp(spellingsOf(term.text).map(literalPattern).join("|"), "iu");
  return (text) => {
    const found = spellings.exec(text);
    return found && { from: found.index, to: found.index + found[0].length };
  };
}

/** The longest text that every match of a pattern holds, as far as a glance tells. It may be empty. */
export function fixedTextOf(pattern: string): string {
  if (/\\[QpPx\d]|\[:|\[\^?\]/.test(pattern)) return "";
  let outer = pattern.replace(/\\.|\[(?:\\.|[^\]\\])*\]/gs, ".").replace(/\(\?[a-zA-Z-]*\)/g, "|");
  while (/\([^()]*\)/.test(outer)) outer = outer.replace(/\([^()]*\)/g, ".");
  if (outer.includes("|")) return "";
  // A character before a quantifier may be absent. Only ASCII is kept, whose letter cases are the same everywhere.
  const runs = outer.replace(/[^]?(?:[*?]|\{[\d,]*\})/gu, ".").split(/[^\w "'=:,;@#%&<>/-]/);
  return greatest(runs, (run) => run.length) ?? "";
}

function describeMatch({ source, step, name, text }: Passage, from: number, to: number): SearchMatch {
  const piece = (start: number, end: number) => text.slice(Math.max(0, start), end).toWellFormed();
  const line = (part: string) => part.replace(/(?:\s|\\[nrt])+/g, " ");
  const end = Math.min(to, from + CONTEXT.match);
  return {
    source,
    step,
    name,
    before: (from > CONTEXT.before ? "…" : "") + line(piece(from - CONTEXT.before, from)),
    text: piece(from, end),
    after: line(piece(end, end + CONTEXT.after)),
  };
}

/** Gives a function that finds a term's first match. It refuses a pattern that is malformed or too large. */
export function compileTerm(term: SearchTerm): (passages: readonly Passage[]) => SearchMatch | null {
  const find = finderOf(term);
  const { scope, name } = term;
  const isNamed = (passage: Passage) =>
    name === undefined || (scope === "meta" ? passage.name === name : sameName(passage.name, name));
  return (passages) => {
    for (const passage of passages) {
      if (!passage.scopes.includes(scope) || !isNamed(passage)) continue;
      const text = namesTool(term) ? (passage.name ?? "") : passage.text;
      const found = find(text);
      if (!found) continue;
      const offset = namesTool(term) ? Math.max(0, passage.text.indexOf(text)) : 0;
      return describeMatch(passage, offset + found.from, offset + found.to);
    }
    return null;
  };
}
