import { min } from "d3-array";
import type { ImportedTrace } from "@/lib/core/imports/imported";
import { isObject } from "@/lib/core/json";
import { readTime } from "./times";

/** The names that logs give these facts, in order of trust, without letter case and separators. */
const FIELDS = {
  time: ["startedat", "starttime", "starttimestamp", "timestamp", "createdat", "created", "datetime", "time", "date"],
  user: ["userid", "enduserid", "customerid", "enduser", "user", "customer"],
  conversation: ["conversationid", "sessionid", "threadid", "session", "conversation"],
};
const LONGEST_NAME = 200;

function asTime(value: unknown): number | undefined {
  if (typeof value !== "string") return readTime(value);
  const text = value.trim();
  if (/^[\d.]+$/.test(text)) return readTime(Number(text));
  return readTime(text.replace(/^([\d-]{10})$/, "$1T00:00").replace(/^(.{11}\d\d:\d\d)(?!:)/, "$1:00"));
}

function asName(value: unknown): string | undefined {
  if (isObject(value)) return asName(value.id);
  const name = typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
  return name !== "" && name.length <= LONGEST_NAME ? name : undefined;
}

/** When a trace began, whom the agent worked for, and which conversation it is part of. */
export function originOf(trace: Pick<ImportedTrace, "metadata" | "times" | "startedAt" | "user" | "conversation">) {
  const fields = new Map(
    Object.entries(trace.metadata).map(([key, value]) => [key.toLowerCase().replace(/[\s_.-]/g, ""), value]),
  );
  const first = <Value>(names: string[], read: (value: unknown) => Value | undefined) =>
    names.flatMap((name) => (fields.has(name) ? (read(fields.get(name)) ?? []) : []))[0];
  return {
    startedAt: trace.startedAt ?? first(FIELDS.time, asTime) ?? min(trace.times ?? [], (time) => time),
    user: asName(trace.user) ?? first(FIELDS.user, asName),
    conversation: asName(trace.conversation) ?? first(FIELDS.conversation, asName),
  };
}
