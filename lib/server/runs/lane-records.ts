import { z } from "zod";
import { db, transaction } from "@/lib/platform/db";
import { execute, queryRows, sql } from "@/lib/platform/db/sql";
import type { Lease } from "@/lib/platform/jobs/kind";
import { holdLane } from "@/lib/platform/jobs/leases";
import { PROBE, type Done, type Task } from "./tasks";

export type LaneId = { runId: number; lane: number };
export type HeldLane = LaneId & Lease;

/** Frees what the lane has set aside, as an attempt begins and as it ends. */
export function clearReserve(held: HeldLane): Promise<void> {
  return transaction(async (tx) => {
    if (await holdLane(tx, held))
      await execute(tx, sql`UPDATE "Run" SET reserved[${held.lane + 1}::int] = 0 WHERE id = ${held.runId}`);
  });
}

/** Sets money aside for one call. `wait`: there is none now, but the calls in flight may leave some. */
export async function reserve({ runId, lane }: LaneId, amount: number): Promise<"granted" | "wait" | "refused"> {
  const granted = await execute(
    db(),
    sql`
      UPDATE "Run" SET reserved[${lane + 1}::int] = reserved[${lane + 1}::int] + ${amount}::float8
      WHERE id = ${runId} AND (cap IS NULL OR spent + (SELECT sum(part) FROM unnest(reserved) part) + ${amount}::float8 <= cap)`,
  );
  if (granted > 0) return "granted";
  const { spent, cap } = await db().run.findUniqueOrThrow({ where: { id: runId } });
  return cap === null || spent + amount <= cap ? "wait" : "refused";
}

const countsRow = z.object({ state: z.string(), done: z.number(), total: z.number() });

/** Stores results with their count and cost, all or nothing. Returns the run's counts, or null if the lane must stop. */
export function record(held: HeldLane, task: Task, done: Done[], released: number) {
  const { runId, lane } = held;
  return transaction(async (tx) => {
    const mine = await holdLane(tx, held, true);
    // Paid for, so stored even if the lane has been lost; but an item is counted once, whoever finishes it.
    const stored = await task.store(
      tx,
      done.filter(({ key }) => key !== PROBE),
    );
    const probes = done.flatMap(({ key, result }) => (key === PROBE ? result : []));
    const spent = [...stored, ...probes].reduce((total, { usage }) => total + (usage?.cost ?? 0), 0);
    const [run] = await queryRows(
      tx,
      countsRow,
      sql`
        WITH ended AS (
          UPDATE "RunItem" i SET outcome = d.status::"VerdictStatus"
          FROM unnest(${done.map(({ key }) => key)}::int[], ${done.map(({ result }) => result.status)}::text[]) d(key, status)
          WHERE i."runId" = ${runId} AND i.lane = ${lane} AND i."traceKey" = d.key AND i.outcome IS NULL RETURNING d.status)
        UPDATE "Run" SET spent = spent + ${spent}::float8,
          reserved[${lane + 1}::int] = GREATEST(0, reserved[${lane + 1}::int] - ${mine ? released : 0}::float8),
          valid = valid + (SELECT count(*) FROM ended WHERE status = 'valid'),
          invalid = invalid + (SELECT count(*) FROM ended WHERE status = 'invalid'),
          failed = failed + (SELECT count(*) FROM ended WHERE status = 'failed')
        WHERE id = ${runId} RETURNING state::text, valid + invalid + failed AS done, total`,
    );
    return mine && run?.state === "running" ? run : null;
  });
}

/** For items that another run has dealt with meanwhile. */
export function dropItems({ runId, lane }: LaneId, keys: number[]): Promise<void> {
  return transaction(async (tx) => {
    const { count } = await tx.runItem.deleteMany({ where: { runId, lane, traceKey: { in: keys }, outcome: null } });
    await tx.run.update({ where: { id: runId }, data: { total: { decrement: count }, skipped: { increment: count } } });
  });
}
