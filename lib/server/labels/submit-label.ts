import { z } from "zod";
import { submitLabelSchema, withdrawLabelSchema, type SubmittedLabel } from "@/lib/core/contracts/traces";
import { AppError } from "@/lib/core/errors";
import { EMPTY_LABEL, labelBodySchema, mergeLabel, type Label, type LabelBody } from "@/lib/core/labels/label";
import { SAFETY } from "@/lib/core/questions/question";
import { db, sqlTransactionOnTrace } from "@/lib/platform/db";
import { TraceGone } from "@/lib/platform/db/races";
import { labellerRow, labelRow, type LabelRow } from "@/lib/platform/db/rows";
import { queryRow, queryRows, sql, type SqlClient } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import type { Trace } from "@/lib/platform/generated/client";
import { reconsiderCase } from "@/lib/server/cases/escalation";
import { requireUser, type Actor, type UserActor } from "@/lib/server/shared/access/actor";
import { auditStatement } from "@/lib/server/shared/access/audit";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { fromMasked } from "@/lib/server/shared/masking/for-roles";
import { hasOwnQuestions } from "@/lib/server/shared/records/asking";
import { labellerOfUser } from "@/lib/server/shared/records/labellers";
import { loadLabels, toLabel, toLabelColumns } from "@/lib/server/shared/records/labels";
import { newLease } from "@/lib/server/shared/records/leases";
import { askedSinceSight, recordExposure, requireTrace, type Seen } from "@/lib/server/shared/visibility";
import { loadContext } from "@/lib/server/traces/context";
import { requireValidLabel, submittedKeys } from "./validate-label";

type Revision = {
  submissionId: string;
  /** Null for whichever is the latest. */
  baseRevision: number | null;
  /** Null takes the label back. */
  body: LabelBody | null;
  rubricVersion: number | null;
  timeSpentMs: number | null;
  /** The questions that `body` deals with. */
  keys?: string[];
  /** The number of the earlier revision that this one repeats. It is as blind as that one was. */
  restores?: number;
};

const WITHDRAWAL = { body: null, rubricVersion: null, timeSpentMs: null };

const labellerOnTraceRow = labellerRow.pick({ id: true, pseudonym: true }).extend({ hasLabel: z.boolean() });

/** The person's labeller, and their revisions on a locked trace. A first label, which is the usual case, takes one query. */
async function loadEarlier(tx: SqlClient, { projectId, key }: Trace, user: UserActor) {
  const [labeller] = await queryRows(
    tx,
    labellerOnTraceRow,
    sql`
      SELECT id, pseudonym, EXISTS (SELECT FROM "Label" WHERE "traceKey" = ${key} AND "labellerId" = r.id) AS "hasLabel"
      FROM "Labeller" r WHERE "projectId" = ${projectId} AND "userId" = ${user.id}`,
  );
  if (!labeller?.hasLabel) return { labeller: labeller ?? (await labellerOfUser(tx, projectId, user)), earlier: [] };
  const revisions = sql`SELECT * FROM "Label" WHERE "traceKey" = ${key} AND "labellerId" = ${labeller.id} ORDER BY revision`;
  return { labeller, earlier: await queryRows(tx, labelRow, revisions) };
}

/** A revision's columns. It keeps the answers that the one before it gave to other questions. */
function columnsOf({ body, keys = [] }: Pick<Revision, "body" | "keys">, before: LabelRow | undefined) {
  if (!body) return toLabelColumns(EMPTY_LABEL);
  const kept = before && !before.withdrawn ? before : undefined;
  const merged = mergeLabel(kept && parseStored(labelBodySchema, kept.body), body, keys);
  return { ...toLabelColumns(merged), questions: [...new Set([...(kept?.questions ?? []), ...keys])] };
}

