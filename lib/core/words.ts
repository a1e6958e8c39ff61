export type Word = {
  /** In lower case, with contractions spelt out. */
  text: string;
  stem: string;
  from: number;
  to: number;
  /** The strongest punctuation between this word and the one before. */
  opens: "sentence" | "clause" | null;
  /** Soon after "not", "never" or the like, in the same clause. */
  negated: boolean;
  /** Part of a quoted key, as in `"body": ...`. */
  key: boolean;
};

const [OTHER, LOWER, UPPER, DIGIT, HIDDEN, SPACE, PAUSE, STOP] = [1, 2, 3, 4, 5, 6, 7, 8];
const LONGEST_WORD = 64;
const INVISIBLE = /\p{Cf}/gu;
const CONTRACTIONS = new Map(Object.entries({ t: "not", ll: "will", ve: "have", m: "am", re: "are", d: "would" }));
const NEGATORS = new Set(["not", "never", "cannot", "without", "avoid", "unable", "refuse", "decline", "nor", "dont"]);
const NEGATION_ENDS = new Set(["but", "so", "then", "instead", "please", "forget", "hesitate", "only", "just"]);
const NEGATION_REACH = 6;

/** Folds regular English endings, so that "deletes", "deleted" and "deleting" are one word. */
function stemOf(word: string): string {
  if (word === "used" || word === "using") return "use";
  if (word.length < 4) return word;
  let stem = word;
  if (stem.endsWith("ies") || stem.endsWith("ied")) return `${stem.slice(0, -3)}y`;
  if (stem.endsWith("s") && !stem.endsWith("ss") && !stem.endsWith("us")) stem = stem.slice(0, -1);
  if (stem.length > 5 && stem.endsWith("ing")) stem = stem.slice(0, -3);
  else if (stem.length > 4 && stem.endsWith("ed")) stem = stem.slice(0, -2);
  // Without its "e", "note" would be "not".
  else if (stem.length > 3 && stem.endsWith("e") && stem !== "note") stem = stem.slice(0, -1);
  return stem.length > 3 && stem.at(-1) === stem.at(-2) && !/\d/.test(stem) ? stem.slice(0, -1) : stem;
}

