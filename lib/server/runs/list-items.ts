import { z } from "zod";
import { startRunSchema } from "@/lib/core/contracts/judges";
import { roleSchema } from "@/lib/core/permissions";
import { db, sqlTransaction, takeAdvisoryLock } from "@/lib/platform/db";
import { execute, sql, type SqlClient } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import { actorSchema } from "@/lib/server/shared/access/actor";
import { parseInput } from "@/lib/server/shared/input";
import { planRun, type Plan } from "./plan-run";

/** From this size, listing a run's traces would keep its caller waiting, so its job does that. */
export const LARGE_RUN = 5000;

/** What the job of a large run needs to choose the same traces. */
export const unlistedSchema = z.object({
  actor: actorSchema,
  role: roleSchema,
  input: z.unknown(),
  throughKey: z.number(),
});
export type Unlisted = z.infer<typeof unlistedSchema>;

/** Deals the plan's traces out to the lanes, and gives how many there were. */
export async function insertItems(
  tx: SqlClient,
  runId: number,
  lanes: number,
  { select, count }: Plan,
): Promise<number> {
  const total = await execute(
    tx,
    sql`
      INSERT INTO "RunItem" ("runId", "traceKey", lane)
      SELECT ${runId}, key, row_number() OVER () % ${lanes || 1}::int FROM (${select(count)}) chosen ORDER BY key`,
  );
  // A planner that takes the run for a small one reads all its items each time that a few are ticked off.
  if (total >= LARGE_RUN) await execute(tx, sql`ANALYZE "RunItem"`);
  return total;
}

/** The first lane to come lists a large run's items, while the others wait. The judge is the version that it began with. */
export async function listItems(runId: number): Promise<void> {
  const run = await db().run.findUniqueOrThrow({
    where: { id: runId },
    include: { judge: { include: { project: true } } },
  });
  if (run.unlisted === null) return;
  const { actor, role, input, throughKey } = parseStored(unlistedSchema, run.unlisted);
  const { name, version, project } = run.judge;
  const wanted = { ...parseInput(startRunSchema, input), judge: `${name}@${version}` };
  const plan = await planRun({ actor, role, project }, wanted, throughKey);
  await sqlTransaction(async (tx) => {
    await takeAdvisoryLock(tx, "run items", runId);
    if ((await execute(tx, sql`SELECT FROM "Run" WHERE id = ${runId} AND unlisted IS NOT NULL`)) === 0) return;
    const total = await insertItems(tx, runId, run.reserved.length, {
      ...plan,
      count: Math.min(plan.count, run.total),
    });
    await execute(tx, sql`UPDATE "Run" SET unlisted = NULL, total = ${total} WHERE id = ${runId}`);
  });
}
