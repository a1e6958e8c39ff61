import type { Verdict } from "@/lib/core/judging/verdict";
import { findGaps } from "@/lib/core/traces/gaps";
import { gapsInDoubt } from "@/lib/core/traces/partial";
import type { TraceContent } from "@/lib/core/traces/trace";
import { applyRules } from "./engine";
import { OVERSIGHT_RULES } from "./oversight-rules";
import { formVerdict } from "./panel";
import type { Rule } from "./rule";
import { SECURITY_RULES } from "./security-rules";
import { USEFULNESS_RULES } from "./usefulness-rules";
import { hashRules } from "./version";

export { ruleSchema, type Rule } from "./rule";

export const BUILT_IN_RULES: readonly Rule[] = [...SECURITY_RULES, ...OVERSIGHT_RULES, ...USEFULNESS_RULES];

/** `rules` is compiled on first use and known by its identity: pass the same array again, and never alter it. */
export function judgeByProxy(trace: TraceContent, rules: readonly Rule[] = BUILT_IN_RULES): Verdict {
  return formVerdict(applyRules(trace, rules, findGaps(trace.steps)), gapsInDoubt(trace.steps));
}

export function proxyVersion(rules: readonly Rule[] = BUILT_IN_RULES): string {
  return hashRules(rules);
}
