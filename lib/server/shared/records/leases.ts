import { DRAFT_LEASE_HOURS, LEASE_MINUTES } from "@/lib/core/contracts/queues";
import { sql, type Sql } from "@/lib/platform/db/sql";

export const newLease = () => new Date(Date.now() + LEASE_MINUTES * 60_000);

export const draftLease = () => new Date(Date.now() + DRAFT_LEASE_HOURS * 3_600_000);

/** A lease that has run out on every process's clock. */
export const LAPSED = new Date(0);

/**
 * Refers to the assignment `a`. It does not use `now()`, which is the time when the transaction began, before any wait
 * for a lock.
 */
export const IS_HELD = sql`(a.state = 'held' AND a."leaseUntil" > statement_timestamp())`;

/** How many people hold the trace `t` for a label that counts, on all the questions in an array. */
export const holdersFor = (questions: Sql) =>
  sql`(SELECT count(*) FROM "Assignment" a WHERE a."traceKey" = t.key AND a.trial IS NULL AND ${IS_HELD} AND a.questions @> ${questions})`;
