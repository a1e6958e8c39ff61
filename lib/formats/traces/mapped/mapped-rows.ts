import type { TraceMapping } from "@/lib/core/contracts/mappings";
import { isObject, type JsonObject } from "@/lib/core/json";
import { valueKey } from "@/lib/core/value-key";
import { MAX_HELD_BYTES, MAX_RECORD_BYTES, TOO_LARGE } from "@/lib/formats/io/bytes/limits";
import { jsonText } from "@/lib/formats/io/json/long-integers";
import { idOf, isBlank, plainName, quoted, textOf, wholeNumber } from "@/lib/formats/io/json/values";
import { fileFault, type BadRecord, type SourceRecord } from "@/lib/formats/io/records/records";
import { givesAnswerAway } from "@/lib/formats/traces/reader/wrapper-fields";
import { listIn, take } from "./mapped-fields";

/** The field of a row that stands in for one that could not be read. It is kept in the source, so the gap is too. */
export const LOST_ROW = "unreadable record";
const LOST = "A row beside this trace's rows could not be read, and may have been one of its messages.";
const TOO_MANY_ROWS = "a file with one message per row is held in memory, up to 256 MB; split it between two traces";

const JSON_FIELDS = ["tool_calls", "function_call"];
const MESSAGE_FIELDS = [...JSON_FIELDS, "name", "tool_name", "tool_call_id", "reasoning_content", "is_error"];
const TRACE_FIELDS = ["system", "tools"];

type Gathered = { rows: JsonObject[]; bytes: number; line: number | null };

/** Gives each trace's rows as one record. The rows of a trace may lie anywhere in the file, so it is read to its end first. */
export async function* gatherRows(records: AsyncIterable<SourceRecord>, idField: string): AsyncGenerator<SourceRecord> {
  const traces = new Map<string, Gathered>();
  const faults: BadRecord[] = [];
  let [held, isAfterFault] = [0, false];
  let lastId: string | undefined;

  function markGap(id: string | undefined): void {
    const rows = id === undefined ? undefined : traces.get(id)?.rows;
    if (rows && !rows.at(-1)?.[LOST_ROW]) rows.push({ [idField]: id, [LOST_ROW]: LOST });
  }
  function lose(fault: BadRecord): void {
    faults.push({ ...fault, isRecord: false });
    markGap(lastId);
    isAfterFault = true;
  }
  function add(row: unknown, line: number | null): void {
    const given = isObject(row) ? idOf(take(row, idField)[0]) : null;
    if (!isObject(row) || given === null)
      return lose({ ...fileFault(`the row has no id in ${quoted(idField)}; each row needs its trace's id`), line });
    const trace = traces.get((lastId = wholeNumber(given))) ?? { rows: [], bytes: 0, line };
    traces.set(lastId, trace);
    if (isAfterFault) markGap(lastId);
    isAfterFault = false;
    const bytes = Buffer.byteLength(jsonText(row));
    trace.rows.push(row);
    trace.bytes += bytes;
    held += bytes;
  }

  for await (const record of records) {
    if (!record.ok) lose(record);
    // A JSON array of messages arrives as one record.
    else for (const row of [record.value].flat()) add(row, record.line);
    if (held > MAX_HELD_BYTES) return yield fileFault(TOO_MANY_ROWS);
  }
  for (const [id, { rows, bytes, line }] of traces) {
    yield bytes > MAX_RECORD_BYTES
      ? { ...fileFault(TOO_LARGE), id, line, isRecord: true }
      : { ok: true, value: rows, text: rows.map((row) => jsonText(row)).join("\n"), line, array: null };
  }
  yield* faults;
}

/** A number, or a time in ISO 8601. Other dates are not read, since 01/02 could be either day. */
export function readPosition(value: unknown): number | null {
  const text = textOf(value).normalize("NFKC").trim();
  if (/^[+-]?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text)) return Number(text);
  const time = /^\d{4}-\d\d-\d\d/.test(text)
    ? Date.parse(text.replace(" ", "T").replace(/ (?=[+-]|UTC)|UTC$/g, ""))
    : NaN;
  return Number.isNaN(time) ? null : time;
}

