import { z } from "zod";
import { AppError } from "@/lib/core/errors";
import { decideVisibility, type Visibility } from "@/lib/core/labels/visibility";
import type { Tx } from "@/lib/platform/db";
import { keyRow, traceRow } from "@/lib/platform/db/rows";
import { execute, isAmong, queryRows, sql, type Sql } from "@/lib/platform/db/sql";
import { toStorableText } from "@/lib/platform/db/text";
import type { Trace, Project } from "@/lib/platform/generated/client";
import { Trial } from "@/lib/platform/generated/enums";
import { askingOf } from "@/lib/server/shared/records/asking";
import type { Access } from "./access/permissions";
import { IS_HELD } from "./records/leases";

/** The assignment `a` was escalated, and that case has been ruled on. A check, or another question, may have had a ruling from the start. */
const ESCALATION_IS_RULED = sql`(a.state IS NOT DISTINCT FROM 'escalated' AND EXISTS (
  SELECT FROM "Ruling" g WHERE g."traceKey" = t.key
    AND ((a.trial IS NULL AND g.questions @> a.questions) OR g."createdAt" > a."createdAt")))`;

const userIdOf = ({ actor }: Access) => (actor.kind === "user" ? actor.id : "");

const ownLabels = (access: Access) =>
  sql`SELECT FROM "Label" l JOIN "Labeller" r ON r.id = l."labellerId" WHERE l."traceKey" = t.key AND r."userId" = ${userIdOf(access)}`;

const visibilityRow = keyRow.extend({
  /** How a queue handed the trace to the caller; null if none did. */
  assignment: z
    .object({ blind: z.boolean(), held: z.boolean(), trial: z.enum(Trial).nullable(), questions: z.array(z.string()) })
    .nullable(),
  hasAnswered: z.boolean(),
});

/** Selects `columns` of the project's traces `t` that meet a condition, and what decides how much of each the caller may see. */
function selectTraces(access: Access, columns: Sql, condition: Sql): Sql {
  // An answer no longer counts once a queue has handed them the same trace for other questions, or after a check as real work.
  const counts = sql`(a.state IS NULL OR (l.questions @> a.questions AND (l.trial IS NULL OR a.trial IS NOT NULL)))`;
  return sql`
    SELECT ${columns}, EXISTS (${ownLabels(access)} AND ${counts}) OR ${ESCALATION_IS_RULED} AS "hasAnswered",
      CASE WHEN a.state IS NOT NULL THEN json_build_object('blind', a.blind, 'held', ${IS_HELD}, 'trial', a.trial, 'questions', a.questions) END AS assignment
    FROM "Trace" t LEFT JOIN "Assignment" a ON a."traceKey" = t.key AND a."userId" = ${userIdOf(access)}
    WHERE t."projectId" = ${access.project.id} AND ${condition}`;
}

async function findVisibilities(client: Tx, access: Access, condition: Sql): Promise<Map<number, Visibility>> {
  const rows = await queryRows(client, visibilityRow, selectTraces(access, sql`t.key`, condition));
  return new Map(rows.map(({ key, ...facts }) => [key, decideVisibility({ role: access.role, ...facts })]));
}

const seenRow = traceRow.extend({
  ...visibilityRow.shape,
  /** The caller has a label, or a draft, on the trace. */
  hasLabel: z.boolean(),
  hasDraft: z.boolean(),
  /** The trace has a case for the reviewers. */
  hasCase: z.boolean(),
  /** The setting of the queue that handed it to the caller; null if there is no such queue. */
  requireExplanation: z.boolean().nullable(),
});

/** A trace, how much of it the caller may see, and a few facts that would each cost a query of their own. */
export type Seen = { trace: z.infer<typeof traceRow>; visibility: Visibility } & Omit<
  z.infer<typeof seenRow>,
  keyof Trace | "hasAnswered"
>;

