import { z } from "zod";
import { tableQuerySchema } from "@/lib/core/contracts/tidy-tables";
import { ownQuestions } from "@/lib/core/questions/asked";
import { parseSteps } from "@/lib/core/releases/calibration-row";
import { writeParquet } from "@/lib/formats/exports/releases/parquet";
import { tidyTables, writeCsv, type TidyNames, type TidyRow } from "@/lib/formats/exports/releases/tidy-tables";
import { db } from "@/lib/platform/db";
import { queryRows, sql, type Sql } from "@/lib/platform/db/sql";
import { unescapeText } from "@/lib/platform/db/text";
import { yieldToRequests } from "@/lib/platform/yield-to-requests";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import type { Download } from "@/lib/server/shared/download";
import { compileFilter, type CompiledFilter } from "@/lib/server/shared/filters/compile-filter";
import { parseInput } from "@/lib/server/shared/input";
import { maskData } from "@/lib/server/shared/masking/mask-data";
import { maskingFor } from "@/lib/server/shared/masking/settings";
import { askingOf } from "@/lib/server/shared/records/asking";
import { inSizedBatches } from "@/lib/server/shared/records/batches";
import { toFacets } from "@/lib/server/shared/records/facets";
import { loadOwnTags } from "@/lib/server/shared/records/own-tags";
import { refreshProject } from "@/lib/server/shared/summaries/summary";
import { recordExposure } from "@/lib/server/shared/visibility";
import { loadShownRows } from "./calibration-rows";

const BATCH_SIZE = 200;
/** For metadata keys, and again for scores. The commonest get a column. */
const MOST_COLUMNS = 200;

const nameRow = z.object({ name: z.string(), isNumber: z.boolean() });

async function findColumns(access: Access, where: Sql): Promise<Omit<TidyNames, "questions">> {
  const commonest = (select: Sql) =>
    queryRows(
      db(),
      nameRow,
      sql`SELECT * FROM (${select} WHERE ${where} GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT ${MOST_COLUMNS}) found ORDER BY 1`,
    );
  const keys = await commonest(sql`SELECT name, false AS "isNumber" FROM "Trace" t, jsonb_object_keys(t.facets) name`);
  const scores = await commonest(
    sql`SELECT name, bool_and(value ~ '^(-?[0-9]|true|false|null)') AS "isNumber" FROM "Trace" t JOIN "Score" ON "traceKey" = t.key`,
  );
  const { names } = await maskData(maskingFor(access), access.project.id, { names: keys.map(({ name }) => name) });
  return {
    // A key can be a sensitive value too.
    metadata: names.filter((name, at) => name === keys[at]?.name),
    scores: scores.map(({ name, isNumber }) => ({ name: unescapeText(name), isNumber })),
  };
}

async function* loadTidyRows(access: Access, { where, judges }: CompiledFilter): AsyncGenerator<TidyRow> {
  const projectId = access.project.id;
  for await (const keys of inSizedBatches(projectId, BATCH_SIZE, where)) {
    await recordExposure(db(), access, keys);
    const traces = await db().trace.findMany({
      where: { key: { in: keys } },
      select: { key: true, id: true, createdAt: true, endUser: true, conversation: true },
    });
    const tagsOf = await loadOwnTags(db(), keys);
    const facts = traces.map(({ key, id, createdAt, endUser: user, conversation }) => ({
      id,
      importedAt: createdAt.toISOString(),
      user,
      conversation,
      tags: tagsOf(key),
    }));
    const factsOf = new Map((await maskData(maskingFor(access), projectId, facts)).map((own) => [own.id, own]));
    for (const row of await loadShownRows(access, keys, judges)) {
      await yieldToRequests();
      const own = factsOf.get(row.id);
      if (own) yield { ...parseSteps(row), ...own, facets: toFacets(row.metadata) };
    }
  }
}

/** One tidy table of the filter's traces, with or without gold. */
export async function exportTable(actor: Actor, slug: string, input: unknown): Promise<Download> {
  const access = await requirePermission(actor, slug, "traces:export");
  const { table: name, format, ...filter } = parseInput(tableQuerySchema, input);
  const compiled = await compileFilter(access, filter);
  await refreshProject(access.project.id);
  const columns = name === "traces" ? await findColumns(access, compiled.where) : { metadata: [], scores: [] };
  const table = tidyTables({ ...columns, questions: ownQuestions(askingOf(access.project)) })[name];
  await recordAudit(db(), access, "table.exported", { table: name, format, filter });
  const rows = loadTidyRows(access, compiled);
  const fileName = `${slug}-${name}.${format}`;
  return format === "csv"
    ? { fileName, contentType: "text/csv; charset=utf-8", chunks: writeCsv(table, rows) }
    : {
        fileName,
        contentType: "application/vnd.apache.parquet",
        chunks: writeParquet(table, rows, { evenIfEmpty: true }),
      };
}
