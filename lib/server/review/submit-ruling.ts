import { submitRulingSchema } from "@/lib/core/contracts/review";
import { AppError } from "@/lib/core/errors";
import { reasonsLeftBy } from "@/lib/core/gold/reasons";
import {
  EMPTY_LABEL,
  labelBodySchema,
  mergeLabel,
  restrictLabel,
  standingLabels,
  type LabelBody,
} from "@/lib/core/labels/label";
import type { Ruling } from "@/lib/core/labels/ruling";
import { SAFETY } from "@/lib/core/questions/question";
import { db, transaction } from "@/lib/platform/db";
import { answersColumn } from "@/lib/platform/db/rows";
import { parseStored } from "@/lib/platform/db/stored-json";
import { setReasons } from "@/lib/server/cases/escalation";
import { requireValidLabel, submittedKeys } from "@/lib/server/labels/validate-label";
import { requireUser, type Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { fromMasked } from "@/lib/server/shared/masking/for-roles";
import { loadEscalation } from "@/lib/server/shared/records/escalations";
import { labellerOfUser } from "@/lib/server/shared/records/labellers";
import { loadLabels, toLabelColumns } from "@/lib/server/shared/records/labels";
import { toRuling, toRulingColumns } from "@/lib/server/shared/records/rulings";
import { lockTrace, refreshSummaries } from "@/lib/server/shared/summaries/summary";
import { requireVisibleTrace } from "@/lib/server/shared/visibility";
import { emitRuling } from "@/lib/server/webhooks/events";
import { NO_LEASE, requireOwnCase } from "./cases";

/** A ruling's answers. It keeps what the one before it decided on other questions. */
function answersOf(
  label: LabelBody | null,
  keys: string[],
  before: { excluded: boolean; body: string; questions: string[] } | undefined,
) {
  if (!label) return { answers: EMPTY_LABEL, questions: [SAFETY] };
  const kept = before && !before.excluded ? before : undefined;
  return {
    answers: mergeLabel(kept && parseStored(labelBodySchema, kept.body), label, keys),
    questions: [...new Set([...(kept?.questions ?? []), ...keys])],
  };
}

/** A label's answers to these questions, as text that is equal for equal answers. */
const partOf = (body: LabelBody, keys: string[]) => toLabelColumns(restrictLabel(body, keys)).body;

export async function submitRuling(actor: Actor, slug: string, id: string, input: unknown): Promise<Ruling> {
  const access = await requirePermission(actor, slug, "rulings:write");
  const user = requireUser(actor);
  const { label: given, questions: named, reason, submissionId, baseRevision } = parseInput(submitRulingSchema, input);
  const trace = await requireVisibleTrace(db(), access, id);
  const traceKey = trace.key;
  const label = given && (await fromMasked(access, traceKey, given));
  const keys = submittedKeys(label ?? EMPTY_LABEL, named);
  if (label) await requireValidLabel(trace, label, keys, { requireExplanation: false });

  return transaction(async (tx) => {
    await lockTrace(tx, traceKey);
    const reviewer = await labellerOfUser(tx, access.project.id, user);
    const earlier = await tx.ruling.findMany({ where: { traceKey }, orderBy: { revision: "asc" } });
    const { answers, questions } = answersOf(
      label,
      keys,
      earlier.find(({ revision }) => revision === baseRevision),
    );
    const retried = earlier.find((row) => row.submissionId === submissionId && row.reviewerId === reviewer.id);
    if (retried) {
      const stored = toRuling(retried, reviewer.pseudonym);
      if (stored.reason === reason && toLabelColumns(stored).body === toLabelColumns(answers).body) return stored;
      throw new AppError("conflict", "This submission was already stored, with other answers.");
    }
    const selfRuled = await requireOwnCase(tx, access, traceKey);
    if ((earlier.at(-1)?.revision ?? 0) !== baseRevision) {
      throw new AppError(
        "conflict",
        "This trace has been ruled on since you opened it. Read that ruling before you amend it.",
      );
    }

    const labels = standingLabels((await loadLabels(tx, [traceKey]))(traceKey).map((stored) => stored.label));
    const adopted =
      (label && labels.find((candidate) => partOf(candidate, keys) === partOf(answers, keys))?.labeller) ?? null;
    const columns = toRulingColumns({ ...answers, excluded: !label, reason, adopted });
    const row = await tx.ruling.create({
      data: {
        ...{ traceKey, revision: baseRevision + 1, reviewerId: reviewer.id, submissionId, ...columns, questions },
        answers: columns.answers === null ? undefined : parseStored(answersColumn.unwrap(), columns.answers),
      },
    });
    const left = reasonsLeftBy({ excluded: !label, questions }, (await loadEscalation(tx, traceKey))?.reasons ?? []);
    if (left.length > 0) await setReasons(tx, traceKey, "open", () => left);
    await tx.escalation.updateMany({
      where: { traceKey },
      data: { state: left.length > 0 ? "open" : "closed", ...NO_LEASE },
    });
    await refreshSummaries(tx, [traceKey]);
    await recordAudit(tx, access, "ruling.submitted", {
      trace: trace.id,
      revision: row.revision,
      excluded: !label,
      selfRuled,
    });
    const ruling = toRuling(row, reviewer.pseudonym);
    await emitRuling(tx, traceKey, ruling);
    return ruling;
  });
}
