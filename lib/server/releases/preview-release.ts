import { z } from "zod";
import { previewReleaseSchema, type ReleasePreview } from "@/lib/core/contracts/releases";
import { db } from "@/lib/platform/db";
import { queryRow, sql } from "@/lib/platform/db/sql";
import { mapInParallel, runTask } from "@/lib/platform/threads/pool";
import { loadCalibrationRows } from "@/lib/server/exports/calibration-rows";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { hasGold } from "@/lib/server/shared/answer-columns";
import { compileFilter } from "@/lib/server/shared/filters/compile-filter";
import { parseInput } from "@/lib/server/shared/input";
import { maskingFor } from "@/lib/server/shared/masking/settings";
import { inSizedBatches } from "@/lib/server/shared/records/batches";
import { chooseKinds, startMasking } from "./masking";
import { EXAMPLES, previewRow, sizeOfRow } from "./tasks";

const SEARCHED = 1000;

const previewCountsRow = z.object({ rows: z.number(), withoutGold: z.number(), alreadySplit: z.number() });

export async function previewRelease(actor: Actor, slug: string, input: unknown): Promise<ReleasePreview> {
  const access = await requirePermission(actor, slug, "releases:write");
  const { filter, ...wanted } = parseInput(previewReleaseSchema, input);
  const mask = await chooseKinds(access, wanted.mask);
  const { where, judges } = await compileFilter(access, filter);
  const counts = await queryRow(
    db(),
    previewCountsRow,
    sql`
      SELECT (count(*) FILTER (WHERE ${hasGold(access.project)}))::int AS rows, (count(*) FILTER (WHERE NOT ${hasGold(access.project)}))::int AS "withoutGold",
        (count(s.split) FILTER (WHERE ${hasGold(access.project)}))::int AS "alreadySplit"
      FROM "Trace" t LEFT JOIN "TraceSplit" s ON s."traceKey" = t.key WHERE ${where}`,
  );

  const masks: ReleasePreview["masks"] = mask.map((kind) => ({ kind, count: 0, examples: [] }));
  const masking = startMasking(access, mask);
  let [searched, unmaskedNames] = [0, 0];
  for await (const keys of mask.length > 0
    ? inSizedBatches(access.project.id, 100, sql`${where} AND ${hasGold(access.project)}`)
    : []) {
    const rows = await loadCalibrationRows(access, keys, judges);
    const previews = await mapInParallel(rows, async (row) => ({
      id: row.id,
      ...(await runTask(previewRow, { row, masking }, sizeOfRow(row))),
    }));
    for (const { id, found, isInName } of previews) {
      if (isInName) unmaskedNames++;
      for (const entry of masks) {
        const { count = 0, examples: all = [] } = found.get(entry.kind) ?? {};
        const examples = maskingFor(access) ? [] : all;
        const fresh = examples.filter((example) => !entry.examples.some(({ value }) => value === example.value));
        entry.count += count;
        entry.examples.push(...fresh.slice(0, EXAMPLES - entry.examples.length).map((example) => ({ ...example, id })));
      }
    }
    if ((searched += keys.length) >= SEARCHED) break;
  }
  return { ...counts, searched, unmaskedNames, masks };
}
