import { isObject } from "@/lib/core/json";
import {
  decideGate,
  DEFAULT_POLICY,
  gatePolicySchema,
  isHighRisk,
  type Gate,
  type GateFacts,
  type GatePolicy,
} from "@/lib/core/judging/gate";
import type { JudgedVerdict } from "@/lib/core/judging/verdict";
import { execute, sql, type SqlClient } from "@/lib/platform/db/sql";
import type { Project } from "@/lib/platform/generated/client";
import { askingOf } from "./asking";
import { toGaps } from "./derived-columns";
import { loadProject } from "./project";

export function toPolicy(stored: string | null): GatePolicy {
  return stored === null ? DEFAULT_POLICY : gatePolicySchema.parse(JSON.parse(stored));
}

/**
 * Call this while holding the "judges" lock, when a judge's verdicts are about to change meaning. The caller marks the
 * project stale.
 */
export async function voidCascade(tx: SqlClient, projectId: number, judge: string): Promise<void> {
  const policy = toPolicy((await loadProject(tx, projectId)).gatePolicy);
  const { cascade } = policy;
  if (!cascade?.stages.some((stage) => stage.judge === judge)) return;
  const gatePolicy = JSON.stringify({ ...policy, cascade: { ...cascade, voidedBy: cascade.voidedBy ?? judge } });
  await execute(tx, sql`UPDATE "Project" SET "gatePolicy" = ${gatePolicy} WHERE id = ${projectId}`);
}

const marksHighRisk = (facets: unknown) => isObject(facets) && isHighRisk(facets);

/** A trace's row keeps only the decision; this gives it again with its reasons. */
export function explainGate(
  { facets, gaps }: { facets: unknown; gaps: string | null },
  verdicts: JudgedVerdict[],
  judges: GateFacts["judges"],
  project: Pick<Project, "gatePolicy" | "questions">,
  policy = toPolicy(project.gatePolicy),
): Gate {
  const asking = askingOf(project);
  return decideGate({ judges, asking, verdicts, highRisk: marksHighRisk(facets), gaps: toGaps(gaps) }, policy);
}
