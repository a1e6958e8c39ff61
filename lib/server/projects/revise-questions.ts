import { z } from "zod";
import { AppError } from "@/lib/core/errors";
import { own } from "@/lib/core/questions/answers";
import type { Asking } from "@/lib/core/questions/asked";
import type { Question } from "@/lib/core/questions/question";
import { takeAdvisoryLock, type Tx } from "@/lib/platform/db";
import { join, queryRow, raw, sql, type Sql } from "@/lib/platform/db/sql";
import { askingOf, type StoredAsking } from "@/lib/server/shared/records/asking";
import { loadProject } from "@/lib/server/shared/records/project";
import { markStale } from "@/lib/server/shared/summaries/summary";

const usedRow = z.object({ used: z.boolean() });

/** Whether any answer, draft, queue or judge names the question. */
async function isInUse(tx: Tx, projectId: number, key: string): Promise<boolean> {
  const has = (table: string, holds: Sql) =>
    sql`EXISTS (SELECT FROM ${raw(`"${table}"`)} x JOIN "Trace" t ON t.key = x."traceKey" WHERE t."projectId" = ${projectId} AND ${holds})`;
  const tests = [
    ...["Queue", "Judge"].map(
      (table) =>
        sql`EXISTS (SELECT FROM ${raw(`"${table}"`)} WHERE "projectId" = ${projectId} AND ${key} = ANY(questions))`,
    ),
    ...["Label", "Ruling", "Reference"].map((table) => has(table, sql`jsonb_exists(x.answers, ${key})`)),
    has("Draft", sql`x.body ~ ${`"answers":.*"${key}":`}`),
  ];
  return (await queryRow(tx, usedRow, sql`SELECT ${join(tests, " OR ")} AS used`)).used;
}

/** An option that is dropped stays in its place, retired. */
function keepOptions(before: Question, after: Question): Question {
  const options = [...after.options];
  for (const [at, option] of before.options.entries()) {
    if (!options.some(({ id }) => id === option.id)) options.splice(at, 0, { ...option, retired: true });
  }
  const isKept = (id: string) => before.flagged.includes(id) && !after.options.some((option) => option.id === id);
  return {
    ...after,
    options,
    flagged: options.map(({ id }) => id).filter((id) => after.flagged.includes(id) || isKept(id)),
  };
}

/** The next version's questions. One that nothing uses can be changed or dropped freely; any other keeps its answers' meaning. */
export async function reviseQuestions(
  tx: Tx,
  projectId: number,
  before: Question[],
  given: Question[],
): Promise<Question[]> {
  const revised = [...given];
  for (const old of before) {
    const at = given.findIndex(({ key }) => key === old.key);
    const next = given[at];
    const kept = next && keepOptions(old, next);
    const isHarmless = next?.type === old.type && kept?.options.length === next.options.length;
    if (isHarmless || !(await isInUse(tx, projectId, old.key))) continue;
    if (!kept) revised.push({ ...old, retired: true });
    else if (kept.type === old.type) revised[at] = kept;
    else
      throw new AppError(
        "invalid",
        `The question "${old.key}" is in use, so it must stay of the type ${old.type}. Retire it, and add one with another key.`,
      );
  }
  // A question that was retired here may have depended on one that is gone or has changed.
  return revised.map(({ showIf, ...question }, at) =>
    showIf && at < given.length ? { ...question, showIf } : question,
  );
}

/** Keeps a copy on the project's row, and has every trace's summary follow. The caller owes a `refreshProject`. */
export async function adoptQuestions(
  tx: Tx,
  projectId: number,
  { questions, safety }: Asking,
  version: number,
): Promise<void> {
  // An import holds this turn while it settles its traces' gold.
  await takeAdvisoryLock(tx, "judges", projectId);
  const before = askingOf(await loadProject(tx, projectId));
  const since = Object.fromEntries((questions ?? []).map(({ key }) => [key, own(before.since, key) ?? version]));
  const stored: StoredAsking = { questions, safety, since };
  await tx.project.update({ where: { id: projectId }, data: { questions: questions ? JSON.stringify(stored) : null } });
  await markStale(tx, projectId);
}
