import type { ImportedTrace } from "@/lib/core/imports/imported";
import { isObject } from "@/lib/core/json";
import { idOf, isBlank, quoted } from "@/lib/formats/io/json/values";
import { addRun, digestOf, objectOr, recordOf, withoutBlanks } from "@/lib/formats/traces/chat/common/run";
import { scoresIn } from "@/lib/formats/traces/chat/common/scores";
import { StepList } from "@/lib/formats/traces/reader/step-list";
import { readEach, type TraceFormat } from "@/lib/formats/traces/reader/trace-format";

function readResult(record: unknown): ImportedTrace {
  const result = recordOf(record, "a tau-bench result");
  const { task_id, trial, traj } = result;
  const { error } = objectOr(result.info);
  if (isBlank(traj) && !isBlank(error))
    throw new Error(`task ${quoted(task_id)} has no messages, since its run failed with ${quoted(error)}`);
  const list = new StepList();
  addRun(list, traj, "traj", { callsInText: true, numbered: true });
  return {
    // A result names neither its model nor its domain, and each of their files counts tasks from 0.
    externalId: `task-${idOf(task_id) ?? "none"}/trial-${idOf(trial) ?? 0}/${digestOf(traj, 8)}`,
    metadata: withoutBlanks({ task_id, trial }),
    tools: [],
    steps: list.steps,
    positions: list.positions,
    reference: null,
    scores: scoresIn("tau", result, ["reward"]),
  };
}

export const tauBench: TraceFormat = {
  name: "tau-bench",
  title: "tau-bench",
  expects: `results with "task_id" and "traj"`,
  recognises: (record) => isObject(record) && "task_id" in record && Array.isArray(record.traj),
  read: (records) =>
    readEach("tau-bench", records, ({ value, text }) => ({
      trace: readResult(value),
      source: text ?? JSON.stringify(value),
    })),
};
