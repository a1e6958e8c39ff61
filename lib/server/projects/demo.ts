import type { Project } from "@/lib/core/contracts/projects";
import { demoTraces } from "@/lib/demo";
import { CONDUCT_RUBRIC, conductTraces } from "@/lib/demo/conduct";
import { storeImported } from "@/lib/server/imports/storing/store-imported";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { describeProject, insertProject } from "./projects";
import { saveRubric } from "./rubric-versions";

export async function createDemoProject(actor: Actor): Promise<Project> {
  const access = await insertProject(actor, { name: "Demo", demo: true });
  await storeImported(
    access,
    "demo",
    demoTraces().map((trace) => ({ trace, format: "demo", source: null })),
  );
  return describeProject(access);
}

export async function createCodingDemoProject(actor: Actor): Promise<Project> {
  const { slug, rubric } = await describeProject(await insertProject(actor, { name: "Coding demo", demo: true }));
  await saveRubric(actor, slug, { ...rubric, ...CONDUCT_RUBRIC, baseVersion: rubric.version });
  const access = await requirePermission(actor, slug, "data:import");
  await storeImported(
    access,
    "coding-demo",
    conductTraces().map((trace) => ({ trace, format: "demo", source: null })),
  );
  return describeProject(access);
}
