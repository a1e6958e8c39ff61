import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import {
  guardWaitSchema,
  holdStateSchema,
  type GuardActivity,
  type GuardAnswer,
  type GuardCheck,
  type HoldState,
} from "@/lib/core/contracts/guard";
import { AppError } from "@/lib/core/errors";
import { decisionSchema, gateSchema, noDecisions, type Decision } from "@/lib/core/judging/gate";
import { addDays } from "@/lib/core/periods";
import { db } from "@/lib/platform/db";
import { queryRows, sql, type Sql, type SqlClient } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import { toStorableText, unescapeText } from "@/lib/platform/db/text";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { fullyVisible, recordExposure } from "@/lib/server/shared/visibility";
import { requireAsker, type Asker } from "./tokens";

const POLL_MS = 250;
const LISTED = 20;

const checkRow = z.object({
  id: z.string(),
  run: z.string(),
  tool: z.string(),
  enforced: z.boolean(),
  decision: decisionSchema,
  reasons: z.string(),
  basis: z.string(),
  outcome: holdStateSchema.nullable(),
  answeredBy: z.string().nullable(),
  secondsLeft: z.number().nullable(),
  trace: z.string().nullable(),
  traceKey: z.number().nullable(),
  createdAt: z.date(),
});
export type Check = GuardCheck & { basis: string; traceKey: number | null };

/** A project's checks `g` that meet a condition, newest first. One whose time is up counts as expired at once. */
export async function findChecks(client: SqlClient, projectId: number, where: Sql, limit = 1): Promise<Check[]> {
  const rows = await queryRows(
    client,
    checkRow,
    sql`
      SELECT g.*, t.id AS trace, extract(epoch FROM g."dueAt" - clock_timestamp())::float8 AS "secondsLeft"
      FROM "GuardCheck" g LEFT JOIN "Trace" t ON t.key = g."traceKey"
      WHERE g."projectId" = ${projectId} AND ${where} ORDER BY g."createdAt" DESC LIMIT ${limit}`,
  );
  return rows.map(({ run, tool, reasons, outcome, answeredBy, secondsLeft, createdAt, ...rest }) => ({
    ...rest,
    run: unescapeText(run),
    tool: unescapeText(tool),
    reasons: parseStored(gateSchema.shape.reasons, reasons),
    hold:
      secondsLeft === null
        ? null
        : {
            state: outcome ?? (secondsLeft > 0 ? "waiting" : "expired"),
            secondsLeft: outcome ? 0 : Math.max(0, secondsLeft),
            answeredBy,
          },
    createdAt: createdAt.toISOString(),
  }));
}

const ENDINGS: Record<HoldState, { decision: Decision; reason: string }> = {
  waiting: { decision: "human_review", reason: "The call waits for a reviewer." },
  allowed: { decision: "ship", reason: "A reviewer allowed this call." },
  denied: { decision: "block", reason: "A reviewer denied this call." },
  expired: { decision: "block", reason: "No reviewer answered in time, so the call is denied." },
};

/** What the agent is told. It names no person. */
function toAnswer({ id, enforced, decision, reasons, hold }: Check): GuardAnswer {
  if (!enforced) return { id, decision: "ship", wouldDecide: decision, reasons };
  if (!hold) return { id, decision, reasons };
  const ending = ENDINGS[hold.state];
  return { id, decision: ending.decision, reasons: [ending.reason, ...reasons] };
}

async function requireCheck(projectId: number, id: string): Promise<Check> {
  const [check] = await findChecks(db(), projectId, sql`g.id = ${toStorableText(id)}`);
  if (!check) throw new AppError("not_found", "There is no such check.");
  return check;
}

/** Asks the database until a held call has ended or the wait is over, since any process may take the reviewer's answer. */
export async function awaitAnswer(projectId: number, check: Check, until: number, signal: AbortSignal) {
  while (check.hold?.state === "waiting" && Date.now() < until && !signal.aborted) {
    await sleep(Math.min(POLL_MS, until - Date.now()));
    check = await requireCheck(projectId, check.id);
  }
  return toAnswer(check);
}

export async function askGuardAgain(asker: Asker, slug: string, id: string, input: unknown, signal: AbortSignal) {
  const { project } = await requireAsker(asker, slug);
  const until = Date.now() + parseInput(guardWaitSchema, input).wait * 1000;
  return awaitAnswer(project.id, await requireCheck(project.id, id), until, signal);
}

export async function getGuardActivity(actor: Actor, slug: string): Promise<GuardActivity> {
  const access = await requirePermission(actor, slug, "project:manage");
  const projectId = access.project.id;
  const groups = await db().guardCheck.groupBy({
    by: ["decision"],
    where: { projectId, createdAt: { gt: addDays(new Date(), -7) } },
    _count: true,
  });
  const isShown = sql`g."traceKey" IS NOT NULL AND ${await fullyVisible(db(), access)}`;
  const flagged = await findChecks(db(), projectId, isShown, LISTED);
  await recordExposure(
    db(),
    access,
    flagged.flatMap(({ traceKey }) => traceKey ?? []),
  );
  const counts = noDecisions();
  for (const { decision, _count } of groups) counts[decisionSchema.parse(decision)] = _count;
  return { counts, flagged };
}
