import { maskingSchema, type MaskingSettings } from "@/lib/core/contracts/privacy";
import { AppError } from "@/lib/core/errors";
import { db, transaction } from "@/lib/platform/db";
import { toStorableText } from "@/lib/platform/db/text";
import type { Actor, UserActor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { accessOfRequest, requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { maskData, study } from "@/lib/server/shared/masking/mask-data";
import { maskingFor, maskingOf, planMasking } from "@/lib/server/shared/masking/settings";
import { requireVisibleTrace } from "@/lib/server/shared/visibility";

export async function getMasking(actor: Actor, slug: string): Promise<MaskingSettings> {
  return maskingOf((await requirePermission(actor, slug, "project:manage")).project);
}

export async function saveMasking(actor: Actor, slug: string, input: unknown): Promise<MaskingSettings> {
  const access = await requirePermission(actor, slug, "project:manage");
  const settings = parseInput(maskingSchema, input);
  if (settings.kinds.length === 0 && (settings.models || settings.roles.length > 0))
    throw new AppError("invalid", "kinds: choose at least one kind of value to mask.");
  await transaction(async (tx) => {
    await tx.project.update({ where: { id: access.project.id }, data: { masking: JSON.stringify(settings) } });
    await recordAudit(tx, access, "masking.applied", settings);
  });
  return settings;
}

export async function revealValues(actor: Actor, slug: string, id: string) {
  const access = await requirePermission(actor, slug, "traces:reveal");
  const trace = await requireVisibleTrace(db(), access, id);
  const { masked } = (await study(planMasking(access.project, maskingOf(access.project).kinds), trace)).findings;
  await recordAudit(db(), access, "trace.revealed", { trace: trace.id, count: masked.length });
  return { values: masked.map(({ masked: placeholder, value }) => ({ placeholder, value })) };
}

/** A route's answer as its caller may have it. `trace` is the one in the route's path. */
export async function maskAnswer<Answer>(
  actor: UserActor,
  { project, trace }: { project: string; trace?: string },
  answer: Answer,
): Promise<Answer> {
  const access = await accessOfRequest(actor, project);
  if (!access) throw new AppError("not_found", `There is no project "${project}".`);
  return maskData(
    maskingFor(access),
    access.project.id,
    answer,
    trace === undefined ? undefined : { id: toStorableText(trace) },
  );
}
