import type { JsonObject } from "@/lib/core/json";
import { nameOf, objectOf, objectsOf } from "@/lib/formats/traces/agents/common/steps";
import { readTime } from "@/lib/formats/traces/reader/times";
import type { ScopedEvent } from "./events";

const keyFor = (kind: string, id: unknown) => nameOf(id) && `${kind} ${String(id)}`;

/** A message has no time of its own, so it takes that of the model call or tool call that ended with it. */
export function messageTimes(events: readonly ScopedEvent[]): (message: JsonObject) => number | undefined {
  const times = new Map<unknown, number | undefined>();
  for (const { event } of events) {
    const [choice] = objectsOf(objectOf(event.output).choices);
    const { id, tool_calls: calls } = objectOf(choice?.message);
    const names =
      event.event === "tool"
        ? [keyFor("result", event.id)]
        : [keyFor("message", id), keyFor("call", objectsOf(calls)[0]?.id)];
    // A repeated id does not say which message is meant.
    for (const name of names)
      if (name) times.set(name, times.has(name) ? undefined : readTime(event.completed ?? event.timestamp));
  }
  return ({ role, id, tool_call_id: callId, tool_calls: calls }) =>
    role === "tool"
      ? times.get(keyFor("result", callId))
      : (times.get(keyFor("message", id)) ?? times.get(keyFor("call", objectsOf(calls)[0]?.id)));
}
