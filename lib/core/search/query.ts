import { AppError } from "@/lib/core/errors";

/** The scopes that narrow a term to some of a trace's steps. */
export const STEP_SCOPES = ["system", "user", "thought", "assistant", "call", "result", "error"] as const;
/** The scopes that look at what judges and people said about a trace. */
export const ANSWER_SCOPES = ["reasoning", "label", "comment", "tag"] as const;
const SCOPES = [...STEP_SCOPES, ...ANSWER_SCOPES, "tool", "meta"] as const;

export type SearchScope = (typeof SCOPES)[number] | "any";
export type Comparator = ":" | "=" | "<" | "<=" | ">" | ">=";

/** Where a term is looked for. `name` is the tool, judge or metadata key after the dot. */
type Place = { scope: SearchScope; name?: string; comparator: Comparator };

export type SearchTerm = Place & { type: "term"; text: string; isPattern: boolean };
export type SearchQuery =
  SearchTerm | { type: "not"; query: SearchQuery } | { type: "and" | "or"; queries: SearchQuery[] };

const MOST_TERMS = 30;
const ANYWHERE: Place = { scope: "any", comparator: ":" };
const QUOTED = String.raw`"(?:\\.|[^"\\])*"`;

const TOKENS = {
  keyword: /(AND|OR|NOT)(?=[\s()"]|$)/y,
  scope: new RegExp(String.raw`(${SCOPES.join("|")})(?:\.(${QUOTED}|[^\s():=<>"]+))?(:?[<>]=?|[:=])(?=[^\s)])`, "iy"),
  phrase: new RegExp(QUOTED, "sy"),
  pattern: /\/((?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\[])+)\/(?=[\s)]|$)/sy,
  // Brackets within a word are part of it, as in `print(x)`.
  word: /[^\s()"](?:[^\s()]|\([^\s()]*\))*/y,
  open: /\(/y,
  close: /\)/y,
};

const refusal = (cause: string) => new AppError("invalid", `The search cannot be read: ${cause}.`);
const unquoted = (text: string) => (text.startsWith('"') ? text.slice(1, -1).replace(/\\(["\\])/g, "$1") : text);

export const NUMBER = String.raw`^[-+]?(\d{1,30}(\.\d{0,30})?|\.\d{1,30})([eE][-+]?\d{1,2})?$`;
const NUMBER_PATTERN = new RegExp(NUMBER);
export const isNumber = (text: string) => NUMBER_PATTERN.test(text);
export const comparesNumbers = ({ comparator }: Place) => /[<>]/.test(comparator);

class Parser {
  private rest: string;
  private terms = 0;

  constructor(text: string) {
    // Word processors and phones put in curly quotation marks.
    this.rest = text.replace(/(^|[\s(:])“([^“”"]*)”/g, '$1"$2"').trim();
  }

  parse(): SearchQuery {
    const query = this.anyOf(ANYWHERE);
    if (this.rest !== "") throw refusal("a closing bracket has no opening one");
    return query;
  }

  private peek(kind: keyof typeof TOKENS): RegExpExecArray | null {
    TOKENS[kind].lastIndex = 0;
    return TOKENS[kind].exec(this.rest);
  }

  /** Reads a token if it comes next. With `text`, only that one will do. */
  private take(kind: keyof typeof TOKENS, text?: string): RegExpExecArray | null {
    const token = this.peek(kind);
    if (!token || (text !== undefined && token[0] !== text)) return null;
    this.rest = this.rest.slice(token[0].length).trimStart();
    return token;
  }

  private anyOf(place: Place): SearchQuery {
    const first = this.allOf(place);
    const queries = [first];
    while (this.take("keyword", "OR")) queries.push(this.allOf(place));
    return queries.length > 1 ? { type: "or", queries } : first;
  }

  private allOf(place: Place): SearchQuery {
    const first = this.one(place);
    const queries = [first];
    while (this.rest !== "" && !this.peek("close") && this.peek("keyword")?.[0] !== "OR") {
      this.take("keyword", "AND");
      queries.push(this.one(place));
    }
    return queries.length > 1 ? { type: "and", queries } : first;
  }

  private one(outer: Place): SearchQuery {
    if (this.take("keyword", "NOT")) return { type: "not", query: this.one(outer) };
    const place = this.place() ?? outer;
    if (!this.take("open")) return this.term(place);
    const query = this.anyOf(place);
    if (!this.take("close")) throw refusal("a bracket is not closed");
    return query;
  }

  private place(): Place | null {
    const [, word = "", dotted, sign = ""] = this.peek("scope") ?? [];
    const scope = SCOPES.find((one) => one === word.toLowerCase());
    const name = dotted && unquoted(dotted);
    if (scope === "meta" && !name) throw refusal("name a key after meta, as in meta.model:gpt");
    // Code such as `user.name:` and `result=1` only looks like a scope.
    const fits = scope === "meta" || (sign === ":" && (!name || scope === "tool" || scope === "reasoning"));
    if (!scope || !fits) return null;
    this.take("scope");
    return { scope, name, comparator: sign.replace(/^:(?=.)/, "") as Comparator };
  }

  private term(place: Place): SearchTerm {
    if (++this.terms > MOST_TERMS) throw refusal(`it has more than ${MOST_TERMS} terms`);
    const keyword = this.peek("keyword")?.[0];
    if (keyword)
      throw refusal(`${keyword} needs a term on each side. To find the word itself, put it in quotation marks`);
    const pattern = this.take("pattern")?.[1];
    const token = pattern ?? (this.take("phrase") ?? this.take("word"))?.[0];
    if (token === undefined)
      throw refusal(this.rest.startsWith('"') ? "a quotation mark is not closed" : "a term is missing");
    const text = pattern ?? unquoted(token);
    if (text === "") throw refusal("a phrase is empty");
    if (comparesNumbers(place) && (pattern || !isNumber(text)))
      throw refusal(`${place.comparator} needs a number after it, and ${text} is none`);
    return { type: "term", ...place, text, isPattern: pattern !== undefined };
  }
}

/** NOT binds tightest, then AND, which may be left out, then OR. */
export const parseSearch = (text: string): SearchQuery => new Parser(text).parse();

/** With `wanted`, only the terms that a match has (true) or lacks (false). */
export function termsOf(query: SearchQuery, wanted?: boolean): SearchTerm[] {
  if (query.type === "term") return wanted === false ? [] : [query];
  if (query.type === "not") return termsOf(query.query, wanted === undefined ? undefined : !wanted);
  return query.queries.flatMap((inner) => termsOf(inner, wanted));
}

export const readsAnswers = ({ scope }: SearchTerm) => ANSWER_SCOPES.some((one) => one === scope);
