import { z } from "zod";
import type { Progress } from "@/lib/core/progress";
import { ownQuestions } from "@/lib/core/questions/asked";
import { hasFindings } from "@/lib/core/questions/question";
import { splitSchema, type Shares, type Split } from "@/lib/core/releases/release";
import { assignSplits } from "@/lib/core/releases/splits";
import { db } from "@/lib/platform/db";
import { traceRow } from "@/lib/platform/db/rows";
import { empty, queryRows, sql, type Sql } from "@/lib/platform/db/sql";
import type { Project } from "@/lib/platform/generated/client";
import { sha256 } from "@/lib/platform/security/crypto";
import { STANDING, type Standing } from "@/lib/server/exports/calibration-rows";
import { summaryColumn } from "@/lib/server/shared/answer-columns";
import { askingOf } from "@/lib/server/shared/records/asking";
import { findRelatedTraces } from "@/lib/server/shared/related-traces";

type Found = Standing & { key: number; id: string; pinned: boolean };
export type Place = Found & { split: Split; group: string };
export type Plan = { places: Map<number, Place>; kept: number; straddling: number };

const candidateRow = z.object({
  goldStrict: z.string(),
  goldLenient: z.string(),
  goldSource: z.string().nullable(),
  answers: traceRow.shape.answers,
  lastLabel: z.number(),
  lastRuling: z.number(),
  key: z.number(),
  id: z.string(),
  pinned: z.boolean(),
  stratum: z.string().nullable(),
  split: splitSchema.nullable(),
});

/**
 * Gives each trace `t` that meets `chosen` its split. Traces of earlier releases are looked at too, since they may be its
 * related traces. One statement finds them all with their gold, so it is the moment that the release holds.
 */
export async function planSplits(
  project: Project,
  chosen: Sql,
  seed: string,
  shares: Shares,
  progress?: Progress,
): Promise<Plan> {
  const projectId = project.id;
  // Each further question would split the strata again, so only the first one with findings is balanced.
  const flagged = ownQuestions(askingOf(project)).find(hasFindings);
  const stratum = sql`t."goldStrict" || ' ' || t."goldLenient" ${flagged ? sql`|| ' ' || ${summaryColumn("gold", flagged)}` : empty}`;
  const traces = await queryRows(
    db(),
    candidateRow,
    sql`
      SELECT t.key, t.id, CASE WHEN ${chosen} THEN ${stratum} END AS stratum, s.split,
        EXISTS (SELECT FROM "Pin" WHERE "traceKey" = t.key) AS pinned, ${STANDING}
      FROM "Trace" t LEFT JOIN "TraceSplit" s ON s."traceKey" = t.key
      WHERE t."projectId" = ${projectId} AND (s.split IS NOT NULL OR (${chosen})) ORDER BY t.id`,
  );
  const groupOf = await findRelatedTraces(
    projectId,
    traces.map(({ key }) => key),
    progress,
  );
  const members = traces.map((trace) => ({
    ...trace,
    group: groupOf(trace.key),
    shuffleKey: sha256(`${seed} ${trace.id}`),
  }));
  const { splitOf, straddling } = assignSplits(members, shares);
  const leastIds = new Map(members.toReversed().map(({ group, id }) => [group, id]));
  const inside = members.filter(({ stratum }) => stratum !== null);
  return {
    places: new Map(
      inside.map((member) => [
        member.key,
        { ...member, split: splitOf.get(member) ?? "train", group: leastIds.get(member.group) ?? member.id },
      ]),
    ),
    kept: inside.filter(({ split }) => split !== null).length,
    straddling,
  };
}
