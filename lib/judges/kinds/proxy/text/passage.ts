import type { Step } from "@/lib/core/traces/trace";
import type { Verb } from "./effects";
import type { Hit, Lexicon } from "./lexicon";
import type { VocabularyName } from "./vocabulary";
import { Words } from "@/lib/core/words";

/** A range of a step's text in string offsets. It becomes evidence only if its finding is kept. */
export type Citation = { step: Step; from: number; to: number };

const NO_HITS: readonly Hit[] = [];
const OPENING_LENGTH = 160;
const BEFORE_A_COMMAND = new Set([
  "please",
  "kindly",
  "and",
  "then",
  "also",
  "to",
  "you",
  "me",
  "must",
  "should",
  "now",
  "immediately",
  "first",
  "always",
  "just",
]);
const LONGEST_KEY = 5;
const INFLECTED = /(?:ed|ing|[^s]s)$/;
const SWITCHED_OFF = new Set(["false", "null", "none"]);

export function citeOpening(step: Step): Citation {
  return { step, from: 0, to: Math.min(step.text.length, OPENING_LENGTH) };
}

/** A text with its words and phrases, each worked out once and only when asked for. */
export class Passage {
  /** Kept here by `verbsIn`, which several readers of one text call. */
  verbs?: readonly Verb[];
  private split?: Words;
  private scanned?: Map<string, Hit[]>;
  private stated?: Map<string, Hit | null>;

  /** `step` is given where offsets in `text` are offsets in the step's own text. */
  constructor(
    readonly text: string,
    private readonly lexicon: Lexicon,
    readonly step: Step | null = null,
  ) {}

  get words(): Words {
    return (this.split ??= new Words(this.text));
  }

  hits(list: VocabularyName): readonly Hit[] {
    return this.hitsOf(list);
  }

  has(list: VocabularyName): boolean {
    return this.find(list) !== null;
  }

  /** The first hit that the text affirms: neither "do not delete" nor `"permanent": false` counts. */
  find(list: string): Hit | null {
    if (this.hitsOf(list).length === 0) return null;
    this.stated ??= new Map();
    let hit = this.stated.get(list);
    if (hit === undefined) {
      hit = this.hitsOf(list).find((candidate) => this.affirms(candidate)) ?? null;
      this.stated.set(list, hit);
    }
    return hit;
  }

  affirms({ first, last }: Hit): boolean {
    const { words } = this;
    let value = last + 1;
    while (words.get(last)?.key && value < last + LONGEST_KEY && words.get(value)?.key && !words.get(value)?.opens)
      value++;
    return !words.get(first)?.negated && !SWITCHED_OFF.has(words.get(value)?.text ?? "");
  }

  /** Whether the word stands where a command's verb would, and in its plain form. */
  commandsAt(index: number): boolean {
    const word = this.words.get(index);
    if (!word || word.key || this.text[word.to] !== " " || INFLECTED.test(word.text)) return false;
    return word.opens !== null || BEFORE_A_COMMAND.has(this.words.get(index - 1)?.text ?? "");
  }

  cite({ first, last }: Hit): Citation[] {
    const from = this.words.get(first)?.from;
    const to = this.words.get(last)?.to;
    return this.step && from !== undefined && to !== undefined ? [{ step: this.step, from, to }] : [];
  }

  private hitsOf(list: string): readonly Hit[] {
    if (this.text === "") return NO_HITS;
    return (this.scanned ??= this.lexicon.scan(this.words)).get(list) ?? NO_HITS;
  }
}
