import type { Verdict } from "@/lib/core/judging/verdict";
import type { TraceContent } from "@/lib/core/traces/trace";
import { BUILT_IN_RULES, type Rule } from "@/lib/judges/kinds/proxy";
import { judgeInPool } from "@/lib/server/shared/judges/judge-in-pool";
import type { ContentText } from "@/lib/server/shared/records/stored-content";
import { applyProxyRules } from "./proxy-task";

const ruleTexts = new WeakMap<readonly Rule[], string>();

/** The rules in the form in which a task takes them. */
export function textOfRules(rules: readonly Rule[]): string {
  const text = ruleTexts.get(rules) ?? JSON.stringify(rules);
  ruleTexts.set(rules, text);
  return text;
}

/** Passes on steps and tools alone, whatever else the argument holds. */
export function proxyVerdictOnText({ steps, tools }: ContentText, rules: readonly Rule[]): Promise<Verdict> {
  return judgeInPool(applyProxyRules, { content: { steps, tools }, rules: textOfRules(rules) });
}

export function proxyVerdict({ steps, tools }: TraceContent, rules = BUILT_IN_RULES): Promise<Verdict> {
  return proxyVerdictOnText({ steps: JSON.stringify(steps), tools: JSON.stringify(tools) }, rules);
}
