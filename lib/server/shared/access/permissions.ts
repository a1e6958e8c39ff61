import { AppError } from "@/lib/core/errors";
import { can, roleSchema, type Permission, type Role } from "@/lib/core/permissions";
import { db, type Tx } from "@/lib/platform/db";
import { projectRow } from "@/lib/platform/db/rows";
import { queryRows, sql } from "@/lib/platform/db/sql";
import { toStorableText } from "@/lib/platform/db/text";
import type { Project } from "@/lib/platform/generated/client";
import type { Actor, UserActor } from "./actor";

/** Proof that a caller's role in a project was checked. Every query below a use case takes its project from here. */
export type Access = { actor: Actor; project: Project; role: Role };

/** Matches the members who have access: deactivated neither in the project nor on the instance. */
export const ACTIVE_MEMBER = { deactivatedAt: null, user: { deactivatedAt: null } } as const;

const membershipRow = projectRow.extend({ role: roleSchema });

export async function findAccess(client: Tx, actor: Actor, slug: string): Promise<Access | null> {
  if (actor.kind === "operator") {
    const project = await client.project.findUnique({ where: { slug } });
    return project && { actor, project, role: "owner" };
  }
  const [row] = await queryRows(
    client,
    membershipRow,
    sql`
      SELECT p.*, m.role::text FROM "Project" p JOIN "Member" m ON m."projectId" = p.id JOIN "User" u ON u.id = m."userId"
      WHERE p.slug = ${slug} AND u.id = ${actor.id} AND m."deactivatedAt" IS NULL AND u."deactivatedAt" IS NULL`,
  );
  if (!row) return null;
  const { role, ...project } = row;
  return { actor, project, role };
}

/** Each request makes its own actor, so this holds what that request's use case was granted. */
const granted = new WeakMap<Actor, Access>();

/** The access under which a request has done its work, without asking the database again. */
export async function accessOfRequest(actor: UserActor, slug: string): Promise<Access | null> {
  const access = granted.get(actor);
  return access?.project.slug === slug ? access : findAccess(db(), actor, toStorableText(slug));
}

/** An outsider is told that the project does not exist, so that its name stays private. */
export async function requirePermission(
  actor: Actor,
  slug: string,
  permission: Permission,
  client: Tx = db(),
): Promise<Access> {
  const access = await findAccess(client, actor, toStorableText(slug));
  if (!access) throw new AppError("not_found", `There is no project "${slug}".`);
  if (!can(access.role, permission)) {
    throw new AppError("forbidden", `Your role in this project (${access.role}) lacks the permission ${permission}.`);
  }
  granted.set(actor, access);
  return access;
}

/** For what concerns the whole instance. */
export function requireAdministrator(actor: Actor): void {
  if (actor.kind === "user" && !actor.isAdmin) throw new AppError("forbidden", "This is for administrators only.");
}
