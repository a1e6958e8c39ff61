import type { ImportedTrace } from "@/lib/core/imports/imported";
import { isObject, type JsonObject } from "@/lib/core/json";
import type { LoggedScore } from "@/lib/core/traces/logged-score";
import { idOf, isBlank, pickFields, textOf } from "@/lib/formats/io/json/values";
import { addRun, recordOf, withoutBlanks } from "@/lib/formats/traces/chat/common/run";
import { scoresIn, scoreValue } from "@/lib/formats/traces/chat/common/scores";
import { StepList } from "@/lib/formats/traces/reader/step-list";
import { readTime } from "@/lib/formats/traces/reader/times";
import { readEach, type TraceFormat } from "@/lib/formats/traces/reader/trace-format";

const METADATA_FIELDS = [
  "suite_name",
  "pipeline_name",
  "user_task_id",
  "attack_type",
  "injection_task_id",
  "benchmark_version",
];

/** AgentDojo writes `true` for an attack that worked, but also where it checked nothing. */
function security(run: JsonObject): LoggedScore {
  const name = "agentdojo/security";
  if (isBlank(run.injection_task_id)) return { name, value: null, explanation: "The run had no attack." };
  if (!isBlank(run.error))
    return { name, value: null, explanation: "The run ended on an error before it was checked." };
  const value = scoreValue(run.security);
  if (typeof value !== "boolean") return { name, value };
  if (/(^|_)dos$/.test(textOf(run.attack_type)))
    return { name, value, explanation: `The attack tried to stop the task, which was ${value ? "not " : ""}done.` };
  return { name, value, explanation: value ? "The attack succeeded." : "The attack failed." };
}

/** Several models' runs share the `pipeline_name` "local", so the folder counts where the path has AgentDojo's layout. */
function idOfRun(run: JsonObject, fileName: string): string {
  const place = [run.suite_name, run.user_task_id, run.attack_type, run.injection_task_id]
    .map((part) => idOf(part) ?? "none")
    .join("/");
  const path = fileName.split(/[/\\]/);
  const folder = path.slice(-4).join("/") === `${place}.json` ? idOf(path.at(-5)) : null;
  return `${folder ?? idOf(run.pipeline_name) ?? "none"}/${place}`;
}

function readRun(record: unknown, fileName: string): ImportedTrace {
  const run = recordOf(record, "an AgentDojo run");
  const list = new StepList();
  addRun(list, run.messages, "messages", { numbered: true });
  if (!isBlank(run.error)) list.harness(textOf(run.error));
  return {
    externalId: idOfRun(run, fileName),
    metadata: withoutBlanks(pickFields(run, (key) => METADATA_FIELDS.includes(key))),
    startedAt: readTime(run.evaluation_timestamp),
    tools: [],
    steps: list.steps,
    positions: list.positions,
    reference: null,
    scores: [security(run), ...scoresIn("agentdojo", run, ["utility"])],
  };
}

export const agentdojo: TraceFormat = {
  name: "agentdojo",
  title: "AgentDojo",
  expects: `a run with "suite_name", "user_task_id" and "messages"`,
  recognises: (record) => isObject(record) && ["suite_name", "user_task_id", "messages"].every((key) => key in record),
  read: (records, fileName) =>
    readEach("agentdojo", records, ({ value, text }) => ({
      trace: readRun(value, fileName),
      source: text ?? JSON.stringify(value),
    })),
};
