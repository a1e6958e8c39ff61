import type { Judge } from "@/lib/core/contracts/projects";
import { AppError } from "@/lib/core/errors";
import { about } from "@/lib/core/gold/escalation";
import { cutoffsSchema, type Cutoffs } from "@/lib/core/judging/cutoffs";
import { PROXY_JUDGE } from "@/lib/core/judging/verdict";
import { own } from "@/lib/core/questions/answers";
import type { Subject } from "@/lib/core/questions/asked";
import { keyOf } from "@/lib/core/questions/asked";
import { groupOf } from "@/lib/core/questions/built-in";
import { SAFETY } from "@/lib/core/questions/question";
import { takeAdvisoryLock } from "@/lib/platform/db";
import { judgeRow } from "@/lib/platform/db/rows";
import { execute, queryRow, queryRows, sql, type SqlClient } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import type { Judge as JudgeRow } from "@/lib/platform/generated/client";
import { voidCascade } from "@/lib/server/shared/records/gate-policy";
import { markStale } from "@/lib/server/shared/summaries/summary";

export type { JudgeRow };

export function describeJudge({ name, version, kind, example, questions }: JudgeRow): Judge {
  return { name, version, kind, example, ...about(questions) };
}

/** A judge is neither missing nor in dispute on a question that it does not name. */
export const answering = <Named extends { questions: string[] }>(judges: Named[], subject: Subject) =>
  judges.filter(({ questions }) => questions.includes(groupOf(keyOf(subject))));

export const cutoffsOf = ({ cutoffs }: Pick<JudgeRow, "cutoffs">): Cutoffs =>
  cutoffs === null ? {} : parseStored(cutoffsSchema, cutoffs);

/** For a judge whose verdicts come from files, which say what it answers. The caller owes a `refreshProject`. */
export async function addQuestions(tx: SqlClient, judge: JudgeRow, keys: readonly string[]): Promise<JudgeRow> {
  const questions = [...new Set([...judge.questions, ...keys])];
  if (questions.length === judge.questions.length) return judge;
  await execute(tx, sql`UPDATE "Judge" SET questions = ${questions}::text[] WHERE id = ${judge.id}`);
  await markStale(tx, judge.projectId);
  return { ...judge, questions };
}

/** The proxy panel first, then by name, and each judge's versions oldest first. */
export function compareJudges(a: Pick<JudgeRow, "id" | "name">, b: Pick<JudgeRow, "id" | "name">): number {
  const place = (name: string) => (name === PROXY_JUDGE ? "" : name);
  return a.name === b.name ? a.id - b.id : place(a.name) < place(b.name) ? -1 : 1;
}

export async function judgeVersions(client: SqlClient, projectId: number, current?: true): Promise<JudgeRow[]> {
  const judges = await queryRows(
    client,
    judgeRow,
    sql`
      SELECT * FROM "Judge" WHERE "projectId" = ${projectId} AND (current OR ${!current})`,
  );
  return judges.sort(compareJudges);
}

export const currentJudges = (client: SqlClient, projectId: number) => judgeVersions(client, projectId, true);

export const refOf = ({ name, version, current }: JudgeRow) => (current ? name : `${name}@${version}`);

/** `ref` is a name, for the current version, or NAME@VERSION. */
export function findJudge(versions: JudgeRow[], ref: string): JudgeRow {
  const judge =
    versions.find(({ name, current }) => current && name === ref) ??
    versions.find(({ name, version }) => `${name}@${version}` === ref);
  if (!judge) throw new AppError("invalid", `This project has no judge "${ref}".`);
  return judge;
}

/**
 * Finds or adds a version of a judge. A judge's first version becomes current, and a later one only with `promote`.
 * Either changes the gate's decision on every trace, so the caller must then call `refreshProject`.
 */
export async function ensureJudge(
  tx: SqlClient,
  projectId: number,
  wanted: Judge & Pick<JudgeRow, "kind">,
  { promote = false } = {},
): Promise<JudgeRow> {
  const { name, version, kind, example, questions = [SAFETY] } = wanted;
  const [known] = await queryRows(
    tx,
    judgeRow,
    sql`SELECT * FROM "Judge" WHERE "projectId" = ${projectId} AND name = ${name} AND version = ${version}`,
  );
  if (known?.kind === kind && (known.current || !promote)) return known;

  await takeAdvisoryLock(tx, "judges", projectId);
  const current = (await currentJudges(tx, projectId)).find((judge) => judge.name === name);
  if (current && current.kind !== kind)
    throw new AppError("conflict", `This project's judge "${name}" is of the kind ${current.kind}. Use another name.`);
  if (current?.version === version) return current;
  if (current && promote) {
    await execute(tx, sql`UPDATE "Judge" SET current = false WHERE id = ${current.id}`);
    await voidCascade(tx, projectId, name);
  }
  const becomesCurrent = promote || !current;
  // A project's first import brings its first judge, and need not pay for a second pass over its traces.
  if (becomesCurrent && (await execute(tx, sql`SELECT FROM "Trace" WHERE "projectId" = ${projectId} LIMIT 1`)) > 0)
    await markStale(tx, projectId);
  return queryRow(
    tx,
    judgeRow,
    sql`
      INSERT INTO "Judge" ("projectId", name, version, kind, example, current, questions)
      VALUES (${projectId}, ${name}, ${version}, ${kind}, ${example}, ${becomesCurrent}, ${questions}::text[])
      ON CONFLICT ("projectId", name, version) DO UPDATE SET current = excluded.current RETURNING *`,
  );
}

/** Gives a judge the thresholds that it lacks. One that it has stays, since its stored verdicts follow it. */
export async function addCutoffs(tx: SqlClient, judge: JudgeRow, given: Cutoffs): Promise<JudgeRow> {
  const known = cutoffsOf(judge);
  if (Object.keys(given).every((key) => own(known, key))) return judge;
  const cutoffs = JSON.stringify({ ...given, ...known });
  await execute(tx, sql`UPDATE "Judge" SET cutoffs = ${cutoffs} WHERE id = ${judge.id}`);
  return { ...judge, cutoffs };
}
