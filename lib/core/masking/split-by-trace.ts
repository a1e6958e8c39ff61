import { isObject, type JsonObject } from "@/lib/core/json";

/** A place in some data that holds text. `key` is the name of the field that it is, or that it is listed in. */
export type Slot = { key: string; value: unknown; replace(value: unknown): void };

/** These have rules of their own, or hold data from the source, in which an `id` means nothing to Tribunal. */
const WHOLE = new Set([
  "steps",
  "tools",
  "metadata",
  "parameters",
  "details",
  "answers",
  "answerErrors",
  "evidence",
  "gate",
]);
/** Besides those that a row has: fields whose words a program relies on. */
const FIXED = new Set(["dataset", "state", "cause", "relation", "disagreement", "importedAt"]);

/**
 * The texts in any data, by the trace that they are about: that of the nearest object around them with a trace's `id`,
 * or else `outer`.
 */
export function splitByTrace(data: JsonObject, isTrace: (id: string) => boolean, outer: string | null) {
  const slots = new Map<string | null, Slot[]>();
  function visit(key: string, value: unknown, owner: string | null, replace: Slot["replace"]): void {
    if (typeof value === "string" ? !FIXED.has(key) : WHOLE.has(key) && value !== undefined) {
      if (!slots.has(owner)) slots.set(owner, []);
      slots.get(owner)?.push({ key, value, replace });
    } else if (Array.isArray(value)) {
      value.forEach((item, at) => visit(key, item, owner, (changed) => (value[at] = changed)));
    } else if (isObject(value)) {
      const own = typeof value.id === "string" && isTrace(value.id) ? value.id : owner;
      for (const [name, inner] of Object.entries(value)) visit(name, inner, own, (changed) => (value[name] = changed));
    }
  }
  visit("", data, outer, () => undefined);
  return slots;
}
