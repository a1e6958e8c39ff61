import { z } from "zod";
import { listChanges, type Change } from "@/lib/core/changes";
import type { GateState } from "@/lib/core/contracts/gate";
import { AppError } from "@/lib/core/errors";
import { traceFilterSchema } from "@/lib/core/filters/trace-filter";
import { decisionSchema, gatePolicySchema, noDecisions, partOf, type GatePolicy } from "@/lib/core/judging/gate";
import { asksSafety, isOnlySafety } from "@/lib/core/questions/asked";
import { hasFindings } from "@/lib/core/questions/question";
import { db, takeAdvisoryLock, transaction, type Tx } from "@/lib/platform/db";
import { queryRows, sql } from "@/lib/platform/db/sql";
import { admitToOpenQueues } from "@/lib/server/queues/open-queues";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { compileFilter } from "@/lib/server/shared/filters/compile-filter";
import { parseInput } from "@/lib/server/shared/input";
import { askingOf, requireOwnQuestion } from "@/lib/server/shared/records/asking";
import { toPolicy } from "@/lib/server/shared/records/gate-policy";
import { loadProject } from "@/lib/server/shared/records/project";
import { markStale, refreshProject } from "@/lib/server/shared/summaries/summary";

const decisionCountRow = z.object({ gate: decisionSchema, count: z.number() });

async function describeGate(access: Access): Promise<GateState> {
  const { where, judges } = await compileFilter(access, traceFilterSchema.parse({}));
  const rows = await queryRows(
    db(),
    decisionCountRow,
    sql`
      SELECT t.gate, count(*)::int AS count FROM "Trace" t WHERE ${where} GROUP BY 1`,
  );
  const counts = noDecisions();
  for (const { gate, count } of rows) counts[gate] = count;
  const safety = asksSafety(askingOf(access.project));
  const counted = judges.filter(({ questions }) => safety || !isOnlySafety(questions));
  return { policy: toPolicy(access.project.gatePolicy), judges: counted.map(({ name }) => name), counts };
}

export async function getGate(actor: Actor, slug: string): Promise<GateState> {
  return describeGate(await requirePermission(actor, slug, "reports:read"));
}

function listPolicyChanges(before: GatePolicy, after: GatePolicy): Change[] {
  const named = [...before.judges, ...after.judges].map(({ name }) => name);
  const fieldsOf = (policy: GatePolicy) => ({
    ...policy,
    judges: null,
    questions: policy.questions?.map(({ question, decision }) => `${question}: ${decision}`),
    ...Object.fromEntries(named.map((name) => [`part:${name}`, partOf(policy, name)])),
    cascade: policy.cascade && {
      judges: policy.cascade.stages.map(({ judge }) => judge),
      tolerance: policy.cascade.tolerance,
    },
  });
  return listChanges(fieldsOf(before), fieldsOf(after));
}

/** Gates every trace anew under what `change` makes of the policy. */
export async function changePolicy(
  access: Access,
  change: (before: GatePolicy, tx: Tx) => GatePolicy | Promise<GatePolicy>,
): Promise<Access> {
  const { id } = access.project;
  const project = await transaction(async (tx) => {
    // An import holds this turn while it gates its traces, so none is stored under the old policy after the refresh.
    await takeAdvisoryLock(tx, "judges", id);
    const before = await loadProject(tx, id);
    const policy = gatePolicySchema.parse(await change(toPolicy(before.gatePolicy), tx));
    const gatePolicy = JSON.stringify(policy);
    if (JSON.stringify(toPolicy(before.gatePolicy)) === gatePolicy) return before;
    await markStale(tx, id);
    await recordAudit(tx, access, "gate.saved", {
      ...policy,
      changes: listPolicyChanges(toPolicy(before.gatePolicy), policy),
    });
    return tx.project.update({ where: { id }, data: { gatePolicy } });
  });
  await refreshProject(id);
  await admitToOpenQueues(project);
  return { ...access, project };
}

/** The cascade stays as it is: only a fit may set one. */
export async function saveGatePolicy(actor: Actor, slug: string, input: unknown): Promise<GateState> {
  const access = await requirePermission(actor, slug, "project:manage");
  const policy = parseInput(gatePolicySchema, input);
  for (const { question: key } of policy.questions ?? []) {
    if (!hasFindings(requireOwnQuestion(access.project, key)))
      throw new AppError("invalid", `The question "${key}" has no flagged option, so the gate cannot read it.`);
  }
  const changed = await changePolicy(access, ({ cascade, standard, questions: before }) => {
    if (cascade && policy.standard !== standard) {
      throw new AppError("conflict", `The cascade was fitted under the ${standard} standard. Remove it first.`);
    }
    // A program that knows nothing of questions must not switch them off by saving.
    const questions = policy.questions ?? before;
    return { ...policy, cascade, questions: questions?.length ? questions : undefined };
  });
  return describeGate(changed);
}
