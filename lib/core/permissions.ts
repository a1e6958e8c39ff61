import { z } from "zod";

export const ROLES = ["owner", "reviewer", "annotator", "viewer"] as const;
export const roleSchema = z
  .enum(ROLES)
  .meta({ id: "Role", description: "A member's role in a project, which decides what they may do." });
export type Role = z.infer<typeof roleSchema>;

const GRANTS = {
  "project:read": ["owner", "reviewer", "annotator", "viewer"],
  "project:manage": ["owner"],
  "traces:browse": ["owner", "reviewer", "viewer"],
  "traces:export": ["owner", "reviewer", "viewer"],
  "traces:reveal": ["owner", "reviewer"],
  "traces:organize": ["owner", "reviewer"],
  "reports:read": ["owner", "reviewer", "viewer"],
  "data:import": ["owner"],
  "guard:ask": ["owner"],
  "judges:manage": ["owner"],
  "judges:run": ["owner", "reviewer"],
  "queues:manage": ["owner", "reviewer"],
  "rulings:write": ["owner", "reviewer"],
  "releases:write": ["owner", "reviewer"],
  "team:read": ["owner", "reviewer"],
  "members:manage": ["owner"],
  "audit:read": ["owner"],
  "labels:write": ["owner", "reviewer", "annotator"],
} as const satisfies Record<string, readonly Role[]>;

export type Permission = keyof typeof GRANTS;

/** The one check behind both the server's guard and the screens' buttons. */
export function can(role: Role, permission: Permission): boolean {
  const roles: readonly Role[] = GRANTS[permission];
  return roles.includes(role);
}
