import type { Rejection } from "@/lib/core/contracts/imports";
import type { ImportedTrace } from "@/lib/core/imports/imported";
import {
  decideGate,
  DECISIONS,
  isHighRisk,
  type Decision,
  type GatePolicy,
  type GateVerdict,
} from "@/lib/core/judging/gate";
import { PROXY_JUDGE, questionsOf } from "@/lib/core/judging/verdict";
import type { Asking } from "@/lib/core/questions/asked";
import { findGaps } from "@/lib/core/traces/gaps";
import type { GateResult } from "@/lib/formats/exports/junit-writer";
import { blobSource } from "@/lib/formats/io/bytes/source";
import { readTraces } from "@/lib/formats/traces/registry";
import { proxyVersion, type Rule } from "@/lib/judges/kinds/proxy";
import { createIdentifier } from "@/lib/server/imports/reading/identity";
import { proxyVerdict } from "@/lib/server/judges/proxy-verdict";
import { openFile, type InputFile } from "./files";

export const EXIT_STATUS: Record<Decision, number> = { ship: 0, warn: 0, block: 2, human_review: 3 };

/** A job may let "needs review" pass, so something that was never judged must not hide behind that status. */
export function exitStatus(results: readonly { decision: Decision }[], isIncomplete: boolean): number {
  const worst = DECISIONS.findLast((decision) => results.some((result) => result.decision === decision));
  return worst === undefined || (isIncomplete && worst !== "block") ? 1 : EXIT_STATUS[worst];
}

type Options = { policy: GatePolicy; rules?: readonly Rule[]; format?: string; asking?: Asking };

const BUILT_IN_VERSION = proxyVersion();

/**
 * The panel always judges afresh, so that a file cannot vouch for itself. A carried verdict of other rules, such as a
 * project's own, counts beside it unless the caller has named the rules.
 */
async function verdictsOn(trace: ImportedTrace, rules: Options["rules"]): Promise<GateVerdict[]> {
  const carried = (trace.verdicts ?? []).flatMap((verdict) => {
    if (verdict.judge !== PROXY_JUDGE) return [verdict];
    return rules || verdict.version === BUILT_IN_VERSION ? [] : [{ ...verdict, judge: `proxy ${verdict.version}` }];
  });
  return [{ ...(await proxyVerdict(trace, rules)), judge: PROXY_JUDGE }, ...carried];
}

/** A judge that has a verdict anywhere in a file is missed on the file's other traces. */
export async function gateFile(
  file: InputFile,
  { policy, rules, format, asking }: Options,
): Promise<{ results: GateResult[]; rejected: Rejection[] }> {
  const content = await openFile(file);
  const identify = createIdentifier(file.name);
  const judged = [];
  const rejected: Rejection[] = [];
  const asked = new Map<string, string[]>();
  for await (const read of readTraces(blobSource(file.name, content), { format })) {
    if (!read.ok) {
      rejected.push({
        file: read.entry ? `${file.path}/${read.entry}` : file.path,
        record: read.record,
        reason: read.reason,
      });
      continue;
    }
    const { trace } = read;
    for (const { judge, ...verdict } of trace.verdicts ?? [])
      asked.set(judge, [...new Set([...(asked.get(judge) ?? []), ...questionsOf(verdict)])]);
    judged.push({
      externalId: trace.externalId ?? identify(trace).externalId,
      verdicts: await verdictsOn(trace, rules),
      highRisk: isHighRisk(trace.metadata),
      gaps: findGaps(trace.steps),
    });
  }
  const judges = [...asked].map(([name, questions]) => ({ name, questions }));
  const results = judged.map(({ externalId, ...facts }) => ({
    externalId,
    ...decideGate({ ...facts, judges, asking }, policy),
    file: file.path,
  }));
  return { results, rejected };
}

export const countDecisions = (results: readonly { decision: Decision }[]) =>
  DECISIONS.map((decision) => `${results.filter((result) => result.decision === decision).length} ${decision}`).join(
    ", ",
  );
