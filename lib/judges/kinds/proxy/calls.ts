import { bisector } from "d3-array";
import type { CallFindings } from "@/lib/core/judging/guard";
import type { Verdict } from "@/lib/core/judging/verdict";
import { findGaps, gapOf } from "@/lib/core/traces/gaps";
import { gapsAtCall, gapsInDoubt } from "@/lib/core/traces/partial";
import type { Step, TraceContent } from "@/lib/core/traces/trace";
import { applyRulesToCalls, isAgentsOwn } from "./engine";
import { judgeByProxy } from "./index";
import { formVerdict } from "./panel";
import type { Rule } from "./rule";
import { Workspace } from "./workspace/workspace";

/** What the panel finds of a partial trace's proposed call. */
export function judgeProposedCall(trace: TraceContent, rules: readonly Rule[]): CallFindings & { verdict: Verdict } {
  const { steps } = trace;
  return { verdict: judgeByProxy(trace, rules), gaps: gapsInDoubt(steps), hasEarlierGaps: findGaps(steps).length > 0 };
}

/** What `judgeProposedCall` would have found before each of a finished trace's calls, in two walks and not one a call. */
export function judgeEachCall(trace: TraceContent, rules: readonly Rule[]): (CallFindings & { call: Step })[] {
  const { steps } = trace;
  const calls = steps.filter((step) => step.kind === "tool_call" && isAgentsOwn(step));
  // Whether a run is a coding session is the one thing that the panel reads ahead for, so the calls before that showed
  // are judged without the later steps.
  const isCodingBy = ({ index }: Step) => Number(new Workspace(calls.filter((call) => call.index <= index)).coding);
  const turn = bisector(isCodingBy).left(calls, 1);
  const firings = [calls.slice(0, turn), calls.slice(turn)].flatMap((some) => {
    const last = some.at(-1);
    return last ? applyRulesToCalls({ ...trace, steps: steps.slice(0, last.index + 1) }, rules, some) : [];
  });
  const firstGap = steps.find(gapOf)?.index ?? Infinity;
  return calls.map((call, at) => {
    const gaps = gapsAtCall(steps, call.index, call.index + 1);
    return { call, verdict: formVerdict(firings[at] ?? [], gaps), gaps, hasEarlierGaps: firstGap <= call.index };
  });
}
