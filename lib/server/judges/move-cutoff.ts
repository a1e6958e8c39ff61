import { moveCutoffSchema } from "@/lib/core/contracts/judges";
import { AppError } from "@/lib/core/errors";
import type { JudgeDetail } from "@/lib/judges/contracts";
import { admitToOpenQueues } from "@/lib/server/queues/open-queues";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { requireJudge } from "@/lib/server/shared/judges/configured";
import { storeCutoff } from "@/lib/server/shared/judges/thresholds";
import { requireOwnQuestion } from "@/lib/server/shared/records/asking";
import { describeJudgeInFull, describeScores } from "./describe-judges";

export async function moveCutoff(actor: Actor, slug: string, input: unknown): Promise<JudgeDetail> {
  const access = await requirePermission(actor, slug, "judges:manage");
  const { judge: name, question, cutoff } = parseInput(moveCutoffSchema, input);
  const judge = await requireJudge(access.project.id, name);
  requireOwnQuestion(access.project, question);
  if (!(await describeScores(access, judge)).some((scored) => scored.question === question))
    throw new AppError(
      "invalid",
      `The judge "${name}" has no scores for "${question}", so it has no threshold to move.`,
    );
  await storeCutoff(access, judge, question, cutoff);
  await admitToOpenQueues(access.project);
  return describeJudgeInFull(access, await requireJudge(access.project.id, name));
}
