import { MASKABLE_ROLES } from "@/lib/core/contracts/privacy";
import { can } from "@/lib/core/permissions";
import type { Route } from "./route";

/** These hold no text from a trace, and masking would spoil their members' addresses and their settings. */
const WITHOUT_TRACE_TEXT = new Set(
  `getProject listMembers listRubricVersions getRubric getTeam listQueues getMaskRules listRecurringQueues
  createRecurringQueue listNotifications`.split(/\s+/),
);

/** Whether a route's JSON is masked for the roles that a project names. A new route is, unless it is listed here. */
export function isMasked({ id, path, needs }: Route): boolean {
  if (!path.includes("{project}") || needs === "traces:reveal" || WITHOUT_TRACE_TEXT.has(id)) return false;
  return needs === "public" || needs === "signed in" || MASKABLE_ROLES.some((role) => can(role, needs));
}
