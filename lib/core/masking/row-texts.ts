import { isObject } from "@/lib/core/json";
import type { CalibrationRow } from "@/lib/core/releases/calibration-row";
import type { Evidence } from "@/lib/core/traces/evidence";
import { fieldOf } from "./json-text";

/** The fields that identify the trace, or hold only options and positions. Masking them would break every join. */
const NAMES = ["id", "dataset", "externalId", "link", "questions", "positions", "diagnosis"];
/** Tribunal's own fields that name a person or a judge, or hold one of a few fixed words. */
const FIXED = new Set(
  `id labeller reviewer adopted judge version createdAt image kind gap strict lenient verdict lenientVerdict status
  standard source trial authorization intrinsicSafety result decision handling blindTo startedAt`.split(/\s+/),
);
/** These hold arbitrary data from the source, so their keys have no meaning to Tribunal. */
const FREE_FORM = ["metadata", "parameters", "details"];

export type Changes = {
  /** `field` is the source's own name for the text, or "". */
  text(text: string, field: string): string;
  evidence(evidence: Evidence): Evidence;
  /** The keys of the questions whose answers are options or positions, which stay as they are. */
  fixed: readonly string[];
};

function mapFreeForm(value: unknown, field: string, changes: Changes): unknown {
  if (typeof value === "string") return changes.text(value, field);
  if (typeof value === "number") {
    const changed = changes.text(String(value), field);
    return changed === String(value) ? value : changed;
  }
  if (Array.isArray(value)) return value.map((item) => mapFreeForm(item, field, changes));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [
      changes.text(key, ""),
      mapFreeForm(inner, fieldOf(key, field, value.name ?? value.key), changes),
    ]),
  );
}

/** Changes the texts in the value of one of Tribunal's own fields. */
export function mapOwn(value: unknown, key: string, changes: Changes): unknown {
  if (FREE_FORM.includes(key)) return mapFreeForm(value, "", changes);
  if (key === "answers" && isObject(value)) {
    const change = (name: string, answer: unknown) =>
      changes.fixed.includes(name) ? answer : mapFreeForm(answer, "", changes);
    return Object.fromEntries(Object.entries(value).map(([name, answer]) => [name, change(name, answer)]));
  }
  if (key === "answerErrors") return mapFreeForm(value, "", changes);
  if (typeof value === "string") return FIXED.has(key) ? value : changes.text(value, "");
  if (Array.isArray(value))
    return value.map((item) => (key === "evidence" ? changes.evidence(item as Evidence) : mapOwn(item, key, changes)));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, mapOwn(inner, name, changes)]));
}

/** Changes every text that an agent, a person or a judge could have written, in the whole row or in some of its fields. */
export function mapRowTexts<Row extends Partial<CalibrationRow>>(row: Row, changes: Changes): Row {
  const open = Object.entries(row).filter(([key]) => !NAMES.includes(key));
  return { ...row, ...Object.fromEntries(open.map(([key, value]) => [key, mapOwn(value, key, changes)])) };
}
