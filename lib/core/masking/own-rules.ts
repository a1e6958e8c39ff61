import { groups } from "d3-array";
import type { MaskRules } from "@/lib/core/contracts/releases";
import { literalPattern } from "@/lib/core/escapes";
import { compilePattern, patternRefusal } from "@/lib/core/patterns";
import { matchesOf, type Found } from "./found";

/** RE2 takes time in proportion to the text's size, so that is bounded for each search. */
const WINDOW = 8000;
const LONGEST_MATCH = 1000;
/** Each search is linear, but a pattern such as `a*b|a` makes one for every character. */
const ALLOWED_MS = { atFirst: 2000, perCharacter: 0.005 };

/** The scripts that put spaces between words. In others, a word is found within any text. */
const WORD_CHARACTER = String.raw`[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\d]`;
const SPACED_WORD = new RegExp(`^(?=${WORD_CHARACTER}).*${WORD_CHARACTER}$`, "u");

function searchPattern(pattern: string): (text: string) => Found[] {
  const compiled = compilePattern(pattern);
  let allowedMs = ALLOWED_MS.atFirst;
  return (text) => {
    const found: Found[] = [];
    const deadline = performance.now() + allowedMs;
    for (let at = 0; at < text.length;) {
      // One character before the window tells whether a word or a line starts there.
      const offset = Math.max(0, at - 1);
      const end = at + WINDOW;
      const matcher = compiled.matcher(text.slice(offset, end + LONGEST_MATCH));
      for (let more = matcher.find(at - offset); ; more = matcher.find()) {
        if (performance.now() > deadline + at * ALLOWED_MS.perCharacter)
          throw patternRefusal(pattern, "is too slow on these traces. Make it simpler, or start it with fixed text.");
        if (!more || offset + matcher.start() >= end) break;
        at = offset + matcher.end();
        if (matcher.end() > matcher.start()) found.push({ kind: "custom", from: offset + matcher.start(), to: at });
      }
      at = Math.max(at, end);
    }
    allowedMs = Math.min(ALLOWED_MS.atFirst, deadline + text.length * ALLOWED_MS.perCharacter - performance.now() + 1);
    return found;
  };
}

const escaped = (text: string) => literalPattern(text).replace(/\s+/g, String.raw`\s{1,10}`);

function searchWords(words: string[], edge?: string): (text: string) => Found[] {
  if (words.length === 0) return () => [];
  const spellings = new Set(words.flatMap((word) => [word.normalize("NFC"), word.normalize("NFD")]));
  const longestFirst = [...spellings].sort((a, b) => b.length - a.length).map((word) => Array.from(word));
  // Grouped by their first letter, or the engine would try every word at every place.
  const any = groups(longestFirst, ([first = ""]) => first.toLowerCase())
    .map(
      ([, same]) =>
        `${escaped(same[0]?.[0] ?? "")}(?:${same.map((word) => escaped(word.slice(1).join(""))).join("|")})`,
    )
    .join("|");
  const pattern = new RegExp(edge ? String.raw`(?:(?<!${edge})|(?<=\\[nrt]))(?:${any})(?!${edge})` : any, "giu");
  return (text) =>
    matchesOf(pattern, text).map(({ 0: word, index }) => ({ kind: "custom", from: index, to: index + word.length }));
}

/** Finds a project's own words and patterns. It refuses a pattern that cannot be searched for in linear time. */
export function compileOwnRules({ words, patterns }: MaskRules): (text: string) => Found[] {
  const searches = [
    searchWords(
      words.filter((word) => SPACED_WORD.test(word)),
      WORD_CHARACTER,
    ),
    searchWords(words.filter((word) => !SPACED_WORD.test(word))),
    ...patterns.map(searchPattern),
  ];
  return (text) => searches.flatMap((search) => search(text));
}
