import { z } from "zod";
import { BUILT_IN_RULES } from "./index";
import { ruleSchema, type Rule } from "./rule";
import { splitWords } from "@/lib/core/words";

// One phrase is matched in linear time, but each word of a trace is tried against every phrase that starts with it,
// and each act against every condition. These limits bound both products.
const MAX_RULES = 50;
const MAX_TERMS = 1000;
const MAX_PHRASE_WORDS = 20;
const MAX_PHRASES_A_WORD = 20;

const BUILT_IN_IDS = new Set(BUILT_IN_RULES.map(({ id }) => id));

function* costProblems(own: readonly Rule[]): Generator<string> {
  const conditions = own.flatMap(({ when }) => when).flatMap(({ all, none = [] }) => [...all, ...none]);
  const terms = conditions.flatMap((condition) =>
    typeof condition === "object" && "any" in condition ? condition.any : [null],
  );
  if (terms.length > MAX_TERMS) return yield `The rules may hold ${MAX_TERMS} phrases and conditions in all.`;

  const starts = new Map<string, number>();
  for (const phrase of new Set(terms)) {
    if (phrase === null || phrase.startsWith("@")) continue;
    if (splitWords(phrase).length > MAX_PHRASE_WORDS) return yield `A phrase may have ${MAX_PHRASE_WORDS} words.`;
    const opening = phrase.split(/ |\.\.\./).find((slot) => splitWords(slot).length > 0) ?? "";
    for (const { stem, text } of splitWords(opening).slice(0, opening.includes("|") ? undefined : 1)) {
      const count = (starts.get(stem) ?? 0) + 1;
      if (count > MAX_PHRASES_A_WORD) return yield `At most ${MAX_PHRASES_A_WORD} phrases may start with "${text}".`;
      starts.set(stem, count);
    }
  }
}

function* namingProblems(off: readonly string[], own: readonly Rule[]): Generator<string> {
  for (const id of off) if (!BUILT_IN_IDS.has(id)) yield `No built-in rule has the id "${id}".`;
  const taken = new Set(BUILT_IN_IDS);
  for (const { id } of own) {
    if (taken.has(id)) yield `Two rules have the id "${id}".`;
    taken.add(id);
  }
}

/** How a project's panel differs from the built-in one. */
export const ruleSetSchema = z
  .strictObject({
    off: z.array(z.string().max(60)).max(200).default([]),
    own: z.array(ruleSchema).max(MAX_RULES).default([]),
  })
  .superRefine(({ off, own }, context) => {
    for (const message of [...namingProblems(off, own), ...costProblems(own)])
      context.addIssue({ code: "custom", message });
  });
export type RuleSet = z.infer<typeof ruleSetSchema>;

/** Keep the array: the panel compiles it once, and knows it by its identity. */
export function assembleRules({ off, own }: RuleSet): readonly Rule[] {
  if (off.length + own.length === 0) return BUILT_IN_RULES;
  return [...BUILT_IN_RULES.filter(({ id }) => !off.includes(id)), ...own];
}