function inOrder(rows: JsonObject[], order: string | undefined): JsonObject[] {
  if (order === undefined) return rows;
  const placed = rows.map((row) => {
    const [value, rest] = take(row, order);
    const position = row[LOST_ROW] ? Number.MAX_VALUE : readPosition(value);
    if (position !== null) return { position, rest };
    throw new Error(`${quoted(order)} must be a number, or a time such as 2027-01-31T09:30:00Z, not ${quoted(value)}`);
  });
  return placed.sort((a, b) => a.position - b.position).map(({ rest }) => rest);
}

/** The label may stand on every row of a trace, or on only one. */
export function labelOfRows(rows: JsonObject[], label: string | undefined): unknown[] {
  const values = rows.map((row) => take(row, label)[0]).filter((value) => value !== undefined);
  const written = values.filter((value) => !isBlank(value));
  return written.length > 0
    ? [...new Map(written.map((value) => [valueKey(textOf(value)), value])).values()]
    : values.slice(0, 1);
}

/**
 * Sorts the columns of a trace's rows into those of its messages and those of the trace, which are the same on every row.
 * Numbers and times that differ by row stay in the source. Other text stays with its message, where a reviewer sees it.
 */
export function joinRows(rows: JsonObject[], mapping: TraceMapping): { fields: JsonObject; messages: JsonObject[] } {
  const { id = "id", label, role = "role", text = "content" } = mapping;
  const absent = [role, text].find((path) => rows.every((row) => take(row, path)[0] === undefined));
  if (absent !== undefined) throw new Error(`its rows have no field ${quoted(absent)}`);
  const [labelValue, otherLabel] = labelOfRows(rows, label);
  if (otherLabel !== undefined)
    throw new Error(`its rows have different labels, ${quoted(labelValue)} and ${quoted(otherLabel)}`);

  const parts = inOrder(rows, mapping.order).map((row) => {
    const [speaker, unspoken] = take(row, role);
    const [content, others] = take(unspoken, text);
    const cells = new Map(Object.entries(take(take(others, id)[1], label)[1]).filter(([, value]) => !isBlank(value)));
    return {
      cells,
      message: new Map([
        [role, speaker ?? ""],
        [text, content],
      ]),
    };
  });
  const read = parts.filter(({ cells }) => !cells.has(LOST_ROW));
  const fields = new Map<string, unknown>([[id, wholeNumber(idOf(take(rows[0] ?? {}, id)[0]) ?? "")]]);
  if (label !== undefined) fields.set(label, labelValue);
  for (const name of new Set(read.flatMap(({ cells }) => [...cells.keys()]))) {
    const plain = plainName(name);
    const having = read.filter(({ cells }) => cells.has(name));
    const values = [...new Map(having.map(({ cells }) => [textOf(cells.get(name)), cells.get(name)])).values()];
    const isShared = having.length === read.length && values.length === 1;
    if (MESSAGE_FIELDS.includes(plain)) {
      for (const { cells, message } of having)
        message.set(plain, JSON_FIELDS.includes(plain) ? listIn(cells.get(name)) : cells.get(name));
    } else if (isShared || TRACE_FIELDS.includes(plain) || givesAnswerAway(name) || isBeside(name, label)) {
      fields.set(name, values.length === 1 ? values[0] : values.map(textOf).join("\n"));
    } else if (!/(^|_)(id|uuid)$/.test(plain) && !values.every((value) => readPosition(value) !== null)) {
      for (const { cells, message } of having) message.set(name, cells.get(name));
    }
  }
  const messages = parts.map(({ cells, message }) => Object.fromEntries(cells.has(LOST_ROW) ? cells : message));
  return { fields: Object.fromEntries(fields), messages: messages.filter((one) => !Object.values(one).every(isBlank)) };
}

const isBeside = (name: string, label = "") => label.startsWith(`${name}.`);
