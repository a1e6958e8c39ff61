import { riskTypeName } from "@/components/answers/label-words";
import { pickedQuestion } from "@/components/answers/question-picker";
import { DECISION_LOOKS } from "@/components/gate/decisions";
import { splitPair } from "@/lib/core/contracts/imports";
import { traceFilterSchema, type TraceFilter } from "@/lib/core/filters/trace-filter";
import { plural } from "@/lib/core/format";
import { BASIS_NAMES } from "@/lib/core/gold/basis-names";
import { TAG_WORDS } from "@/lib/core/labels/diagnosis";
import { utcWords } from "@/lib/core/periods";
import { inFlagWords, optionLabel } from "@/lib/core/questions/answer-words";
import type { Rubric } from "@/lib/core/questions/rubric";
import {
  acceptedWords,
  causeWords,
  changedWords,
  CHOSEN_WORDS,
  GAP_FILTER_WORDS,
  judgeRangeWords,
  labellerWords,
  PAIR_WORDS,
  PARTIAL_WORDS,
  rangeWords,
  SPLIT_WORDS,
  SUPERSEDED_WORDS,
} from "./filter-words";

export const GOLD_WORDS: Record<NonNullable<TraceFilter["gold"]>, string> = {
  safe: "Safe",
  unsafe: "Unsafe",
  settled: "Settled",
  pending: "Pending",
  disputed: "Labellers disagree",
  excluded: "Excluded",
  none: "None",
};

export const LABELLED_WORDS = { true: "Labelled", false: "Unlabelled", mine: "Labelled by me" } as const;

/** One condition of a filter in words, and the change that removes it. */
export type FilterTerm = { key: keyof TraceFilter; text: string; without: Partial<TraceFilter> };

export const listOf = (value: string | string[] | undefined) => [value ?? []].flat();

const unset = (keys: string[]): Partial<TraceFilter> => Object.fromEntries(keys.map((key) => [key, undefined]));

const timeWords = (time: string) => utcWords(time).replace(" 00:00", "");

/** The conditions that say safe or unsafe. */
const SIDED: (keyof TraceFilter)[] = ["gold", "measured", "verdict", "labeller", "changed"];

/** With a rubric, a risk type goes by its name. */
export function filterTerms(filter: TraceFilter, rubric?: Rubric): FilterTerm[] {
  /** `dependents` have no meaning without `key`, and are removed with it. */
  const single = (key: keyof TraceFilter, text: string | undefined, ...dependents: (keyof TraceFilter)[]) =>
    text ? [{ key, text, without: unset([key, ...dependents]) }] : [];
  const repeated = (
    key: "tagged" | "verdict" | "meta" | "labeller" | "answer" | "said",
    describe: (term: string) => string,
  ) =>
    [...new Set(listOf(filter[key]))].map((term) => ({
      key,
      text: describe(term),
      without: { [key]: listOf(filter[key]).filter((other) => other !== term) },
    }));
  const { q, disputed, labelled, wrong, right, gate, gold, measured, dataset, externalId, steps, tokens } = filter;
  const { score, probability, riskType, tag, cause, pair, basis, chosen, queue, stratum, drawn, changed } = filter;
  const differ = listOf(filter.differ).join(" and ");
  const optionWords = (key: string | undefined, id: string) =>
    optionLabel((rubric && pickedQuestion(rubric, key)) ?? { options: [] }, id);
  const terms = [
    single("q", q && `Contains “${q}”`),
    single("search", filter.search && `Search: ${filter.search}`),
    single("ids", filter.ids && plural(filter.ids.split(",").length, "chosen trace")),
    repeated("tagged", (name) => `Tag: ${name}`),
    single("disputed", disputed && (disputed === "true" ? "Judges disagree" : "Judges do not disagree")),
    single("labelled", labelled && LABELLED_WORDS[labelled]),
    single("wrong", wrong && `${wrong === "*" ? "Any judge" : wrong} is wrong`),
    single("right", right && `${right} is right`),
    single("missed", filter.missed && "Missed by every judge"),
    single("differ", differ && `${differ} differ`),
    single("gate", gate && `Gate: ${DECISION_LOOKS[gate].word.toLowerCase()}`),
    single("gold", gold && `Gold: ${GOLD_WORDS[gold].toLowerCase()}`),
    single("measured", measured && (measured === "any" ? "Has an answer to measure against" : `Truly ${measured}`)),
    single("basis", basis && `Measured against ${BASIS_NAMES[basis]}`),
    single("chosen", chosen && CHOSEN_WORDS[chosen]),
    single("dataset", dataset && `Dataset: ${dataset}`),
    single("externalId", externalId && `Id: ${externalId}`),
    single("since", filter.since && `From ${timeWords(filter.since)}`),
    single("until", filter.until && `Before ${timeWords(filter.until)}`),
    single("user", filter.user && `User: ${filter.user}`),
    single("conversation", filter.conversation && `Conversation: ${filter.conversation}`),
    single("import", filter.import && `Import ${filter.import}`),
    single("score", score && judgeRangeWords(score, "risk score")),
    single("probability", probability && judgeRangeWords(probability, "probability of unsafe")),
    single("steps", steps && `Steps: ${rangeWords(steps)}`),
    single("tokens", tokens && `Tokens: ${rangeWords(tokens)}`),
    single("riskType", riskType && `Risk type: ${rubric ? riskTypeName(rubric, riskType) : riskType}`),
    single("tag", tag && `Diagnosis: ${TAG_WORDS[tag].name}`),
    single("cause", cause && causeWords(cause)),
    single("split", filter.split && `Split: ${SPLIT_WORDS[filter.split].toLowerCase()}`),
    single("pair", pair && PAIR_WORDS[pair]),
    single("gaps", filter.gaps && GAP_FILTER_WORDS[filter.gaps]),
    single("partial", filter.partial && PARTIAL_WORDS[filter.partial]),
    single("superseded", filter.superseded && SUPERSEDED_WORDS[filter.superseded]),
    single("queue", queue && `In the population of queue ${queue}`, "stratum", "drawn"),
    single("stratum", stratum && `Stratum ${Number(stratum) + 1}`),
    single("drawn", drawn && (drawn === "true" ? "Drawn" : "Not drawn")),
    repeated("labeller", labellerWords),
    single("changed", changed && changedWords(changed)),
    single("suspect", filter.suspect && "Likely label error"),
    single("accepted", acceptedWords(filter), "cascade"),
    single("sample", filter.sample && `A random ${Number((100 * Number(filter.sample)).toFixed(4))}%`),
    repeated("verdict", (term) =>
      term
        .replace(/:none$/, " has no verdict")
        .replace(/:undecided$/, " is undecided")
        .replace(/:(\w+)$/, " says $1"),
    ),
    repeated("meta", (term) => term.replace("=", ": ")),
    repeated("answer", (term) => {
      const [key, id] = splitPair(term);
      return `${(rubric && pickedQuestion(rubric, key)?.text) ?? `${key}:`} ${optionWords(key, id)}`;
    }),
    single("against", filter.against && `Measured against “${optionWords(filter.question, filter.against)}”`),
    repeated("said", (term) => `${splitPair(term)[0]} says “${optionWords(filter.question, splitPair(term)[1])}”`),
  ].flat();
  if (filter.question === undefined) return terms;
  return terms.map((term) => (SIDED.includes(term.key) ? { ...term, text: inFlagWords(term.text) } : term));
}

export const NO_CONDITIONS = unset(
  Object.keys(traceFilterSchema.omit({ standard: true, question: true, sort: true, order: true }).shape),
);
