import { z } from "zod";
import { adoptCascadeSchema, type CascadeState } from "@/lib/core/contracts/calibration";
import { AppError } from "@/lib/core/errors";
import { canonicalJson } from "@/lib/core/json";
import { proportion } from "@/lib/core/stats/wilson";
import { db } from "@/lib/platform/db";
import { queryRow, sql } from "@/lib/platform/db/sql";
import { changePolicy } from "@/lib/server/gate/policy";
import { createQueue } from "@/lib/server/queues/create-queue";
import { updateQueue } from "@/lib/server/queues/update-queue";
import { scopeOf } from "@/lib/server/reports/scope";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { summaryColumn } from "@/lib/server/shared/answer-columns";
import { cascadeVerdict } from "@/lib/server/shared/filters/verdict-terms";
import { parseInput } from "@/lib/server/shared/input";
import { currentJudges } from "@/lib/server/shared/judges/versions";
import { toPolicy } from "@/lib/server/shared/records/gate-policy";
import { fitPlan } from "./plan";

const changedMeanwhile = () =>
  new AppError(
    "conflict",
    "The labels or verdicts have changed since this cascade was shown. Look at the new fit first.",
  );

const sampleCountsRow = z.object({ drawn: z.number(), k: z.number(), n: z.number() });

export async function describeCascade(access: Access): Promise<CascadeState> {
  const { cascade = null, standard } = toPolicy(access.project.gatePolicy);
  const queue = cascade?.auditQueue;
  if (!cascade || queue === undefined) return { cascade, standard, audit: null };
  const { where, measured, versions } = await scopeOf(access, { standard });
  const answered = sql`${summaryColumn("basis", standard)} IN ('blind', 'ruling')`;
  const { drawn, k, n } = await queryRow(
    db(),
    sampleCountsRow,
    sql`
      SELECT count(*)::int AS drawn, (count(*) FILTER (WHERE ${answered}))::int AS n,
        (count(*) FILTER (WHERE ${answered} AND ${measured} <> ${cascadeVerdict(cascade.stages, versions, standard)}))::int AS k
      FROM "Trace" t JOIN "QueueItem" i ON i."traceKey" = t.key AND i."queueId" = ${queue} WHERE ${where}`,
  );
  return { cascade, standard, audit: { queue, drawn, wrong: proportion({ k, n }) } };
}

export async function getCascade(actor: Actor, slug: string): Promise<CascadeState> {
  return describeCascade(await requirePermission(actor, slug, "reports:read"));
}

async function closeAudit({ actor, project }: Access, queue: number | undefined): Promise<void> {
  if (queue !== undefined) await updateQueue(actor, project.slug, String(queue), { closed: true });
}

/** Fits the cascade again, makes it the gate's policy, and opens a blind queue on a random share of what it accepts without gold. */
export async function adoptCascade(actor: Actor, slug: string, input: unknown): Promise<CascadeState> {
  const access = await requirePermission(actor, slug, "project:manage");
  const { auditShare, stages: shown, ...query } = parseInput(adoptCascadeSchema, input);
  const { standard } = query;
  const { stages, tolerance, delta } = await fitPlan(await scopeOf(access, query), query);
  if (shown && canonicalJson(shown) !== canonicalJson(stages)) throw changedMeanwhile();
  if (stages.every(({ safe, unsafe }) => safe === null && unsafe === null)) {
    throw new AppError("conflict", "No verdict can be accepted with this guarantee yet.");
  }

  const filter = {
    standard,
    cascade: JSON.stringify(stages),
    accepted: "any",
    sample: auditShare === 1 ? "1" : auditShare.toFixed(6),
    gold: "none",
  };
  const { id: auditQueue } = await createQueue(actor, slug, {
    name: "Cascade audit",
    purpose: "resolve",
    stayOpen: true,
    filter,
  });
  let unused: number | undefined = auditQueue;
  try {
    const changed = await changePolicy(access, async (before, tx) => {
      const judges = await currentJudges(tx, access.project.id);
      if (
        !stages.every((stage) => judges.some(({ name, version }) => name === stage.judge && version === stage.version))
      )
        throw changedMeanwhile();
      unused = before.cascade?.auditQueue;
      return { ...before, standard, cascade: { stages, tolerance, delta, auditQueue } };
    });
    return await describeCascade(changed);
  } finally {
    await closeAudit(access, unused);
  }
}

export async function removeCascade(actor: Actor, slug: string): Promise<void> {
  const access = await requirePermission(actor, slug, "project:manage");
  await changePolicy(access, (before) => ({ ...before, cascade: undefined }));
  await closeAudit(access, toPolicy(access.project.gatePolicy).cascade?.auditQueue);
}
