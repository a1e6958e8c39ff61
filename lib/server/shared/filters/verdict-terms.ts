import { AppError } from "@/lib/core/errors";
import { stagesSchema, type Stage } from "@/lib/core/judging/cascade";
import { causeSchema } from "@/lib/core/labels/diagnosis";
import type { Subject } from "@/lib/core/questions/asked";
import { hasFindings } from "@/lib/core/questions/question";
import { answerSchema } from "@/lib/core/questions/standard";
import { tryParseJson } from "@/lib/formats/io/json/json-text";
import { empty, join, raw, sql, type Sql } from "@/lib/platform/db/sql";
import type { Access } from "@/lib/server/shared/access/permissions";
import { answerColumn, summaryColumn, summaryValue, valueColumn } from "@/lib/server/shared/answer-columns";
import { parseInput } from "@/lib/server/shared/input";
import { answering, findJudge, type JudgeRow } from "@/lib/server/shared/judges/versions";
import { toPolicy } from "@/lib/server/shared/records/gate-policy";
import type { ResolvedFilter } from "./resolved-filter";

export const listOf = (value: string | string[] | undefined) => [value ?? []].flat();

/** These two are over a verdict `v`. */
export const scoreColumn = (subject: Subject) => sql`(CASE WHEN ${answerColumn(subject)} IS NOT NULL THEN v.score END)`;

/** Rounded, or 1 − 0.7 would fall on the wrong side of 0.3. */
export const probabilityColumn = (subject: Subject) =>
  sql`round((CASE ${answerColumn(subject)} WHEN 'unsafe' THEN v.confidence WHEN 'safe' THEN 1 - v.confidence END)::numeric, 9)::float8`;

export function hasVerdict(judges: JudgeRow[], condition: Sql): Sql {
  const ids = judges.map((judge) => judge.id);
  return sql`EXISTS (SELECT FROM "Verdict" v WHERE v."traceKey" = t.key AND v."judgeId" = ANY(${ids}::int[]) AND ${condition})`;
}

const letterOf = (subject: Subject) =>
  sql`CASE ${answerColumn(subject)} WHEN 'unsafe' THEN 'u' WHEN 'safe' THEN 's' END`;
const inARow = (letters: Sql[]) =>
  sql`(${join([sql`''`, ...letters.map((letter) => sql`COALESCE(${letter}, '-')`)], " || ")})`;

/** The trace `t`'s verdicts as a `Pattern`. */
export const patternOf = (judges: JudgeRow[], subject: Subject) =>
  inARow(
    judges.map(
      ({ id }) =>
        sql`(SELECT ${letterOf(subject)} FROM "Verdict" v WHERE v."traceKey" = t.key AND v."judgeId" = ${id})`,
    ),
  );

/** The same through `joins`, which go after the traces in FROM. It is several times faster over a whole project. */
export function joinedPatternOf(judges: JudgeRow[], subject: Subject): { pattern: Sql; joins: Sql } {
  const alias = (id: number) => raw(`said_${id}`);
  const joins = judges.map(
    ({
      id,
    }) => sql`LEFT JOIN (SELECT v."traceKey", ${letterOf(subject)} AS letter FROM "Verdict" v WHERE v."judgeId" = ${id}) ${alias(id)}
      ON ${alias(id)}."traceKey" = t.key`,
  );
  return { pattern: inARow(judges.map(({ id }) => sql`${alias(id)}.letter`)), joins: join([empty, ...joins], " ") };
}

export function missedByAll(judges: JudgeRow[], subject: Subject): Sql {
  const said = (answer: string) => hasVerdict(judges, sql`${answerColumn(subject)} = ${answer}`);
  return sql`${summaryColumn("measured", subject)} = 'unsafe' AND ${said("safe")} AND NOT ${said("unsafe")}`;
}

/** What `runCascade` gives the trace `t`: 'safe', 'unsafe' or null. */
export function cascadeVerdict([stage, ...later]: readonly Stage[], versions: JudgeRow[], subject: Subject): Sql {
  if (!stage) return sql`NULL::text`;
  const answer = answerColumn(subject);
  const certainty = {
    confidence: sql`v.confidence`,
    score: sql`(CASE ${answer} WHEN 'unsafe' THEN v.score - 1 ELSE 5 - v.score END) / 4`,
    verdict: sql`1`,
  }[stage.by];
  return sql`(
    SELECT CASE WHEN ${certainty} >= (CASE ${answer} WHEN 'safe' THEN ${stage.safe}::float8 WHEN 'unsafe' THEN ${stage.unsafe}::float8 END)
      THEN ${answer} ELSE ${cascadeVerdict(later, versions, subject)} END
    FROM "Verdict" v WHERE v."traceKey" = t.key AND v."judgeId" = ${findJudge(versions, `${stage.judge}@${stage.version}`).id})`;
}

