import type { ImportedTrace } from "@/lib/core/imports/imported";
import { isObject, type JsonObject } from "@/lib/core/json";
import { idOf, isBlank, pickFields, quoted, textOf } from "@/lib/formats/io/json/values";
import type { TraceFormat } from "@/lib/formats/traces/reader/trace-format";
import { readWrapperFields } from "@/lib/formats/traces/reader/wrapper-fields";
import { gather, type Pieces } from "./gather";
import { narrate } from "./narrate";
import { isOtelRecord, spansOf } from "./otel-records";
import { toSpans } from "./otel-span";
import { decode, objectIn, objectsIn } from "./payload";
import { toScores } from "./scores";
import { nameIn, NO_EXCHANGE, type Span } from "./span";

/** Version 2 calls a trace's id its request id. */
const idIn = ({ info }: JsonObject) => (isObject(info) ? idOf(info.trace_id ?? info.request_id) : null);
const isTrace = (value: unknown) => isObject(value) && idIn(value) !== null && "data" in value;

/** A trace as `Trace.to_json` writes it; or a row, or the whole column, of the table that `search_traces` gives. */
function tracesIn(record: unknown): unknown[] {
  if (!isObject(record) || isTrace(record) || !("trace_id" in record || "request_id" in record)) return [record];
  const cell = decode(record.trace);
  return isObject(cell) && !isTrace(cell) ? Object.values(cell).map((value) => decode(value)) : [cell];
}

function* split(record: unknown): ReturnType<Pieces["split"]> {
  for (const trace of tracesIn(record)) {
    const traceId = isObject(trace) && isTrace(trace) && idIn(trace);
    if (traceId) yield { traceId, piece: trace };
    else yield `expected a trace with "info" and "data", not ${quoted(trace)}`;
  }
}

/** Feedback only: an expectation says what should have happened, and overridden feedback no longer counts. */
function scoresOf(info: JsonObject) {
  return objectsIn(info.assessments)
    .filter(({ feedback, valid }) => isObject(feedback) && valid !== false)
    .map(({ assessment_name, name, feedback, rationale }) => ({
      name: assessment_name ?? name,
      value: objectIn(feedback).value,
      explanation: rationale,
    }));
}

const unreadable = (value: unknown, at: number): Span => ({
  ...NO_EXCHANGE,
  ...{ id: `unreadable ${at}`, parentId: null, name: "span", start: Infinity, end: 0, kind: "model" },
  ...{ hasPrompt: true, hasReply: true },
  input: [{ index: 0, kind: "other", name: "span", text: textOf(value), gap: "unreadable" }],
});

/** pandas writes a trace of version 2 from its objects' own fields, which have other names. */
const withTimes = (span: JsonObject) => ({ start_time: span.start_time_ns, end_time: span.end_time_ns, ...span });

function build(traceId: string, records: JsonObject[]): ImportedTrace {
  const { info: given, data } = records.at(-1) ?? {};
  const info = objectIn(given);
  const listed: unknown[] = [objectIn(data).spans ?? []].flat();
  const spans = spansOf({ spans: objectsIn(listed).map(withTimes) }).map((span, at) => ({
    ...span,
    id: span.id || `span ${at}`,
  }));
  const labels = { ...objectIn(info.trace_metadata ?? info.request_metadata), ...objectIn(info.tags) };
  const fields = {
    id: traceId,
    name: labels["mlflow.traceName"],
    session: labels["mlflow.trace.session"],
    model: nameIn(
      ...spans.slice(0, 1000).map(({ attributes }) => decode(attributes["mlflow.llm.model"] ?? attributes.model)),
    ),
    metadata: pickFields(labels, (key) => !key.startsWith("mlflow.")),
  };
  return {
    user: nameIn(labels["mlflow.trace.user"]),
    ...readWrapperFields(pickFields(fields, (_key, value) => !isBlank(value))),
    ...narrate([...toSpans(spans), ...listed.filter((span) => !isObject(span)).map(unreadable)]),
    scores: toScores("mlflow", scoresOf(info)),
  };
}

export const mlflow: TraceFormat = {
  name: "mlflow",
  title: "MLflow traces",
  expects: `traces with "info" and "data", or rows that have one in the column "trace"`,
  // A row that lists its spans has always been read as `otel`, and its stored traces have that reader's ids.
  recognises: (record) => !isOtelRecord(record) && tracesIn(record).some(isTrace),
  read: (records) => gather({ format: "mlflow", split, build }, records),
};
