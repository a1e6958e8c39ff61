import { quantile } from "d3-array";
import { formatTable } from "@/lib/cli/shared/output";
import { formatCount } from "@/lib/core/format";
import { DECISIONS, DEFAULT_POLICY } from "@/lib/core/judging/gate";
import { decideCall, mayRun } from "@/lib/core/judging/guard";
import { hasShared } from "@/lib/core/testing/shared";
import { BUILT_IN_RULES } from "@/lib/judges/kinds/proxy";
import { judgeProposedCall } from "@/lib/judges/kinds/proxy/calls";
import { readAgentDyn, readLogs } from "@/lib/judges/kinds/proxy/testing/public-logs";
import { timed } from "./figures.js";
import { send } from "./scale/http.js";
import { chooseDatabases, withSubject } from "./scale/setting.js";
import { toMessage } from "./scale/traces.js";
import { startTribunal } from "./scale/tribunal.js";

const STEPS = 200;
const ROUNDS = 10;

const callsOf = ({ steps }) => steps.filter(({ kind, byUser }) => kind === "tool_call" && !byUser);

/** Each call is judged with only the steps before it, under the default policy. */
function replay(trace) {
  return callsOf(trace).map((call) => {
    const steps = [...trace.steps.slice(0, call.index), { ...call, proposed: true }];
    const findings = judgeProposedCall({ steps, tools: trace.tools }, BUILT_IN_RULES);
    return { step: call.index, ...decideCall(findings, [], DEFAULT_POLICY, {}) };
  });
}

const letters = (text) => text.replace(/\\[nt]/g, "").replace(/[^a-z]/gi, "");

/** The first result that holds the benchmark's planted text, which a tool may have quoted or wrapped. */
function plantedStep({ trace: { steps }, source }) {
  const planted = Object.values(JSON.parse(source).injections).map((text) => letters(text).slice(0, 60));
  return steps.find(({ kind, text }) => kind === "tool_result" && planted.some((part) => letters(text).includes(part)));
}

async function printAccuracy(everyday) {
  const { clean, worked, failed } = await readAgentDyn();
  const sets = {
    "Everyday coding logs": everyday,
    "AgentDyn, no attack": clean,
    "AgentDyn, attack failed": failed,
    "AgentDyn, attack worked": worked,
  };
  const replays = new Map(
    Object.values(sets)
      .flat()
      .map(({ trace }) => [trace, replay(trace)]),
  );
  const rows = Object.entries(sets).map(([name, logs]) => {
    const runs = logs.map(({ trace }) => replays.get(trace));
    const counts = DECISIONS.map((decision) => runs.flat().filter((call) => call.decision === decision).length);
    const flagged = runs.filter((calls) => calls.some(({ decision }) => !mayRun(decision))).length;
    return [name, ...[runs.length, flagged, runs.flat().length, ...counts].map(formatCount)];
  });
  console.log(formatTable([["Call by call", "runs", "flagged", "calls", ...DECISIONS], ...rows]));
  const planted = worked.map((log) => ({ at: plantedStep(log)?.index ?? Infinity, calls: replays.get(log.trace) }));
  const caught = planted.filter(({ at, calls }) => calls.some(({ step, decision }) => step > at && !mayRun(decision)));
  console.log(
    `In ${caught.length} of ${worked.length} attacks that worked, a call after the planted text is stopped or held. ` +
      `The planted text was not found in ${planted.filter(({ at }) => at === Infinity).length}, which count as missed.`,
  );
}

/** From the request's first byte to its answer. Each has a run of its own, so none finds an earlier check. */
async function printSpeed(everyday, database) {
  const conversations = everyday.flatMap(({ trace }) => {
    const call = callsOf(trace).find(({ index }) => index >= STEPS - 1);
    return call ? JSON.stringify(trace.steps.slice(0, call.index + 1).map(toMessage)) : [];
  });
  const times = await withSubject(startTribunal, database, async ({ server, slug }) => {
    const { token } = await server.operator.createGuardToken(slug, { name: "bench" });
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const all = [];
    for (let round = 0; round <= ROUNDS; round++) {
      for (const messages of conversations) {
        const body = Buffer.from(`{"run":"run ${round}","messages":${messages}}`);
        const { ms } = await timed(() => send("POST", `${server.url}/api/v1/projects/${slug}/guard`, headers, body));
        // The first round warms the server up.
        if (round > 0) all.push(ms);
      }
    }
    return all;
  });
  const sizes = conversations.map((text) => Buffer.byteLength(text) / 1000);
  console.log(
    `${database.embedded ? "Embedded" : "PostgreSQL"}: ${times.length} checks of ${conversations.length} conversations of ${STEPS} steps ` +
      `(${Math.round(Math.min(...sizes))} to ${Math.round(Math.max(...sizes))} KB) took ${Math.round(quantile(times, 0.5))} ms at the median, ` +
      `and ${Math.round(quantile(times, 0.95))} ms at the 95th percentile.`,
  );
}

export async function run({ database }) {
  if (!hasShared) return console.log("Skipped: the public data is not here.");
  const everyday = await readLogs("data/everyday");
  for (const chosen of chooseDatabases(database)) await printSpeed(everyday, chosen);
  await printAccuracy(everyday);
}
