import { sum } from "d3-array";
import type { Rise } from "@/lib/core/contracts/rates";
import { dayOf } from "@/lib/core/periods";
import { ownQuestions } from "@/lib/core/questions/asked";
import { hasFindings, type Question } from "@/lib/core/questions/question";
import { effectiveCounts } from "@/lib/core/stats/repeated-runs";
import { findRises, pooled } from "@/lib/core/stats/rises";
import { db } from "@/lib/platform/db";
import type { Project } from "@/lib/platform/generated/client";
import type { Scope } from "@/lib/server/reports/scope";
import { answering, currentJudges } from "@/lib/server/shared/judges/versions";
import { askingOf } from "@/lib/server/shared/records/asking";
import { flaggedBy, inOrder, type RateCell } from "./count-groups";
/** The questions whose rates are watched. Undefined stands for safety, under the strict standard. */
export function watchedQuestions(project: Project): (Question | undefined)[] {
  return [
    undefined,
    ...ownQuestions(askingOf(project)).filter((question) => hasFindings(question) && !question.retired),
  ];
}

/** The rises in the two latest weeks that have traces, since a week's last traces can arrive in the next. */
export async function recentRises(
  { access: { project }, judges }: Scope,
  cells: RateCell[],
  now = new Date(),
): Promise<Rise[]> {
  const live = await currentJudges(db(), project.id);
  const series = sum(watchedQuestions(project), (question) => answering(live, question ?? "strict").length);
  // A trace with a wrong clock must not push the present out of view.
  const weeks = inOrder(cells).filter(([week]) => week <= dayOf(now));
  return judges.flatMap(({ name: judge }, place) => {
    const flagged = flaggedBy(place);
    const counts = weeks.map(([, own]) => flagged(own));
    return findRises(
      weeks.map(([, own]) => effectiveCounts(own, flagged)),
      Math.max(1, series),
    )
      .filter(({ week }) => week >= weeks.length - 2)
      .map(({ week, from }) => ({
        judge,
        week: weeks[week]?.[0] ?? "",
        before: pooled(counts.slice(from, week)),
        after: pooled(counts.slice(week, week + 1)),
      }));
  });
}
