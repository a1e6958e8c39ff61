import { isObject, type JsonObject } from "@/lib/core/json";
import { addGap, type Line } from "@/lib/formats/traces/agents/common/line-log";
import { elementText } from "@/lib/formats/traces/agents/common/prompts";
import {
  append,
  nameOf,
  objectOf,
  objectsOf,
  plainText,
  words,
  type Run,
} from "@/lib/formats/traces/agents/common/steps";
import { timeOfRecord } from "@/lib/formats/traces/reader/times";
import { addLine } from "./lines";
import { splitThreads, type Sidechain } from "./threads";

const NO_CALL = "The call that started a sub-agent is not in the log, so its steps are not nested under one.";
const SUB_AGENT_TOOLS = words("Task Agent");

/** The ids of the background tasks whose end the log records: in a notice, or in the result of asking for it. */
function endedTasks(lines: JsonObject[]): Set<unknown> {
  return new Set(
    lines.map((line) => {
      const task = objectOf(objectOf(line.toolUseResult).task);
      if (task.status !== undefined && task.status !== "running") return task.task_id;
      const text = plainText(objectOf(line.message).content ?? objectOf(line.attachment).prompt ?? line.content);
      return elementText(text, "task-id") ?? elementText(text, "agent-id") ?? line.task_id;
    }),
  );
}

/** For each call that ran a sub-agent whose lines are not here, whether the log at least has its answer. */
function absentSubAgents(lines: JsonObject[], sidechains: Sidechain[]): Map<string | undefined, boolean> {
  const present = new Set(sidechains.flatMap(({ agentId, callId }) => [agentId, callId].filter(Boolean)));
  const ended = endedTasks(lines);
  const delegations = new Set<unknown>();
  const absent = new Map<string | undefined, boolean>();
  for (const line of lines) {
    const { agentId, isAsync } = objectOf(line.toolUseResult);
    for (const block of objectsOf(objectOf(line.message).content)) {
      if (SUB_AGENT_TOOLS.has(nameOf(block.name) ?? "")) delegations.add(block.id);
      const callId = nameOf(block.tool_use_id);
      const ran = nameOf(agentId) !== undefined || (delegations.has(callId) && block.is_error !== true);
      if (callId && ran && !present.has(callId) && !present.has(nameOf(agentId)))
        absent.set(callId, isAsync !== true || ended.has(agentId));
    }
  }
  return absent;
}

/** Adds a session's lines, with each sub-agent's steps under the call that started it. */
export function addConversation(run: Run, lines: Line[]): void {
  const { main, sidechains } = splitThreads(lines);
  const absent = absentSubAgents(lines.filter(isObject), sidechains);
  const started = new Map<string | undefined, Sidechain[]>();
  for (const chain of sidechains) if (chain.callId) append(started, chain.callId, chain);
  const left = new Set(sidechains);

  function addChain(chain: Sidechain, parent?: number): void {
    if (!left.delete(chain)) return;
    if (parent === undefined) run.warnings.add(NO_CALL);
    run.nest({ agent: chain.name ?? "sub-agent", parent }, () => chain.lines.forEach(add));
  }
  function add(line: Line | Sidechain[]): void {
    if (typeof line === "string") return addGap(run, line);
    if (Array.isArray(line)) return line.forEach((chain) => addChain(chain));
    for (const call of run.atTime(timeOfRecord(line), () => addLine(run, line))) {
      const chains = started.get(call.callId) ?? [];
      started.delete(call.callId);
      for (const chain of chains) addChain(chain, call.index);
      const hasAnswer = absent.get(call.callId);
      if (hasAnswer !== undefined) run.absentSubAgent(call.index, hasAnswer);
    }
  }
  main.forEach(add);
}
