import { escalateSchema } from "@/lib/core/contracts/queues";
import { about, caseSeverity, questionsIn, type Escalation, type EscalationReason } from "@/lib/core/gold/escalation";
import { reconsiderReasons } from "@/lib/core/gold/reasons";
import { standingLabels } from "@/lib/core/labels/label";
import { askedKeys } from "@/lib/core/questions/asked";
import { db, transaction } from "@/lib/platform/db";
import type { LabelRow } from "@/lib/platform/db/rows";
import { execute, sql, type SqlClient } from "@/lib/platform/db/sql";
import { requireUser, type Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { askingOf } from "@/lib/server/shared/records/asking";
import { loadEscalation } from "@/lib/server/shared/records/escalations";
import { loadLabels } from "@/lib/server/shared/records/labels";
import { LAPSED } from "@/lib/server/shared/records/leases";
import { loadFacts } from "@/lib/server/shared/summaries/facts";
import { lockTrace, refreshSummaries, saveSummaries } from "@/lib/server/shared/summaries/summary";
import { requireTrace } from "@/lib/server/shared/visibility";
import { emitEscalation } from "@/lib/server/webhooks/events";
import { reopenCase } from "./questions";

/**
 * Sets a locked trace's reasons to what `decide` makes of the present ones. With none the case is closed. Returns the
 * questions whose gold it keeps pending.
 */
export async function setReasons(
  tx: SqlClient,
  traceKey: number,
  state: Escalation["state"],
  decide: (present: EscalationReason[]) => EscalationReason[],
): Promise<string[]> {
  const present = await loadEscalation(tx, traceKey);
  const labels = standingLabels((await loadLabels(tx, [traceKey]))(traceKey).map(({ label }) => label));
  const reasons = [
    ...new Map(decide(present?.reasons ?? []).map((reason) => [JSON.stringify(reason), reason])).values(),
  ];
  if (reasons.length === 0 && !present) return [];

  const held = [...new Set(reasons.filter(({ trial }) => !trial).flatMap(questionsIn))];
  await execute(
    tx,
    sql`
      INSERT INTO "Escalation" AS e ("traceKey", state, reasons, severity, "openedAt", "holdsGold", questions)
      VALUES (${traceKey}, ${reasons.length > 0 ? state : "closed"}, ${JSON.stringify(reasons)}, ${caseSeverity(labels)}, ${present?.openedAt ?? new Date()}, ${held.length > 0}, ${held}::text[])
      ON CONFLICT ("traceKey") DO UPDATE SET (state, reasons, severity, "openedAt", "holdsGold", questions, "raisedBy") = (
        excluded.state, excluded.reasons, excluded.severity, excluded."openedAt", excluded."holdsGold", excluded.questions,
        CASE WHEN e.state = 'closed' THEN '{}' ELSE e."raisedBy" END)`,
  );
  if (!present) await emitEscalation(tx, traceKey, reasons, labels);
  return held;
}

/** After a label has changed, or with null has been removed, on a locked trace: opens or drops its case by its queues' rules, and renews its summary. */
export async function reconsiderCase(tx: SqlClient, traceKey: number, changed: LabelRow | null): Promise<void> {
  if (changed?.trial) {
    // It has no say in gold, but it answers a question that went to the person who raised the case.
    const raisedByThem = sql`
      SELECT FROM "Escalation" e JOIN "Labeller" r ON r."userId" = ANY(e."raisedBy")
      WHERE e."traceKey" = ${traceKey} AND r.id = ${changed.labellerId}`;
    if ((await execute(tx, raisedByThem)) > 0) await reopenCase(tx, traceKey);
    return;
  }
  const loaded = await loadFacts(tx, [traceKey]);
  for (const facts of loaded.values()) {
    const revision = changed && { ...changed, labeller: String(changed.labellerId) };
    // The usual case has no reasons before or after, and needs nothing more to be read.
    if (!facts.hasCase && reconsiderReasons(facts, [], revision).length === 0) continue;
    facts.escalated = await setReasons(tx, traceKey, "open", (present) => reconsiderReasons(facts, present, revision));
  }
  await saveSummaries(tx, loaded);
}

/** A person's reason, which only a ruling closes. The trace must be locked. */
export async function addReason(
  tx: SqlClient,
  traceKey: number,
  state: Escalation["state"],
  reason: Omit<EscalationReason, "cause">,
): Promise<void> {
  await setReasons(tx, traceKey, state, (present) => [...present, { cause: "asked", ...reason }]);
  await refreshSummaries(tx, [traceKey]);
}

export async function escalateTrace(actor: Actor, slug: string, id: string, input: unknown): Promise<void> {
  const access = await requirePermission(actor, slug, "labels:write");
  const { id: userId, name } = requireUser(actor);
  const { reason } = parseInput(escalateSchema, input);
  const { trace, hasLabel } = await requireTrace(db(), access, id);
  const traceKey = trace.key;

  await transaction(async (tx) => {
    await lockTrace(tx, traceKey);
    const where = { traceKey_userId: { traceKey, userId } };
    const assignment = await tx.assignment.findUnique({ where });
    // The assignment lists the trace under My labels, where a reviewer's question finds them.
    if (assignment ? assignment.state !== "labelled" : !hasLabel) {
      const questions = askedKeys(askingOf(access.project));
      const create = { traceKey, userId, questions, state: "escalated", blind: false, leaseUntil: LAPSED } as const;
      await tx.assignment.upsert({ where, create, update: { state: "escalated" } });
    }
    await addReason(tx, traceKey, "open", {
      ...about(assignment?.questions ?? askedKeys(askingOf(access.project))),
      by: name,
      note: reason,
      trial: assignment?.trial ?? undefined,
    });
    await tx.escalation.update({ where: { traceKey }, data: { raisedBy: { push: userId } } });
    await recordAudit(tx, access, "trace.escalated", { trace: trace.id });
  });
}
