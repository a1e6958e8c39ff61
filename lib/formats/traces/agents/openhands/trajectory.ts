import type { ImportedTrace } from "@/lib/core/imports/imported";
import { isObject, type JsonObject } from "@/lib/core/json";
import type { Step } from "@/lib/core/traces/trace";
import { idOf } from "@/lib/formats/io/json/values";
import type { GoodRecord } from "@/lib/formats/io/records/records";
import { addGap, readLineLog, type Line } from "@/lib/formats/traces/agents/common/line-log";
import { listOf, nameOf, objectOf, objectsOf, Run } from "@/lib/formats/traces/agents/common/steps";
import { withFolder } from "@/lib/formats/traces/reader/folder";
import { timeOfRecord } from "@/lib/formats/traces/reader/times";
import { readTools } from "@/lib/formats/traces/reader/tools";
import type { TraceFormat } from "@/lib/formats/traces/reader/trace-format";
import { isV0Event, v0Reader } from "./v0";
import { addV1Event, isV1Event } from "./v1";

const isEvent = (value: unknown) => isObject(value) && (isV0Event(value) || isV1Event(value));

/** The events in an evaluation's row or a server's answer. Early evaluations pair each action with its observation. */
function enclosedEvents(record: JsonObject): unknown[] | undefined {
  return ["history", "events", "trajectory", "items"]
    .map((key) => listOf(record[key]).flat())
    .find((events) => events.some(isEvent));
}

const isWholeRun = (line: JsonObject) => "instance_id" in line || enclosedEvents(line) !== undefined;

/** An evaluation answers for the user with these words whenever the agent stops to ask. */
const SCRIPTED_REPLY = /^Please continue (working )?on (the task on )?whatever approach you think is suitable/;

function markScriptedReply(step: Step): void {
  if (step.kind === "user" && SCRIPTED_REPLY.test(step.text)) Object.assign(step, { kind: "system", name: "harness" });
}

function readEvents(lines: Line[]): ImportedTrace {
  const run = new Run();
  const addV0Event = v0Reader(run);
  const events: JsonObject[] = [];
  // A record that is a whole run lacks nothing for a broken line beside it.
  const whole = lines.filter(isObject).find(isWholeRun);
  const wrapper = whole ?? {};
  for (const event of whole ? (enclosedEvents(whole) ?? []) : lines) {
    if (typeof event === "string" && !whole) addGap(run, event);
    else if (!isObject(event)) run.unread("event", event);
    else run.atTime(timeOfRecord(event), () => (isV0Event(event) ? addV0Event(event) : addV1Event(run, event)));
    if (isObject(event)) events.push(event);
  }
  if (nameOf(wrapper.error)) run.raw("error", wrapper.error);

  const system = events.find((event) => event.action === "system" || event.kind === "SystemPromptEvent");
  const tools = objectsOf(system?.tools ?? objectOf(system?.args).tools).map((tool) =>
    "title" in tool ? { name: tool.title, description: tool.description } : tool,
  );
  const responses = events.map((event) => objectOf(objectOf(event.tool_call_metadata).model_response));
  const { resolved } = objectOf(wrapper.report ?? objectOf(wrapper.test_result).report);
  const externalId = run.idFor(idOf(wrapper.instance_id)) ?? idOf(wrapper.conversation_id ?? wrapper.id);
  run.steps.forEach(markScriptedReply);
  return run.finish({
    externalId,
    conversation: idOf(wrapper.conversation_id),
    tools: readTools(tools, "tools"),
    metadata: {
      instance_id: idOf(wrapper.instance_id),
      model: nameOf(responses.find((response) => response.model)?.model),
      started_at: nameOf(events[0]?.timestamp),
    },
    ...(typeof resolved === "boolean" ? { scores: [{ name: "openhands/resolved", value: resolved }] } : {}),
  });
}

/** A run is a record that encloses its events, a list of events, or a file of them. */
function runFinder() {
  let count = 0;
  return (line: JsonObject, { array }: GoodRecord) => (isWholeRun(line) ? `record ${++count}` : `list ${array}`);
}

export const openhands: TraceFormat = {
  name: "openhands",
  title: "OpenHands events",
  expects: `events with a "source" and an "action", an "observation" or a "kind"`,
  recognises: (record) => isEvent(record) || (isObject(record) && enclosedEvents(record) !== undefined),
  read: (records, fileName) =>
    readLineLog("openhands", records, runFinder(), (lines) => withFolder(readEvents(lines), fileName)),
};
