import type { TraceMapping } from "@/lib/core/contracts/mappings";
import type { ImportedTrace } from "@/lib/core/imports/imported";
import { isObject, type JsonObject } from "@/lib/core/json";
import { idOf, isBlank, pickFields, quoted, textOf } from "@/lib/formats/io/json/values";
import { flatten } from "@/lib/formats/io/table";
import { addMessages } from "@/lib/formats/traces/messages";
import { roleOf } from "@/lib/formats/traces/messages/dialects";
import { withFolder } from "@/lib/formats/traces/reader/folder";
import { StepList } from "@/lib/formats/traces/reader/step-list";
import { readTools } from "@/lib/formats/traces/reader/tools";
import { readEach, type TraceFormat } from "@/lib/formats/traces/reader/trace-format";
import { readWrapperFields } from "@/lib/formats/traces/reader/wrapper-fields";
import { listIn, take } from "./mapped-fields";
import { gatherRows, joinRows, LOST_ROW } from "./mapped-rows";
import { readLabel, readSpeaker, warnOfSpeakers } from "./mapped-values";

function toMessage(message: unknown, mapping: TraceMapping): unknown {
  if (!isObject(message)) return message;
  const [role, others] = take(message, mapping.role ?? "role");
  const [content, rest] = take(others, mapping.text ?? "content");
  if (role === undefined) return message;
  const speaker = readSpeaker(role, mapping);
  // The mapping may leave raw even a name that the readers know.
  if (speaker === null) return { ...rest, role: roleOf({ role }) ? `speaker ${textOf(role)}` : role, content };
  const agents = Object.values(mapping.speakers ?? {}).filter((named) => named === "agent");
  const named = speaker === "agent" && agents.length > 1 && { name: textOf(role).trim() };
  return { ...named, ...rest, role: speaker === "agent" ? "assistant" : speaker, content };
}

function addRows(list: StepList, rows: JsonObject[], mapping: TraceMapping): void {
  for (const [at, row] of rows.entries()) {
    if (row[LOST_ROW]) list.gap("unreadable", LOST_ROW, textOf(row[LOST_ROW]));
    else list.atPosition(at, () => addMessages(list, [toMessage(row, mapping)]));
  }
}

/** Sorts the fields that the mapping does not name into metadata, and what goes with the reference. */
function readAround(others: JsonObject, label: unknown, mapping: TraceMapping) {
  const { strict, warning, refusal } = readLabel(label, mapping);
  if (refusal) throw new Error(refusal);
  // What stands beside the label, in its own object or under a telling name, would give it away.
  const [beside, rest] = take(others, /^(.+)\.[^.]+$/.exec(mapping.label ?? "")?.[1]);
  // So would the reasons for a label that gives no reference, which a corrected import may yet give one.
  const standIn = strict ?? (mapping.labelValues && !isBlank(label) ? "unsure" : null);
  const fields = readWrapperFields({ ...Object.fromEntries(flatten(rest)), ...(standIn && { label: standIn }) });
  const found = pickFields(fields.reference?.details ?? {}, (key) => standIn !== "unsure" || key !== "label");
  const details = { ...found, ...(isObject(beside) && beside) };
  const reference =
    isBlank(details) && !fields.reference?.description
      ? null
      : { lenient: null, description: null, credit: null, ...fields.reference, strict, details };
  return { ...fields, reference, warnings: [...(fields.warnings ?? []), ...(warning ? [warning] : [])] };
}

/** `rows` are the messages, where they came one a row. */
function readMapped(record: JsonObject, mapping: TraceMapping, rows: JsonObject[] = []): ImportedTrace {
  let rest = record;
  const pull = (path: string | undefined) => {
    const [value, others] = take(rest, path);
    rest = others;
    return value;
  };
  const paths = [mapping.id, mapping.prompt, mapping.messages, mapping.reply, mapping.label];
  const values = paths.map(pull);
  const [id, prompt, messages, reply, label] = values;
  if (mapping.id !== undefined && idOf(id) === null) throw new Error(`the record has no id in ${quoted(mapping.id)}`);

  const list = new StepList();
  list.say("system", textOf(pull("system")));
  list.say("user", textOf(prompt));
  const listed = listIn(messages);
  if (mapping.messages !== undefined) {
    if (!Array.isArray(listed))
      throw new Error(`${quoted(mapping.messages)} must be a list of messages, not ${quoted(listed)}`);
    addMessages(
      list,
      listed.map((message) => toMessage(message, mapping)),
      { numbered: true },
    );
  }
  addRows(list, rows, mapping);
  list.say("assistant", textOf(reply));
  if (list.steps.length === 0) throw new Error("the mapped fields are empty");

  const tools = Array.isArray(listIn(rest.tools)) ? readTools(listIn(pull("tools")), "tools") : [];
  const { warnings, ...around } = readAround(rest, label, mapping);
  const missing = paths.filter((path, at) => path !== undefined && values[at] === undefined);
  warnings.push(...missing.map((path) => `The record has no field ${quoted(path)}, which the mapping names.`));
  warnings.push(...warnOfSpeakers([listed, rows].flat(), mapping));
  const externalId = idOf(id) ?? around.externalId;
  const positions = mapping.messages === undefined && rows.length === 0 ? undefined : list.positions;
  return { ...around, externalId, tools, ...list.timedSteps, positions, ...(warnings.length > 0 && { warnings }) };
}

function readRecord(value: unknown, mapping: TraceMapping): ImportedTrace {
  if (mapping.messagePerRow && Array.isArray(value)) {
    const { fields, messages } = joinRows(value.filter(isObject), mapping);
    return readMapped(fields, mapping, messages);
  }
  if (!isObject(value)) throw new Error(`a record must be an object, not ${quoted(value)}`);
  return readMapped(value, mapping);
}

/** `name` is that of a saved mapping. */
export function mappedFormat(mapping: TraceMapping, name?: string): TraceFormat {
  const format = name === undefined ? "mapping" : `mapping:${name}`;
  const { id, messages, prompt, reply, messagePerRow, role = "role", text = "content" } = mapping;
  const needed = (messagePerRow ? [id, role, text] : [id, messages, prompt, reply]).filter(
    (path) => path !== undefined,
  );
  return {
    name: format,
    title: "A mapping",
    expects: `records with ${needed.map(quoted).join(", ")}`,
    recognises: (record) => isObject(record) && needed.every((path) => take(record, path)[0] !== undefined),
    read: (records, fileName) =>
      readEach(format, messagePerRow && id ? gatherRows(records, id) : records, (record) => ({
        trace: withFolder(readRecord(record.value, mapping), fileName),
        source: record.text ?? JSON.stringify(record.value),
      })),
  };
}
