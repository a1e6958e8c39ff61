import { z } from "zod";
import { rereadSchema, type RereadResult } from "@/lib/core/contracts/imports";
import { AppError } from "@/lib/core/errors";
import { traceFilterSchema } from "@/lib/core/filters/trace-filter";
import type { Verdict } from "@/lib/core/judging/verdict";
import type { Progress } from "@/lib/core/progress";
import { db, takeAdvisoryLock, transaction, type Tx } from "@/lib/platform/db";
import { execute, queryRows, sql } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import { unescapeText } from "@/lib/platform/db/text";
import type { Trace } from "@/lib/platform/generated/client";
import { yieldToRequests } from "@/lib/platform/yield-to-requests";
import { createIdentifier } from "@/lib/server/imports/reading/identity";
import type { Incoming } from "@/lib/server/imports/reading/prepare";
import { loadSource } from "@/lib/server/imports/reading/stored-source";
import { holdPanel, judgeUnjudged } from "@/lib/server/judges/proxy";
import { proxyVerdict } from "@/lib/server/judges/proxy-verdict";
import { admitToOpenQueues } from "@/lib/server/queues/open-queues";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { compileFilter } from "@/lib/server/shared/filters/compile-filter";
import { HAS_LATER_VERSION } from "@/lib/server/shared/filters/trait-terms";
import { parseInput } from "@/lib/server/shared/input";
import { requireJobAccess, runJob, type JobDefinition } from "@/lib/server/shared/jobs";
import { insertVerdicts, toVerdictRow } from "@/lib/server/shared/judges/verdicts";
import { countTraces, inBatches, newestKey } from "@/lib/server/shared/records/batches";
import { refreshSummaries } from "@/lib/server/shared/summaries/summary";
import { readSource, withLostLines } from "./read-source";
import { IS_REFERRED_TO } from "./referred-to";
import { addVersion, replaceTrace, splitVersion } from "./store-reading";

const BATCH_SIZE = 200;
const LISTED_FAILURES = 100;

type Outcome = "unchanged" | "replaced" | "versioned" | "withoutSource";
type Change = (old: Trace, incoming: Incoming) => Promise<Outcome>;

const referredToRow = z.object({ referredTo: z.boolean() });

/** `unchanged` where the trace was deleted, or read again by someone else, since `old` was loaded. */
async function chooseOutcome(client: Tx, old: Trace): Promise<Outcome> {
  const [found] = await queryRows(
    client,
    referredToRow,
    sql`
      SELECT (${IS_REFERRED_TO}) AS "referredTo" FROM "Trace" t
      WHERE t.key = ${old.key} AND t.id = ${old.id} AND NOT ${HAS_LATER_VERSION}`,
  );
  return found ? (found.referredTo ? "versioned" : "replaced") : "unchanged";
}

function store(access: Access, old: Trace, incoming: Incoming, judgeId: number, verdict: Verdict): Promise<Outcome> {
  return transaction(async (tx) => {
    await takeAdvisoryLock(tx, "imports", access.project.id);
    // Stronger than `lockTraces`: it also waits for whoever is adding a draft or a comment.
    await execute(tx, sql`SELECT FROM "Trace" WHERE key = ${old.key} FOR UPDATE`);
    const outcome = await chooseOutcome(tx, old);
    if (outcome === "unchanged") return outcome;
    const key = await (outcome === "replaced" ? replaceTrace : addVersion)(tx, old, incoming);
    // Stored at once, so that a verdict on the old steps that is still on its way finds its place taken.
    await insertVerdicts(tx, [toVerdictRow(key, judgeId, verdict)]);
    await refreshSummaries(tx, [key]);
    await recordAudit(tx, access, `trace.${outcome}`, { was: old.id });
    return outcome;
  });
}

async function storing(access: Access): Promise<Change> {
  const { judge, rules } = await transaction((tx) => holdPanel(tx, access.project.id));
  return async (old, incoming) => store(access, old, incoming, judge.id, await proxyVerdict(incoming.trace, rules));
}

async function reread(old: Trace, change: Change): Promise<Outcome> {
  const source = await loadSource(old.key);
  if (!source) return "withoutSource";
  const externalId = unescapeText(old.externalId);
  const read = await readSource(source, splitVersion(externalId).sourceId);
  if (typeof read === "string") throw new AppError("invalid", read);
  const steps = await withLostLines(old, read.trace.steps);
  const identified = createIdentifier(old.dataset, old.dataset)({ ...read.trace, steps, externalId }, old.sourceHash);
  if (identified.contentHash === old.contentHash) return "unchanged";
  return change(old, {
    ...identified,
    file: source.file,
    record: source.record,
    format: read.format,
    source: source.text,
  });
}

/** `throughKey`: the newest trace when the work was asked for. Later ones, such as the versions that it adds, are left out. */
const inputSchema = z.object({ filter: traceFilterSchema, throughKey: z.number() });

async function rereadAll(
  access: Access,
  { filter, throughKey }: z.output<typeof inputSchema>,
  change: Change,
  { signal, onProgress }: Progress = {},
): Promise<RereadResult> {
  const projectId = access.project.id;
  const { where } = await compileFilter(access, filter);
  const chosen = sql`${where} AND t.key <= ${throughKey} AND NOT ${HAS_LATER_VERSION}`;
  const total = await countTraces(projectId, chosen);
  let done = 0;
  const result: RereadResult = {
    unchanged: 0,
    replaced: 0,
    versioned: 0,
    withoutSource: 0,
    failedCount: 0,
    failed: [],
  };
  for await (const keys of inBatches(projectId, BATCH_SIZE, chosen)) {
    for (const old of await db().trace.findMany({ where: { key: { in: keys } }, orderBy: { key: "asc" } })) {
      await yieldToRequests();
      signal?.throwIfAborted();
      onProgress?.(done++, total);
      try {
        result[await reread(old, change)]++;
      } catch (error) {
        if (!(error instanceof AppError) || error.code === "unavailable") throw error;
        if (++result.failedCount > LISTED_FAILURES) continue;
        result.failed.push({ dataset: old.dataset, externalId: unescapeText(old.externalId), reason: error.message });
      }
    }
  }
  return result;
}

/** Each trace is stored by itself, and a later attempt finds it unchanged. */
export const rereadJob: JobDefinition<RereadResult> = {
  name: "reread",
  permission: "data:import",
  describe: () => ({ title: "Read traces again from their source", page: "traces" }),
  async work(job) {
    const access = await requireJobAccess(job.row, "data:import");
    const input = parseStored(inputSchema, job.row.input);
    try {
      const result = await rereadAll(access, input, await storing(access), job.stage("Reading traces"));
      await judgeUnjudged(access, 0, job.stage("Applying the proxy rules"));
      return result;
    } finally {
      await admitToOpenQueues(access.project);
    }
  },
};

/** Reads traces again from their stored source. */
export async function rereadTraces(actor: Actor, slug: string, query: unknown, body: unknown): Promise<RereadResult> {
  const access = await requirePermission(actor, slug, "data:import");
  const { dryRun } = parseInput(rereadSchema, body);
  const filter = parseInput(traceFilterSchema, query);
  const last = await newestKey(db(), access.project.id);
  const input = { filter, throughKey: last };
  return dryRun ? rereadAll(access, input, (old) => chooseOutcome(db(), old)) : runJob(rereadJob, access, input);
}
