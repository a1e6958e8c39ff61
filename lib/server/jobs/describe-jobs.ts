import { z } from "zod";
import { jobListQuerySchema, jobProgressSchema, type Job } from "@/lib/core/contracts/jobs";
import { AppError } from "@/lib/core/errors";
import { can } from "@/lib/core/permissions";
import { db } from "@/lib/platform/db";
import { queryRows, sql, type Sql } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import { unescapeText } from "@/lib/platform/db/text";
import { IS_UNATTENDED, TOO_MANY_ATTEMPTS } from "@/lib/platform/jobs/leases";
import { jobRow } from "@/lib/platform/jobs/records";
import { actorName, type Actor } from "@/lib/server/shared/access/actor";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { actorOf } from "@/lib/server/shared/jobs";
import { toId } from "@/lib/server/shared/records/ids";
import { kindOf, KINDS } from "./kinds";

const PRIVATE_ERROR = "The job failed. Only the person who started it is shown why.";

const listedRow = jobRow.extend({ waiting: z.boolean() });

const isSame = (one: Actor, other: Actor) =>
  one.kind === "user" && other.kind === "user" ? one.id === other.id : one.kind === other.kind;

function toJob({ actor, project, role }: Access, row: z.infer<typeof listedRow>): Job {
  const { id, state, waiting } = row;
  const kind = kindOf(row);
  const { title, page } = kind.describe(row);
  const starter = actorOf(row);
  const mine = starter !== null && isSame(starter, actor);
  const error = row.error && unescapeText(row.error);
  const mayChange = can(role, kind.permission);
  return {
    ...{ id, title, state, waiting, mine },
    kind: kind.name,
    progress: state === "running" && row.progress ? parseStored(jobProgressSchema, row.progress) : null,
    error: error && kind.hasPrivateErrors && !mine && error !== TOO_MANY_ATTEMPTS ? PRIVATE_ERROR : error,
    by: starter && actorName(starter),
    canCancel: mayChange && state === "running",
    canResume: mayChange && (state === "cancelled" || state === "failed"),
    link: page && `/p/${project.slug}/${page}`,
    createdAt: row.createdAt.toISOString(),
    endedAt: row.endedAt?.toISOString() ?? null,
  };
}

/** The jobs `j` that meet `where`, of the kinds that the caller may see. */
async function describeJobs(access: Access, where: Sql, limit: number): Promise<Job[]> {
  const kinds = KINDS.filter((kind) => can(access.role, kind.readPermission ?? kind.permission));
  const rows = await queryRows(
    db(),
    listedRow,
    sql`
    SELECT j.*, (j.state = 'running' AND ${IS_UNATTENDED}) AS waiting FROM "Job" j
    WHERE j."projectId" = ${access.project.id} AND j.kind = ANY(${kinds.map(({ name }) => name)}::text[]) AND ${where}
    ORDER BY j."endedAt" DESC NULLS FIRST, j.id DESC LIMIT ${limit}`,
  );
  return rows.map((row) => toJob(access, row));
}

export async function requireJob(access: Access, id: string): Promise<Job> {
  const [job] = await describeJobs(access, sql`j.id = ${toId(id)}`, 1);
  if (!job) throw new AppError("not_found", "There is no such job.");
  return job;
}

export async function getJob(actor: Actor, slug: string, id: string): Promise<Job> {
  return requireJob(await requirePermission(actor, slug, "reports:read"), id);
}

export async function listJobs(actor: Actor, slug: string, input: unknown): Promise<Job[]> {
  const access = await requirePermission(actor, slug, "reports:read");
  const { state, kind, limit } = parseInput(jobListQuerySchema, input);
  const where = sql`${state ? sql`j.state = ${state}::"JobState"` : sql`true`} AND ${kind ? sql`j.kind = ${kind}` : sql`true`}`;
  return describeJobs(access, where, limit);
}
