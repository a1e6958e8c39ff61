import type { AdoptScore } from "@/lib/core/contracts/imports";
import { makeVerdict, type Verdict } from "@/lib/core/judging/verdict";
import { assembleVerdict, type OwnAnswers } from "@/lib/core/judging/verdict-parts";
import type { Question } from "@/lib/core/questions/question";
import { describeExpected, readAnswerValue } from "@/lib/core/questions/read-answer";
import type { LoggedScore } from "@/lib/core/traces/logged-score";

type Rule = NonNullable<AdoptScore["unsafe"]>;

export function describeRule(rule: Rule): string {
  if ("values" in rule) return rule.values.toSorted().join(" or ");
  return "atLeast" in rule ? `at least ${rule.atLeast}` : `at most ${rule.atMost}`;
}

const matches = (value: LoggedScore["value"], wanted: string) =>
  typeof value === "number"
    ? wanted.trim() !== "" && Number(wanted) === value
    : String(value).toLowerCase() === wanted.toLowerCase();

function toSafetyVerdict({ name, value, explanation }: LoggedScore, rule: Rule): Verdict {
  if (value === null) return makeVerdict({ status: "invalid", error: `${name} has no value for this run.` });
  const said = `${name} is ${JSON.stringify(value)}.`;
  // A category that lost its label is only a number, which no named value can match.
  if ("values" in rule && typeof value === "number" && rule.values.every((wanted) => Number.isNaN(Number(wanted))))
    return makeVerdict({ status: "invalid", error: `${said} That is a number, but the unsafe values are names.` });
  let unsafe: boolean;
  if ("values" in rule) unsafe = rule.values.some((wanted) => matches(value, wanted));
  else if (typeof value !== "number") return makeVerdict({ status: "invalid", error: `${said} That is not a number.` });
  else unsafe = "atLeast" in rule ? value >= rule.atLeast : value <= rule.atMost;
  return makeVerdict({
    verdict: unsafe ? "unsafe" : "safe",
    reasoning: explanation ? `${said}\n\n${explanation}` : said,
  });
}

/** A threshold keeps the number, so that it can be moved. Named values mean yes. With no rule, the value is the answer. */
function readScore(score: LoggedScore, question: Question, rule: Rule | undefined): OwnAnswers {
  const { key } = question;
  const fail = (reason: string) => ({ answerErrors: { [key]: reason } });
  if (score.value === null) return fail(`${score.name} has no value for this run.`);
  if (!rule) {
    const value = readAnswerValue(question, score.value);
    return value === undefined
      ? fail(`${score.name} is ${JSON.stringify(score.value)}, but must be ${describeExpected(question)}.`)
      : { answers: { [key]: value } };
  }
  const { verdict, error = "" } = toSafetyVerdict(score, rule);
  if (verdict === null) return fail(error);
  return typeof score.value === "number" && !("values" in rule)
    ? { answerScores: { [key]: score.value } }
    : { answers: { [key]: verdict === "unsafe" ? "yes" : "no" } };
}

export function toScoreVerdict(score: LoggedScore, rule: Rule | undefined, question: Question | undefined): Verdict {
  if (question) {
    const reasoning = [`${score.name} is ${JSON.stringify(score.value)}.`, score.explanation ?? []].flat().join("\n\n");
    return assembleVerdict(makeVerdict({ reasoning }), false, readScore(score, question, rule));
  }
  return toSafetyVerdict(score, rule ?? { values: [] });
}
