import { isObject, type JsonObject } from "@/lib/core/json";
import type { ByteSource } from "@/lib/formats/io/bytes/source";
import { jsonText } from "@/lib/formats/io/json/long-integers";
import { plainName, quoted, shorten, wholeNumber } from "@/lib/formats/io/json/values";
import { readRecords } from "@/lib/formats/io/read-records";
import { describeFault, type BadRecord, type SourceRecord } from "@/lib/formats/io/records/records";
import { isIdName } from "@/lib/formats/io/table";
import { joinMessageLists } from "./reader/message-lists";
import type { TraceFormat } from "./reader/trace-format";

/** Several records vote, so that a stray first one does not decide for the file. */
const VOTES_NEEDED = 3;
const RECORDS_EXAMINED = 1000;
const TABLE_COLUMNS = ["messages", "conversations", "system", "tools", "label"];

export const NO_FORMAT = "No trace format fits this file";

const recognise = (formats: readonly TraceFormat[], record: unknown) =>
  formats.find((format) => format.recognises(record));

/** The records in an object such as `{"data": [...]}`; null for any other value. */
function wrappedRecords(formats: readonly TraceFormat[], value: unknown): unknown[] | null {
  // A prompt or tools beside the list would be part of every trace in it, and unwrapping would lose them.
  if (!isObject(value) || "system" in value || "tools" in value) return null;
  const lists = Object.values(value).filter((inner): inner is unknown[] => Array.isArray(inner));
  if (lists.length === 0 || recognise(formats, value)) return null;
  const [list, other] = lists.filter((inner) => inner.some((entry) => isObject(entry) && recognise(formats, entry)));
  return list && !other ? list : null;
}

/** A table's headers come in any case, and a data frame writes the id 12 as 12.0. */
function plainRow(row: JsonObject): JsonObject {
  const cells = Object.entries(row).map(([name, cell]) => {
    const plain = TABLE_COLUMNS.includes(plainName(name)) && !(plainName(name) in row) ? plainName(name) : name;
    return [plain, isIdName(name) && typeof cell === "string" ? wholeNumber(cell) : cell] as const;
  });
  return Object.fromEntries(cells);
}

export async function* traceRecords(source: ByteSource, formats: readonly TraceFormat[]): AsyncGenerator<SourceRecord> {
  for await (const record of joinMessageLists(readRecords(source))) {
    const wrapped = record.ok && record.array === null ? wrappedRecords(formats, record.value) : null;
    if (record.ok && record.text === null && isObject(record.value)) yield { ...record, value: plainRow(record.value) };
    else if (!wrapped) yield record;
    else for (const value of wrapped) yield { ok: true, value, text: jsonText(value), line: null, array: null };
  }
}

function describeUnknown(value: unknown): string {
  const fields = isObject(value) ? Object.keys(value) : [];
  if (fields.length === 0) return `${NO_FORMAT}. Expected JSON, JSONL or CSV with objects as records.`;
  const found = shorten(fields.map(quoted).join(", "), 200);
  return `${NO_FORMAT}: the first record has the fields ${found}. Say which of them hold the id and the messages with a mapping: on the import page, or with --mapping.`;
}

/** The file's format, or the reason why it has none. */
export async function detectFormat(
  records: AsyncIterable<SourceRecord>,
  formats: readonly TraceFormat[],
): Promise<TraceFormat | string> {
  const votes = new Map<TraceFormat, number>();
  let unknown: string | null = null;
  let fault: BadRecord | null = null;
  let examined = 0;
  for await (const record of records) {
    if (record.ok) {
      const format = recognise(formats, record.value);
      if (format) votes.set(format, (votes.get(format) ?? 0) + 1);
      else unknown ??= describeUnknown(record.value);
      if (format && votes.get(format) === VOTES_NEEDED) return format;
    } else fault ??= record;
    if (++examined === RECORDS_EXAMINED) break;
  }
  const [winner] = [...votes].sort(([, a], [, b]) => b - a);
  if (winner) return winner[0];
  return unknown ?? (fault ? describeFault(fault.reason, fault) : "The file holds no records.");
}
