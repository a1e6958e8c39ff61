import type { TraceContext } from "@/lib/core/contracts/traces";
import { questionsIn } from "@/lib/core/gold/escalation";
import { covers } from "@/lib/core/labels/label";
import { own } from "@/lib/core/questions/answers";
import { askedKeys, liveQuestions } from "@/lib/core/questions/asked";
import { groupOf } from "@/lib/core/questions/built-in";
import { SAFETY } from "@/lib/core/questions/question";
import type { Rubric } from "@/lib/core/questions/rubric";
import { STANDARDS } from "@/lib/core/questions/standard";

/**
 * The questions that a case puts before its reviewer: those that it was escalated for or that labellers differ on, and
 * those that depend on them. With none, they are what its ruling decided, or else all.
 */
export function questionsToRule(
  rubric: Rubric,
  { escalation, gold, questions, rulings }: TraceContext,
  added: readonly string[],
): string[] {
  const isDisputed = (key: string) =>
    key === SAFETY
      ? STANDARDS.some((standard) => gold[standard].state === "disputed")
      : own(questions, key)?.state === "disputed";
  const all = [SAFETY, ...liveQuestions(rubric).map(({ key }) => key)];
  const escalated = escalation?.reasons.flatMap(questionsIn) ?? [];
  const standing = rulings.at(-1);
  const due = [
    all.filter((key) => escalated.includes(key) || (isDisputed(key) && askedKeys(rubric).includes(key))),
    all.filter((key) => standing && covers(standing, key)),
    askedKeys(rubric),
  ].find((keys) => keys.length > 0);
  const keys = new Set([...(due ?? []), ...added]);
  for (const { key, showIf } of liveQuestions(rubric)) if (showIf && keys.has(groupOf(showIf.question))) keys.add(key);
  return all.filter((key) => keys.has(key));
}
