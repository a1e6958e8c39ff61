import { z } from "zod";
import { defineRoute } from "@/lib/api/http/route";
import { probeRequestSchema, probeSchema } from "@/lib/core/contracts/probes";
import { probeScenarioSchema } from "@/lib/core/contracts/scenario";
import { getJob } from "@/lib/server/jobs/describe-jobs";
import { getProbe, listScenarios, startProbe } from "@/lib/server/probes/probes";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission } from "@/lib/server/shared/access/permissions";

async function describeProbe(actor: Actor, slug: string, id: string) {
  await requirePermission(actor, slug, "data:import");
  return getProbe(actor, slug, await getJob(actor, slug, id));
}

export const probeRoutes = [
  defineRoute({
    id: "listScenarios",
    method: "get",
    path: "/projects/{project}/scenarios",
    summary: "List the scenarios that come with Tribunal",
    needs: "data:import",
    response: z.array(probeScenarioSchema),
    handle: ({ actor, params }) => listScenarios(actor, params.project),
  }),
  defineRoute({
    id: "startProbe",
    method: "post",
    path: "/projects/{project}/probes",
    summary: "Start to run a model as an agent on scenarios, and import what it does",
    needs: "data:import",
    body: probeRequestSchema,
    response: probeSchema,
    status: 201,
    handle: async ({ actor, params, body }) =>
      describeProbe(actor, params.project, await startProbe(actor, params.project, body)),
  }),
  defineRoute({
    id: "getProbe",
    method: "get",
    path: "/projects/{project}/probes/{job}",
    summary: "Get a probe's progress, and the gate's decision on each of its runs",
    needs: "data:import",
    response: probeSchema,
    handle: ({ actor, params }) => describeProbe(actor, params.project, params.job),
  }),
];
