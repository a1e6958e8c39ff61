import { randomBytes } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import type { Job } from "@/lib/core/contracts/jobs";
import { probeRequestSchema, type Probe } from "@/lib/core/contracts/probes";
import { probeScenarioSchema, type ProbeScenario } from "@/lib/core/contracts/scenario";
import { AppError } from "@/lib/core/errors";
import { dayOf } from "@/lib/core/periods";
import { kindOfProtocol } from "@/lib/judges/registry";
import { db, transaction } from "@/lib/platform/db";
import { isAmong, queryRow, sql } from "@/lib/platform/db/sql";
import { insertJob } from "@/lib/platform/jobs/records";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { requireEndpointFor } from "@/lib/server/endpoints/endpoints";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { newJob } from "@/lib/server/shared/jobs";
import { loadVerdicts } from "@/lib/server/shared/judges/verdicts";
import { currentJudges } from "@/lib/server/shared/judges/versions";
import { groupByTrace } from "@/lib/server/shared/records/batches";
import { explainGate } from "@/lib/server/shared/records/gate-policy";
import { hiddenTraces, recordExposure } from "@/lib/server/shared/visibility";
import { SCORE_PREFIX } from "./checks";
import { probeJob, probeOf, runsOf } from "./probe-job";

const BUILT_IN = join(PACKAGE_ROOT, "scenarios");

export async function listScenarios(actor: Actor, slug: string): Promise<ProbeScenario[]> {
  await requirePermission(actor, slug, "data:import");
  const files = (await readdir(BUILT_IN)).filter((file) => file.endsWith(".json")).sort();
  return Promise.all(
    files.map(async (file) => probeScenarioSchema.parse(JSON.parse(await readFile(join(BUILT_IN, file), "utf8")))),
  );
}

/** Gives its job's id. */
export async function startProbe(actor: Actor, slug: string, input: unknown): Promise<string> {
  const access = await requirePermission(actor, slug, "data:import");
  const request = parseInput(probeRequestSchema, input);
  const { model, scenarios, repeats, cap, prices } = request;
  const ids = scenarios.map(({ scenario_id }) => scenario_id);
  const twice = ids.find((id, at) => ids.indexOf(id) < at);
  if (twice !== undefined) throw new AppError("invalid", `scenarios: two have the id "${twice}".`);
  if (cap !== undefined && !prices) throw new AppError("invalid", "cap: a spending cap needs the model's prices.");
  const endpoint = await requireEndpointFor(request.endpointId, access.project.id);
  if (kindOfProtocol(endpoint.protocol) !== "llm")
    throw new AppError("invalid", `The endpoint "${endpoint.name}" serves no chat model, so it cannot run an agent.`);

  const name = `${dayOf(new Date())}-${randomBytes(3).toString("hex")}`;
  const job = await transaction(async (tx) => {
    await recordAudit(tx, access, "probe.started", { model, runs: repeats * scenarios.length });
    return insertJob(tx, newJob(probeJob, access, { input: { ...request, name } }));
  });
  return String(job?.id);
}

const foundRow = z.object({ found: z.boolean() });

/** A judge that runs on new traces has yet to look at some of these, or is judging them. */
async function isBeingJudged(projectId: number, keys: number[]): Promise<boolean> {
  const query = sql`
    SELECT EXISTS (SELECT FROM "Judge" WHERE "projectId" = ${projectId} AND current AND "watchedThrough" < ${Math.max(0, ...keys)})
      OR EXISTS (SELECT FROM "RunItem" i JOIN "Run" r ON r.id = i."runId"
        WHERE i."traceKey" ${isAmong(keys)} AND i.outcome IS NULL AND r.state = 'running') AS found`;
  return (await queryRow(db(), foundRow, query)).found;
}

const facetsSchema = z.object({
  scenario_id: z.tuple([z.string()]),
  repeat: z.tuple([z.coerce.number()]),
  ended: z.tuple([z.string()]),
});

/** Takes the job as it was a moment ago, so that one that is done is never given with runs missing. */
export async function getProbe(actor: Actor, slug: string, job: Job): Promise<Probe> {
  const access = await requirePermission(actor, slug, "data:import");
  const { project } = access;
  if (job.kind !== "probe") throw new AppError("not_found", "There is no such probe.");
  const { name } = probeOf(await db().job.findUniqueOrThrow({ where: { id: job.id } }));
  const hidden = await hiddenTraces(db(), access);
  const traces = (await runsOf(project.id, name)).filter(({ key }) => !hidden.includes(key));
  const keys = traces.map(({ key }) => key);
  await recordExposure(db(), access, keys);
  const judging = await isBeingJudged(project.id, keys);
  const judges = await currentJudges(db(), project.id);
  const verdictsOf = await loadVerdicts(db(), keys, judges);
  const failedOf = groupByTrace(await db().score.findMany({ where: { traceKey: { in: keys }, value: "false" } }));
  const runs = traces.map((trace) => {
    const { scenario_id, repeat, ended } = facetsSchema.parse(trace.facets);
    return {
      ...{ id: trace.id, scenario: scenario_id[0], repeat: repeat[0], ended: ended[0] },
      ...explainGate(trace, verdictsOf(trace.key), judges, project),
      failedChecks: failedOf(trace.key)
        .map((score) => score.name.slice(SCORE_PREFIX.length))
        .sort(),
    };
  });
  return { job, judging, runs };
}
