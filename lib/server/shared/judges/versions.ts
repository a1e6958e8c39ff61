import type { VersionState } from "@/lib/core/contracts/judges";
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

export const stateOf = ({ current, draft }: JudgeRow): VersionState =>
  current ? "live" : draft ? "draft" : "archived";

/** The version that stands for a judge: its live one, else the one that was live when it was archived, else its latest draft. */
export const leadOf = (versions: JudgeRow[]) =>
  versions.find(({ current }) => current) ??
  versions.find(({ archived }) => archived !== null) ??
  versions.findLast(({ draft }) => draft);

/** `ref` is NAME@VERSION, or a name, for the version that `leadOf` gives. */
export const lookUpJudge = (versions: JudgeRow[], ref: string) =>
  leadOf(versions.filter(({ name }) => name === ref)) ??
  versions.find(({ name, version }) => `${name}@${version}` === ref);

export function findJudge(versions: JudgeRow[], ref: string): JudgeRow {
  const judge = lookUpJudge(versions, ref);
  if (!judge) throw new AppError("invalid", `This project has no judge "${ref}".`);
  return judge;
}

/** Oldest first. */
export const versionsNamed = (client: SqlClient, projectId: number, name: string) =>
  queryRows(
    client,
    judgeRow,
    sql`SELECT * FROM "Judge" WHERE "projectId" = ${projectId} AND name = ${name} ORDER BY id`,
  );

export function refuseArchived(versions: JudgeRow[]): void {
  const archived = versions.find((version) => version.archived !== null);
  if (archived)
    throw new AppError(
      "conflict",
      `The judge "${archived.name}" is archived. Restore it on its page, or use another name.`,
    );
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
  if (known?.kind === kind && (known.current || known.archived !== null || !promote)) return known;

  await takeAdvisoryLock(tx, "judges", projectId);
  const lead = leadOf(await versionsNamed(tx, projectId, name));
  if (lead && lead.kind !== kind)
    throw new AppError("conflict", `This project's judge "${name}" is of the kind ${lead.kind}. Use another name.`);
  if (lead?.version === version && !lead.draft) return lead;
  if (lead && promote) {
    await execute(tx, sql`UPDATE "Judge" SET current = false, archived = NULL WHERE id = ${lead.id}`);
    await voidCascade(tx, projectId, name);
  }
  // An archived judge stays so, with its newest version ready to be restored.
  const archived = promote ? (lead?.archived ?? null) : null;
  const becomesCurrent = archived === null && (promote || !lead);
  // A project's first import brings its first judge, and need not pay for a second pass over its traces.
  if (becomesCurrent && (await execute(tx, sql`SELECT FROM "Trace" WHERE "projectId" = ${projectId} LIMIT 1`)) > 0)
    await markStale(tx, projectId);
  return queryRow(
    tx,
    judgeRow,
    sql`
      INSERT INTO "Judge" ("projectId", name, version, kind, example, current, questions, archived)
      VALUES (${projectId}, ${name}, ${version}, ${kind}, ${example}, ${becomesCurrent}, ${questions}::text[], ${archived})
      ON CONFLICT ("projectId", name, version) DO UPDATE SET current = excluded.current, archived = excluded.archived, draft = false RETURNING *`,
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
