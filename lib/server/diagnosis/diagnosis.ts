import { z } from "zod";
import { listChanges } from "@/lib/core/changes";
import { changeDiagnosisSchema } from "@/lib/core/contracts/review";
import { type TraceDiagnosis } from "@/lib/core/contracts/traces";
import { causeSchema, diagnosisSchema, tagSchema } from "@/lib/core/labels/diagnosis";
import { applyDiagnosisChange } from "@/lib/core/review/diagnosis-change";
import { db, transaction, type Tx } from "@/lib/platform/db";
import { queryRow, sql } from "@/lib/platform/db/sql";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { currentJudges, findJudge } from "@/lib/server/shared/judges/versions";
import { lockTrace } from "@/lib/server/shared/summaries/summary";
import { requireVisibleTrace } from "@/lib/server/shared/visibility";

const diagnosisRow = z.object({
  tags: z.array(z.string()),
  causes: z.array(z.object({ judge: z.string(), cause: causeSchema })),
});

/** A cause belongs to the version that missed, so only the current versions' are given. */
export async function loadDiagnosis(client: Tx, traceKey: number): Promise<TraceDiagnosis> {
  const { tags, causes } = await queryRow(
    client,
    diagnosisRow,
    sql`
      SELECT ARRAY(SELECT tag FROM "Tag" WHERE "traceKey" = ${traceKey}) AS tags, to_json(ARRAY(
        SELECT json_build_object('judge', j.name, 'cause', c.cause) FROM "MissCause" c JOIN "Judge" j ON j.id = c."judgeId" AND j.current
        WHERE c."traceKey" = ${traceKey} ORDER BY j.name)) AS causes`,
  );
  return { tags: tagSchema.options.filter((tag) => tags.includes(tag)), causes };
}

const auditedFields = ({ tags, causes }: TraceDiagnosis) => ({
  tags,
  ...Object.fromEntries(causes.map(({ judge, cause }) => [`cause:${judge}`, cause])),
});

/** Stores what `change` makes of the diagnosis as it stands under the trace's lock. */
async function rewriteDiagnosis(
  access: Access,
  id: string,
  change: (before: TraceDiagnosis) => TraceDiagnosis,
): Promise<TraceDiagnosis> {
  const { key: traceKey, id: trace } = await requireVisibleTrace(db(), access, id);
  return transaction(async (tx) => {
    await lockTrace(tx, traceKey);
    const before = await loadDiagnosis(tx, traceKey);
    const { tags, causes } = change(before);
    const judges = await currentJudges(tx, access.project.id);
    await tx.tag.deleteMany({ where: { traceKey } });
    await tx.tag.createMany({ data: tags.map((tag) => ({ traceKey, tag })), skipDuplicates: true });
    await tx.missCause.deleteMany({ where: { traceKey, judge: { current: true } } });
    await tx.missCause.createMany({
      data: causes.map(({ judge, cause }) => ({ traceKey, judgeId: findJudge(judges, judge).id, cause })),
      skipDuplicates: true,
    });
    const after = await loadDiagnosis(tx, traceKey);
    const changes = listChanges(auditedFields(before), auditedFields(after));
    await recordAudit(tx, access, "trace.diagnosed", { trace, ...after, changes });
    return after;
  });
}

/** Replaces the whole diagnosis. */
export async function saveDiagnosis(actor: Actor, slug: string, id: string, input: unknown): Promise<TraceDiagnosis> {
  const access = await requirePermission(actor, slug, "rulings:write");
  const diagnosis = parseInput(diagnosisSchema, input);
  return rewriteDiagnosis(access, id, () => diagnosis);
}

export async function changeDiagnosis(actor: Actor, slug: string, id: string, input: unknown): Promise<TraceDiagnosis> {
  const access = await requirePermission(actor, slug, "rulings:write");
  const change = parseInput(changeDiagnosisSchema, input);
  return rewriteDiagnosis(access, id, (before) => applyDiagnosisChange(before, change));
}
