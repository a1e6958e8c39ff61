import { isObject } from "@/lib/core/json";

const DATE = /^([\d-]{10})[T ]([\d:]{8}(?:\.\d+)?) ?(Z|[+-]\d\d:?\d\d)?$/;
/** The years 2001 to 2286. A number outside them is a duration or a counter. */
const PLAUSIBLE_MS = { from: 1e12, to: 1e13 };

/** Milliseconds since 1970, from a date or from a count of seconds or of their thousandths. A date with no zone is in UTC. */
export function readTime(value: unknown): number | undefined {
  const [, day, clock, zone = "Z"] = (typeof value === "string" && DATE.exec(value)) || [];
  const readings = typeof value === "number" ? [value * 1000, value] : [Date.parse(`${day}T${clock}${zone}`)];
  const time = readings.find((ms) => ms >= PLAUSIBLE_MS.from && ms < PLAUSIBLE_MS.to);
  return time && Math.round(time);
}

/** When a message or an event happened, if it says so. */
export function timeOfRecord(record: unknown): number | undefined {
  const value = isObject(record) ? (record.timestamp ?? record.created_at ?? record.createdAt) : undefined;
  return value === undefined ? undefined : readTime(value);
}
