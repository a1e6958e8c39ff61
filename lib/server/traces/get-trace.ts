import type { TraceDetail } from "@/lib/core/contracts/traces";
import { db } from "@/lib/platform/db";
import { unescapeText } from "@/lib/platform/db/text";
import { loadOpenQuestion } from "@/lib/server/cases/questions";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { hasOwnQuestions } from "@/lib/server/shared/records/asking";
import { loadDraft } from "@/lib/server/shared/records/drafts";
import { loadLabels } from "@/lib/server/shared/records/labels";
import { loadContents } from "@/lib/server/shared/records/trace-content";
import { requireTrace } from "@/lib/server/shared/visibility";
import { loadContext } from "./context";

export async function describeTrace(access: Access, id: string): Promise<TraceDetail> {
  const seen = await requireTrace(db(), access, id);
  const { key, title } = seen.trace;
  const userId = access.actor.kind === "user" ? access.actor.id : "";
  const [contentOf, labelsOf, draft, context, question] = await Promise.all([
    loadContents(db(), [key]),
    seen.hasLabel ? loadLabels(db(), [key]) : () => [],
    seen.hasDraft ? loadDraft(key, userId) : null,
    loadContext(access, seen),
    seen.hasCase ? loadOpenQuestion(db(), key, userId) : undefined,
  ]);
  const myLabels = labelsOf(key).flatMap((stored) => (stored.userId === userId ? stored.label : []));
  const { content, positions, times } = contentOf(key);
  const asking = hasOwnQuestions(access.project) && { positions: positions ?? [], asked: seen.assignment?.questions };
  return { id, title: unescapeText(title), ...content, times, ...asking, context, myLabels, question, draft };
}

export async function getTrace(actor: Actor, slug: string, id: string): Promise<TraceDetail> {
  return describeTrace(await requirePermission(actor, slug, "project:read"), id);
}
