import { sort } from "d3-array";
import { z } from "zod";
import { judgeChangeSchema, type ChangePreview } from "@/lib/core/contracts/promotion";
import { isInCascade } from "@/lib/core/judging/cascade";
import { decideGate, JUDGE_PARTS, type GatePolicy } from "@/lib/core/judging/gate";
import { db } from "@/lib/platform/db";
import { keyRow } from "@/lib/platform/db/rows";
import { queryRows, sql } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import { estimateRun } from "@/lib/server/runs/plan-run";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { hasVerdict } from "@/lib/server/shared/filters/verdict-terms";
import { parseInput } from "@/lib/server/shared/input";
import { requireJudge } from "@/lib/server/shared/judges/configured";
import { atThresholds, thresholdsOf } from "@/lib/server/shared/judges/thresholds";
import { loadVerdicts } from "@/lib/server/shared/judges/verdicts";
import { leadOf, versionsNamed, type JudgeRow } from "@/lib/server/shared/judges/versions";
import { chunksOf } from "@/lib/server/shared/records/batches";
import { toPolicy } from "@/lib/server/shared/records/gate-policy";
import { loadFacts } from "@/lib/server/shared/summaries/facts";
import { fullyVisible } from "@/lib/server/shared/visibility";
const MOST_CHECKED = 20_000;
const BATCH_SIZE = 1000;

/** The gate's policy once a judge is archived, or another version of it is live. */
export function policyAfter(policy: GatePolicy, judge: JudgeRow, archive: boolean): GatePolicy {
  const others = policy.judges.filter(({ name }) => name !== judge.name);
  if (archive) return { ...policy, judges: others };
  const { part } = parseStored(archivedSchema, judge.archived ?? "{}");
  return part ? { ...policy, judges: [...others, { name: judge.name, part }] } : policy;
}

/** `Judge.archived`. */
export const archivedSchema = z.object({ part: z.enum(JUDGE_PARTS).optional() });

/** Decides the gate on the traces as it would after the change, and stores nothing. */
export async function previewJudgeChange(actor: Actor, slug: string, input: unknown): Promise<ChangePreview> {
  const access = await requirePermission(actor, slug, "judges:manage");
  const { judge: ref, archive = false, threshold } = parseInput(judgeChangeSchema, input);
  const projectId = access.project.id;
  const judge = await requireJudge(projectId, ref);
  const versions = await versionsNamed(db(), projectId, judge.name);
  const thresholds = thresholdsOf(judge);
  const isChange = archive
    ? judge.current
    : !judge.current || (threshold ?? thresholds.threshold) !== thresholds.threshold;

  const policy = policyAfter(
    toPolicy(access.project.gatePolicy),
    { ...judge, archived: leadOf(versions)?.archived ?? null },
    archive,
  );
  const { cascade } = policy;
  const voidsCascade = isChange && isInCascade(cascade, judge.name);
  if (cascade && voidsCascade) policy.cascade = { ...cascade, voidedBy: judge.name };

  const traces = await queryRows(
    db(),
    keyRow.extend({ isJudged: z.boolean() }),
    sql`
      SELECT t.key, ${hasVerdict([judge], sql`v.status = 'valid'`)} AS "isJudged" FROM "Trace" t
      WHERE t."projectId" = ${projectId} AND ${await fullyVisible(db(), access)} ORDER BY t.id`,
  );
  const keys = traces.slice(0, MOST_CHECKED).map(({ key }) => key);
  const noDecisions = () => ({ ship: 0, warn: 0, human_review: 0, block: 0 });
  const noChange = () => ({ checked: 0, before: noDecisions(), after: noDecisions(), changed: 0 });
  const [all, amongJudged] = [noChange(), noChange()];
  for (const batch of chunksOf(sort(keys), BATCH_SIZE)) {
    const verdictsOf = await loadVerdicts(db(), batch, archive ? [] : [judge]);
    for (const [key, facts] of await loadFacts(db(), batch)) {
      const judges = facts.judges.filter((one) => (typeof one === "string" ? one : one.name) !== judge.name);
      const given = verdictsOf(key).map((verdict) => ({
        ...verdict,
        ...atThresholds(verdict, { ...thresholds, threshold: threshold ?? thresholds.threshold }),
      }));
      const verdicts = [...facts.verdicts.filter((verdict) => verdict.judge !== judge.name), ...given];
      const before = decideGate(facts, facts.gatePolicy).decision;
      const after = decideGate({ ...facts, judges: archive ? judges : [...judges, judge], verdicts }, policy).decision;
      for (const counts of given.length > 0 ? [all, amongJudged] : [all]) {
        counts.checked++;
        counts.before[before]++;
        counts.after[after]++;
        counts.changed += Number(before !== after);
      }
    }
  }

  const isPromotion = !archive && !judge.current;
  return {
    ...all,
    amongJudged,
    voidsCascade,
    traces: traces.length,
    unjudged: traces.filter(({ isJudged }) => !isJudged).length,
    estimate:
      isPromotion && judge.config !== null ? await estimateRun(actor, slug, { judge: ref, withFailed: true }) : null,
    otherDrafts: isPromotion || archive ? versions.filter(({ id, draft }) => draft && id !== judge.id).length : 0,
  };
}
