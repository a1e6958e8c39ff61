import { replayRequestSchema, type GuardReplay } from "@/lib/core/contracts/guard";
import { noDecisions, type Decision } from "@/lib/core/judging/gate";
import { mayRun } from "@/lib/core/judging/guard";
import { db } from "@/lib/platform/db";
import { TraceGone } from "@/lib/platform/db/races";
import { traceRow } from "@/lib/platform/db/rows";
import { queryRows, sql } from "@/lib/platform/db/sql";
import { unescapeText } from "@/lib/platform/db/text";
import { mapInParallel, runTask } from "@/lib/platform/threads/pool";
import { OutOfMemory } from "@/lib/platform/threads/task";
import { textOfRules } from "@/lib/server/judges/proxy-verdict";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { sizedBatchesOf } from "@/lib/server/shared/records/batches";
import { loadStoredContents } from "@/lib/server/shared/records/trace-content";
import { fullyVisible, recordExposure } from "@/lib/server/shared/visibility";
import { decideByPanel, loadGuard } from "./judge-call";
import { replayCalls } from "./tasks";

const EXAMPLES = 20;

const traceNameRow = traceRow.pick({ key: true, id: true, title: true });

/** Asks no judge and stores nothing. */
export async function replayGuard(
  actor: Actor,
  slug: string,
  input: unknown,
  signal: AbortSignal,
): Promise<GuardReplay> {
  const access = await requirePermission(actor, slug, "project:manage");
  const { traces: limit } = parseInput(replayRequestSchema, input);
  const guard = await loadGuard(access.project);
  const rules = textOfRules(guard.panel.rules);
  const traces = await queryRows(
    db(),
    traceNameRow,
    sql`
      SELECT t.key, t.id, t.title FROM "Trace" t
      WHERE t."projectId" = ${access.project.id} AND NOT t.partial AND ${await fullyVisible(db(), access)}
      ORDER BY t.key DESC LIMIT ${limit}`,
  );
  const replay = { traces: 0, failed: 0, counts: noDecisions(), judgeCalls: 0 };
  const firstFlagged = new Map<number, { step: number; tool: string; decision: Decision }>();

  for await (const keys of sizedBatchesOf(traces.map(({ key }) => key))) {
    signal.throwIfAborted();
    const contentOf = await loadStoredContents(db(), keys);
    await mapInParallel(keys, async (key) => {
      try {
        const { steps, tools } = contentOf(key);
        for (const { findings, ...call } of await runTask(
          replayCalls,
          { content: { steps, tools }, rules },
          steps.length,
        )) {
          const { gate, toAsk } = decideByPanel(guard, findings);
          replay.counts[gate.decision]++;
          replay.judgeCalls += toAsk.length;
          if (!mayRun(gate.decision) && !firstFlagged.has(key))
            firstFlagged.set(key, { ...call, decision: gate.decision });
        }
        replay.traces++;
      } catch (error) {
        if (!(error instanceof OutOfMemory || error instanceof TraceGone)) throw error;
        replay.failed++;
      }
    });
  }
  const examples = traces
    .flatMap(({ key, id, title }) => {
      const call = firstFlagged.get(key);
      return call ? { key, id, title: unescapeText(title), ...call } : [];
    })
    .slice(0, EXAMPLES);
  await recordExposure(
    db(),
    access,
    examples.map(({ key }) => key),
  );
  return { ...replay, tracesFlagged: firstFlagged.size, examples };
}
