import { REQUEST } from "@/lib/server/live/messages";
import { cases } from "../scale/traces.js";

/** As many as OpenTelemetry's batch processor sends at once. */
const SPANS_IN_REQUEST = 512;
const START_MS = Date.UTC(2026, 0, 1);

const idOf = (number, bytes) => Buffer.from((number + 1).toString(16).padStart(2 * bytes, "0"), "hex");
export const traceIdOf = (number) => idOf(number, 16).toString("hex");

function flatten(
  prefix,
  { role, content, reasoning_content: thought, tool_call_id: answers, tool_calls: [call] = [] },
) {
  const ofCall = `${prefix}.message.tool_calls.0.tool_call`;
  return {
    [`${prefix}.message.role`]: role,
    [`${prefix}.message.content`]: content ?? thought,
    [`${prefix}.message.tool_call_id`]: answers,
    [`${ofCall}.id`]: call?.id,
    [`${ofCall}.function.name`]: call?.function.name,
    [`${ofCall}.function.arguments`]: call?.function.arguments,
  };
}

/** One run in OpenInference's terms: the agent's span, one for each model call with its whole input, and one for each tool. */
function describeRun(messages) {
  const kind = (name, input, output) => ({
    "openinference.span.kind": name,
    "input.value": input,
    "output.value": output,
  });
  const parts = messages.flatMap((message, at) => {
    const before = messages.slice(0, at);
    if (message.role === "tool") {
      const call = before.findLast(({ tool_calls: calls }) => calls?.[0].id === message.tool_call_id)?.tool_calls[0]
        .function;
      return { ...kind("TOOL", call?.arguments, message.content), "tool.name": call?.name };
    }
    if (message.role !== "assistant") return [];
    const inputs = before.map((earlier, place) => flatten(`llm.input_messages.${place}`, earlier));
    return Object.assign(
      { ...kind("LLM"), "llm.model_name": "model" },
      ...inputs,
      flatten("llm.output_messages.0", message),
    );
  });
  return [kind("AGENT", messages.find(({ role }) => role === "user")?.content, messages.at(-1).content), ...parts];
}

/** OTLP requests in protobuf, and how many spans they hold. */
export function spanRequests(count) {
  const spans = Array.from(cases(count)).flatMap(({ trace }, number) =>
    describeRun(trace.messages).map((attributes, at, all) => ({
      traceId: idOf(number, 16),
      spanId: idOf(number * 1000 + at, 8),
      parentSpanId: at === 0 ? undefined : idOf(number * 1000, 8),
      name: attributes["tool.name"] ?? attributes["openinference.span.kind"],
      startTimeUnixNano: `${START_MS + number * 1000 + at}000000`,
      endTimeUnixNano: `${START_MS + number * 1000 + (at === 0 ? all.length : at + 1)}000000`,
      attributes: Object.entries(attributes).flatMap(([key, stringValue]) =>
        stringValue ? { key, value: { stringValue } } : [],
      ),
    })),
  );
  const bodies = [];
  for (let from = 0; from < spans.length; from += SPANS_IN_REQUEST) {
    const resourceSpans = [{ scopeSpans: [{ spans: spans.slice(from, from + SPANS_IN_REQUEST) }] }];
    bodies.push(Buffer.from(REQUEST.encode(REQUEST.fromObject({ resourceSpans })).finish()));
  }
  return { bodies, spans: spans.length };
}
