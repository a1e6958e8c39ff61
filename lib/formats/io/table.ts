import { isObject, type JsonObject } from "@/lib/core/json";
import type { ByteSource } from "./bytes/source";
import { idOf, isBlank, plainName, quoted, textOf } from "./json/values";
import { isLabelStudioTask } from "./label-studio";
import { readRecords } from "./read-records";
import { describeFault, fileFault, type GoodRecord, type SourceRecord } from "./records/records";

export type Cells = ReadonlyMap<string, unknown>;

export type TableRow =
  | { ok: true; record: number; line: number | null; cells: Cells }
  | { ok: false; record: number | null; reason: string };

export function isIdName(name: string): boolean {
  return /(^|_)(id|uuid|uid)$|^(trace|external|sample|record)id$/.test(plainName(name));
}

const hasId = (row: unknown) => isObject(row) && Object.keys(row).some(isIdName);
const isScalar = (value: unknown) => typeof value !== "object" || value === null;

/** As `{"2": 1, "4": 0}`, which answers a question about each turn. */
const isByPosition = (value: unknown) => isObject(value) && Object.keys(value).every((key) => /^-?\d+$/.test(key));

/** Like `flatten`, but an object that is keyed by positions is also a cell as a whole. */
function toCells(object: JsonObject, prefix = "", cells = flatten(object)): Map<string, unknown> {
  for (const [key, value] of Object.entries(object)) {
    if (isByPosition(value)) cells.set(prefix + key.trim(), value);
    else if (isObject(value)) toCells(value, `${prefix}${key.trim()}.`, cells);
  }
  return cells;
}

export function flatten(object: JsonObject, prefix = "", cells = new Map<string, unknown>()): Map<string, unknown> {
  for (const [key, value] of Object.entries(object)) {
    if (isObject(value)) flatten(value, `${prefix}${key.trim()}.`, cells);
    else cells.set(prefix + key.trim(), value);
  }
  return cells;
}

/** The key becomes the column `id`, or `key` beside an `id` that differs from it. */
function keyedRows(object: JsonObject): JsonObject[] {
  const entries = Object.entries(object);
  const clash = entries.some(([key, row]) => isObject(row) && "id" in row && idOf(row.id) !== key);
  return entries.map(([key, row]) => ({ [clash ? "key" : "id"]: key, ...(isObject(row) ? row : { value: row }) }));
}

function isKeyed(value: unknown): value is JsonObject {
  if (!isObject(value) || hasId(value)) return false;
  const rows = Object.values(value).filter((row) => row !== null);
  return rows.length > 0 && rows.every(isObject);
}

/** Lists of objects in a wrapper, or in an object directly under it. */
function rowLists(wrapper: JsonObject, levels = 2): [name: string, rows: unknown[]][] {
  return Object.entries(wrapper).flatMap(([name, inner]): [string, unknown[]][] => {
    if (Array.isArray(inner)) return inner.some(isObject) ? [[name, inner]] : [];
    return isObject(inner) && levels > 1 ? rowLists(inner, levels - 1).filter(([, rows]) => rows.some(hasId)) : [];
  });
}

/** The rows of a file that is one JSON object, or the reason why they cannot be told. */
function rowsOfObject(object: JsonObject): unknown[] | string {
  if (isLabelStudioTask(object)) return [object];
  const lists = rowLists(object);
  const withIds = lists.filter(([, rows]) => rows.some(hasId));
  const candidates = withIds.length > 0 || hasId(object) ? withIds : lists;
  const [list, other] = candidates;
  if (other)
    return `the object holds several lists of rows (${candidates.map(([name]) => quoted(name)).join(", ")}); keep one`;
  if (list) return list[1];

  const values = Object.values(object);
  const [keyed, otherKeyed] = values.filter(isKeyed);
  if (keyed && !otherKeyed && (values.length === 1 || !values.every(isObject))) return keyedRows(keyed);
  if (hasId(object)) return [object];
  return isKeyed(object) || values.every(isScalar) ? keyedRows(object) : [object];
}

/** Opens up a file's only value where it is an object that holds the rows. */
async function* unwrap(records: AsyncIterable<SourceRecord>): AsyncGenerator<SourceRecord> {
  let held: GoodRecord | null = null;
  let first = true;
  for await (const record of records) {
    if (held) yield held;
    held = first && record.ok && record.array === null && record.text !== null ? record : null;
    first = false;
    if (!held) yield record;
  }
  if (!held) return;
  const rows = isObject(held.value) ? rowsOfObject(held.value) : [held.value];
  if (typeof rows === "string") return yield fileFault(rows);
  for (const value of rows) yield { ok: true, value, text: null, line: null, array: null };
}

/** The rows of a JSON, JSONL, CSV or TSV file. Nested fields become dotted columns; lists stay whole. */
export async function* readTable(source: ByteSource): AsyncGenerator<TableRow> {
  let count = 0;
  for await (const record of unwrap(readRecords(source))) {
    if (!record.ok) {
      yield { ok: false, record: record.isRecord ? ++count : null, reason: describeFault(record.reason, record) };
    } else if (isObject(record.value)) {
      yield { ok: true, record: ++count, line: record.line, cells: toCells(record.value) };
    } else {
      yield {
        ok: false,
        record: ++count,
        reason: describeFault(`a row must be an object, not ${quoted(record.value)}`, record),
      };
    }
  }
}

/** The name among `names` that `wanted` means: itself, or else the only one that differs just in case or punctuation. */
export function findColumn(names: Iterable<string>, wanted: string): string | null {
  const all = [...names];
  if (all.includes(wanted)) return wanted;
  const [match, other] = all.filter((name) => plainName(name) === plainName(wanted));
  return match !== undefined && other === undefined ? match : null;
}

export function cellIn(cells: Cells, column: string): unknown {
  return cells.get(cells.has(column) ? column : (findColumn(cells.keys(), column) ?? column));
}

export function readProse(cells: Cells, column: string | null | undefined): string | null {
  const value = column ? cellIn(cells, column) : null;
  if (isBlank(value)) return null;
  return Array.isArray(value) ? value.map(textOf).join("\n") : textOf(value);
}
