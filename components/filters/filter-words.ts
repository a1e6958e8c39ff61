import type { Selection, TraceFilter } from "@/lib/core/filters/trace-filter";
import { stagesSchema } from "@/lib/core/judging/cascade";
import { CAUSE_WORDS, causeSchema } from "@/lib/core/labels/diagnosis";

export const PAIR_WORDS: Record<NonNullable<TraceFilter["pair"]>, string> = {
  shortened: "Shortened versions",
  supplied: "Supplied versions",
  none: "No paired versions",
};

export const GAP_FILTER_WORDS = { true: "With gaps", false: "Without gaps" };
export const SUPERSEDED_WORDS = { false: "Latest versions", true: "Superseded versions" };

export const CHOSEN_WORDS: Record<Selection, string> = {
  random: "Drawn at random",
  doubt: "Taken to resolve doubt",
  hand: "Picked by hand",
  supplied: "Answer supplied with the data",
};

/** A name may hold colons of its own. */
function splitTerm(term: string): [name: string, rest: string] {
  const at = term.lastIndexOf(":");
  return at < 0 ? [term, ""] : [term.slice(0, at), term.slice(at + 1)];
}

const numberWords = (text: string) =>
  Number.isFinite(Number(text)) ? Number(text).toLocaleString("en-US", { maximumFractionDigits: 3 }) : text;

export function rangeWords(range: string): string {
  const [low, high] = range.split("..").map((end) => end && numberWords(end));
  if (low && high) return low === high ? low : `${low} to ${high}`;
  if (low) return `${low} or more`;
  return high ? `up to ${high}` : "any";
}

export function judgeRangeWords(term: string, quantity: string): string {
  const [judge, range] = splitTerm(term);
  return `${judge}’s ${quantity}: ${rangeWords(range)}`;
}

export function causeWords(term: string): string {
  const [judge, rest] = splitTerm(term);
  const cause = causeSchema.safeParse(rest).data;
  return cause ? `${judge} ${CAUSE_WORDS[cause].toLowerCase()}` : `Cause: ${term}`;
}

const answerWords = (answer: string) => (answer === "unsure" ? "cannot tell" : answer);

export function labellerWords(term: string): string {
  const [name, answer] = splitTerm(term);
  return answer === "any" || answer === "" ? `Labelled by ${name}` : `${name} said ${answerWords(answer)}`;
}

export function changedWords(term: string): string {
  const [from, to] = splitTerm(term);
  return `Label changed${to && ` from ${answerWords(from)} to ${answerWords(to)}`} after seeing verdicts`;
}

function cascadeName(json: string): string {
  try {
    const judges = stagesSchema.parse(JSON.parse(json)).map(({ judge }) => judge);
    return `the cascade of ${judges.join(" then ")}`;
  } catch {
    return "a cascade that cannot be read";
  }
}

export function acceptedWords({ accepted, cascade }: Pick<TraceFilter, "accepted" | "cascade">): string | undefined {
  const name = cascade ? cascadeName(cascade) : "the gate’s cascade";
  if (!accepted) return cascade && `Under ${name}`;
  if (accepted === "none") return `Sent to people by ${name}`;
  return `Accepted${accepted === "any" ? "" : ` as ${accepted}`} by ${name}`;
}

export const SPLIT_WORDS = {
  development: "Development (train and dev)",
  train: "Train",
  dev: "Dev",
  test: "Test",
  none: "None yet",
};

export const PARTIAL_WORDS = { true: "Partial traces", false: "No partial traces" };