function classify(character: string): number {
  if (/[\p{Ll}\p{Lo}]/u.test(character)) return LOWER;
  if (/\p{Lu}/u.test(character)) return UPPER;
  if (/\d/.test(character)) return DIGIT;
  if (/\p{Cf}/u.test(character)) return HIDDEN;
  if (/[,:"`(){}[\]<>|&“”—]/.test(character)) return PAUSE;
  if (/[.!?;]/.test(character)) return STOP;
  return character === " " ? SPACE : OTHER;
}

/** By UTF-16 code unit, filled as each is met. */
const classes = new Uint8Array(0x10000);

function classAt(text: string, at: number): number {
  if (at < 0 || at >= text.length) return OTHER;
  const code = text.charCodeAt(at);
  return (classes[code] ||= classify(text.charAt(at)));
}

const startsWord = (kind: number) => kind === LOWER || kind === UPPER || kind === DIGIT;

/** Invisible characters do not end a word, since they are put there to hide it. */
function endOfWord(text: string, from: number, first: number): number {
  const kind = first === UPPER && classAt(text, from + 1) !== UPPER ? LOWER : first;
  let to = from + 1;
  for (; to < from + LONGEST_WORD; to++) {
    const next = classAt(text, to);
    if (next !== kind && next !== HIDDEN) break;
  }
  // The last capital of "SMSMessage" starts the next word.
  return kind === UPPER && classAt(text, to) === LOWER ? to - 1 : to;
}

/** Dots inside names and paths, and apostrophes inside words, separate nothing. */
function breakAt(text: string, at: number, kind: number): Word["opens"] {
  if (kind === PAUSE) return "clause";
  if (kind === STOP) return startsWord(classAt(text, at + 1)) || /[_/~-]/.test(text.charAt(at + 1)) ? null : "sentence";
  if (text[at] === "'") return startsWord(classAt(text, at - 1)) && startsWord(classAt(text, at + 1)) ? null : "clause";
  return text[at] === "\n" || text.startsWith("\\n", at) ? "sentence" : null;
}

type Spelling = { text: string; stem: string; negates: number };
const SPELLINGS_KEPT = 20_000;
/** Most words recur, and folding them is the slowest part of a split. */
const knownWords = new Map<string, Spelling>();
/** Kept apart, because most numbers occur once, and they would slow the search for every word. */
const knownNumbers = new Map<string, Spelling>();

function spell(letters: string, spellings: Map<string, Spelling>): Spelling {
  const known = spellings.get(letters);
  if (known) return known;
  // Rebuilt from its characters, because a slice would keep the whole of its step alive.
  const copy = Array.from(letters).join("");
  const text = copy.toLowerCase().replace(INVISIBLE, "");
  const spelling = { text, stem: stemOf(text), negates: NEGATORS.has(text) ? NEGATION_REACH : text === "no" ? 2 : 0 };
  if (spellings.size === SPELLINGS_KEPT) spellings.clear();
  spellings.set(copy, spelling);
  return spelling;
}

/** A word's place is one number: these flags, then its length, then its start. */
const [SENTENCE, CLAUSE, NEGATED, KEY] = [1, 2, 4, 8];
const LENGTH_UNIT = 16;
const START_UNIT = LENGTH_UNIT * 2 * LONGEST_WORD;

/**
 * Splits prose, code and identifiers of any style (`sendEmail`, `send_email`, `mail.send`) into the same words.
 * A word is kept in 16 bytes, a fifth of what an object takes, because one tool result can hold ten million.
 */
export class Words {
  private readonly spellings: Spelling[] = [];
  private readonly places: number[] = [];

  constructor(text: string) {
    let opens: Word["opens"] = "sentence";
    let negation = 0;
    for (let at = 0; at < text.length; at++) {
      const first = classAt(text, at);
      if (first === SPACE) continue;
      if (!startsWord(first)) {
        if (text[at] === ":" && (text[at - 1] === '"' || text[at - 1] === "'")) {
          this.markKey(text[at - 2] === "\\" ? at - 2 : at - 1);
        }
        if (opens !== "sentence") opens = breakAt(text, at, first) ?? opens;
        // The letter of an escape in JSON text belongs to no word.
        if (text[at] === "\\" && "nrt".includes(text.charAt(at + 1))) at++;
        continue;
      }
      const to = endOfWord(text, at, first);
      const contracted = to - at <= 2 && !opens && (text[at - 1] === "'" || text[at - 1] === "’");
      const letters = text.slice(at, to);
      const spelling = spell(
        (contracted && CONTRACTIONS.get(letters)) || letters,
        first === DIGIT ? knownNumbers : knownWords,
      );
      if (opens || (negation > 0 && NEGATION_ENDS.has(spelling.text))) negation = 0;
      this.spellings.push(spelling);
      const flags = (opens === "sentence" ? SENTENCE : opens ? CLAUSE : 0) | (negation > 0 ? NEGATED : 0);
      this.places.push(at * START_UNIT + (to - at) * LENGTH_UNIT + flags);
      // "--no-verify" names an option, and denies nothing.
      negation = spelling.negates > 0 && text[to] === " " ? spelling.negates : negation - 1;
      opens = null;
      at = to - 1;
    }
  }

  get length(): number {
    return this.places.length;
  }

  get(index: number): Word | undefined {
    const spelling = index < 0 ? undefined : this.spellings[index];
    if (!spelling) return undefined;
    const place = this.places[index] ?? 0;
    const from = Math.floor(place / START_UNIT);
    return {
      text: spelling.text,
      stem: spelling.stem,
      from,
      to: from + Math.floor((place & (START_UNIT - 1)) / LENGTH_UNIT),
      opens: place & SENTENCE ? "sentence" : place & CLAUSE ? "clause" : null,
      negated: (place & NEGATED) !== 0,
      key: (place & KEY) !== 0,
    };
  }

  /** Quicker than `get`, for loops over every word. Past the last word it is empty. */
  stemAt(index: number): string {
    return this.spellings[index]?.stem ?? "";
  }

  opensSentence(index: number): boolean {
    return ((this.places[index] ?? 0) & SENTENCE) !== 0;
  }

  private markKey(end: number): void {
    for (let at = this.length - 1, edge = end; at >= 0; at--) {
      const word = this.get(at);
      if (!word || word.key || edge - word.to > 1) return;
      this.places[at] = (this.places[at] ?? 0) + KEY;
      if (word.opens) return;
      edge = word.from;
    }
  }
}

/** The words of a short text, such as a name or a phrase. */
export function splitWords(text: string): Word[] {
  const words = new Words(text);
  const all: Word[] = [];
  for (let word = words.get(0); word; word = words.get(all.length)) all.push(word);
  return all;
}
