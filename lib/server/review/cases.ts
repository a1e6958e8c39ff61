import { z } from "zod";
import type { CaseLease, NextCase } from "@/lib/core/contracts/review";
import { AppError } from "@/lib/core/errors";
import { db, transaction, type Tx } from "@/lib/platform/db";
import { publicIdRow } from "@/lib/platform/db/rows";
import { queryRow, queryRows, sql, type Sql } from "@/lib/platform/db/sql";
import { requireUser, type Actor } from "@/lib/server/shared/access/actor";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { WAITS_UNTIL } from "@/lib/server/shared/records/guard";
import { newLease } from "@/lib/server/shared/records/leases";
import { lockTrace } from "@/lib/server/shared/summaries/summary";
import { fullyVisible, requireTrace, requireVisibleTrace } from "@/lib/server/shared/visibility";

const idOf = ({ actor }: Access) => (actor.kind === "user" ? actor.id : "");

/** The caller has labelled the trace `t`. A withdrawn label counts, or withdrawing would be a way round the rule. */
export function ownsLabel(access: Access): Sql {
  return sql`EXISTS (
    SELECT FROM "Label" l JOIN "Labeller" r ON r.id = l."labellerId"
    WHERE l."traceKey" = t.key AND r."userId" = ${idOf(access)} AND l.trial IS NULL)`;
}

export const isBarred = (access: Access) => (access.project.allowSelfRuling ? sql`false` : ownsLabel(access));

/** The name of another reviewer who has the case `e` open, or null. */
export function otherHolder(access: Access): Sql {
  return sql`(SELECT name FROM "User" WHERE id = e."holderId" AND id <> ${idOf(access)} AND e."leaseUntil" > statement_timestamp())`;
}

export const INBOX_ORDER = sql`${WAITS_UNTIL}, e.severity DESC NULLS LAST, e."openedAt", t.key`;

const standingRow = z.object({ heldBy: z.string().nullable(), ownLabel: z.boolean(), agentWaits: z.boolean() });

/** Locks the trace, and says how the caller stands to its case. */
async function inspectCase(tx: Tx, access: Access, traceKey: number) {
  await lockTrace(tx, traceKey);
  const standing = await queryRow(
    tx,
    standingRow,
    sql`
      SELECT ${otherHolder(access)} AS "heldBy", ${ownsLabel(access)} AS "ownLabel", ${WAITS_UNTIL} IS NOT NULL AS "agentWaits"
      FROM "Trace" t LEFT JOIN "Escalation" e ON e."traceKey" = t.key WHERE t.key = ${traceKey}`,
  );
  return { ...standing, barred: standing.ownLabel && !access.project.allowSelfRuling };
}

/** Locks the trace, and refuses unless the caller may decide its case now. Returns whether they labelled it themselves. */
export async function requireOwnCase(tx: Tx, access: Access, traceKey: number): Promise<boolean> {
  const { heldBy, barred, ownLabel, agentWaits } = await inspectCase(tx, access, traceKey);
  if (agentWaits) throw new AppError("conflict", "An agent is waiting on this trace. Allow or deny its call first.");
  if (barred)
    throw new AppError(
      "forbidden",
      "You labelled this trace, so another reviewer must decide it. An owner can allow it in the settings.",
    );
  if (heldBy !== null) throw new AppError("conflict", `${heldBy} has this case open.`);
  return ownLabel;
}

/** A call that an agent waits on, or else the open case that follows this trace's place in the inbox, or after the last the first, of those that the caller could rule on. */
async function findNextCase(access: Access, traceKey: number): Promise<string | null> {
  const comesLater = sql`(-e.severity, e."openedAt", t.key) > (
    SELECT -severity, "openedAt", "traceKey" FROM "Escalation" WHERE "traceKey" = ${traceKey})`;
  const [next] = await queryRows(
    db(),
    publicIdRow,
    sql`
      SELECT t.id FROM "Escalation" e JOIN "Trace" t ON t.key = e."traceKey"
      WHERE t."projectId" = ${access.project.id} AND e.state = 'open' AND t.key <> ${traceKey}
        AND ${otherHolder(access)} IS NULL AND NOT ${isBarred(access)} AND ${await fullyVisible(db(), access)}
      ORDER BY ${WAITS_UNTIL}, ${comesLater} DESC, ${INBOX_ORDER} LIMIT 1`,
  );
  return next?.id ?? null;
}

export async function openCase(actor: Actor, slug: string, id: string): Promise<CaseLease> {
  const access = await requirePermission(actor, slug, "rulings:write");
  const lease = { holderId: requireUser(actor).id, leaseUntil: newLease() };
  const traceKey = (await requireVisibleTrace(db(), access, id)).key;

  const { heldBy, barred } = await transaction(async (tx) => {
    const standing = await inspectCase(tx, access, traceKey);
    if (standing.heldBy === null && !standing.barred) {
      await tx.escalation.upsert({
        where: { traceKey },
        create: { traceKey, state: "closed", reasons: "[]", severity: 0, ...lease },
        update: lease,
      });
    }
    return standing;
  });
  return { heldBy: barred ? null : heldBy, barred, next: await findNextCase(access, traceKey) };
}

export async function getNextCase(actor: Actor, slug: string, id: string): Promise<NextCase> {
  const access = await requirePermission(actor, slug, "rulings:write");
  return { next: await findNextCase(access, (await requireVisibleTrace(db(), access, id)).key) };
}

export const NO_LEASE = { holderId: null, leaseUntil: null };

export async function leaveCase(actor: Actor, slug: string, id: string): Promise<void> {
  const access = await requirePermission(actor, slug, "rulings:write");
  const { trace } = await requireTrace(db(), access, id);
  await db().escalation.updateMany({ where: { traceKey: trace.key, holderId: requireUser(actor).id }, data: NO_LEASE });
}