/** The only way from a trace's public id to its row. */
export async function requireTrace(client: Tx, access: Access, id: string): Promise<Seen> {
  const columns = sql`t.*, EXISTS (${ownLabels(access)}) AS "hasLabel",
    EXISTS (SELECT FROM "Draft" WHERE "traceKey" = t.key AND "userId" = ${userIdOf(access)}) AS "hasDraft",
    EXISTS (SELECT FROM "Escalation" WHERE "traceKey" = t.key AND state <> 'closed') AS "hasCase",
    (SELECT policy::json -> 'requireAccount' FROM "Queue" WHERE id = a."queueId") AS "requireExplanation"`;
  const [row] = await queryRows(client, seenRow, selectTraces(access, columns, sql`t.id = ${toStorableText(id)}`));
  if (row) {
    const { assignment, hasAnswered, hasLabel, hasDraft, hasCase, requireExplanation, ...trace } = row;
    const visibility = decideVisibility({ role: access.role, assignment, hasAnswered });
    if (visibility !== "none")
      return { trace, visibility, assignment, hasLabel, hasDraft, hasCase, requireExplanation };
  }
  throw new AppError("not_found", "There is no such trace.");
}

/** For anything that would reveal a trace's verdicts, reference or labels. */
export async function requireVisibleTrace(client: Tx, access: Access, id: string): Promise<Trace> {
  const { trace, visibility } = await requireTrace(client, access, id);
  if (visibility !== "full")
    throw new AppError("forbidden", "A queue has handed you this trace. Submit your label first.");
  return trace;
}

export function visibilityByKey(client: Tx, access: Access, keys: number[]): Promise<Map<number, Visibility>> {
  return findVisibilities(client, access, sql`t.key = ANY(${keys}::int[])`);
}

/** The keys of the traces that the caller is labelling, and may not see the answers of. */
export async function hiddenTraces(client: Tx, access: Access): Promise<number[]> {
  const seen = access.actor.kind === "user" ? [...(await findVisibilities(client, access, IS_HELD))] : [];
  return seen.filter(([, visibility]) => visibility !== "full").map(([key]) => key);
}

export const noneOf = (keys: number[]): Sql => (keys.length > 0 ? sql`t.key <> ALL(${keys}::int[])` : sql`true`);

/**
 * For people who may browse: leaves out the traces `t` that they are labelling, so that no list or count reveals their
 * answers.
 */
export async function fullyVisible(client: Tx, access: Access): Promise<Sql> {
  return noneOf(await hiddenTraces(client, access));
}

/** A sight is kept once, and moves on only when the project has gained a question since. */
function insertExposure(project: Project, userId: string, keys: number[]): Sql {
  const through = Math.max(0, ...Object.values(askingOf(project).since));
  const onConflict =
    through === 0
      ? sql`DO NOTHING`
      : sql`("traceKey", "userId") DO UPDATE SET through = excluded.through WHERE s.through < excluded.through`;
  return sql`
    INSERT INTO "Sight" AS s ("traceKey", "userId", through)
    SELECT key, ${userId}, ${through}::int FROM "Trace" WHERE key ${isAmong(keys)} ORDER BY key FOR KEY SHARE
    ON CONFLICT ${onConflict}`;
}

/** Call this before sending anything that reveals these traces' verdicts, references or labels. */
export async function recordExposure(client: Tx, { actor, project }: Access, keys: number[]): Promise<void> {
  if (actor.kind === "user" && keys.length > 0) await execute(client, insertExposure(project, actor.id, keys));
}

/** Makes a SELECT do the work of `recordExposure` too, which saves a round trip. */
export function withExposure({ actor, project }: Access, keys: number[], select: Sql): Sql {
  return actor.kind === "user" ? sql`WITH exposure AS (${insertExposure(project, actor.id, keys)}) ${select}` : select;
}

/** The own questions that were added after the sight `s`, and so can still be answered blind. */
export const askedSinceSight = (project: Project) =>
  sql`ARRAY(SELECT key FROM json_each_text(${JSON.stringify(askingOf(project).since)}::json) WHERE value::int > s.through ORDER BY key)`;
