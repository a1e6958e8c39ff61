import { retentionRuleSchema } from "@/lib/core/contracts/deletion";
import { RowGone } from "@/lib/platform/db/races";
import { projectRow } from "@/lib/platform/db/rows";
import { queryRows, sql, type SqlClient } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import type { Project } from "@/lib/platform/generated/client";

/** The project as it is now. The copy in an `Access` is as old as the request or the job. */
export async function loadProject(client: SqlClient, id: number): Promise<Project> {
  const [project] = await queryRows(client, projectRow, sql`SELECT * FROM "Project" WHERE id = ${id}`);
  if (!project) throw new RowGone("project");
  return project;
}

/** Begins the slug of a project whose rows have yet to be removed. No name gives such a slug. */
export const DELETED_PREFIX = "deleted_";

export const retentionOf = ({ retention }: Project) =>
  retention === null ? null : parseStored(retentionRuleSchema, retention);
