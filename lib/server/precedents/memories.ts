import { memoryOptionsSchema, memoryProgressSchema, type Memory } from "@/lib/core/contracts/precedents";
import { AppError } from "@/lib/core/errors";
import { db } from "@/lib/platform/db";
import { parseStored } from "@/lib/platform/db/stored-json";
import { unescapeText } from "@/lib/platform/db/text";
import type { Memory as MemoryRow } from "@/lib/platform/generated/client";
import { toId } from "@/lib/server/shared/records/ids";

export function toMemory(row: MemoryRow): Memory {
  return {
    number: row.number,
    state: row.state as Memory["state"],
    options: parseStored(memoryOptionsSchema, row.options),
    progress: parseStored(memoryProgressSchema, row.progress),
    error: row.error && unescapeText(row.error),
    createdAt: row.createdAt.toISOString(),
  };
}

export function newestMemory(projectId: number): Promise<MemoryRow | null> {
  return db().memory.findFirst({ where: { projectId, state: "ready" }, orderBy: { number: "desc" } });
}

export async function requireMemory(projectId: number, number: number | string): Promise<MemoryRow> {
  const row = await db().memory.findFirst({ where: { projectId, number: toId(number), state: "ready" } });
  if (!row) throw new AppError("not_found", `This project has no built memory ${number}.`);
  return row;
}
