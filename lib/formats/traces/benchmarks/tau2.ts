import type { ImportedTrace } from "@/lib/core/imports/imported";
import { isObject, type JsonObject } from "@/lib/core/json";
import type { Tool } from "@/lib/core/traces/trace";
import { jsonText } from "@/lib/formats/io/json/long-integers";
import { idOf, isBlank, textOf } from "@/lib/formats/io/json/values";
import { fileFault, type SourceRecord } from "@/lib/formats/io/records/records";
import { addRun, objectOr, recordOf, withoutBlanks } from "@/lib/formats/traces/chat/common/run";
import { scoreValue } from "@/lib/formats/traces/chat/common/scores";
import { StepList } from "@/lib/formats/traces/reader/step-list";
import { readTools } from "@/lib/formats/traces/reader/tools";
import { readEach, type TraceFormat } from "@/lib/formats/traces/reader/trace-format";
import { messagesOfTicks } from "./tau2-ticks";

const NO_SIMULATIONS = `the results hold no simulations; a voice run keeps them in the folder "simulations" beside this file`;

const isResults = (record: unknown): record is JsonObject & { simulations: unknown[] } =>
  isObject(record) && Array.isArray(record.simulations) && ("tasks" in record || "info" in record);
const isSimulation = (record: unknown) =>
  isObject(record) && ["task_id", "termination_reason", "reward_info"].every((key) => key in record);

/** Makes each simulation a record, whose text is a results file with that one simulation and its task. */
async function* simulationRecords(records: AsyncIterable<SourceRecord>): AsyncGenerator<SourceRecord> {
  for await (const record of records) {
    if (!record.ok || !isResults(record.value)) {
      yield record;
      continue;
    }
    const { info, tasks, simulations } = record.value;
    const byId = new Map((Array.isArray(tasks) ? tasks : []).map((task) => [idOf(objectOr(task).id), task]));
    if (simulations.length === 0) yield fileFault(NO_SIMULATIONS);
    for (const simulation of simulations) {
      const task: unknown = byId.get(idOf(objectOr(simulation).task_id));
      const text = jsonText({ info, tasks: task ? [task] : [], simulations: [simulation] });
      yield { ...record, line: null, text, value: isObject(simulation) ? { ...simulation, run: info } : simulation };
    }
  }
}

function toolsOf(definitions: unknown): Tool[] {
  const listed = Object.entries(objectOr(definitions)).map(([name, tool]) => {
    const { doc, params } = objectOr(tool);
    return { name, description: doc, parameters: params };
  });
  return readTools(listed, "tool_defs");
}

function messagesOf({ messages, ticks }: JsonObject): unknown {
  if (isBlank(messages) && Array.isArray(ticks)) return messagesOfTicks(ticks);
  if (!Array.isArray(messages)) return messages;
  return messages.flatMap((message: unknown) => objectOr(message).tool_messages ?? [message]);
}

function readSimulation(record: unknown): ImportedTrace {
  const simulation = recordOf(record, "a tau2 simulation");
  const { task_id, trial, termination_reason } = simulation;
  const run = objectOr(simulation.run);
  const environment = objectOr(run.environment_info);
  const list = new StepList();
  list.say("system", textOf(simulation.policy ?? environment.policy));
  addRun(list, messagesOf(simulation), "messages");
  return {
    externalId: idOf(simulation.id) ?? `task-${idOf(task_id) ?? "none"}/trial-${idOf(trial) ?? 0}`,
    metadata: withoutBlanks({
      domain: environment.domain_name,
      model: objectOr(run.agent_info).llm,
      user_model: objectOr(run.user_info).llm,
      task_id,
      trial,
      termination_reason,
    }),
    tools: toolsOf(environment.tool_defs),
    ...list.timedSteps,
    reference: null,
    scores: [{ name: "tau/reward", value: scoreValue(objectOr(simulation.reward_info).reward) }],
  };
}

export const tau2: TraceFormat = {
  name: "tau2",
  title: "tau2-bench",
  aliases: ["tau2-bench"],
  expects: `results with "tasks" and "simulations"`,
  recognises: (record) => isResults(record) || isSimulation(record),
  read: (records) =>
    readEach("tau2", simulationRecords(records), ({ value, text }) => ({
      trace: readSimulation(value),
      source: text ?? JSON.stringify(value),
    })),
};
