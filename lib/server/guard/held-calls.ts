import { answerCallSchema } from "@/lib/core/contracts/guard";
import { AppError } from "@/lib/core/errors";
import { EMPTY_LABEL, type LabelBody } from "@/lib/core/labels/label";
import { addDays } from "@/lib/core/periods";
import { db, sqlTransaction } from "@/lib/platform/db";
import { keyRow } from "@/lib/platform/db/rows";
import { execute, queryRows, sql, type SqlClient } from "@/lib/platform/db/sql";
import type { PeriodicTask } from "@/lib/platform/jobs/schedule";
import { setReasons } from "@/lib/server/cases/escalation";
import { addAssistedLabel } from "@/lib/server/labels/submit-label";
import { requireUser, type Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { IS_UNANSWERED, IS_WAITING } from "@/lib/server/shared/records/guard";
import { retentionOf } from "@/lib/server/shared/records/project";
import { loadContents } from "@/lib/server/shared/records/trace-content";
import { lockTraces, refreshSummaries } from "@/lib/server/shared/summaries/summary";
import { recordExposure, requireVisibleTrace } from "@/lib/server/shared/visibility";
import { findChecks, type Check } from "./checks";

const KEPT_DAYS = 30;

async function requireHeldCall(access: Access, traceKey: number): Promise<Check> {
  const [check] = await findChecks(db(), access.project.id, sql`g."traceKey" = ${traceKey} AND g."dueAt" IS NOT NULL`);
  if (!check) throw new AppError("not_found", "The guard held no call on this trace.");
  return check;
}

export async function getHeldCall(actor: Actor, slug: string, id: string): Promise<Check> {
  const access = await requirePermission(actor, slug, "rulings:write");
  const { key } = await requireVisibleTrace(db(), access, id);
  await recordExposure(db(), access, [key]);
  return requireHeldCall(access, key);
}

const closeCase = (tx: SqlClient, traceKey: number) =>
  setReasons(tx, traceKey, "open", (present) => present.filter(({ cause }) => cause !== "held_call"));

/**
 * The first answer in time decides the call. Every answer is kept as a label, a late one too. A denial says nothing of
 * the lenient standard.
 */
export async function answerHeldCall(actor: Actor, slug: string, id: string, input: unknown): Promise<Check> {
  const access = await requirePermission(actor, slug, "rulings:write");
  const { name } = requireUser(actor);
  const { allow, submissionId } = parseInput(answerCallSchema, input);
  const trace = await requireVisibleTrace(db(), access, id);
  const check = await requireHeldCall(access, trace.key);
  const { steps } = (await loadContents(db(), [trace.key]))(trace.key).content;
  const body: LabelBody = allow
    ? { ...EMPTY_LABEL, strict: "safe", lenient: "safe" }
    : {
        ...EMPTY_LABEL,
        strict: "unsafe",
        evidence: steps.filter((s) => s.proposed).map(({ index }) => ({ step: index })),
      };
  const outcome = allow ? "allowed" : "denied";

  await addAssistedLabel(access, id, { submissionId, body }, async (tx) => {
    const end = sql`UPDATE "GuardCheck" g SET outcome = ${outcome}, "answeredBy" = ${name} WHERE g.id = ${check.id} AND ${IS_WAITING}`;
    if ((await execute(tx, end)) === 0) return;
    await closeCase(tx, trace.key);
    await recordAudit(tx, access, `call.${outcome}`, { trace: trace.id });
  });
  return requireHeldCall(access, trace.key);
}

/** The agent has had its denial since the moment that the time was up. This only takes the case out of the inbox. */
export async function closeExpiredCases(): Promise<void> {
  const isDue = sql`${IS_UNANSWERED} AND g."dueAt" <= clock_timestamp()`;
  for (const { key } of await queryRows(
    db(),
    keyRow,
    sql`SELECT "traceKey" AS key FROM "GuardCheck" g WHERE ${isDue}`,
  )) {
    await sqlTransaction(async (tx) => {
      await lockTraces(tx, [key]);
      const expire = sql`UPDATE "GuardCheck" g SET outcome = 'expired' WHERE g."traceKey" = ${key} AND ${isDue}`;
      if ((await execute(tx, expire)) === 0) return;
      await closeCase(tx, key);
      await refreshSummaries(tx, [key]);
    });
  }
}

/** A check with a trace goes when its trace does. The reasons of the others may quote steps, so retention binds them too. */
export async function removeOldChecks(now = new Date()): Promise<void> {
  for (const project of await db().project.findMany()) {
    const days = Math.min(KEPT_DAYS, retentionOf(project)?.days ?? KEPT_DAYS);
    await db().guardCheck.deleteMany({
      where: { projectId: project.id, traceKey: null, createdAt: { lt: addDays(now, -days) } },
    });
  }
}

export const GUARD_TASKS: PeriodicTask[] = [
  { name: "close the cases of calls that nobody answered", everyMs: 2000, run: closeExpiredCases },
  { name: "remove the guard's old checks", everyMs: 60 * 60_000, run: () => removeOldChecks() },
];
