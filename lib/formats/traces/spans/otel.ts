import type { ImportedTrace } from "@/lib/core/imports/imported";
import type { JsonObject } from "@/lib/core/json";
import { isBlank, pickFields } from "@/lib/formats/io/json/values";
import type { TraceFormat } from "@/lib/formats/traces/reader/trace-format";
import { gather, type Pieces } from "./gather";
import { narrate } from "./narrate";
import { joinLogs, logEnvelope, logGroupsOf, resourceLogsIn, sortContent } from "./otel-logs";
import { envelope, groupsOf, identify, isOtelRecord, spansOf, type OtelSpan } from "./otel-records";
import { kindOf, toSpans } from "./otel-span";
import { toScores } from "./scores";
import { nameIn } from "./span";

function* split(record: unknown): ReturnType<Pieces["split"]> {
  for (const group of groupsOf(record)) {
    const traces = new Map<string, unknown[]>();
    for (const span of group.spans) {
      const ids = identify(span);
      if (typeof ids === "string") yield ids;
      else if (!traces.get(ids.traceId)?.push(span)) traces.set(ids.traceId, [span]);
    }
    for (const [traceId, spans] of traces) yield { traceId, piece: envelope({ ...group, spans }) };
  }
  for (const group of logGroupsOf(record)) {
    const { byTrace, refused } = sortContent(group);
    yield* refused;
    for (const [traceId, logRecords] of byTrace) yield { traceId, piece: logEnvelope({ ...group, logRecords }) };
  }
}

/** The same spans give the same trace, in whatever order and however often they came. */
export function buildOtelTrace(traceId: string, envelopes: JsonObject[]): ImportedTrace {
  const ownsContent = (span: OtelSpan) => kindOf(span.attributes, true) !== "other";
  const spans = joinLogs(envelopes.flatMap(spansOf), envelopes, ownsContent).sort(
    (a, b) => a.start - b.start || (a.id < b.id ? -1 : 1),
  );
  const first = (...keys: string[]) =>
    spans.flatMap((span) => nameIn(...keys.map((key) => span.attributes[key] ?? span.resource[key])) ?? [])[0];
  const scores = spans
    .flatMap((span) => [span, ...span.events])
    .filter(({ attributes }) => "gen_ai.evaluation.name" in attributes)
    .map(({ attributes }) => ({
      name: attributes["gen_ai.evaluation.name"],
      value: attributes["gen_ai.evaluation.score.label"] ?? attributes["gen_ai.evaluation.score.value"],
      explanation: attributes["gen_ai.evaluation.explanation"],
    }));
  const metadata = {
    service: first("service.name"),
    environment: first("deployment.environment.name", "deployment.environment"),
    agent: first("gen_ai.agent.name", "agent.name", "ai.telemetry.functionId"),
    model: first("gen_ai.request.model", "llm.model_name", "ai.model.id"),
    session: first("gen_ai.conversation.id", "session.id"),
  };
  return {
    externalId: traceId,
    metadata: pickFields(metadata, (_key, value) => !isBlank(value)),
    user: first("user.id", "enduser.id", "langfuse.user.id", "traceloop.association.properties.user_id"),
    reference: null,
    scores: toScores("otel", scores),
    ...narrate(toSpans(spans)),
  };
}

export const OTEL_PIECES: Pieces = { format: "otel", split, build: buildOtelTrace };

export const otel: TraceFormat = {
  name: "otel",
  title: "OpenTelemetry spans",
  aliases: ["otlp", "opentelemetry", "openinference"],
  expects: `OTLP JSON with "resourceSpans", Tempo's "batches", or spans as an SDK prints them`,
  recognises: (record) => isOtelRecord(record) || resourceLogsIn(record) !== undefined,
  read: (records) => gather(OTEL_PIECES, records),
};
