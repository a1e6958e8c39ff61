import {
  buildMemorySchema,
  EMBEDDING_PROTOCOLS,
  type Memory,
  type MemoryOptions,
  type MemoryProgress,
  type VectorSource,
} from "@/lib/core/contracts/precedents";
import { AppError } from "@/lib/core/errors";
import { transaction } from "@/lib/platform/db";
import { endJob } from "@/lib/platform/jobs/records";
import { sendHeartbeat } from "@/lib/platform/jobs/runner";
import { settings } from "@/lib/platform/settings";
import { requireEndpointFor } from "@/lib/server/endpoints/endpoints";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { prepareJob } from "@/lib/server/shared/jobs";
import { requireLlmJudge } from "@/lib/server/shared/judges/configured";
import { memoryJob, rememberedKeys, requireNoBuild } from "./build";
import { toMemory } from "./memories";

const NOT_BEGUN: MemoryProgress = {
  stage: "vectors",
  done: 0,
  total: 0,
  cases: 0,
  clusters: 0,
  representatives: 0,
  expanded: 0,
  spent: null,
};

async function resolveSource(
  source: Exclude<VectorSource, { kind: "local" }> | { kind: "local" },
  projectId: number,
): Promise<VectorSource> {
  if (source.kind === "local") {
    const model = settings.embeddingModel();
    if (!model)
      throw new AppError("invalid", "This server has no local model. Whoever runs it sets TRIBUNAL_EMBEDDING_MODEL.");
    return { kind: "local", model };
  }
  if (source.kind === "endpoint") {
    const { name, protocol } = await requireEndpointFor(source.endpointId, projectId);
    if (!EMBEDDING_PROTOCOLS.includes(protocol))
      throw new AppError(
        "invalid",
        `The endpoint "${name}" does not speak OpenAI's protocol, so it gives no embeddings.`,
      );
  }
  return source;
}

export async function startBuild(actor: Actor, slug: string, input: unknown): Promise<Memory> {
  const access = await requirePermission(actor, slug, "judges:manage");
  const given = parseInput(buildMemorySchema, input);
  const projectId = access.project.id;
  const options: MemoryOptions = { ...given, source: await resolveSource(given.source, projectId) };
  if (options.expandWith !== null) await requireLlmJudge(projectId, options.expandWith, "expandWith");
  if (options.extractWith !== undefined) await requireLlmJudge(projectId, options.extractWith, "extractWith");
  if ((await rememberedKeys(projectId, options)).length === 0) {
    const what = options.references
      ? "No trace outside the test split has gold"
      : "People have settled no trace outside the test split";
    throw new AppError("invalid", `${what}, so there is nothing to remember.`);
  }

  const { row, begin } = await transaction(async (tx) => {
    await requireNoBuild(tx, projectId);
    const newest = await tx.memory.findFirst({ where: { projectId, state: "ready" }, orderBy: { number: "desc" } });
    await tx.memory.deleteMany({ where: { projectId, state: { not: "ready" } } });
    const number = (newest?.number ?? 0) + 1;
    await recordAudit(tx, access, "memory.started", { number, ...options });
    const row = await tx.memory.create({
      data: {
        projectId,
        number,
        state: "building",
        options: JSON.stringify(options),
        progress: JSON.stringify(NOT_BEGUN),
      },
    });
    return { row, begin: await prepareJob(tx, memoryJob, access, { subjectId: row.id }) };
  });
  // The memory's row says how the build ended.
  begin().catch(() => undefined);
  return toMemory(row);
}

export async function cancelBuild(actor: Actor, slug: string): Promise<void> {
  const access = await requirePermission(actor, slug, "judges:manage");
  await transaction(async (tx) => {
    const memory = await tx.memory.findFirst({ where: { projectId: access.project.id, state: "building" } });
    if (memory && (await endJob(tx, memoryJob, { subjectId: memory.id }, "cancelled")))
      await recordAudit(tx, access, "memory.cancelled");
  });
  await sendHeartbeat();
}
