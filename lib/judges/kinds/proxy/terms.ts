import type { Passage } from "./text/passage";
import { VOCABULARY } from "./text/vocabulary";
import { splitWords } from "@/lib/core/words";

const FILLER = new Set(splitWords(VOCABULARY.filler.join(" ")).map((word) => word.stem));

export const isTerm = (stem: string) => !FILLER.has(stem);

/** The stems that tell one text from another, between two word indexes: no filler, and no keys of arguments. */
export function termsOf(passage: Passage, first = 0, last = passage.words.length - 1): Set<string> {
  const terms = new Set<string>();
  for (let at = Math.max(first, 0); at <= last; at++) {
    const word = passage.words.get(at);
    if (word && !word.key && !FILLER.has(word.stem)) terms.add(word.stem);
  }
  return terms;
}
