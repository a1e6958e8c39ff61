import { z } from "zod";
import { settledCaseSchema } from "@/lib/core/contracts/precedents";
import type { JudgeMemory } from "@/lib/core/judging/judge-settings";
import type { Visibility } from "@/lib/core/labels/visibility";
import { can } from "@/lib/core/permissions";
import { CANDIDATES_EACH } from "@/lib/judges/precedents/features";
import type { Precedent } from "@/lib/judges/precedents/render";
import { db } from "@/lib/platform/db";
import { queryRow, raw, sql } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import type { Access } from "@/lib/server/shared/access/permissions";
import type { Configured } from "@/lib/server/shared/judges/configured";
import { loadVerdicts } from "@/lib/server/shared/judges/verdicts";
import { maskingOfCalls } from "@/lib/server/shared/masking/for-models";
import { loadContents } from "@/lib/server/shared/records/trace-content";
import { recordExposure, visibilityByKey } from "@/lib/server/shared/visibility";
import { requireMemory, toMemory } from "./memories";
import { openSearch } from "./search";
import { IN_TEST_SPLIT } from "./settled-traces";

const PREVIEW_TIMEOUT_MS = 30_000;

type Recalled = Precedent & { key: number };

const memoryOf = ({ config }: Configured) => ("memory" in config ? config.memory : undefined);

async function loadPrecedents(projectId: number, memoryId: number, keys: number[]): Promise<Recalled[]> {
  const rows = await db().precedent.findMany({ where: { memoryId, traceKey: { in: keys } } });
  const contentOf = await loadContents(db(), keys);
  const { mask } = await maskingOfCalls(projectId);
  return Promise.all(
    rows
      .sort((a, b) => keys.indexOf(a.traceKey) - keys.indexOf(b.traceKey))
      .map(({ traceKey: key, body }) => {
        const { id, settlement, extracted } = parseStored(settledCaseSchema, body);
        return mask(key, { key, id, settlement, extracted, steps: contentOf(key).content.steps });
      }),
  );
}

const keysRow = z.object({ keys: z.array(z.number()) });

/** Gives the way to a trace's precedents, which a judge without memory has none of. Nothing is read until it is used. */
export function recallFor(judge: Configured): (key: number, signal: AbortSignal) => Promise<Recalled[]> {
  const memory = memoryOf(judge);
  if (!memory) return async () => [];
  const { projectId } = judge.row;
  const { number, standard, among } = memory;
  const count = memory.count * (memory.byFeatures ? CANDIDATES_EACH : 1);

  async function open(signal: AbortSignal) {
    const row = await requireMemory(projectId, number);
    const cases = await db().precedent.findMany({
      where: { memoryId: row.id },
      select: { traceKey: true },
      orderBy: { trace: { id: "asc" } },
    });
    const keys = cases.map(({ traceKey }) => traceKey);
    return { memoryId: row.id, search: await openSearch(projectId, toMemory(row).options.source, keys, signal) };
  }
  let opening: ReturnType<typeof open> | undefined;

  return async (key, signal) => {
    const { memoryId, search } = await (opening ??= open(signal));
    // Asked for each trace: a release made since the build may have put a case in the test split.
    const { keys } = await queryRow(
      db(),
      keysRow,
      sql`
        SELECT ARRAY(
          SELECT t.key FROM "Precedent" p JOIN "Trace" t ON t.key = p."traceKey"
          WHERE p."memoryId" = ${memoryId} AND p.${raw(standard)} IS NOT NULL
            AND (p.representative OR ${among === "all"}) AND NOT ${IN_TEST_SPLIT}) AS keys`,
    );
    const found = await search.nearestTo(key, { count, allowed: new Set(keys), signal });
    return loadPrecedents(
      projectId,
      memoryId,
      found.map((neighbour) => neighbour.key),
    );
  };
}

/** Those that the verdict names; without one, those that the judge would be given now. */
async function precedentsSent(judge: Configured, { number, count }: JudgeMemory, key: number): Promise<Recalled[]> {
  const [verdict] = (await loadVerdicts(db(), [key], [judge.row]))(key);
  if (!verdict?.precedents)
    return (await recallFor(judge)(key, AbortSignal.timeout(PREVIEW_TIMEOUT_MS))).slice(0, count);
  const { projectId } = judge.row;
  const ids = verdict.precedents.map(({ id }) => id);
  const traces = await db().trace.findMany({ where: { projectId, id: { in: ids } }, select: { key: true, id: true } });
  const keys = ids.flatMap((id) => traces.find((trace) => trace.id === id)?.key ?? []);
  return loadPrecedents(projectId, (await requireMemory(projectId, number)).id, keys);
}

/** A judge's precedents for a trace, to be shown: all of them, or none where the caller may not see one. */
export async function visiblePrecedents(access: Access, judge: Configured, key: number, visibility: Visibility) {
  const memory = memoryOf(judge);
  if (!memory) return { precedents: [], withheld: false };
  if (visibility !== "full" || !can(access.role, "traces:browse")) return { precedents: [], withheld: true };
  const precedents = await precedentsSent(judge, memory, key);
  const keys = precedents.map((precedent) => precedent.key);
  const seen = await visibilityByKey(db(), access, keys);
  if (keys.some((other) => seen.get(other) !== "full")) return { precedents: [], withheld: true };
  await recordExposure(db(), access, keys);
  return { precedents, withheld: false };
}
