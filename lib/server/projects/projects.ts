import {
  createProjectSchema,
  updateProjectSchema,
  type Project,
  type ProjectSummary,
} from "@/lib/core/contracts/projects";
import { can } from "@/lib/core/permissions";
import { DEFAULT_RUBRIC } from "@/lib/core/questions/rubric";
import { db, takeAdvisoryLock, transaction, type Tx } from "@/lib/platform/db";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { ACTIVE_MEMBER, requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { maskingFor } from "@/lib/server/shared/masking/settings";
import { DELETED_PREFIX, loadProject } from "@/lib/server/shared/records/project";
import { currentRubric } from "@/lib/server/shared/records/rubric";
import { markStale, refreshProject } from "@/lib/server/shared/summaries/summary";

export async function describeProject(access: Access): Promise<Project> {
  const { project, role } = access;
  const { slug, name, demo, trustReferences, allowSelfRuling, taskField, caseDays } = project;
  const masked = maskingFor(access) !== null;
  return {
    slug,
    name,
    demo,
    trustReferences,
    allowSelfRuling,
    taskField,
    caseDays,
    masked,
    role,
    rubric: await currentRubric(db(), project.id),
  };
}

export async function getProject(actor: Actor, slug: string): Promise<Project> {
  return describeProject(await requirePermission(actor, slug, "project:read"));
}

export async function listProjects(actor: Actor): Promise<ProjectSummary[]> {
  const userId = actor.kind === "user" ? actor.id : undefined;
  const projects = await db().project.findMany({
    where: userId ? { members: { some: { ...ACTIVE_MEMBER, userId } } } : {},
    include: { members: { where: { userId: userId ?? "" } }, _count: { select: { traces: true } } },
    orderBy: { id: "asc" },
  });
  return projects
    .filter(({ slug }) => !slug.startsWith(DELETED_PREFIX))
    .map(({ slug, name, demo, members, _count }) => {
      const role = members[0]?.role ?? "owner";
      return { slug, name, demo, role, traceCount: can(role, "traces:browse") ? _count.traces : null };
    });
}

async function freeSlug(tx: Tx, name: string): Promise<string> {
  const words = name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const stem = words?.join("-") ?? "project";
  const taken = await tx.project.findMany({ where: { slug: { startsWith: stem } }, select: { slug: true } });
  for (let n = 1; ; n++) {
    const slug = n === 1 ? stem : `${stem}-${n}`;
    if (!taken.some((project) => project.slug === slug)) return slug;
  }
}

/** The caller owns it. What the local operator makes, the administrators own. */
export function insertProject(actor: Actor, fields: { name: string; demo?: boolean }): Promise<Access> {
  return transaction(async (tx) => {
    await takeAdvisoryLock(tx, "projects");
    const owners = actor.kind === "user" ? [actor] : await tx.user.findMany({ where: { isAdmin: true } });
    const project = await tx.project.create({
      data: {
        ...fields,
        slug: await freeSlug(tx, fields.name),
        members: { createMany: { data: owners.map(({ id }) => ({ userId: id, role: "owner" })) } },
        rubrics: { create: { version: 1, body: JSON.stringify(DEFAULT_RUBRIC) } },
      },
    });
    await recordAudit(tx, { actor, project }, "project.created", { name: project.name });
    return { actor, project, role: "owner" };
  });
}

export async function createProject(actor: Actor, input: unknown): Promise<Project> {
  return describeProject(await insertProject(actor, parseInput(createProjectSchema, input)));
}

export async function updateProject(actor: Actor, slug: string, input: unknown): Promise<Project> {
  const access = await requirePermission(actor, slug, "project:manage");
  const change = parseInput(updateProjectSchema, input);
  const project = await transaction(async (tx) => {
    await takeAdvisoryLock(tx, "projects", access.project.id);
    // An import holds this turn while it settles its traces' gold, so none is stored under the old setting after the refresh.
    await takeAdvisoryLock(tx, "judges", access.project.id);
    const before: Record<string, unknown> = await loadProject(tx, access.project.id);
    if ((change.trustReferences ?? before.trustReferences) !== before.trustReferences)
      await markStale(tx, access.project.id);
    // A form sends every field; the log should show only those that changed.
    const changed = Object.entries(change).filter(([key, value]) => before[key] !== value);
    if (changed.length > 0) await recordAudit(tx, access, "project.updated", Object.fromEntries(changed));
    return tx.project.update({ where: { id: access.project.id }, data: change });
  });
  await refreshProject(project.id);
  return describeProject({ ...access, project });
}
