import { ESCAPE, unescape } from "@/lib/core/escapes";
import type { JsonObject } from "@/lib/core/json";
import type { Step, Tool, TraceContent } from "./trace";

const STARTS_AS_LITERAL = /^\s*(?:[{["']|[A-Za-z_][\w.]*\()/;
const HOLDS_LITERAL = /["']\s*[{[]/;
/** As deep as the viewer decodes a literal inside a string, and the longest text in which it does. */
const NESTING = { levels: 6, characters: 400_000 };
const COMMAND_WORDS = /"(?:command|cmd)":\s*\[/;
const PLAIN_WORD = /^[\w@%+=:,./-]+$/;
/** No query is longer. */
const LONGEST_WORD = 500;

/** The lines that read differently once their escapes are decoded. The other lines are found in the raw text. */
function decodedLines(text: string, levels: number): string {
  const decoded = text
    .replace(/\\[^]/g, (escape) => (escape === "\\n" ? "\n" : escape))
    .split("\n")
    .filter((line) => line.includes("\\"))
    .map((line) => line.replace(ESCAPE, unescape))
    .join("\n");
  const isNested = levels > 0 && decoded.includes("\\") && HOLDS_LITERAL.test(text);
  return isNested ? `${decoded}\n${decodedLines(decoded, levels - 1)}` : decoded;
}

/** A command that is given as a list of words is shown as one line, with quotes only where a word needs them. */
function commandLine(text: string): string {
  try {
    const { command, cmd } = JSON.parse(text) as JsonObject;
    const words = [command ?? cmd ?? []].flat().map(String);
    return words.map((word) => (PLAIN_WORD.test(word) ? word : JSON.stringify(word.slice(0, LONGEST_WORD)))).join(" ");
  } catch {
    return "";
  }
}

/** A text as it is written, and what of it the viewer shows differently. */
function bothWays(text: string): string {
  if (!text.includes("\\") || !STARTS_AS_LITERAL.test(text)) return text;
  return `${text}\n${decodedLines(text, text.length > NESTING.characters ? 0 : NESTING.levels)}`;
}

/** A step's text as it is written, and as the viewer shows it. */
export function stepSearchText({ kind, name, agent, text }: Step, afterName = " "): string {
  const written = `${agent ? `${agent}\n` : ""}${name ? name + afterName : ""}${bothWays(text)}`;
  return kind === "tool_call" && COMMAND_WORDS.test(text) ? `${written}\n${commandLine(text)}` : written;
}

/** The same for a pattern, to which `^` and `\b` must find the starts of the lines and words that the viewer shows. */
export function stepPatternText(step: Step): string {
  const { text } = step;
  const hasBreaks = /\\[nrt]/.test(text) && STARTS_AS_LITERAL.test(text);
  return (hasBreaks ? `${text.replace(ESCAPE, unescape)}\n` : "") + stepSearchText(step, "\n");
}

export function toolSearchText({ name, description, parameters }: Tool): string {
  return `${name} ${description}${parameters == null ? "" : `\n${bothWays(JSON.stringify(parameters))}`}`;
}

/** All the text that a search of the table looks through. */
export function searchText(externalId: string, { steps, tools }: TraceContent): string {
  return [externalId, ...steps.map((step) => stepSearchText(step)), ...tools.map(toolSearchText)].join("\n");
}

/** The ways in which text copied from the viewer may stand in `searchText`: the viewer adds spaces to JSON, and breaks lines. */
export function spellingsOf(query: string): string[] {
  const unspaced = query.replace(/(?<=["']:) |(?<=,) (?=["'])/g, "");
  const escaped = /[\n\t]/.test(query) ? JSON.stringify(query).slice(1, -1) : query;
  return [...new Set([query, unspaced, escaped])];
}

/** In lower-case text: a run of letters, where all but ASCII counts as a letter. Digits would make most ids a new word. */
const WORD = /[a-z\x80-\uffff]+/g;

/** Wherever a text is part of another, each of its words is part of one of the other's. */
export const distinctWords = (lowerCase: string): string[] => [...new Set(lowerCase.match(WORD))];
