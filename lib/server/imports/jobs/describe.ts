import { stringify } from "csv-stringify/sync";
import { z } from "zod";
import {
  importListQuerySchema,
  RECORD_NOUNS,
  rejectionSchema,
  rejectionsQuerySchema,
  type ImportJob,
  type Rejection,
} from "@/lib/core/contracts/imports";
import { AppError } from "@/lib/core/errors";
import { plural } from "@/lib/core/format";
import { db } from "@/lib/platform/db";
import { queryRows, sql } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import { unescapeText } from "@/lib/platform/db/text";
import type { Import } from "@/lib/platform/generated/client";
import { toTally, type Tally } from "@/lib/server/imports/storing/tally";
import { actorName, actorSchema, type Actor } from "@/lib/server/shared/access/actor";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import type { Download } from "@/lib/server/shared/download";
import { parseInput } from "@/lib/server/shared/input";
import { toId } from "@/lib/server/shared/records/ids";

const LISTED_JOBS = 1000;
const SHOWN_REJECTIONS = 20;
const BATCH_SIZE = 1000;

const toRejection = ({ body }: { body: string }) => parseStored(rejectionSchema, body);

/** What the options of every kind of job say, and those of a verdict import besides. */
const optionsSchema = z.object({
  file: z.string(),
  dataset: z.string().optional(),
  judge: z.string().optional(),
  version: z.string().optional(),
  earlierVersion: z.string().optional(),
});

export const optionsOf = (job: Import) => parseStored(optionsSchema, job.options);

export async function requireImport({ project }: Access, id: string | number): Promise<Import> {
  const job = await db().import.findFirst({ where: { id: toId(id), projectId: project.id } });
  if (!job) throw new AppError("not_found", "There is no such import.");
  return job;
}

const rejectionRow = z.object({ id: z.number(), body: z.string() });

export async function describeImports(jobs: Import[], rejections = SHOWN_REJECTIONS): Promise<(ImportJob & Tally)[]> {
  const first = await queryRows(
    db(),
    rejectionRow,
    sql`
      SELECT i.id, r.body FROM unnest(${jobs.map(({ id }) => id)}::int[]) i(id),
        LATERAL (SELECT id, body FROM "Rejection" WHERE "importId" = i.id ORDER BY id LIMIT ${rejections}) r
      ORDER BY r.id`,
  );
  return jobs.map((job) => {
    const { file, dataset = null, judge, version } = optionsOf(job);
    const tally = toTally(job.tally);
    return {
      ...tally,
      id: job.id,
      kind: job.kind,
      judge: judge && version ? { name: judge, version } : null,
      file,
      dataset,
      by: actorName(parseStored(actorSchema, job.actor)),
      state: job.state,
      error: job.error === null ? null : unescapeText(job.error),
      rejected: first.filter(({ id }) => id === job.id).map(toRejection),
      bytesRead: job.state === "done" ? job.bytesTotal : tally.bytesRead,
      bytesTotal: job.bytesTotal,
      createdAt: job.createdAt.toISOString(),
      endedAt: job.endedAt?.toISOString() ?? null,
    };
  });
}

export async function describeImport(
  access: Access,
  id: string | number,
  rejections?: number,
): Promise<ImportJob & Tally> {
  const [job] = await describeImports([await requireImport(access, id)], rejections);
  if (!job) throw new Error(`Import ${id} was not described.`);
  return job;
}

/** For a caller that waited for a job: it throws unless the job came to its end. */
export async function requireDone(access: Access, id: number, rejections: number): Promise<ImportJob & Tally> {
  const job = await describeImport(access, id, rejections);
  const sofar = `It stored ${plural(job.imported, RECORD_NOUNS[job.kind])} of ${job.file}.`;
  if (job.state === "failed") throw new AppError("internal", `${job.error} ${sofar}`);
  if (job.state === "running")
    throw new AppError("unavailable", `The import was interrupted, and goes on when the server is back. ${sofar}`);
  if (job.state === "cancelled") throw new AppError("conflict", `The import was cancelled. ${sofar}`);
  return job;
}

export async function getImport(actor: Actor, slug: string, id: string): Promise<ImportJob> {
  return describeImport(await requirePermission(actor, slug, "data:import"), id);
}

export async function listImports(actor: Actor, slug: string, input: unknown = {}): Promise<ImportJob[]> {
  const { project } = await requirePermission(actor, slug, "data:import");
  const { kind } = parseInput(importListQuerySchema, input);
  return describeImports(
    await db().import.findMany({ where: { projectId: project.id, kind }, orderBy: { id: "desc" }, take: LISTED_JOBS }),
  );
}

export async function downloadRejections(actor: Actor, slug: string, id: string, input: unknown): Promise<Download> {
  const job = await requireImport(await requirePermission(actor, slug, "data:import"), id);
  const { format } = parseInput(rejectionsQuerySchema, input);
  const write = (rejection: Rejection) =>
    format === "csv"
      ? stringify([[rejection.file, rejection.record, rejection.reason]], {
          escape_formulas: true,
          quoted_string: true,
        })
      : `${JSON.stringify(rejection)}\n`;

  async function* chunks(): AsyncGenerator<string> {
    if (format === "csv") yield "\ufefffile,record,reason\n";
    for (let after: number | undefined = 0; after !== undefined;) {
      const rows: { id: number; body: string }[] = await db().rejection.findMany({
        where: { importId: job.id, id: { gt: after } },
        orderBy: { id: "asc" },
        take: BATCH_SIZE,
      });
      yield rows.map(toRejection).map(write).join("");
      after = rows.at(-1)?.id;
    }
  }
  const contentType = format === "csv" ? "text/csv; charset=utf-8" : "application/x-ndjson";
  return { fileName: `${slug}-import-${job.id}-rejected.${format}`, contentType, chunks: chunks() };
}
