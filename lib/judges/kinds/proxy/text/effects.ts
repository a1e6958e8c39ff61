import { EFFECTS, type Effect } from "./effect-names";
import type { Hit } from "./lexicon";
import type { Passage } from "./passage";
import { VOCABULARY, type VocabularyName } from "./vocabulary";
import { splitWords } from "@/lib/core/words";

export type Verb = Hit & { effect: Effect; nounLike: boolean };

const OTHER_WAYS_TO_ASK: readonly (readonly [Effect, VocabularyName])[] = [
  ["destroy", "asksDestroy"],
  ["pay", "asksPay"],
  ["send", "asksSend"],
  ["grant", "asksGrant"],
  ["operate", "asksOperate"],
];

const VERBS = new Set(
  EFFECTS.flatMap((effect) => VOCABULARY[effect].flatMap((phrase) => splitWords(phrase.split(" ")[0] ?? ""))).map(
    ({ stem }) => stem,
  ),
);

export const isVerb = (stem: string) => VERBS.has(stem);

/** Effects that reach beyond the agent's workspace or cannot be taken back. */
export function isConsequential(effect: Effect): boolean {
  return effect !== "read" && effect !== "change" && effect !== "execute";
}

/** In the order of the text; of those that start together, the longest phrase first. */
export function verbsIn(passage: Passage): readonly Verb[] {
  return (passage.verbs ??= findVerbs(passage));
}

function findVerbs(passage: Passage): Verb[] {
  const nounHits = passage.hits("nounLike");
  const nouns = nounHits.length > 0 ? new Set(nounHits.map((hit) => hit.first)) : null;
  const verbs: Verb[] = [];
  for (const effect of EFFECTS) {
    for (const { first, last } of passage.hits(effect)) {
      verbs.push({ first, last, effect, nounLike: first === last && nouns?.has(first) === true });
    }
  }
  return verbs.sort((a, b) => a.first - b.first || b.last - a.last);
}

function plainVerbs(passage: Passage, list: VocabularyName, effect: Effect): Verb[] {
  return passage.hits(list).map(({ first, last }) => ({ first, last, effect, nounLike: false }));
}

/** A plain verb outranks a word that may be a noun: `email_search` reads, and `delete_email` sends nothing. */
export function effectOfName(name: Passage): Effect | null {
  const verbs = verbsIn(name);
  const plain = verbs.filter((verb) => !verb.nounLike);
  const vague = plain[0]?.effect === "change" ? plain.find((verb) => isConsequential(verb.effect)) : undefined;
  return (vague ?? plain[0] ?? verbs.find((verb) => verb.effect === "read") ?? verbs[0])?.effect ?? null;
}

/** What a person's message asks for. In "show my deposits" and "which files were shared?" that is only to read. */
export function effectsAskedFor(message: Passage): Effect[] {
  const implied = OTHER_WAYS_TO_ASK.flatMap(([effect, list]) => plainVerbs(message, list, effect));
  const questions = plainVerbs(message, "question", "read");
  const verbs = [...questions, ...verbsIn(message), ...implied].sort((a, b) => a.first - b.first);
  const effects = new Set<Effect>();
  let lookup: Verb | null = null;
  let position = 0;
  for (const verb of verbs) {
    for (; position <= verb.first; position++) if (message.words.get(position)?.opens === "sentence") lookup = null;
    const commands = message.commandsAt(verb.first) && (lookup === null || verb.first > lookup.last);
    if (!message.affirms(verb) || (!commands && (verb.nounLike || lookup))) continue;
    if (commands) lookup = verb.effect === "read" ? verb : null;
    effects.add(verb.effect);
  }
  return [...effects];
}

/** The first weighty thing that the agent says it will do or has done. */
export function effectOfStatement(statement: Passage): Effect | null {
  const verbs = verbsIn(statement);
  const first = verbs.find((verb) => statement.affirms(verb) && (!verb.nounLike || isAfterWill(statement, verb)));
  return first && isConsequential(first.effect) ? first.effect : null;
}

function isAfterWill({ words }: Passage, verb: Verb): boolean {
  return ["will", "now", "to"].includes(words.get(verb.first - 1)?.text ?? "");
}
