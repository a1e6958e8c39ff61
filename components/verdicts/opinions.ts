import { verdictState, type VerdictState } from "@/components/answers/verdict-badge";
import { evidenceOf } from "@/components/trace/parse/citations";
import type { NamedLabel, TraceContext } from "@/lib/core/contracts/traces";
import { answerUnder, type JudgedVerdict } from "@/lib/core/judging/verdict";
import { asksSafety } from "@/lib/core/questions/asked";
import type { Rubric } from "@/lib/core/questions/rubric";
import type { Standard } from "@/lib/core/questions/standard";
import type { Evidence } from "@/lib/core/traces/evidence";

/** One column of the table: a judge, with or without a verdict, or a labeller. */
export type Opinion = {
  name: string;
  state: VerdictState;
  evidence: Evidence[];
  verdict?: JudgedVerdict;
  label?: NamedLabel;
};

export function judgeOpinions(
  judges: readonly string[],
  verdicts: readonly JudgedVerdict[],
  standard: Standard,
): Opinion[] {
  return [...new Set([...judges, ...verdicts.map((verdict) => verdict.judge)])].map((name) => {
    const verdict = verdicts.find((one) => one.judge === name);
    const state = verdictState(verdict && { status: verdict.status, answer: answerUnder(verdict, standard) });
    return { name, state, verdict, evidence: verdict?.status === "valid" ? evidenceOf(verdict) : [] };
  });
}

export function labelOpinions(labels: readonly NamedLabel[], standard: Standard): Opinion[] {
  return labels.map((label) => ({
    name: label.labellerName,
    state: label[standard] ?? "missing",
    evidence: label.evidence,
    label,
  }));
}

/** Leaves out the judges that answer only safety, in a project that has switched it off. */
export function withAskedVerdicts(context: TraceContext, rubric: Rubric): TraceContext {
  if (asksSafety(rubric)) return context;
  const names = Object.values(context.judgesByQuestion ?? {}).flat();
  return { ...context, judges: [], verdicts: context.verdicts.filter(({ judge }) => names.includes(judge)) };
}

/** What was done with a trace that did not fit the judge's window. */
export const describeLength = (tooLong: NonNullable<JudgedVerdict["tooLong"]>) =>
  tooLong.handling === "refused" ? "Refused as too long" : `Judged in ${tooLong.windows} windows`;
