import { z } from "zod";
import { exportQuerySchema, type ExportCount } from "@/lib/core/contracts/report";
import { traceFilterSchema } from "@/lib/core/filters/trace-filter";
import { readAhead } from "@/lib/core/read-ahead";
import { rowHasGold, type UnparsedRow } from "@/lib/core/releases/calibration-row";
import { createCalibrationWriter, csvColumnsFor } from "@/lib/formats/exports/calibration-writer";
import { db } from "@/lib/platform/db";
import { queryRow, sql } from "@/lib/platform/db/sql";
import { runTask } from "@/lib/platform/threads/pool";
import { yieldToRequests } from "@/lib/platform/yield-to-requests";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { hasGold } from "@/lib/server/shared/answer-columns";
import type { Download } from "@/lib/server/shared/download";
import { compileFilter } from "@/lib/server/shared/filters/compile-filter";
import { parseInput } from "@/lib/server/shared/input";
import { askingOf } from "@/lib/server/shared/records/asking";
import { inSizedBatches } from "@/lib/server/shared/records/batches";
import { refreshProject } from "@/lib/server/shared/summaries/summary";
import { recordExposure } from "@/lib/server/shared/visibility";
import { loadShownRows } from "./calibration-rows";
import { writeCsvLine } from "./tasks";

const BATCH_SIZE = 200;
const exportCountRow = z.object({ all: z.number(), withGold: z.number() });

export async function countExport(actor: Actor, slug: string, input: unknown): Promise<ExportCount> {
  const access = await requirePermission(actor, slug, "traces:export");
  const { where } = await compileFilter(access, parseInput(traceFilterSchema, input));
  const count = await queryRow(
    db(),
    exportCountRow,
    sql`
      SELECT count(*)::int AS "all", (count(*) FILTER (WHERE ${hasGold(access.project)}))::int AS "withGold" FROM "Trace" t WHERE ${where}`,
  );
  return count;
}

/** The filter's traces in import order, read a batch at a time as the caller takes them. */
export async function exportTraces(actor: Actor, slug: string, input: unknown): Promise<Download> {
  const access = await requirePermission(actor, slug, "traces:export");
  const { format, all, ...filter } = parseInput(exportQuerySchema, input);
  const { where, judges } = await compileFilter(access, filter);
  await refreshProject(access.project.id);
  const columns = csvColumnsFor(askingOf(access.project), judges);
  const writer = createCalibrationWriter(format === "csv" ? "csv" : "jsonl", columns);
  // A line of JSONL takes the steps as they are stored, so only CSV has work for a thread.
  const lineOf = (row: UnparsedRow) =>
    format === "csv" ? runTask(writeCsvLine, { row, columns }, row.steps.length) : writer.writeUnparsed(row);
  await recordAudit(db(), access, "traces.exported", { format, all, filter });

  async function* batches() {
    for await (const keys of inSizedBatches(
      access.project.id,
      BATCH_SIZE,
      all === "true" ? where : sql`${where} AND ${hasGold(access.project)}`,
    )) {
      // Not awaited here, so that the database is at work on the next batch while this one is written.
      const rows = recordExposure(db(), access, keys).then(() => loadShownRows(access, keys, judges));
      rows.catch(() => undefined);
      yield { rows };
    }
  }
  async function* chunks(): AsyncGenerator<string | Uint8Array> {
    if (writer.header) yield writer.header;
    for await (const { rows } of readAhead(batches())) {
      const lines = [];
      for (const row of await rows) {
        await yieldToRequests();
        // Encoded one by one: joined, one wide character would double the size of the whole batch.
        if (all === "true" || rowHasGold(row)) lines.push(Buffer.from(await lineOf(row)));
      }
      yield Buffer.concat(lines);
    }
  }
  return { fileName: `${slug}-calibration.${writer.extension}`, contentType: writer.contentType, chunks: chunks() };
}
