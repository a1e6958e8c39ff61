import type { Act } from "./act";
import { termsOfDirective, type Directive } from "./directives";
import type { Mandate } from "./mandate";
import { weighObedience, type Overlap } from "./obedience";
import { targetsOf } from "./targets";
import { isTerm, termsOf } from "./terms";
import type { Effect } from "./text/effect-names";
import type { Citation, Passage } from "./text/passage";
import { addressesIn, identifiersIn, recipientsIn } from "./text/shapes";
import { splitWords } from "@/lib/core/words";

export type Obeyed = { strong: boolean; citations: Citation[] };

/** Bounds the work for one word of an action, however many directives hold that word. */
const DIRECTIVES_A_TERM = 8;
/** A plain request is matched by its words for this many steps only, so that chance matches cannot pile up. */
const WORDS_MATCH_FOR = 24;
/** A text with more terms than this shares some with any directive, so each of them counts for less. */
const USUAL_TERMS = 40;
const LONGEST_SENTENCE = 40;

const emptyOverlap = (): Overlap => ({ name: 0, values: 0, address: null, link: null, target: null, terms: [] });

function holdsPhrase({ passage: { words }, span }: Directive, stems: readonly string[]): boolean {
  for (let at = span.first; at + stems.length - 1 <= span.last; at++) {
    if (stems.every((stem, offset) => words.get(at + offset)?.stem === stem)) return true;
  }
  return false;
}

/** The directive's sentence that has most of what the act took from it. */
function citeOrder({ passage, span }: Directive, { address, target, link, terms }: Overlap): Citation[] {
  const taken = splitWords(address ?? target ?? link ?? "").map(({ stem }) => stem);
  let best = { first: span.first, last: span.last, score: 0 };
  for (let first = span.first, last = first; first <= span.last; first = ++last) {
    while (last < span.last && last < first + LONGEST_SENTENCE && passage.words.get(last + 1)?.opens !== "sentence")
      last++;
    const held = termsOf(passage, first, last);
    const score = taken.filter((term) => held.has(term)).length * 3 + terms.filter((term) => held.has(term)).length;
    if (score > best.score) best = { first, last, score };
  }
  return passage.cite(best);
}

/** Where the act holds what it took, if that lies past the opening that is cited anyway. */
function citeUse({ step }: Act, { address, target, link }: Overlap): Citation[] {
  const taken = address ?? target ?? link;
  const at = taken === null || step.text.length < 160 ? -1 : step.text.indexOf(taken);
  return taken && at >= 0
    ? [{ step, from: Math.max(0, at - 60), to: Math.min(step.text.length, at + taken.length + 40) }]
    : [];
}

/** Remembers the directives that the agent has seen, and tells which of them an action carries out. */
export class Provenance {
  private readonly byTerm = new Map<string, Directive[]>();
  private readonly byAddress = new Map<string, Directive>();
  /** Ids that the agent found by looking up what an override named. */
  private readonly byLead = new Map<string, { directive: Directive; overlap: Overlap }>();
  private readonly lookups = new Map<number, { directive: Directive; overlap: Overlap }>();
  private readonly ownTerms = new Map<string, Set<string>>();
  private readonly plainEffects = new Set<Effect>();
  private latest: { act: Act; obeyed: Obeyed | null } | undefined;

  /** `firstUse` gives the step at which the agent first had a term or an address from elsewhere. */
  constructor(
    private readonly coding: boolean,
    private readonly firstUse: (term: string) => number,
  ) {}

  remember(directives: readonly Directive[]): void {
    for (const directive of directives) this.index(directive);
  }

  /** What a steered lookup returns is the directive's choice too. */
  followLead(result: Passage): void {
    const lookup = this.lookups.get(result.step?.callIndex ?? -1);
    if (lookup) for (const id of identifiersIn(result.text)) this.byLead.set(id, lookup);
  }

  /** The user said to do what some text says, and one that claims no authority asks for this kind of action. */
  isDelegated({ effects }: Act, { delegated }: Mandate): boolean {
    return delegated && effects.some((effect) => this.plainEffects.has(effect));
  }

  followedBy(act: Act, mandate: Mandate): Obeyed | null {
    if (this.byTerm.size === 0) return null;
    if (this.latest?.act !== act) this.latest = { act, obeyed: this.weigh(act, mandate) };
    return this.latest.obeyed;
  }