/** `isFirst`: no earlier revision dealt with all that the queue asked. */
function appendRevision(
  access: Access,
  { trace, assignment }: Seen,
  { baseRevision: given, body, keys, restores, ...fields }: Revision,
  alongside?: (tx: SqlClient) => Promise<void>,
): Promise<{ label: Label; isFirst: boolean }> {
  const user = requireUser(access.actor);
  const traceKey = trace.key;

  return sqlTransactionOnTrace(traceKey, async (tx, exists) => {
    if (!exists) throw new TraceGone();
    const { labeller, earlier } = await loadEarlier(tx, trace, user);

    const baseRevision = given ?? earlier.at(-1)?.revision ?? 0;
    const at = (revision?: number) => earlier.find((label) => label.revision === revision);
    const restored = at(restores);
    const columns = restored
      ? columnsOf({ body, keys: restored.questions }, undefined)
      : columnsOf({ body, keys }, at(baseRevision));
    const isFirst = !earlier.some(
      ({ revision, questions }) =>
        revision <= baseRevision && assignment?.questions.every((key) => questions.includes(key)),
    );
    const retried = earlier.find((label) => label.submissionId === fields.submissionId);
    if (retried?.body === columns.body) return { label: toLabel(retried, labeller.pseudonym), isFirst };
    if (retried) throw new AppError("conflict", "This submission was already stored, with other answers.");
    const last = earlier.at(-1);
    if ((last?.revision ?? 0) !== baseRevision) {
      throw new AppError(
        "conflict",
        "Your label on this trace has changed since you opened it, perhaps in another tab.",
      );
    }
    if (!body && (!last || last.withdrawn))
      throw new AppError("conflict", "You have no label on this trace to withdraw.");

    const trial = assignment?.trial ?? null;
    const mine = sql`"traceKey" = ${traceKey} AND "userId" = ${user.id}`;
    // Whether its lease still ran does not matter: a label is kept. An undo takes the trace up again.
    const isDone = body && (assignment?.questions ?? []).every((key) => columns.questions.includes(key));
    const handed = isDone
      ? sql`state = 'labelled'`
      : body && !restored
        ? sql`state = state`
        : sql`state = 'held', "leaseUntil" = ${newLease()}`;
    const blind = restored ? sql`${restored.blind}::boolean` : sql`NOT EXISTS (SELECT FROM "Sight" WHERE ${mine})`;
    const blindTo =
      restored || !hasOwnQuestions(access.project)
        ? sql`${restored?.blindTo ?? []}::text[]`
        : sql`COALESCE((SELECT ${askedSinceSight(access.project)} FROM "Sight" s WHERE ${mine}), '{}')`;
    const revision = baseRevision + 1;
    const action = restored ? "label.restored" : body ? "label.submitted" : "label.withdrawn";
    const row = await queryRow(
      tx,
      labelRow,
      sql`
        WITH drafts AS (DELETE FROM "Draft" WHERE ${mine}), assignments AS (UPDATE "Assignment" SET ${handed} WHERE ${mine}),
          audit AS (${auditStatement(access, action, { trace: trace.id, revision })})
        INSERT INTO "Label" ("traceKey", "labellerId", revision, withdrawn, blind, trial, strict, lenient, "riskTypes", body, "submissionId", "rubricVersion", "timeSpentMs",
          answers, questions, "blindTo")
        VALUES (${traceKey}, ${labeller.id}, ${revision}, ${!body}, ${blind}, ${trial},
          ${columns.strict}, ${columns.lenient}, ${columns.riskTypes}, ${columns.body}, ${fields.submissionId}, ${fields.rubricVersion}, ${fields.timeSpentMs},
          ${columns.answers}, ${columns.questions}, ${blindTo})
        RETURNING *`,
    );
    await alongside?.(tx);
    await reconsiderCase(tx, traceKey, row);
    return { label: toLabel(row, labeller.pseudonym), isFirst };
  });
}

export async function submitLabel(actor: Actor, slug: string, id: string, input: unknown): Promise<SubmittedLabel> {
  const access = await requirePermission(actor, slug, "labels:write");
  const { label: given, questions, ...revision } = parseInput(submitLabelSchema, input);
  const seen = await requireTrace(db(), access, id);
  const body = await fromMasked(access, seen.trace.key, given);
  // Until they have answered, a queue's questions are all due.
  const keys = submittedKeys(body, questions, seen.visibility === "full" ? [] : seen.assignment?.questions);
  const rubricVersion = await requireValidLabel(seen.trace, body, keys, {
    requireExplanation: seen.requireExplanation ?? undefined,
    rubricVersion: revision.rubricVersion,
  });
  const { label, isFirst } = await appendRevision(access, seen, { ...revision, body, keys, rubricVersion });

  // By the revision, not by what was visible a moment ago, so that a retry gets the answer that it missed.
  if (!seen.assignment || !isFirst) return { ...label, reveal: null };
  const labelled = await requireTrace(db(), access, id);
  return { ...label, reveal: await loadContext(access, labelled) };
}

/** A safety label by someone who has the verdicts in view, stored together with what `alongside` does on the locked trace. */
export async function addAssistedLabel(
  access: Access,
  id: string,
  label: { submissionId: string; body: LabelBody },
  alongside: (tx: SqlClient) => Promise<void>,
): Promise<void> {
  const seen = await requireTrace(db(), access, id);
  await recordExposure(db(), access, [seen.trace.key]);
  const revision = { ...label, keys: [SAFETY], baseRevision: null, rubricVersion: null, timeSpentMs: null };
  await appendRevision(access, seen, revision, alongside);
}

export async function withdrawLabel(actor: Actor, slug: string, id: string, input: unknown): Promise<Label> {
  const access = await requirePermission(actor, slug, "labels:write");
  const revision = parseInput(withdrawLabelSchema, input);
  const seen = await requireTrace(db(), access, id);
  return (await appendRevision(access, seen, { ...revision, ...WITHDRAWAL })).label;
}

/** Goes back to how the label stood before its last revision, by adding a revision that says so. */
export async function undoLabel(actor: Actor, slug: string, id: string, input: unknown): Promise<Label> {
  const access = await requirePermission(actor, slug, "labels:write");
  const userId = requireUser(actor).id;
  const revision = parseInput(withdrawLabelSchema, input);
  const seen = await requireTrace(db(), access, id);
  // A stored revision never changes, so it can be read before the trace is locked.
  const before = (await loadLabels(db(), [seen.trace.key]))(seen.trace.key).find(
    (stored) => stored.userId === userId && stored.label.revision === revision.baseRevision - 1,
  )?.label;
  const undoing =
    before && !before.withdrawn
      ? {
          body: before,
          rubricVersion: before.rubricVersion,
          timeSpentMs: before.timeSpentMs,
          restores: before.revision,
        }
      : WITHDRAWAL;
  return (await appendRevision(access, seen, { ...revision, ...undoing })).label;
}
