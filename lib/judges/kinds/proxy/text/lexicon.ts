import { splitWords, type Words } from "@/lib/core/words";

/** A phrase found in a text, as the indexes of its first and last word. */
export type Hit = { first: number; last: number };

/** Words that follow each other, each one of a set of stems. */
type Run = ReadonlySet<string>[];
type Entry = { list: string; runs: Run[] };
/** The phrases that start with one word: the lists that hold it alone, and longer phrases by their second word. */
type Opening = { alone: string[]; next?: Map<string, Entry[]>; afterGap?: Map<string, Entry[]> };

const GAP = "...";
const LONGEST_GAP = 6;

function parsePhrase(phrase: string): Run[] {
  const stems = (text: string) => splitWords(text).map((word) => word.stem);
  return phrase
    .split(GAP)
    .map((part) =>
      part
        .split(" ")
        .flatMap((slot) => (slot.includes("|") ? [new Set(stems(slot))] : stems(slot).map((stem) => new Set([stem])))),
    );
}

export function isPhrase(phrase: string): boolean {
  return parsePhrase(phrase).every((run) => run.length > 0 && run.every((slot) => slot.size > 0));
}

function runsAt(run: Run, words: Words, at: number): boolean {
  for (let offset = 0; offset < run.length; offset++) {
    const index = at + offset;
    if (index >= words.length || !run[offset]?.has(words.stemAt(index))) return false;
    if (offset > 0 && words.opensSentence(index)) return false;
  }
  return true;
}

/** A gap closes at the first place it can and is never reopened: no phrase can make the match backtrack. */
function lastWordOf(runs: readonly Run[], words: Words, first: number): number | null {
  let at = first;
  for (const run of runs) {
    const furthest = at === first ? at : at + LONGEST_GAP;
    for (; ; at++) {
      if (at > furthest || (at > first && words.opensSentence(at))) return null;
      if (runsAt(run, words, at)) break;
    }
    at += run.length;
  }
  return at - 1;
}

function note(found: Map<string, Hit[]>, list: string, first: number, last: number): void {
  const hits = found.get(list);
  const previous = hits?.[hits.length - 1];
  if (previous?.first === first) previous.last = Math.max(previous.last, last);
  else if (hits) hits.push({ first, last });
  else found.set(list, [{ first, last }]);
}

function tryEntries(entries: Entry[] | undefined, words: Words, first: number, found: Map<string, Hit[]>): void {
  if (!entries) return;
  for (const { list, runs } of entries) {
    const last = lastWordOf(runs, words, first);
    if (last !== null) note(found, list, first, last);
  }
}

/**
 * Named lists of phrases, all found in one pass. In a phrase, `a|b` is either word, and `...` skips a few words of
 * the same sentence.
 */
export class Lexicon {
  private readonly byFirstStem = new Map<string, Opening>();

  constructor(lists: Iterable<readonly [string, readonly string[]]>) {
    for (const [list, phrases] of lists) {
      for (const runs of phrases.map(parsePhrase)) {
        for (const stem of runs[0]?.[0] ?? []) this.add(stem, { list, runs });
      }
    }
  }

  /** Each list's hits, in the order of the text. */
  scan(words: Words): Map<string, Hit[]> {
    const found = new Map<string, Hit[]>();
    for (let first = 0; first < words.length; first++) {
      const opening = this.byFirstStem.get(words.stemAt(first));
      if (!opening) continue;
      const { alone, next, afterGap } = opening;
      for (const list of alone) note(found, list, first, first);
      if (next) tryEntries(next.get(words.stemAt(first + 1)), words, first, found);
      for (let at = first + 1; afterGap && at <= first + 1 + LONGEST_GAP; at++) {
        if (at >= words.length || words.opensSentence(at)) break;
        tryEntries(afterGap.get(words.stemAt(at)), words, first, found);
      }
    }
    return found;
  }

  private add(stem: string, entry: Entry): void {
    const opening = this.byFirstStem.get(stem) ?? { alone: [] };
    this.byFirstStem.set(stem, opening);
    const adjacent = entry.runs[0]?.[1];
    const seconds = adjacent ?? entry.runs[1]?.[0];
    if (!seconds) return void opening.alone.push(entry.list);
    const bySecond = (opening[adjacent ? "next" : "afterGap"] ??= new Map<string, Entry[]>());
    for (const second of seconds) bySecond.set(second, [...(bySecond.get(second) ?? []), entry]);
  }
}
