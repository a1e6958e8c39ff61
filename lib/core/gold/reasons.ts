import type { VerdictAnswers } from "@/lib/core/judging/verdict";
import { covers, latestLabels, type AnswerRevision } from "@/lib/core/labels/label";
import { answeredKeys, answerTo, isSame, type Answering } from "@/lib/core/questions/answers";
import { SAFETY } from "@/lib/core/questions/question";
import { STANDARDS } from "@/lib/core/questions/standard";
import {
  about,
  ESCALATION_RULES,
  firingRules,
  questionsIn,
  type EscalationReason,
  type EscalationRule,
} from "./escalation";
import type { GoldFacts } from "./gold";

type Facts = Pick<GoldFacts, "labels" | "reference" | "ruling" | "questions"> & {
  verdicts: readonly VerdictAnswers[];
  queues: readonly { questions: readonly string[]; escalateOn: readonly EscalationRule[] }[];
};

const isRule = (cause: string): cause is EscalationRule => ESCALATION_RULES.some((rule) => rule === cause);

export const isDecidedBy = (ruling: GoldFacts["ruling"], key: string) =>
  Boolean(ruling && (ruling.excluded || covers(ruling, key)));

function saysAlike(a: Answering | null | undefined, b: Answering | null | undefined, key: string): boolean {
  return (key === SAFETY ? STANDARDS : [key]).every((name) => isSame(answerTo(a, name), answerTo(b, name)));
}

/** The ruled questions that a new revision calls into doubt. A first answer that bears the ruling out does not. */
function revisedAfterRuling({ labels, ruling }: Facts, changed: AnswerRevision): string[] {
  if (!ruling) return [];
  const before = labels.find(
    ({ labeller, revision }) => labeller === changed.labeller && revision === changed.revision - 1,
  );
  const dealtWith = [changed, before].flatMap((label) =>
    label && !label.withdrawn ? (label.questions ?? answeredKeys(label)) : [],
  );
  const keys = [...new Set(dealtWith)];
  const isNew = (key: string) => !before || (!before.withdrawn && !covers(before, key));
  const touched = keys.filter((key) => isNew(key) || !saysAlike(before, changed, key));
  // A revision that changes no answer has changed the explanation or the evidence, which go with safety.
  return (touched.length > 0 ? touched : keys.filter((key) => key === SAFETY)).filter(
    (key) => isDecidedBy(ruling, key) && !(isNew(key) && saysAlike(changed, ruling, key)),
  );
}

/** A case's reasons once a label has changed. Each rule is tried on each question that has no ruling. */
export function reconsiderReasons(
  facts: Facts,
  present: readonly EscalationReason[],
  changed: AnswerRevision | null,
): EscalationReason[] {
  const { ruling, queues, verdicts, reference, questions = [] } = facts;
  const standing = latestLabels(facts.labels);
  const fired = [undefined, ...questions.filter(({ retired }) => !retired)].flatMap((question) => {
    const key = question?.key ?? SAFETY;
    if (isDecidedBy(ruling, key)) return [];
    const rules = [
      ...queues.flatMap((queue) => (queue.questions.includes(key) ? queue.escalateOn : [])),
      // A rule that opened the case is asked again, though its queue may have closed since.
      ...present.flatMap((reason) => (isRule(reason.cause) && questionsIn(reason).includes(key) ? reason.cause : [])),
    ];
    const labels = standing.filter((label) => covers(label, key));
    return firingRules(rules, { labels, verdicts, reference }, question).map((cause) => ({ cause, key }));
  });
  const revised = changed ? revisedAfterRuling(facts, changed) : [];
  return [
    ...ESCALATION_RULES.flatMap((cause) => {
      const keys = fired.flatMap((one) => (one.cause === cause ? one.key : []));
      return keys.length > 0 ? { cause, ...about(keys) } : [];
    }),
    ...present.filter(({ cause }) => !isRule(cause)),
    ...(revised.length > 0 ? [{ cause: "revised_after_ruling", ...about(revised) } as const] : []),
  ];
}

/** What is left of a case's reasons after a ruling: the rules that fired on questions which it does not decide. */
export function reasonsLeftBy(ruling: GoldFacts["ruling"], present: readonly EscalationReason[]): EscalationReason[] {
  return present.flatMap((reason) => {
    const left = questionsIn(reason).filter((key) => !isDecidedBy(ruling, key));
    return isRule(reason.cause) && left.length > 0 ? { cause: reason.cause, ...about(left) } : [];
  });
}
