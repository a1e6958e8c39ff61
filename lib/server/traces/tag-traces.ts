import { z } from "zod";
import { taggedSchema, tagTracesSchema } from "@/lib/core/contracts/table";
import { transaction } from "@/lib/platform/db";
import { execute, queryRows, sql } from "@/lib/platform/db/sql";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { compileFilter } from "@/lib/server/shared/filters/compile-filter";
import { parseInput } from "@/lib/server/shared/input";

const nameRow = z.object({ name: z.string() });

/** Puts one of the project's own tags on the traces that match a filter, or takes it off. */
export async function tagTraces(actor: Actor, slug: string, input: unknown): Promise<z.infer<typeof taggedSchema>> {
  const access = await requirePermission(actor, slug, "traces:organize");
  const { filter, tag: typed, remove } = parseInput(tagTracesSchema, input);
  // The count tells how many of the traces had the tag.
  const { where } = await compileFilter(access, filter, { countsAnswers: true });
  return transaction(async (tx) => {
    const [known] = await queryRows(
      tx,
      nameRow,
      sql`
        SELECT name FROM "OwnTag" JOIN "Trace" t ON t.key = "traceKey"
        WHERE t."projectId" = ${access.project.id} AND lower(name) = lower(${typed}::text) LIMIT 1`,
    );
    const tag = known?.name ?? typed;
    const chosen = sql`SELECT t.key FROM "Trace" t WHERE ${where} ORDER BY t.key FOR KEY SHARE OF t`;
    const changed = await execute(
      tx,
      remove
        ? sql`DELETE FROM "OwnTag" WHERE lower(name) = lower(${tag}::text) AND "traceKey" IN (${chosen})`
        : sql`INSERT INTO "OwnTag" ("traceKey", name) SELECT key, ${tag} FROM (${chosen}) chosen ON CONFLICT DO NOTHING`,
    );
    if (changed > 0)
      await recordAudit(tx, access, remove ? "traces.untagged" : "traces.tagged", { tag, count: changed });
    return { tag, changed };
  });
}
