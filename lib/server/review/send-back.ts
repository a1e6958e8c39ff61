import { LEASE_MINUTES } from "@/lib/core/contracts/queues";
import { sendBackSchema } from "@/lib/core/contracts/review";
import { AppError } from "@/lib/core/errors";
import { about, questionsIn } from "@/lib/core/gold/escalation";
import { askedKeys } from "@/lib/core/questions/asked";
import { db, transaction, type Tx } from "@/lib/platform/db";
import { escapeText } from "@/lib/platform/db/text";
import { addReason } from "@/lib/server/cases/escalation";
import { findPeopleToAsk } from "@/lib/server/cases/questions";
import { requireUser, type Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { askingOf } from "@/lib/server/shared/records/asking";
import { loadEscalation } from "@/lib/server/shared/records/escalations";
import { requireVisibleTrace } from "@/lib/server/shared/visibility";
import { NO_LEASE, requireOwnCase } from "./cases";

/** A caller who does not say which ruling they saw is taken to know all but one that a colleague has only just made. */
async function missedRuling(tx: Tx, traceKey: number, userId: string, seen: number | undefined): Promise<boolean> {
  const last = await tx.ruling.findFirst({
    where: { traceKey },
    orderBy: { revision: "desc" },
    include: { reviewer: true },
  });
  if (!last) return false;
  if (seen !== undefined) return last.revision > seen;
  const isRecent = Date.now() - last.createdAt.getTime() < LEASE_MINUTES * 60_000;
  return isRecent && last.reviewer.userId !== userId && !(await loadEscalation(tx, traceKey));
}

export async function sendBack(actor: Actor, slug: string, id: string, input: unknown): Promise<void> {
  const access = await requirePermission(actor, slug, "rulings:write");
  const user = requireUser(actor);
  const { question, baseRevision } = parseInput(sendBackSchema, input);
  const trace = await requireVisibleTrace(db(), access, id);
  const traceKey = trace.key;

  await transaction(async (tx) => {
    await requireOwnCase(tx, access, traceKey);
    if (await missedRuling(tx, traceKey, user.id, baseRevision)) {
      throw new AppError(
        "conflict",
        "This trace has been ruled on since you opened it. Read that ruling before you send it back.",
      );
    }
    const askedOf = (await findPeopleToAsk(tx, access.project.id, traceKey)).filter((other) => other !== user.id);
    if (askedOf.length === 0) {
      throw new AppError(
        "conflict",
        "There is no one to ask: nobody else who labelled or escalated this trace is still labelling in this project.",
      );
    }
    // A question about a case that was raised on a check leaves its gold settled, as the case did.
    const reasons = (await loadEscalation(tx, traceKey))?.reasons ?? [];
    const trial = reasons.every((reason) => reason.trial) ? reasons[0]?.trial : undefined;
    await addReason(tx, traceKey, "returned", {
      ...about(reasons.length > 0 ? [...new Set(reasons.flatMap(questionsIn))] : askedKeys(askingOf(access.project))),
      by: user.name,
      note: question,
      trial,
    });
    await tx.comment.create({
      data: { traceKey, authorId: user.id, question: true, askedOf, text: escapeText(question) },
    });
    await tx.escalation.update({ where: { traceKey }, data: NO_LEASE });
    await recordAudit(tx, access, "case.sent_back", { trace: trace.id });
  });
}
