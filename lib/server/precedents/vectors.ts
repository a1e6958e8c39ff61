import type { VectorSource } from "@/lib/core/contracts/precedents";
import { AppError } from "@/lib/core/errors";
import { canonicalJson } from "@/lib/core/json";
import type { Step } from "@/lib/core/traces/trace";
import { endpointEmbedder, localEmbedder, type Embed } from "@/lib/judges/precedents/embed";
import { lexicalVector } from "@/lib/judges/precedents/lexical";
import { fromBytes, toBytes, type Vector } from "@/lib/judges/precedents/vector";
import { db } from "@/lib/platform/db";
import { sha256 } from "@/lib/platform/security/crypto";
import { settings } from "@/lib/platform/settings";
import { connectTo } from "@/lib/server/endpoints/endpoints";
import { maskingOfCalls } from "@/lib/server/shared/masking/for-models";
import { chunksOf, sizedBatchesOf } from "@/lib/server/shared/records/batches";
import { loadContents } from "@/lib/server/shared/records/trace-content";

const READ_BATCH = 500;
/** A reply with so many of the largest vectors stays within the limit on a reply's size. */
const MAKE_BATCH = 16;
const TIMEOUT_MS = 120_000;
const MOST_KEPT = 30_000;

export const LEXICAL: VectorSource = { kind: "lexical" };

/** Vectors never change, so those read lately are kept: a search then reads none from the database. */
const kept = new Map<string, Vector>();
const localModels = new Map<string, Promise<Embed>>();

const nameOf = (source: VectorSource) => sha256(canonicalJson(source)).slice(0, 16);

function localModel(model: string): Promise<Embed> {
  if (model !== settings.embeddingModel())
    throw new AppError(
      "unavailable",
      `This memory's vectors are from "${model}". Set TRIBUNAL_EMBEDDING_MODEL to it, or rebuild.`,
    );
  const loading =
    localModels.get(model) ??
    localEmbedder(model, settings.embeddingInstall() ?? `${settings.dataFolder()}/embeddings`);
  localModels.set(model, loading);
  loading.catch(() => localModels.delete(model));
  return loading;
}

type TraceSteps = { key: number; steps: Step[] };

async function embedderOf(
  source: VectorSource,
  keys: number[],
  signal: AbortSignal,
): Promise<(traces: TraceSteps[]) => Promise<Vector[]>> {
  if (source.kind === "lexical") return async (traces) => traces.map(({ steps }) => lexicalVector(steps));
  if (source.kind === "local") {
    const embed = await localModel(source.model);
    return (traces) => embed(traces.map(({ steps }) => steps));
  }
  const options = { timeoutMs: TIMEOUT_MS, prices: null, signal, async beforeRequest() {}, onRetryAfter() {} };
  const { projectId } = await db().trace.findFirstOrThrow({
    where: { key: { in: keys } },
    select: { projectId: true },
  });
  const embed = endpointEmbedder(await connectTo(source.endpointId, projectId), source.model, options);
  const { mask } = await maskingOfCalls(projectId);
  return async (traces) =>
    embed((await Promise.all(traces.map((trace) => mask(trace.key, trace)))).map(({ steps }) => steps));
}

/** Those that have been made. */
export async function storedVectors(source: VectorSource, keys: readonly number[]): Promise<Map<number, Vector>> {
  const name = nameOf(source);
  const found = new Map<number, Vector>();
  for (const key of keys) {
    const vector = kept.get(`${name} ${key}`);
    if (vector) found.set(key, vector);
  }
  if (kept.size > MOST_KEPT) kept.clear();
  for (const batch of chunksOf(
    keys.filter((key) => !found.has(key)),
    READ_BATCH,
  )) {
    for (const { traceKey, body } of await db().traceVector.findMany({
      where: { source: name, traceKey: { in: batch } },
    })) {
      const vector = fromBytes(body);
      found.set(traceKey, vector);
      kept.set(`${name} ${traceKey}`, vector);
    }
  }
  return found;
}

/** Those not yet stored are made, from steps alone. */
export async function loadVectors(
  source: VectorSource,
  keys: readonly number[],
  signal: AbortSignal,
  onProgress?: (done: number) => Promise<void>,
): Promise<(key: number) => Vector> {
  const found = await storedVectors(source, keys);
  let embed: Awaited<ReturnType<typeof embedderOf>> | undefined;
  for await (const batch of sizedBatchesOf(
    keys.filter((key) => !found.has(key)),
    MAKE_BATCH,
  )) {
    signal.throwIfAborted();
    embed ??= await embedderOf(source, batch, signal);
    const contentOf = await loadContents(db(), batch);
    const vectors = await embed(batch.map((key) => ({ key, steps: contentOf(key).content.steps })));
    const made = batch.map((traceKey, at) => ({ traceKey, vector: vectors[at] as Vector }));
    await db().traceVector.createMany({
      data: made.map(({ traceKey, vector }) => ({ traceKey, source: nameOf(source), body: toBytes(vector) })),
      skipDuplicates: true,
    });
    for (const { traceKey, vector } of made) found.set(traceKey, vector);
    await onProgress?.(found.size);
  }
  return (key) => found.get(key) as Vector;
}
