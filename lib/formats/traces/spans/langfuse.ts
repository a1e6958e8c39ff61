import type { ImportedTrace } from "@/lib/core/imports/imported";
import { isObject, type JsonObject } from "@/lib/core/json";
import { idOf, isBlank, pickFields, plainName, quoted, textOf } from "@/lib/formats/io/json/values";
import { readTime } from "@/lib/formats/traces/reader/times";
import type { TraceFormat } from "@/lib/formats/traces/reader/trace-format";
import { readWrapperFields } from "@/lib/formats/traces/reader/wrapper-fields";
import { readExchange } from "./exchange";
import { gather, type Pieces } from "./gather";
import { narrate } from "./narrate";
import { kindOf, readContent } from "./otel-span";
import { decode, isTruncated, objectIn, objectsIn } from "./payload";
import { toScores } from "./scores";
import { microseconds, nameIn, type Span } from "./span";

const KINDS = new Map<unknown, Span["kind"]>([
  ["GENERATION", "model"],
  ["TOOL", "tool"],
  ["AGENT", "agent"],
  ["RETRIEVER", "retrieval"],
  ["EVALUATOR", "evaluator"],
]);
const TYPES = new Set([...KINDS.keys(), "SPAN", "EVENT", "CHAIN", "EMBEDDING", "GUARDRAIL"]);
const NO_OBSERVATIONS = "The observations of this trace are not in the file.";

/** The API writes `traceId`, and exports to blob storage `trace_id`. */
const plain = (row: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(row).map(([key, value]) => [plainName(key), value]));

const isObservation = (row: JsonObject) => TYPES.has(row.type) && (row.startTime ?? row.start_time) !== undefined;
const isScore = (row: JsonObject) => (row.dataType ?? row.data_type) !== undefined && "name" in row;

/** The trace's own fields in a record; null for a row that is one observation or one score. */
function headOf(record: JsonObject): JsonObject | null {
  if (isObject(record.trace) && Array.isArray(record.observations)) return record.trace;
  const isRow = "timestamp" in record && "tags" in record && ("htmlPath" in record || "bookmarked" in record);
  return isRow || Array.isArray(record.observations) ? record : null;
}

function* split(record: unknown): ReturnType<Pieces["split"]> {
  if (!isObject(record)) return yield `expected a trace or an observation, not ${quoted(record)}`;
  const head = headOf(record);
  if (!head && !isObservation(record) && !isScore(record)) return yield "the record is no trace, observation or score";
  const [first = record] = objectsIn(record.observations);
  const traceId = idOf(head?.id ?? first.traceId ?? first.trace_id);
  yield traceId ? { traceId, piece: record } : "the record has no trace id";
}

function kindOfRow(row: JsonObject, attributes: JsonObject): Span["kind"] {
  if (row.type === "GENERATION" && /embed/i.test(`${textOf(row.model)} ${textOf(row.name)}`)) return "other";
  if (row.type !== "SPAN") return KINDS.get(row.type) ?? "other";
  // Before Langfuse had a type for tools, only their attributes or their output showed them to be one.
  const output = objectIn(row.output);
  const message = isObject(output.kwargs) ? output.kwargs : output;
  const isResult = message.tool_call_id !== undefined && row.name === message.name;
  return isResult || kindOf(attributes, false) === "tool" ? "tool" : "other";
}

function toSpan(row: JsonObject, at: number): Span {
  const attributes = objectIn(objectIn(row.metadata).attributes);
  const { input, output } = row;
  const kind = kindOfRow(row, attributes);
  const isCut = kind === "tool" && [input, output].some((value) => isTruncated(decode(value)));
  return {
    ...readContent(kind, { name: textOf(row.name), attributes, input, output }),
    id: idOf(row.id) ?? `observation ${at}`,
    parentId: idOf(row.parent_observation_id),
    start: microseconds(row.start_time),
    end: microseconds(row.end_time ?? row.start_time),
    kind,
    error: row.level === "ERROR" ? nameIn(row.status_message, "Failed.") : undefined,
    dropped: isCut ? "Langfuse cut the arguments or the result of this tool run at its limit on size." : undefined,
  };
}

/** A category's number is only its place in a list, and is 0 where there is no list. Without its label it says nothing. */
function scoreValue({ data_type, value, string_value }: JsonObject): unknown {
  if (data_type === "BOOLEAN" && typeof value === "number") return value === 1;
  if (data_type === "CATEGORICAL") return nameIn(string_value, value) ?? null;
  return data_type === "NUMERIC" ? value : (nameIn(string_value) ?? value);
}

function build(traceId: string, records: JsonObject[]): ImportedTrace {
  const heads = records.map(headOf).filter((head) => head !== null);
  const head = plain(heads.at(-1) ?? {});
  const rows = records.filter((record) => !headOf(record));
  // The download lists observations twice, and only the outer list, which comes last here, has their content.
  const listed = [...new Set([...heads, ...records])];
  const observations = [...listed.flatMap((record) => objectsIn(record.observations)), ...rows.filter(isObservation)];
  const spans = observations.map(plain).map(toSpan);
  const ids = new Set(spans.map((span) => span.id));
  const root: Span = {
    ...{ id: `trace ${traceId}`, parentId: null, name: textOf(head.name), kind: "other", end: 0 },
    start: microseconds(head.timestamp),
    ...readExchange({ inputs: [head.input], outputs: [head.output] }),
  };
  const hasRoot = spans.length === 0 || root.input.length + root.output.length > 0;
  const adopted = spans.map((span) => (ids.has(span.parentId ?? "") ? span : { ...span, parentId: root.id }));
  const isBare = spans.length === 0 && !(Array.isArray(head.observations) && head.observations.length === 0);
  const content = narrate(hasRoot ? [root, ...adopted] : spans, isBare ? NO_OBSERVATIONS : undefined);
  if (spans.length === 0)
    content.warnings.push(
      "Some traces were exported without their observations, so only their input and output are shown.",
    );

  const scores = [...listed.flatMap((record) => objectsIn(record.scores)), ...rows.filter(isScore)].map(plain);
  const fields = {
    id: traceId,
    name: head.name,
    environment: head.environment,
    session: head.session_id,
    release: head.release,
    tags: head.tags,
    model: observations.find((row) => row.type === "GENERATION" && row.model)?.model,
    metadata: pickFields(
      objectIn(head.metadata),
      (key) => !["attributes", "resourceAttributes", "scope"].includes(key),
    ),
  };
  return {
    startedAt: readTime(head.timestamp),
    user: idOf(head.user_id) ?? undefined,
    ...readWrapperFields(pickFields(fields, (_key, value) => !isBlank(value))),
    ...content,
    scores: toScores(
      "langfuse",
      [...new Map(scores.map((score) => [score.id ?? score, score])).values()].map((score) => ({
        name: score.name,
        value: scoreValue(score),
        explanation: score.comment,
      })),
    ),
  };
}

export const langfuse: TraceFormat = {
  name: "langfuse",
  title: "Langfuse export",
  expects: `a trace with its "observations", or observations that each have a "traceId"`,
  recognises(record) {
    if (!isObject(record)) return false;
    const head = headOf(record);
    if (!head) return isObservation(record) && (record.traceId ?? record.trace_id) !== undefined;
    return (
      objectsIn(record.observations).some(isObservation) || ("timestamp" in head && "tags" in head && "id" in head)
    );
  },
  read: (records) => gather({ format: "langfuse", split, build }, records),
};
