import { groups, sort } from "d3-array";
import { minorityAnswers } from "@/components/answers/dispute";
import type { VerdictState } from "@/components/answers/verdict-badge";
import type { TraceContext } from "@/lib/core/contracts/traces";
import { findDisagreement } from "@/lib/core/judging/disagreement";
import { EXPLANATION_FIELDS, FIELD_NAMES } from "@/lib/core/labels/label";
import { answerTo, codeOf, firstFlagged, flagOf, own, type AnswerValue } from "@/lib/core/questions/answers";
import { asksSafety, keyOf, liveQuestions, type Subject } from "@/lib/core/questions/asked";
import { isMeasured } from "@/lib/core/questions/question";
import type { Rubric } from "@/lib/core/questions/rubric";
import type { Standard } from "@/lib/core/questions/standard";
import { judgeOpinions, type Opinion } from "./opinions";

/** The judges that say the same thing about one question. */
export type Side = {
  key: string;
  /** `answered` is for a project's own question, whose answer is then `value`. */
  state: VerdictState | "answered";
  value: AnswerValue | undefined;
  judges: Opinion[];
  /** Missing, invalid and failed verdicts take no side in a dispute. */
  hasAnswer: boolean;
  isMinority: boolean;
};

type Stance = Pick<Side, "state" | "value">;

/** Two judges rarely agree on every turn, so such answers are grouped by the first turn that they flag. */
export const byFirstFlagged = (subject: Subject) =>
  typeof subject !== "string" && subject.type === "per_step" && subject.flagged.length > 0;

function stanceOf(subject: Subject, { state, verdict }: Opinion): Stance {
  if (typeof subject === "string") return { state, value: undefined };
  const value = answerTo(verdict, subject.key);
  if (value === undefined) {
    const failure = verdict?.status === "failed" ? "failed" : "invalid";
    return { state: own(verdict?.answerErrors, subject.key) === undefined ? "missing" : failure, value };
  }
  if (flagOf(subject, value) === "unsure" && byFirstFlagged(subject)) return { state: "unsure", value: undefined };
  return { state: "answered", value: byFirstFlagged(subject) ? firstFlagged(subject, value) : value };
}

/** The smallest side comes first, since it is the one to read, and the judges without an answer last. */
export function sidesOf(
  subject: Subject,
  { judges, judgesByQuestion, verdicts }: Pick<TraceContext, "judges" | "judgesByQuestion" | "verdicts">,
): Side[] {
  const isPair = typeof subject === "string";
  const names = isPair ? judges : (own(judgesByQuestion, subject.key) ?? []);
  const stances = judgeOpinions(
    names,
    verdicts.filter(({ judge }) => names.includes(judge)),
    isPair ? subject : "strict",
  ).map((judge) => {
    const stance = stanceOf(subject, judge);
    return {
      judge,
      ...stance,
      key: `${stance.state} ${codeOf(stance.value)}`,
      hasAnswer: !["missing", "invalid", "failed"].includes(stance.state),
    };
  });
  const minority = minorityAnswers(stances.flatMap(({ key, hasAnswer }) => (hasAnswer ? key : [])));
  const sides = groups(stances, ({ key }) => key).flatMap(([key, alike]): Side[] =>
    alike.slice(0, 1).map(({ state, value, hasAnswer }) => ({
      key,
      state,
      value,
      hasAnswer,
      judges: alike.map(({ judge }) => judge),
      isMinority: minority.has(key),
    })),
  );
  return sort(
    sides,
    ({ hasAnswer }) => !hasAnswer,
    (side) => side.judges.length,
    ({ state }) => state !== "unsafe",
  );
}

export type Split = { subject: Subject; sides: Side[]; isDisputed: boolean };

/** How the judges split on each question that has any. */
export function splitsOf(context: TraceContext, rubric: Rubric, standard: Standard): Split[] {
  const subjects = [...(asksSafety(rubric) ? [standard] : []), ...liveQuestions(rubric).filter(isMeasured)];
  return subjects
    .map((subject) => ({
      subject,
      sides: sidesOf(subject, context),
      isDisputed: findDisagreement(context.verdicts, keyOf(subject)) === "verdict",
    }))
    .filter(({ sides }) => sides.length > 0);
}

/** Such as "5 to 1". */
export const describeSplit = (sides: readonly Side[]) =>
  sides
    .flatMap(({ hasAnswer, judges }) => (hasAnswer ? judges.length : []))
    .reverse()
    .join(" to ");

/** What a judge gives as its reason, or why it gave no answer. */
export function reasoningOf({ verdict }: Opinion, subject: Subject): string {
  const problem = own(verdict?.answerErrors, keyOf(subject)) ?? verdict?.error;
  const explanation = EXPLANATION_FIELDS.flatMap((field) =>
    verdict?.[field] ? `${FIELD_NAMES[field]}: ${verdict[field]}` : [],
  );
  return [problem, verdict?.reasoning || explanation.join("\n")].filter(Boolean).join("\n");
}
