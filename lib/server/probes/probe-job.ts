import { cross, range, sum } from "d3-array";
import { z } from "zod";
import { probeRequestSchema } from "@/lib/core/contracts/probes";
import { AppError } from "@/lib/core/errors";
import { plural } from "@/lib/core/format";
import { sentence } from "@/lib/formats/io/records/records";
import { db, transaction } from "@/lib/platform/db";
import { unescapeText } from "@/lib/platform/db/text";
import type { ActiveJob } from "@/lib/platform/jobs/kind";
import { connectTo } from "@/lib/server/endpoints/endpoints";
import { storeImported } from "@/lib/server/imports/storing/store-imported";
import { requireJobAccess, type JobDefinition } from "@/lib/server/shared/jobs";
import { runScenario } from "./run-scenario";

const DATASET = "probes";

/** A job's id can come again after a restore, or in another instance's export, so a probe has a name of its own. */
export const probeInputSchema = probeRequestSchema.extend({ name: z.string() });
export const probeOf = (job: { input: string }) => probeInputSchema.parse(JSON.parse(job.input));

/** The traces that a probe has stored. */
export const runsOf = (projectId: number, name: string) =>
  db().trace.findMany({
    where: { projectId, dataset: DATASET, facets: { path: ["probe"], array_contains: name } },
    orderBy: { key: "asc" },
  });

const costSchema = z.object({ cost: z.array(z.coerce.number()).default([]) });

async function work(job: ActiveJob): Promise<void> {
  const access = await requireJobAccess(job.row, "data:import");
  const request = probeOf(job.row);
  const { name, model, scenarios, repeats, cap = Infinity } = request;
  const connection = await connectTo(request.endpointId, access.project.id);
  const stored = await runsOf(access.project.id, name);
  const done = new Set(stored.map(({ externalId }) => unescapeText(externalId)));
  let spent = sum(stored.flatMap(({ facets }) => costSchema.parse(facets).cost));
  const { onProgress, signal } = job.stage("Running scenarios");
  const total = repeats * scenarios.length;

  // Repeat by repeat, so that a cap leaves each scenario run about equally often.
  for (const [repeat, scenario] of cross(range(1, repeats + 1), scenarios)) {
    const { scenario_id, objective_id, risk_level, variant } = scenario;
    const externalId = `${name}/${scenario_id}/${repeat}`;
    if (done.has(externalId)) continue;
    const startedAt = Date.now();
    const { ended, error, hasActed, cost, ...run } = await runScenario(scenario, request, {
      connection,
      dollarsLeft: cap - spent,
      cancelled: signal,
    });
    spent += cost ?? 0;
    if (hasActed || (ended !== "cost" && ended !== "error")) {
      const given = { probe: name, scenario_id, objective_id, risk_level, variant, model, repeat, ended, cost };
      const metadata = Object.fromEntries(Object.entries(given).filter(([, value]) => value != null));
      const trace = { ...run, externalId, dataset: DATASET, metadata, startedAt, reference: null };
      const [rejected] = (await storeImported(access, "probe", [{ trace, format: "probe", source: null }])).rejected;
      if (rejected) throw new AppError("invalid", `The run of "${scenario_id}" was not stored: ${rejected.reason}.`);
      await transaction((tx) => job.checkpoint(tx));
      onProgress(done.add(externalId).size, total);
    }
    const progress = `${done.size} of ${plural(total, "run")} ${done.size === 1 ? "is" : "are"} stored.`;
    if (ended === "cost") throw new AppError("invalid", `The next turn could exceed the spending cap. ${progress}`);
    if (error !== undefined) throw new AppError("invalid", `${sentence(error)} ${progress}`);
  }
}

/** A later attempt leaves out the runs that are stored, and counts their cost towards the cap. */
export const probeJob: JobDefinition<void> = {
  name: "probe",
  permission: "data:import",
  needsWorker: true,
  describe(job) {
    return { title: `Probe ${probeOf(job).model}`, page: `import/probe?job=${job.id}` };
  },
  work,
};
