import { saveViewSchema, viewSchema, type View } from "@/lib/core/contracts/table";
import { AppError } from "@/lib/core/errors";
import { compileTerm } from "@/lib/core/search/find";
import { parseSearch, termsOf } from "@/lib/core/search/query";
import { db, transaction } from "@/lib/platform/db";
import { parseStored } from "@/lib/platform/db/stored-json";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { toId } from "@/lib/server/shared/records/ids";

const bodySchema = viewSchema.pick({ filter: true, columns: true });

const toView = ({ id, name, body }: { id: number; name: string; body: string }): View => ({
  id,
  name,
  ...parseStored(bodySchema, body),
});

export async function listViews(actor: Actor, slug: string): Promise<View[]> {
  const { project } = await requirePermission(actor, slug, "traces:browse");
  const rows = await db().view.findMany({ where: { projectId: project.id } });
  return rows.map(toView).sort((a, b) => a.name.localeCompare(b.name, "en"));
}

export async function saveView(actor: Actor, slug: string, input: unknown): Promise<View> {
  const access = await requirePermission(actor, slug, "traces:organize");
  const { name, ...view } = parseInput(saveViewSchema, input);
  if (view.filter.search?.trim()) termsOf(parseSearch(view.filter.search)).forEach(compileTerm);
  const named = { projectId: access.project.id, name };
  const body = JSON.stringify(view);
  return transaction(async (tx) => {
    await recordAudit(tx, access, "view.saved", { name });
    return toView(
      await tx.view.upsert({ where: { projectId_name: named }, create: { ...named, body }, update: { body } }),
    );
  });
}

export async function deleteView(actor: Actor, slug: string, id: string): Promise<void> {
  const access = await requirePermission(actor, slug, "traces:organize");
  await transaction(async (tx) => {
    const where = { id: toId(id), projectId: access.project.id };
    const view = await tx.view.findFirst({ where });
    if (!view) throw new AppError("not_found", "There is no such view.");
    await tx.view.deleteMany({ where });
    await recordAudit(tx, access, "view.deleted", { name: view.name });
  });
}
