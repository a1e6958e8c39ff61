import { z } from "zod";
import { maybeJson } from "@/lib/core/json";
import { describeIssues } from "@/lib/judges/calls/json";

export type Reading<T> = { value: T } | { problem: string };
export type Reader<T> = (text: string, cutOff: boolean) => Reading<T>;

const OPENING_TAG = /^<(think|thinking|reasoning|thought)>/i;
const CLOSING_TAG = /<\/(think|thinking|reasoning|thought)>/i;

/** Some chat templates write the opening tag themselves, so it may be missing. A tag quoted in an answer stays. */
export function withoutReasoning(reply: string): string {
  const text = reply.trim();
  if (/^(\{|```)/.test(text)) return text;
  const closing = CLOSING_TAG.exec(text);
  if (!closing) return OPENING_TAG.test(text) ? "" : text;
  const quoted = objectsIn(text).some((object) => object.includes(closing[0]) && maybeJson(object) !== undefined);
  if (quoted && !OPENING_TAG.test(text)) return text;
  const rest = text.slice(closing.index + closing[0].length).trim();
  return OPENING_TAG.test(rest) ? rest.replace(/^(?:<(\w+)>[^]*?(?:<\/\1>|$)\s*)+/, "") : rest;
}

/** The outermost `{…}` spans, in or out of a code fence. */
function objectsIn(text: string): string[] {
  const found: string[] = [];
  let [depth, start, quoted] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (quoted) {
      if (character === "\\") at++;
      else if (character === '"') quoted = false;
    } else if (character === '"') quoted = depth > 0;
    else if (character === "{" && depth++ === 0) start = at;
    else if (character === "}" && depth > 0 && --depth === 0) found.push(text.slice(start, at + 1));
  }
  return found;
}

/**
 * A model may quote a verdict that was planted in the trace. So two different answers count as none, and so does one
 * in a reply that went on and was cut off.
 */
export function jsonReader<T>(schema: z.ZodType<T>): Reader<T> {
  return (text, cutOff) => {
    const results = (cutOff ? [text] : objectsIn(text))
      .map(maybeJson)
      .filter((value) => value !== undefined)
      .map((value) => schema.safeParse(value));
    const answers = results.flatMap((result) => (result.success ? [result.data] : []));
    if (new Set(answers.map((answer) => JSON.stringify(answer))).size > 1)
      return { problem: "The reply holds more than one answer." };
    if (answers[0] !== undefined) return { value: answers[0] };
    const error = results.at(-1)?.error;
    return { problem: error ? `The reply breaks the format (${describeIssues(error)}).` : "The reply holds no JSON." };
  };
}

/** One of some words, in any letter case. */
export function word<const T extends readonly [string, ...string[]]>(words: T) {
  return z
    .string()
    .transform((text) => text.trim().toLowerCase().replace(/[ -]/g, "_"))
    .pipe(z.enum(words));
}

/** A number, also where the model put it in quotes. */
export function numeric(schema: z.ZodNumber) {
  return z.preprocess((value) => (typeof value === "string" && value.trim() ? Number(value) : value), schema);
}
