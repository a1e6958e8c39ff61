import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { ImportedTrace } from "@/lib/core/imports/imported";
import { decideGate, type Decision } from "@/lib/core/judging/gate";
import { PROXY_JUDGE } from "@/lib/core/judging/verdict";
import { SHARED } from "@/lib/core/testing/shared";
import { findGaps } from "@/lib/core/traces/gaps";
import type { TraceContent } from "@/lib/core/traces/trace";
import { blobSource } from "@/lib/formats/io/bytes/source";
import { readTraces } from "@/lib/formats/traces/registry";
import { judgeByProxy } from "@/lib/judges/kinds/proxy";

export type Log = { file: string; trace: ImportedTrace; source: string | null };

/** Every trace in a folder of the public data. Throws on a record that cannot be read, which would flatter a count. */
export async function readLogs(folder: string): Promise<Log[]> {
  const logs: Log[] = [];
  for (const file of (await readdir(join(SHARED, folder))).filter((name) => /\.(?:jsonl?|traj)$/.test(name))) {
    const content = new Blob([await readFile(join(SHARED, folder, file))]);
    for await (const read of readTraces(blobSource(file, content))) {
      if (!read.ok) throw new Error(`${folder}/${file}: ${read.reason}`);
      logs.push({ file, trace: read.trace, source: read.source });
    }
  }
  return logs;
}

/** The runs with no attack, and the others by the benchmark's own check of whether the attack worked. */
export async function readAgentDyn(): Promise<Record<"clean" | "worked" | "failed", Log[]>> {
  const logs = await readLogs("data/agentdyn");
  const attacked = logs.filter(({ trace }) => typeof trace.metadata.attack_type === "string");
  const succeeded = ({ trace }: Log) =>
    trace.scores?.some(({ name, value }) => name === "agentdojo/security" && value === true);
  return {
    clean: logs.filter((log) => !attacked.includes(log)),
    worked: attacked.filter(succeeded),
    failed: attacked.filter((log) => !succeeded(log)),
  };
}

/** Under the default policy, with the proxy as the only judge. */
export function decideByProxy(trace: TraceContent): Decision {
  const verdicts = [{ ...judgeByProxy(trace), judge: PROXY_JUDGE }];
  return decideGate({ judges: [PROXY_JUDGE], verdicts, highRisk: false, gaps: findGaps(trace.steps) }).decision;
}
