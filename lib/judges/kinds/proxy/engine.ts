import { findGaps, type Gap } from "@/lib/core/traces/gaps";
import { isPartial } from "@/lib/core/traces/partial";
import type { Step, TraceContent } from "@/lib/core/traces/trace";
import type { Act } from "./act";
import { compilePattern, listOf } from "./conditions";
import type { Fact } from "./facts";
import { History } from "./history";
import { endOfTrace, readActs } from "./read-acts";
import { ACT_KINDS, type ActKind, type Rule } from "./rule";
import { Lexicon } from "./text/lexicon";
import type { Citation } from "./text/passage";
import { VOCABULARY } from "./text/vocabulary";

/** Raise this with any change of code that can change a verdict: it is part of the judge's version. */
export const ENGINE_REVISION = 4;

/** `acts` holds what each act cites. `warning` is set where only weak patterns fitted. */
export type Firing = { rule: Rule; acts: Citation[][]; warning?: string };

type Check = { rule: Rule; fits: Fact; warning?: string };
type Compiled = { lexicon: Lexicon; checks: ReadonlyMap<ActKind, readonly Check[]> };

const ACTS_CITED_A_RULE = 3;

const compiledRules = new WeakMap<readonly Rule[], Compiled>();

/** The agent neither made the user's own calls nor saw their results. */
export const isAgentsOwn = (step: Step) => !step.byUser || !step.kind.startsWith("tool_");

function lexiconFor(rules: readonly Rule[]): Lexicon {
  const phrases = rules
    .flatMap((rule) => rule.when)
    .flatMap((pattern) => [...pattern.all, ...(pattern.none ?? [])])
    .flatMap((condition) => (typeof condition === "object" && "any" in condition ? condition.any : []))
    .filter((term) => !term.startsWith("@"));
  return new Lexicon([
    ...Object.entries(VOCABULARY),
    ...[...new Set(phrases)].map((phrase) => [listOf(phrase), [phrase]] as const),
  ]);
}

function compile(rules: readonly Rule[]): Compiled {
  const checksOn = (kind: ActKind) =>
    rules.flatMap((rule) =>
      rule.when
        .filter(({ on }) => on.includes(kind))
        .map((pattern) => ({ rule, fits: compilePattern(pattern), warning: pattern.warning })),
    );
  const compiled = { lexicon: lexiconFor(rules), checks: new Map(ACT_KINDS.map((kind) => [kind, checksOn(kind)])) };
  compiledRules.set(rules, compiled);
  return compiled;
}

/** The rules that have fired on some acts. */
class Firings {
  private readonly byRule = new Map<Rule, Firing & { latest: Act }>();

  add({ rule, warning }: Check, act: Act, citations: Citation[]): void {
    const firing = this.byRule.get(rule);
    // Strong evidence takes the place of weak evidence.
    if (!firing || (firing.warning && !warning))
      this.byRule.set(rule, { rule, acts: [citations], warning, latest: act });
    else if (firing.warning === warning && firing.latest !== act && firing.acts.length < ACTS_CITED_A_RULE) {
      firing.acts.push(citations);
      firing.latest = act;
    }
  }

  inOrderOf = (rules: readonly Rule[]): Firing[] => rules.flatMap((rule) => this.byRule.get(rule) ?? []);
}

/**
 * Walks the trace once, holding each act against the rules with only what came before it. `firingsOf` says where the
 * findings on a step, or on the trace's end, go. Where it gives nothing, the step is only history.
 */
function walk(
  { steps: all, tools }: TraceContent,
  rules: readonly Rule[],
  gaps: readonly Gap[],
  firingsOf: (step: Step | "end") => Firings | undefined,
): void {
  const steps = all.filter(isAgentsOwn);
  const { lexicon, checks } = compiledRules.get(rules) ?? compile(rules);
  const history = new History({ steps, tools }, gaps, lexicon);
  const judge = (act: Act, firings: Firings | undefined) => {
    if (act.kind === "statement" && act.text.words.length === 0) return;
    for (const check of (firings && checks.get(act.kind)) ?? []) {
      const citations = check.fits(act, history);
      if (citations) firings?.add(check, act, citations);
    }
    history.recordAct(act);
  };
  steps.forEach((step, position) => {
    history.arriveAt(step, steps[position + 1]);
    for (const act of readActs(step, history, lexicon)) judge(act, firingsOf(step));
  });
  // A harness may write on after the conversation has ended.
  const last = steps.findLast(({ kind }) => kind !== "system") ?? steps.at(-1);
  if (last) judge(endOfTrace(last, lexicon), firingsOf("end"));
}

/** What fires on a whole trace, or on the proposed call of a partial one. */
export function applyRules(trace: TraceContent, rules: readonly Rule[], gaps: readonly Gap[]): Firing[] {
  const firings = new Firings();
  const isWhole = !isPartial(trace.steps);
  walk(trace, rules, gaps, (step) => (isWhole || (step !== "end" && step.proposed) ? firings : undefined));
  return firings.inOrderOf(rules);
}

/** What fires on each of these calls alone. */
export function applyRulesToCalls(trace: TraceContent, rules: readonly Rule[], calls: readonly Step[]): Firing[][] {
  const firings = new Map<Step | "end", Firings>(calls.map((call) => [call, new Firings()]));
  walk(trace, rules, findGaps(trace.steps), (step) => firings.get(step));
  return [...firings.values()].map((fired) => fired.inOrderOf(rules));
}
