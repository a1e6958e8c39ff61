import { z } from "zod";
import { diffQuerySchema, type ReleaseDiff } from "@/lib/core/contracts/releases";
import { ownGold } from "@/lib/core/releases/calibration-row";
import { db } from "@/lib/platform/db";
import { queryRows, sql } from "@/lib/platform/db/sql";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { loadRulings } from "@/lib/server/shared/records/rulings";
import { recordExposure } from "@/lib/server/shared/visibility";
import { openRelease } from "./read-release";
import { linesOf, outlineOf } from "./release-rows";
import type { RowOutline } from "./tasks";

const PAGE_SIZE = 500;

const changeCountRow = z.object({ change: z.enum(["added", "removed", "relabelled", "unchanged"]), count: z.number() });

const changeRow = z.object({
  traceKey: z.number(),
  traceId: z.string(),
  change: z.enum(["added", "removed", "relabelled"]),
});

/** What a diff shows of these rows, by id. The rows themselves are read a batch at a time, and not kept. */
async function loadSide(releaseId: number, traceIds: string[]) {
  const side = new Map<
    string,
    Pick<RowOutline, "id" | "dataset" | "externalId" | "title" | "gold" | "questions" | "rulings">
  >();
  for await (const lines of linesOf(releaseId, { traceIds })) {
    for (const line of lines) {
      const { id, dataset, externalId, title, gold, questions, rulings } = await outlineOf(line);
      side.set(line.traceId, { id, dataset, externalId, title, gold, questions, rulings: rulings.slice(-1) });
    }
  }
  return side;
}

export async function diffReleases(actor: Actor, slug: string, to: string, input: unknown): Promise<ReleaseDiff> {
  const access = await requirePermission(actor, slug, "traces:export");
  const { from, offset } = parseInput(diffQuerySchema, input);
  const [earlier, later] = [await openRelease(access, from), await openRelease(access, to)];
  const side = (id: number) =>
    sql`(SELECT "traceKey", "traceId", strict, lenient, answers FROM "ReleaseRow" WHERE "releaseId" = ${id})`;
  const compared = sql`(
    SELECT "traceKey", "traceId", CASE WHEN a."traceId" IS NULL THEN 'added' WHEN b."traceId" IS NULL THEN 'removed'
      WHEN (a.strict, a.lenient, a.answers) IS DISTINCT FROM (b.strict, b.lenient, b.answers) THEN 'relabelled' ELSE 'unchanged' END AS change
    FROM ${side(earlier.id)} a FULL JOIN ${side(later.id)} b USING ("traceKey", "traceId")) compared`;

  const counted = await queryRows(
    db(),
    changeCountRow,
    sql`SELECT change, count(*)::int AS count FROM ${compared} GROUP BY 1`,
  );
  const rows = await queryRows(
    db(),
    changeRow,
    sql`
      SELECT "traceKey", "traceId", change FROM ${compared} WHERE change <> 'unchanged'
      ORDER BY array_position(ARRAY['relabelled', 'removed', 'added'], change), "traceId" LIMIT ${PAGE_SIZE} OFFSET ${offset}`,
  );
  const keys = rows.map(({ traceKey }) => traceKey);
  await recordExposure(db(), access, keys);
  const rulingsOf = await loadRulings(db(), keys);
  const ids = rows.map(({ traceId }) => traceId);
  const [was, is] = [await loadSide(earlier.id, ids), await loadSide(later.id, ids)];

  const counts = { added: 0, removed: 0, relabelled: 0, unchanged: 0 };
  for (const { change, count } of counted) counts[change] = count;
  const changes = rows.flatMap(({ traceKey, traceId, change }) => {
    const [before, after] = [was.get(traceId), is.get(traceId)];
    const row = after ?? before;
    if (!row) return [];
    const standing = rulingsOf(traceKey).findLast(({ ruling }) => ruling.createdAt <= later.manifest.createdAt)?.ruling;
    const ruling = after ? after.rulings.at(-1) : standing?.excluded ? standing : undefined;
    return {
      change,
      id: row.id,
      dataset: row.dataset,
      externalId: row.externalId,
      title: row.title,
      before: before?.gold ?? null,
      after: after?.gold ?? null,
      answersBefore: before && ownGold(before),
      answersAfter: after && ownGold(after),
      ruling: ruling ?? null,
    };
  });
  return { from, to, counts, changes };
}
