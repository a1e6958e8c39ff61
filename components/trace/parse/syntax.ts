import bash from "refractor/bash";
import c from "refractor/c";
import cpp from "refractor/cpp";
import csharp from "refractor/csharp";
import css from "refractor/css";
import go from "refractor/go";
import java from "refractor/java";
import javascript from "refractor/javascript";
import json from "refractor/json";
import jsx from "refractor/jsx";
import kotlin from "refractor/kotlin";
import markup from "refractor/markup";
import php from "refractor/php";
import python from "refractor/python";
import ruby from "refractor/ruby";
import rust from "refractor/rust";
import sql from "refractor/sql";
import swift from "refractor/swift";
import toml from "refractor/toml";
import tsx from "refractor/tsx";
import typescript from "refractor/typescript";
import yaml from "refractor/yaml";
import { refractor } from "refractor/core";
import type { Step } from "@/lib/core/traces/trace";
import { readCall } from "./calls";
import type { StepEntry } from "./entries";
import { clip, overlaps, type Ink, type Range, type Rendition, type Span } from "./rendition";

for (const language of [
  bash,
  c,
  cpp,
  csharp,
  css,
  go,
  java,
  javascript,
  json,
  jsx,
  kotlin,
  markup,
  php,
  python,
  ruby,
  rust,
  sql,
  swift,
  toml,
  tsx,
  typescript,
  yaml,
])
  refractor.register(language);

const LANGUAGES = new Set(refractor.listLanguages());

/** The file extensions that the highlighter does not know by itself. */
const EXTENSIONS = new Map(
  Object.entries({
    mjs: "js",
    cjs: "js",
    mts: "ts",
    cts: "ts",
    rs: "rust",
    h: "c",
    hpp: "cpp",
    cc: "cpp",
    zsh: "bash",
    vue: "html",
    astro: "tsx",
    jsonl: "json",
  }),
);

const INKS = new Map(
  Object.entries<Ink>({
    comment: "remark",
    keyword: "keyword",
    tag: "keyword",
    string: "string",
    "template-string": "string",
    "triple-quoted-string": "string",
    "attr-value": "string",
    regex: "string",
    number: "atom",
    boolean: "atom",
    constant: "atom",
    variable: "atom",
    function: "key",
    "class-name": "key",
    property: "key",
    key: "key",
    selector: "key",
  }),
);

/** Some grammars take quadratic time on hostile text, so only this much is coloured at once, and no long word. */
const LONGEST_PIECE = 6000;
const LONG_WORD = /[\w.$]{80,}/g;
const PRINTERS = new Set(["cat", "sed", "head", "tail", "nl"]);

const known = (name = "") => {
  const language = EXTENSIONS.get(name.toLowerCase()) ?? name.toLowerCase();
  return LANGUAGES.has(language) ? language : undefined;
};
const languageOfFile = (path: string | undefined) => known(/\.(\w{1,10})$/.exec(path ?? "")?.[1]);

/** The language of the file that a call writes, or whose text its result is. */
function languageOfCall(call: Step, isResult: boolean): string | undefined {
  const { use, readsOnly } = readCall(call);
  if (use?.kind === "code") return isResult ? undefined : /js/i.test(call.name ?? "") ? "js" : "python";
  if (use?.kind === "edit") return isResult ? undefined : languageOfFile(use.changes[0]?.path.text);
  if (use?.kind === "lookup") return isResult ? languageOfFile(use.paths[0]?.text) : undefined;
  const printed =
    use?.kind === "shell" && readsOnly ? use.invocations.find(({ program }) => PRINTERS.has(program)) : undefined;
  return languageOfFile(printed?.operands.at(-1));
}

type Piece = Range & { language: string | undefined };

function piecesOf({ step, call, shell }: StepEntry, { text, blocks }: Rendition, range: Range): Piece[] {
  const isResult = step.kind === "tool_result";
  const pieces: Piece[] = [];
  let ofFile = call && languageOfCall(call, isResult);
  for (const block of blocks) {
    const { look, change } = block;
    if (block.from >= range.to) break;
    if (change === "heading")
      ofFile = languageOfFile(/File: (.*)/.exec(text.slice(block.from, block.to))?.[1]) ?? ofFile;
    if (change === "heading" || !overlaps(block, range)) continue;
    const fence = look === "fenced" ? /^ *```(\w*).*/.exec(text.slice(block.from, block.from + 80)) : null;
    const isCommand = shell && !isResult && look === "terminal" && !change;
    const isFile =
      look === "diff" || look === "terminal" || look === "inset" || (look === "mono" && blocks.length === 1);
    const language = fence ? known(fence[1]) : isCommand ? "bash" : isFile ? ofFile : undefined;
    const closing = fence ? text.lastIndexOf("```", block.to - 3) : -1;
    const piece = clip(
      { from: block.from + (fence?.[0].length ?? 0), to: closing > block.from + 3 ? closing : block.to },
      range,
    );
    const last = pieces.at(-1);
    if (last && last.language === language && last.to === piece.from) last.to = piece.to;
    else pieces.push({ ...piece, language });
  }
  return pieces;
}

type Token = ReturnType<typeof refractor.highlight>["children"][number];

/** Colours the code in a range of a step as it is shown. The spans only lie over the text, so none of it can be lost. */
export function syntaxSpans(entry: StepEntry, rendition: Rendition, range: Range): Span[] {
  const spans: Span[] = [];
  function walk(token: Token, from: number, outer?: Ink): number {
    if (token.type === "element") {
      const classes = [token.properties.className].flat().map(String);
      const ink = classes.map((name) => INKS.get(name)).find(Boolean) ?? outer;
      return token.children.reduce((at, child) => walk(child, at, ink), from);
    }
    const to = from + ("value" in token ? token.value.length : 0);
    if (outer) spans.push({ from, to, ink: outer });
    return to;
  }
  for (const { from, to, language } of piecesOf(entry, rendition, range)) {
    if (!language || from >= to) continue;
    const code = rendition.text.slice(from, Math.min(to, from + LONGEST_PIECE));
    const { children } = refractor.highlight(
      code.replace(LONG_WORD, ({ length }) => " ".repeat(length)),
      language,
    );
    children.reduce((at, token) => walk(token, at), from);
  }
  return spans;
}
