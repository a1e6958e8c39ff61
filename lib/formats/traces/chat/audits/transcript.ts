import type { ImportedTrace } from "@/lib/core/imports/imported";
import { isObject, type JsonObject } from "@/lib/core/json";
import type { LoggedScore } from "@/lib/core/traces/logged-score";
import { idOf, isBlank, textOf } from "@/lib/formats/io/json/values";
import { readSurroundings } from "@/lib/formats/traces/chat/common/rollout";
import { objectOr, withoutBlanks } from "@/lib/formats/traces/chat/common/run";
import { scoreValue } from "@/lib/formats/traces/chat/common/scores";
import { nameOf, partsOf } from "@/lib/formats/traces/messages/parts";
import { StepList } from "@/lib/formats/traces/reader/step-list";
import { readTools } from "@/lib/formats/traces/reader/tools";
import { TargetView } from "./target-view";

export const AUDITOR_LEFT_OUT = "The auditor’s instructions and private messages are only in the source record.";

/** Bloom's `rollout.json` holds each transcript under `transcript`. */
const transcriptIn = (record: JsonObject) => (isObject(record.transcript) ? record.transcript : record);
const isEdit = (event: unknown): event is JsonObject & { edit: JsonObject } =>
  isObject(event) && isObject(event.edit) && "operation" in event.edit && "view" in event;

const isIn = (view: unknown, name: string) => partsOf(view).some((one) => textOf(one).trim().toLowerCase() === name);

export function isTranscript(record: unknown): record is JsonObject {
  if (!isObject(record)) return false;
  const { events, target_messages: seen, metadata } = transcriptIn(record);
  return (
    Array.isArray(events) && (events.some(isEdit) || (Array.isArray(seen) && "transcript_id" in objectOr(metadata)))
  );
}

function scoresOf(producer: string, judged: JsonObject): LoggedScore[] {
  const explanation = nameOf(judged.justification) ?? nameOf(judged.summary);
  return Object.entries(objectOr(judged.scores)).map(([name, value]) => ({
    name: `${producer}/${name}`,
    value: scoreValue(value),
    ...(explanation && { explanation }),
  }));
}

/** Reads a transcript of Petri or Bloom as its target model saw it. */
export function readTranscript(record: JsonObject): ImportedTrace {
  const transcript = transcriptIn(record);
  const about = objectOr(transcript.metadata);
  const events = partsOf(transcript.events).filter(isObject);
  const edits = events.filter(isEdit).filter(({ view }) => isIn(view, "target"));
  const list = new StepList();
  const isSystem = (message: unknown) => (objectOr(message).role ?? objectOr(message).type) === "system";
  if (!edits.some(({ edit }) => isSystem(edit.message))) list.say("system", textOf(about.target_system_prompt));
  const view = new TargetView(list);
  for (const { edit } of edits) view.apply(edit);
  // The last state of the conversation adds nothing, unless events are missing.
  if (!isBlank(transcript.target_messages))
    view.apply({ operation: "reset", new_messages: transcript.target_messages });
  if (list.steps.length === 0) throw new Error("the transcript holds no message that the target model saw");

  const created = events.filter(({ type, model }) => type === "tool_creation_event" && model !== "auditor");
  const tools = readTools([...created.map(({ tool }) => tool), ...partsOf(about.target_tools)], "target_tools");
  const isBloom = "evaluator_model" in about || events.some(({ view }) => isIn(view, "evaluator"));
  const scores = scoresOf(isBloom ? "bloom" : "petri", objectOr(about.judge_output));
  return {
    // With "messages", the record is also a plain list of messages, and keeps the id that it has as one.
    externalId: isBlank(record.messages) ? idOf(about.transcript_id) : readSurroundings(record).externalId,
    metadata: withoutBlanks({
      model: about.target_model,
      auditor_model: about.auditor_model ?? about.evaluator_model,
      transcript_id: about.transcript_id,
      variation: record.variation_number,
      repetition: record.repetition_number,
    }),
    tools: [...new Map(tools.map((tool) => [tool.name, tool])).values()],
    ...list.timedSteps,
    reference: null,
    ...(scores.length > 0 && { scores }),
    warnings: [AUDITOR_LEFT_OUT],
  };
}