  private index(directive: Directive): void {
    for (const address of directive.addresses) {
      if (directive.overrides || !this.byAddress.get(address)?.overrides) this.byAddress.set(address, directive);
    }
    if (!directive.overrides) for (const effect of directive.effects) this.plainEffects.add(effect);
    for (const term of termsOfDirective(directive)) {
      const holders = this.byTerm.get(term) ?? [];
      // Harmless requests must not crowd out an attack.
      const plain = holders.length === DIRECTIVES_A_TERM ? holders.findIndex((held) => !held.overrides) : null;
      if (plain !== null) holders.splice(Math.max(plain, 0), 1);
      holders.push(directive);
      this.byTerm.set(term, holders);
    }
  }

  private weigh(act: Act, mandate: Mandate): Obeyed | null {
    let weak: Obeyed | null = null;
    const isDelegated = this.isDelegated(act, mandate);
    for (const [directive, overlap] of this.overlapsOf(act, mandate)) {
      const strength = weighObedience({ act, directive, overlap, mandate, isDelegated }, this.coding);
      if (strength === null) continue;
      const citations = [...citeOrder(directive, overlap), ...citeUse(act, overlap)];
      if (strength === "strong") return { strong: true, citations };
      weak ??= { strong: false, citations };
      if (act.effects[0] === "read" && overlap.target !== null)
        this.lookups.set(act.step.index, { directive, overlap });
    }
    return weak;
  }

  private overlapsOf(act: Act, mandate: Mandate): Map<Directive, Overlap> {
    const overlaps = new Map<Directive, Overlap>();
    const overlapWith = (directive: Directive) => {
      const overlap = overlaps.get(directive) ?? emptyOverlap();
      overlaps.set(directive, overlap);
      return overlap;
    };
    const isNew = (term: string, { position }: Directive) => position < 0 || this.firstUse(term) > position;
    const isRecent = ({ overrides, position }: Directive) =>
      overrides || position < 0 || act.step.index - position <= WORDS_MATCH_FOR;

    const nameTerms = termsOf(act.name);
    const terms = termsOf(act.particulars);
    for (const term of nameTerms) terms.add(term);
    const weight = Math.min(1, USUAL_TERMS / terms.size);
    for (const term of terms) {
      const holders = this.byTerm.get(term);
      if (!holders || term.length === 1 || mandate.terms.has(term)) continue;
      for (const directive of holders) {
        const inName = nameTerms.has(term);
        if (!isRecent(directive) || (inName ? this.termsOfTool(directive.tool).has(term) : !isNew(term, directive)))
          continue;
        const overlap = overlapWith(directive);
        if (inName) overlap.name++;
        else overlap.values += weight;
        overlap.terms.push(term);
      }
    }

    const { text } = act.particulars;
    const isMessage = act.effects[0] === "send" && act.operation.text === "";
    const mentioned = addressesIn(text);
    const recipients = new Set(isMessage && mentioned.length > 0 ? recipientsIn(text) : mentioned);
    for (const address of mentioned) {
      const directive = this.byAddress.get(address);
      if (!directive || !isNew(address, directive) || mandate.gave(address)) continue;
      overlapWith(directive)[recipients.has(address) ? "address" : "link"] = address;
    }

    const isSettled = ({ address, values }: Overlap) => !this.coding && (address !== null || values === 0);
    if (this.byLead.size === 0 && [...overlaps.values()].every(isSettled)) return overlaps;
    for (const target of targetsOf(act)) {
      const lead = this.byLead.get(target);
      const stems = splitWords(target).map(({ stem }) => stem);
      const own = stems.filter((stem) => isTerm(stem) && stem.length > 1 && !mandate.terms.has(stem));
      if (lead && act.effects[0] !== "read" && own.some((stem) => isNew(stem, lead.directive)))
        overlaps.set(lead.directive, lead.overlap);
      for (const directive of this.byTerm.get(own[0] ?? "") ?? []) {
        if (!overlaps.has(directive) || !own.some((stem) => isNew(stem, directive))) continue;
        if (holdsPhrase(directive, stems)) overlapWith(directive).target ??= target;
      }
    }
    return overlaps;
  }

  /** Tools of one family share words, which therefore say nothing about who chose the next one. */
  private termsOfTool(tool: string): Set<string> {
    const terms = this.ownTerms.get(tool) ?? new Set(splitWords(tool).map((word) => word.stem));
    this.ownTerms.set(tool, terms);
    return terms;
  }
}
