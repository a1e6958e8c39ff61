import type { GuardState } from "@/lib/core/contracts/guard";
import { AppError } from "@/lib/core/errors";
import { guardSettingsSchema } from "@/lib/core/judging/guard";
import { db, transaction } from "@/lib/platform/db";
import type { Project } from "@/lib/platform/generated/client";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { toConfigured, type Configured } from "@/lib/server/shared/judges/configured";
import { currentJudges, type JudgeRow } from "@/lib/server/shared/judges/versions";
import { guardSettingsOf } from "@/lib/server/shared/records/guard";

/** Null for a judge that cannot judge a call: it has no endpoint, needs a stored trace's precedents, or is not shown calls. */
export function asGuardJudge(row: JudgeRow): Configured | null {
  const judge = toConfigured(row);
  if (!judge || ("memory" in judge.config && judge.config.memory)) return null;
  return (judge.config.steps?.includes("tool_call") ?? true) ? judge : null;
}

async function describeGuard(project: Project): Promise<GuardState> {
  const judges = (await currentJudges(db(), project.id)).filter(asGuardJudge).map(({ name }) => name);
  return { settings: guardSettingsOf(project), judges };
}

export async function getGuard(actor: Actor, slug: string): Promise<GuardState> {
  return describeGuard((await requirePermission(actor, slug, "project:manage")).project);
}

export async function saveGuard(actor: Actor, slug: string, input: unknown): Promise<GuardState> {
  const access = await requirePermission(actor, slug, "project:manage");
  const settings = parseInput(guardSettingsSchema, input);
  const { judges } = await describeGuard(access.project);
  const unfit = settings.judges.find(({ name }) => !judges.includes(name));
  if (unfit)
    throw new AppError(
      "invalid",
      `judges: the guard cannot ask "${unfit.name}". It needs a live judge that calls an endpoint, is shown tool calls, and uses no precedents.`,
    );
  await transaction(async (tx) => {
    await tx.project.update({ where: { id: access.project.id }, data: { guard: JSON.stringify(settings) } });
    await recordAudit(tx, access, "guard.saved", settings);
  });
  return { settings, judges };
}