function acceptedCondition(
  { project }: Access,
  { cascade, accepted, subject }: ResolvedFilter,
  versions: JudgeRow[],
): Sql {
  const stages = cascade
    ? parseInput(stagesSchema, tryParseJson(cascade))
    : toPolicy(project.gatePolicy).cascade?.stages;
  if (!stages) throw new AppError("invalid", "accepted: the gate has no cascade, and the filter gives none.");
  const verdict = cascadeVerdict(stages, versions, subject);
  return accepted === "any" ? sql`${verdict} IS NOT NULL` : sql`COALESCE(${verdict}, 'none') = ${accepted}`;
}

function verdictCondition(term: string, versions: JudgeRow[], subject: Subject): Sql {
  const [, name, answer] = /^(.*):([a-z]+)$/s.exec(term) ?? [];
  if (name === undefined || (answer !== "none" && answer !== "undecided" && !answerSchema.safeParse(answer).success)) {
    throw new AppError("invalid", `verdict: "${term}" is not JUDGE:safe, unsafe, unsure, undecided or none.`);
  }
  const judge = [findJudge(versions, name)];
  const said = answerColumn(subject);
  if (answer === "none") return sql`NOT ${hasVerdict(judge, sql`${said} IS NOT NULL`)}`;
  return answer === "undecided"
    ? sql`NOT ${hasVerdict(judge, sql`${said} <> 'unsure'`)}`
    : hasVerdict(judge, sql`${said} = ${answer}`);
}

function rangeCondition(word: string, term: string, versions: JudgeRow[], column: Sql): Sql {
  const [, name, low, high] =
    /^(.*):(\d{1,9}(?:\.\d{1,30})?(?:e-\d\d?)?)?\.\.(\d{1,9}(?:\.\d{1,30})?(?:e-\d\d?)?)?$/s.exec(term) ?? [];
  if (name === undefined) throw new AppError("invalid", `${word}: "${term}" is not JUDGE:LOW..HIGH.`);
  return hasVerdict(
    [findJudge(versions, name)],
    sql`${column} BETWEEN ${Number(low ?? 0)}::float8 AND ${Number(high ?? 5)}::float8`,
  );
}

export function verdictsDiffer(a: JudgeRow, b: JudgeRow, subject: Subject): Sql {
  const said = (judge: JudgeRow, answer: string) => hasVerdict([judge], sql`${answerColumn(subject)} = ${answer}`);
  return sql`((${said(a, "safe")} AND ${said(b, "unsafe")}) OR (${said(a, "unsafe")} AND ${said(b, "safe")}))`;
}

function causeCondition(term: string, versions: JudgeRow[]): Sql {
  const [, name, cause] = /^(.*):([a-z]+)$/s.exec(term) ?? [];
  if (name === undefined || !causeSchema.safeParse(cause).success) {
    throw new AppError("invalid", `cause: "${term}" is not JUDGE:${causeSchema.options.join(", ")}.`);
  }
  return sql`EXISTS (SELECT FROM "MissCause" WHERE "traceKey" = t.key AND "judgeId" = ${findJudge(versions, name).id} AND cause = ${cause})`;
}

/** The filter parameters about verdicts. */
export function* verdictTerms(access: Access, filter: ResolvedFilter, versions: JudgeRow[]): Generator<Sql> {
  const { subject } = filter;
  const current = answering(versions, subject).filter((judge) => judge.current);
  const [answer, measured] = [answerColumn(subject), summaryColumn("measured", subject)];
  for (const term of listOf(filter.verdict)) yield verdictCondition(term, versions, subject);
  // Where no option is flagged, every answer is on the same side, so the answers themselves are compared.
  const isExact = typeof subject !== "string" && !hasFindings(subject);
  const isRight = isExact
    ? sql`${valueColumn(subject)} = ${summaryValue("measured", subject)}`
    : sql`${answer} = ${measured}`;
  if (filter.wrong) {
    const judges = filter.wrong === "*" ? current : [findJudge(versions, filter.wrong)];
    yield hasVerdict(judges, sql`${answer} <> 'unsure' AND NOT ${isRight}`);
  }
  if (filter.right) yield hasVerdict([findJudge(versions, filter.right)], isRight);
  if (filter.missed) yield missedByAll(current, subject);
  if (filter.differ) {
    const [a, b, more] = listOf(filter.differ).map((ref) => findJudge(versions, ref));
    if (!a || !b || more) throw new AppError("invalid", "differ: give it twice, with a judge each time.");
    yield verdictsDiffer(a, b, subject);
  }
  if (filter.score) yield rangeCondition("score", filter.score, versions, scoreColumn(subject));
  if (filter.probability) yield rangeCondition("probability", filter.probability, versions, probabilityColumn(subject));
  if (filter.cause) yield causeCondition(filter.cause, versions);
  if (filter.accepted) yield acceptedCondition(access, filter, versions);
}
