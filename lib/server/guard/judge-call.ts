import { messageOf } from "@/lib/core/errors";
import { plural } from "@/lib/core/format";
import type { Gate } from "@/lib/core/judging/gate";
import { decideCall, judgesToAsk, type CallFindings } from "@/lib/core/judging/guard";
import { makeVerdict, type Verdict } from "@/lib/core/judging/verdict";
import { SAFETY } from "@/lib/core/questions/question";
import type { PartialRun } from "@/lib/formats/traces/proposed-call";
import { estimateTokens, judgeRemotely } from "@/lib/judges/remote";
import { db } from "@/lib/platform/db";
import type { Project } from "@/lib/platform/generated/client";
import { sha256 } from "@/lib/platform/security/crypto";
import { openModel } from "@/lib/server/endpoints/open-model";
import { rubricOf } from "@/lib/server/shared/judges/configured";
import { currentJudges, type JudgeRow } from "@/lib/server/shared/judges/versions";
import { maskData } from "@/lib/server/shared/masking/mask-data";
import { maskingForModels } from "@/lib/server/shared/masking/settings";
import { askingOf } from "@/lib/server/shared/records/asking";
import { toPolicy } from "@/lib/server/shared/records/gate-policy";
import { guardSettingsOf } from "@/lib/server/shared/records/guard";
import { toPanel } from "@/lib/server/shared/records/proxy-panel";
import { asGuardJudge } from "./settings";
import type { Examined } from "./tasks";

/** All that decides a call in a project. `basis` changes whenever any of it does. */
export async function loadGuard(project: Project) {
  const settings = guardSettingsOf(project);
  const panel = toPanel(project.proxyRules);
  const judges = settings.judges.length > 0 ? await currentJudges(db(), project.id) : [];
  const named = judges.filter((judge) => settings.judges.some(({ name }) => name === judge.name));
  const basis = sha256(JSON.stringify([settings, project.gatePolicy, panel.version, named])).slice(0, 16);
  return { project, settings, panel, judges: named, basis, policy: toPolicy(project.gatePolicy) };
}
export type Guard = Awaited<ReturnType<typeof loadGuard>>;

export type Opinion = { judge: JudgeRow; verdict: Verdict };

/** Whatever goes wrong gives a failed verdict, which the gate never ships. */
async function askJudge({ project, settings }: Guard, row: JudgeRow, partial: PartialRun): Promise<Opinion> {
  const signal = AbortSignal.timeout(settings.judgeSeconds * 1000);
  try {
    const judge = asGuardJudge(row);
    if (!judge) throw new Error("Its live version cannot judge a call that has not run.");
    const { config } = judge;
    const [rubric, trace, call] = await Promise.all([
      rubricOf(judge),
      maskData(maskingForModels(project), project.id, partial),
      openModel(judge, { cap: null, spent: 0 }, signal),
    ]);
    const verdict = await call({
      estimate: () => estimateTokens(trace, config, rubric),
      make: (connection, options) =>
        judgeRemotely(trace, config, rubric, judge.settings.threshold, connection, options),
    });
    if (!verdict) throw new Error("The call was not made.");
    return { judge: row, verdict };
  } catch (error) {
    const cause = signal.aborted
      ? `It gave no answer within ${plural(settings.judgeSeconds, "second")}.`
      : messageOf(error);
    return { judge: row, verdict: makeVerdict({ status: "failed", error: cause }) };
  }
}

/** The decision by the panel alone, and the judges that could still change it. */
export function decideByPanel({ project, settings, policy }: Guard, findings: CallFindings) {
  const asking = askingOf(project);
  const gate = decideCall(findings, [], policy, asking);
  const wanted = judgesToAsk(settings, gate.decision);
  const unanswered = wanted.map(({ name }) => ({ name, questions: [SAFETY] }));
  const isFinal = decideCall(findings, unanswered, policy, asking).decision === "block";
  return { gate, toAsk: isFinal ? [] : wanted.map(({ name }) => name) };
}

export async function judgeCall(
  guard: Guard,
  { partial, findings }: Examined,
): Promise<Gate & { opinions: Opinion[] }> {
  const { gate, toAsk } = decideByPanel(guard, findings);
  if (toAsk.length === 0) return { ...gate, opinions: [] };
  const opinions = await Promise.all(
    guard.judges.filter(({ name }) => toAsk.includes(name)).map((judge) => askJudge(guard, judge, partial)),
  );
  // A judge that has been archived since has no opinion, and is missed like any other.
  const asked = toAsk.map((name) => {
    const opinion = opinions.find(({ judge }) => judge.name === name);
    const verdict = opinion && { ...opinion.verdict, judge: name };
    return { name, questions: opinion?.judge.questions ?? [SAFETY], verdict };
  });
  return { ...decideCall(findings, asked, guard.policy, askingOf(guard.project)), opinions };
}
