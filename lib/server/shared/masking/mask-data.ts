import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { splitByTrace, type Slot } from "@/lib/core/masking/split-by-trace";
import type { Evidence } from "@/lib/core/traces/evidence";
import { db } from "@/lib/platform/db";
import { sha256 } from "@/lib/platform/security/crypto";
import { runTask } from "@/lib/platform/threads/pool";
import { sizeOf } from "@/lib/server/shared/records/stored-content";
import { loadStoredContents } from "@/lib/server/shared/records/trace-content";
import type { MaskPlan } from "./settings";
import { maskFieldsOfTrace, studyTrace, unciteEvidence, type Studied } from "./tasks";

type Named = { key: number; id: string };

const PUBLIC_ID = /(?<="id":")[0-9a-f]{20}(?=")/g;

/** A trace's id changes with its content, so what was found in it stays true. The size is in characters. */
const studied = new LRUCache<string, Studied>({
  maxSize: 20_000_000,
  sizeCalculation: (one) => JSON.stringify(one).length,
});

const loadContent = async (key: number) => (await loadStoredContents(db(), [key]))(key);

export async function study(plan: MaskPlan, { key, id }: Named): Promise<Studied> {
  const name = `${key} ${id} ${sha256(JSON.stringify(plan))}`;
  const kept = studied.get(name);
  if (kept) return kept;
  const { steps, tools, metadata } = await loadContent(key);
  const made = await runTask(studyTrace, { plan, content: { steps, tools }, metadata }, sizeOf({ steps, tools }));
  studied.set(name, made);
  return made;
}

async function maskSlots(plan: MaskPlan, slots: Slot[], trace: Named | undefined): Promise<void> {
  const { findings, title } = trace ? await study(plan, trace) : {};
  const fields = slots.map(({ key, value }): [string, unknown] => [key, value]);
  const json = JSON.stringify(fields);
  const steps = trace && /"(quote|start)":/.test(json) ? (await loadContent(trace.key)).steps : "[]";
  const masked = await runTask(maskFieldsOfTrace, { plan, findings, steps, fields }, json.length + steps.length);
  for (const [at, slot] of slots.entries()) slot.replace(slot.key === "title" ? (title ?? masked[at]) : masked[at]);
}

/**
 * A copy of any data, with its sensitive values masked. A text gets the placeholders of the trace that it is about: the
 * one whose `id` is nearest around it, or else `about`. Evidence moves with its text.
 */
export async function maskData<Data>(
  plan: MaskPlan | null,
  projectId: number,
  data: Data,
  about?: { key: number } | { id: string },
): Promise<Data> {
  if (!plan) return data;
  const copy = { data: structuredClone(data) };
  const ids = [...new Set(JSON.stringify(copy).match(PUBLIC_ID))];
  const found = await db().trace.findMany({
    where: { projectId, OR: [{ id: { in: ids } }, ...(about ? [about] : [])] },
    select: { key: true, id: true },
  });
  const traces = new Map(found.map((trace) => [trace.id, trace]));
  const outer = about && found.find(({ key, id }) => ("key" in about ? key === about.key : id === about.id));
  for (const [id, slots] of splitByTrace(copy, (id) => traces.has(id), outer?.id ?? null)) {
    await setImmediate();
    await maskSlots(plan, slots, traces.get(id ?? ""));
  }
  return copy.data;
}

/** Moves evidence that cites masked steps to the stored ones. Null stands for any that the masked steps do not hold. */
export async function restoreEvidence(plan: MaskPlan, key: number, evidence: Evidence[]): Promise<(Evidence | null)[]> {
  if (evidence.length === 0) return [];
  const { findings } = await study(
    plan,
    await db().trace.findUniqueOrThrow({ where: { key }, select: { key: true, id: true } }),
  );
  const { steps } = await loadContent(key);
  return runTask(unciteEvidence, { plan, findings, steps, evidence }, steps.length);
}
