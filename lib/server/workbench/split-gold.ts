import { createReleaseSchema } from "@/lib/core/contracts/releases";
import { manifestSchema } from "@/lib/core/releases/release";
import { db, takeAdvisoryLock, transaction, type Tx } from "@/lib/platform/db";
import { execute, sql } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import { planSplits } from "@/lib/server/releases/plan";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { hasGold } from "@/lib/server/shared/answer-columns";
import { inSplit } from "@/lib/server/shared/filters/trait-terms";
import { countTraces } from "@/lib/server/shared/records/batches";
import { readWhileFresh } from "@/lib/server/shared/summaries/summary";

/** Gives a split for good to the gold that has none, as the project's next release would. */
export async function splitGold(actor: Actor, slug: string): Promise<{ added: number }> {
  const access = await requirePermission(actor, slug, "judges:manage");
  const { project } = access;
  const projectId = project.id;
  if ((await countTraces(projectId, sql`${hasGold(project)} AND ${inSplit("none")}`)) === 0) return { added: 0 };
  const last = await db().release.findFirst({ where: { projectId, version: { not: null } }, orderBy: { id: "desc" } });
  const earlier = last?.manifest ? parseStored(manifestSchema, last.manifest).splits : null;
  // A release for training alone has no test split to follow, and one for testing alone has no other.
  const { seed, shares } =
    earlier && earlier.shares.test > 0 && earlier.shares.test < 1
      ? earlier
      : createReleaseSchema.pick({ seed: true, shares: true }).parse({});

  const countSplit = (client: Tx) => client.traceSplit.count({ where: { trace: { projectId } } });
  const before = await countSplit(db());
  const { places } = await readWhileFresh(projectId, () => planSplits(project, hasGold(project), seed, shares));
  return transaction(async (tx) => {
    await takeAdvisoryLock(tx, "imports", projectId);
    // Someone else has split gold meanwhile, and these places may not keep related traces with theirs.
    if ((await countSplit(tx)) !== before) return { added: 0 };
    const added = await execute(
      tx,
      sql`
        INSERT INTO "TraceSplit" ("traceKey", split)
        SELECT key, p.split FROM unnest(${[...places.keys()]}::int[], ${[...places.values()].map(({ split }) => split)}::text[]) p(key, split)
        JOIN "Trace" USING (key) ON CONFLICT DO NOTHING`,
    );
    await recordAudit(tx, access, "gold.split", { count: added });
    return { added };
  });
}
