import { sql, type Sql } from "@/lib/platform/db/sql";
import type { Project } from "@/lib/platform/generated/client";

/** The task that the trace `t` is a run of. Null where the project names no field for it, or the trace lacks that field. */
export const taskColumn = ({ taskField }: Pick<Project, "taskField">): Sql =>
  taskField === null ? sql`NULL::text` : sql`(t.facets -> ${taskField}::text ->> 0)`;
