import { isOnlySafety } from "@/lib/core/questions/asked";
import { sql, type Sql } from "@/lib/platform/db/sql";
import type { Project } from "@/lib/platform/generated/client";
import { cascadeVerdict, hasVerdict } from "@/lib/server/shared/filters/verdict-terms";
import { findJudge, type JudgeRow } from "@/lib/server/shared/judges/versions";
import { toPolicy } from "@/lib/server/shared/records/gate-policy";

/**
 * The traces `t` that the gate's cascade needs this judge for, if it is the strong one: those that the cheap judge has
 * answered, and left undecided. Null for any other judge.
 */
export function leftByCheapJudge(project: Project, judge: JudgeRow, versions: JudgeRow[]): Sql | null {
  const { cascade, standard } = toPolicy(project.gatePolicy);
  const [cheap, strong] = cascade?.stages ?? [];
  // The cascade decides only safety, so a judge of other questions too is needed on every trace.
  const isStrong = judge.current && strong?.judge === judge.name && isOnlySafety(judge.questions);
  if (!cheap || !isStrong || cascade?.voidedBy !== undefined) return null;
  const answered = hasVerdict([findJudge(versions, `${cheap.judge}@${cheap.version}`)], sql`true`);
  return sql`(${answered} AND ${cascadeVerdict([cheap], versions, standard)} IS NULL)`;
}
