import { z } from "zod";
import { costOf } from "@/lib/core/judging/judge-settings";
import type { Connection, Tokens } from "@/lib/judges/calls/connection";
import { FatalJudgeError } from "@/lib/judges/calls/errors";
import { endpointBudgetSchema } from "@/lib/judges/contracts";
import { db, type Tx } from "@/lib/platform/db";
import { execute, sql } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import type { Endpoint as EndpointRow } from "@/lib/platform/generated/client";

/** How long a change to an endpoint's limits may take to reach the calls under way. */
const KEPT_MS = 1000;

export const CLOSED_TO_PROJECT = "This project may not use that endpoint. An administrator can allow it.";

export const projectsOf = ({ projects }: EndpointRow) =>
  projects === null ? null : parseStored(z.array(z.number()), projects);
export const budgetOf = ({ budget }: EndpointRow) =>
  budget === null ? null : parseStored(endpointBudgetSchema, budget);
export const isOpenTo = (row: EndpointRow, projectId: number) => projectsOf(row)?.includes(projectId) ?? true;

const thisMonth = () => new Date().toISOString().slice(0, 7);

export async function spentThisMonth(client: Tx, endpointId: string): Promise<number> {
  return (await client.endpointSpending.findFirst({ where: { endpointId, month: thisMonth() } }))?.dollars ?? 0;
}

/** Checks each request against the endpoint's projects and budget. What a crashed process had set aside stays spent. */
export function guardLimits(endpointId: string, projectId: number): Connection["reserve"] {
  let read: { at: number; row: Promise<EndpointRow | null> } | undefined;
  return async (most) => {
    if (!read || Date.now() - read.at > KEPT_MS)
      read = { at: Date.now(), row: Promise.resolve(db().endpoint.findUnique({ where: { id: endpointId } })) };
    const row = await read.row;
    if (!row) throw new FatalJudgeError("The endpoint has been removed.");
    if (!isOpenTo(row, projectId)) throw new FatalJudgeError(CLOSED_TO_PROJECT);
    const budget = budgetOf(row);
    if (!budget) return async () => {};

    const priceOf = ({ input, output }: Tokens) => costOf(budget.prices, input, output) ?? 0;
    const [month, held] = [thisMonth(), priceOf(most)];
    const granted = await execute(
      db(),
      sql`
        INSERT INTO "EndpointSpending" AS s ("endpointId", month, dollars)
        SELECT ${endpointId}, ${month}, ${held}::float8 WHERE ${held <= budget.monthly}::boolean
        ON CONFLICT ("endpointId", month) DO UPDATE SET dollars = s.dollars + excluded.dollars
        WHERE s.dollars + excluded.dollars <= ${budget.monthly}::float8`,
    );
    if (granted === 0)
      throw new FatalJudgeError(
        `The next call could exceed this month's budget for the endpoint "${row.name}". An administrator can raise it.`,
      );
    return async (used) => {
      await db().endpointSpending.updateMany({
        where: { endpointId, month },
        data: { dollars: { increment: priceOf(used) - held } },
      });
    };
  };
}
