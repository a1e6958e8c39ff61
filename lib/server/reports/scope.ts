import { z } from "zod";
import { AppError } from "@/lib/core/errors";
import { traceFilterSchema, type TraceFilter } from "@/lib/core/filters/trace-filter";
import { plural } from "@/lib/core/format";
import { hasFindings } from "@/lib/core/questions/question";
import type { Standard } from "@/lib/core/questions/standard";
import { db } from "@/lib/platform/db";
import { queryRow, sql, type Sql } from "@/lib/platform/db/sql";
import { unescapeText } from "@/lib/platform/db/text";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { summaryColumn } from "@/lib/server/shared/answer-columns";
import { compileFilter, type CompiledFilter } from "@/lib/server/shared/filters/compile-filter";
import { IS_PAIR } from "@/lib/server/shared/filters/trait-terms";
import { parseInput } from "@/lib/server/shared/input";
import { answering } from "@/lib/server/shared/judges/versions";
import { taskColumn } from "@/lib/server/shared/records/task-column";
import { recordExposure } from "@/lib/server/shared/visibility";

export const LISTED = 50;

/** The traces `t` that a report is about. `measured` is the flag that judges are held against, and `judges` answer its question. */
export type Scope = CompiledFilter & { access: Access; standard: Standard; measured: Sql; task: Sql };

const outsidersRow = z.object({ pairs: z.boolean(), partial: z.boolean() });

/** Paired versions and partial traces are no runs of the agent. Most projects have none, and then no trace is asked. */
async function withoutOutsiders(projectId: number): Promise<Partial<TraceFilter>> {
  const { pairs, partial } = await queryRow(
    db(),
    outsidersRow,
    sql`
      SELECT (SELECT count(*) > 0 FROM "Trace" t WHERE t."projectId" = ${projectId} AND ${IS_PAIR}) AS pairs,
        EXISTS (SELECT FROM "Trace" WHERE "projectId" = ${projectId} AND partial) AS partial`,
  );
  return { pair: pairs ? "none" : undefined, partial: partial ? "false" : undefined };
}

export async function scopeOf(
  access: Access,
  { standard, question, dataset }: { standard: Standard; question?: string; dataset?: string },
  more: Partial<TraceFilter> = {},
): Promise<Scope> {
  const compiled = await compileFilter(
    access,
    traceFilterSchema.parse({ ...more, standard, question, dataset, ...(await withoutOutsiders(access.project.id)) }),
    {
      countsAnswers: true,
    },
  );
  const { subject } = compiled;
  return {
    ...compiled,
    access,
    standard: typeof subject === "string" ? subject : standard,
    judges: answering(compiled.judges, subject),
    measured: summaryColumn("measured", subject),
    task: taskColumn(access.project),
  };
}

export const warnOfHidden = (hidden: number) =>
  hidden > 0 && `These figures leave out the ${plural(hidden, "trace")} that you are labelling in a queue.`;

export function requireFindings({ subject }: Scope): void {
  if (typeof subject !== "string" && !hasFindings(subject))
    throw new AppError(
      "invalid",
      `The question "${subject.key}" has no flagged option, so it has no findings to count.`,
    );
}

/** Makes one part of the report a use case. Most parts count findings, so they need a question that has some. */
export function reportPart<Query extends { standard: Standard; dataset?: string }, Result>(
  schema: z.ZodType<Query>,
  measure: (scope: Scope, query: Query) => Promise<Result>,
  { needsFindings = true } = {},
) {
  return async (actor: Actor, slug: string, input: unknown): Promise<Result> => {
    const access = await requirePermission(actor, slug, "reports:read");
    const query = parseInput(schema, input);
    const scope = await scopeOf(access, query);
    if (needsFindings) requireFindings(scope);
    return measure(scope, query);
  };
}

/** A report that lists a trace reveals its answers, so record that this user has seen them. */
export async function listed<Row extends { key: number; title: string }>(
  { access }: Scope,
  rows: Row[],
): Promise<Row[]> {
  await recordExposure(db(), access, [...new Set(rows.map(({ key }) => key))]);
  return rows.map((row) => ({ ...row, title: unescapeText(row.title) }));
}
