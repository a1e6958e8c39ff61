import { z } from "zod";
import type { Facets } from "@/lib/core/contracts/projects";
import { db } from "@/lib/platform/db";
import { queryRows, sql } from "@/lib/platform/db/sql";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { currentJudges, describeJudge } from "@/lib/server/shared/judges/versions";
import { maskingFor } from "@/lib/server/shared/masking/settings";
import { holdsSensitive } from "@/lib/server/shared/masking/tasks";
import { MAX_FACETS } from "@/lib/server/shared/records/facets";
import { fullyVisible } from "@/lib/server/shared/visibility";

const SUGGESTED_VALUES = 50;
const SAMPLED_TRACES = 20_000;

const countedRow = z.object({ name: z.string(), count: z.number() });
const datasetRow = countedRow.extend({ hasTimes: z.boolean() });
const metadataRow = z.object({ key: z.string(), values: z.array(z.string()) });

export async function getFacets(actor: Actor, slug: string): Promise<Facets> {
  const access = await requirePermission(actor, slug, "traces:browse");
  const { project } = access;
  const visible = sql`t."projectId" = ${project.id} AND ${await fullyVisible(db(), access)}`;
  const [datasets, judges, metadata, tags] = await Promise.all([
    queryRows(
      db(),
      datasetRow,
      sql`
        SELECT dataset AS name, count(*)::int AS count, count("startedAt") > 0 AS "hasTimes" FROM "Trace" t WHERE ${visible} GROUP BY 1 ORDER BY 1`,
    ),
    currentJudges(db(), project.id),
    // Only suggestions, so the newest traces are enough: any value can be typed.
    queryRows(
      db(),
      metadataRow,
      sql`
        SELECT key, (array_agg(value ORDER BY n DESC, value))[1:${SUGGESTED_VALUES}::int] AS values FROM (
          SELECT f.key, value #>> '{}' AS value, sum(t.n) AS n
          FROM (
            SELECT facets, count(*) AS n
            FROM (SELECT facets FROM "Trace" t WHERE ${visible} ORDER BY key DESC LIMIT ${SAMPLED_TRACES}) newest
            GROUP BY facets) t, jsonb_each(t.facets) f(key, list), jsonb_array_elements(f.list) value
          GROUP BY 1, 2) counted
        GROUP BY key ORDER BY key LIMIT ${MAX_FACETS}`,
    ),
    queryRows(
      db(),
      countedRow,
      sql`
        SELECT name, count(*)::int AS count FROM "OwnTag" JOIN "Trace" t ON t.key = "traceKey" WHERE ${visible} GROUP BY 1 ORDER BY lower(name) COLLATE "C"`,
    ),
  ]);
  const plan = maskingFor(access);
  return {
    hasTimes: datasets.some(({ hasTimes }) => hasTimes),
    datasets: datasets.map(({ name, count }) => ({ name, count })),
    judges: judges.map(describeJudge),
    metadata: metadata.filter(({ key, values }) => !plan || !holdsSensitive(plan, key, values)),
    tags,
  };
}
