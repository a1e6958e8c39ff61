import { z } from "zod";
import { queuePolicySchema, type QueuePolicy } from "@/lib/core/contracts/queues";
import { AppError } from "@/lib/core/errors";
import { traceFilterSchema, type TraceFilter } from "@/lib/core/filters/trace-filter";
import { db, type Tx } from "@/lib/platform/db";
import { queueRow } from "@/lib/platform/db/rows";
import { queryRows, sql } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import type { Queue as QueueRow } from "@/lib/platform/generated/client";
import type { Access } from "@/lib/server/shared/access/permissions";
import { toId } from "./ids";

const strataSchema = z.array(z.string());

export type StoredQueue = Omit<QueueRow, "filter" | "policy" | "strata"> & {
  filter: TraceFilter;
  policy: QueuePolicy;
  /** Their names. */
  strata: string[];
};

export function toQueue(row: QueueRow): StoredQueue {
  return {
    ...row,
    filter: parseStored(traceFilterSchema, row.filter),
    policy: parseStored(queuePolicySchema, row.policy),
    strata: parseStored(strataSchema, row.strata),
  };
}

export function takesPart({ actor }: Access, { policy }: StoredQueue): boolean {
  return actor.kind === "user" && (policy.participants?.includes(actor.id) ?? true);
}

export async function requireQueue({ project }: Access, id: string | number, client: Tx = db()): Promise<StoredQueue> {
  const [row] = await queryRows(
    client,
    queueRow,
    sql`SELECT * FROM "Queue" WHERE id = ${toId(id)} AND "projectId" = ${project.id}`,
  );
  if (!row) throw new AppError("not_found", "There is no such queue.");
  return toQueue(row);
}

export const isInQueue = (queueId: number) =>
  sql`EXISTS (SELECT FROM "QueueItem" WHERE "queueId" = ${queueId} AND "traceKey" = t.key)`;
