import { z } from "zod";

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export const jsonObjectSchema = z.record(z.string(), z.unknown());

/** As `object[key] = value`, but also for the key `__proto__`, which parsed JSON may hold. */
export function setField(object: JsonObject, key: string, value: unknown): void {
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isObject(value) || value instanceof Date) return value;
  const sorted: JsonObject = {};
  for (const key of Object.keys(value).sort()) setField(sorted, key, withSortedKeys(value[key]));
  return sorted;
}

/** JSON with sorted keys, so that equal values give equal text. Traces' ids are hashes of it, so it must never change. */
export const canonicalJson = (value: unknown): string => JSON.stringify(withSortedKeys(value));

/** Undefined if the text is not JSON. */
export function maybeJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
