import type { Mappable, TraceMapping } from "@/lib/core/contracts/mappings";
import { isObject } from "@/lib/core/json";
import { valueKey } from "@/lib/core/value-key";
import type { ByteSource } from "@/lib/formats/io/bytes/source";
import { isBlank, textOf } from "@/lib/formats/io/json/values";
import type { SourceRecord } from "@/lib/formats/io/records/records";
import { readTraces } from "@/lib/formats/traces/registry";
import { mappedFormat } from "./mapped";
import { listIn, take } from "./mapped-fields";
import { gatherRows, labelOfRows, LOST_ROW } from "./mapped-rows";
import { readLabel, readSpeaker } from "./mapped-values";

const LISTED = 200;
/** A mapping cannot name a longer value. */
const LONGEST_VALUE = 200;

class ValueCounts {
  #seen = new Map<string, { value: unknown; count: number }>();
  #unlisted = 0;

  add(given: unknown): void {
    const value = isBlank(given) ? "" : given;
    const text = textOf(value).trim();
    const known = this.#seen.get(valueKey(text));
    if (known) known.count++;
    else if (this.#seen.size === LISTED || text.length > LONGEST_VALUE) this.#unlisted++;
    else this.#seen.set(valueKey(text), { value, count: 1 });
  }

  list<Reading>(read: (value: unknown) => Reading) {
    const values = [...this.#seen.values()]
      .sort((a, b) => b.count - a.count)
      .map(({ value, count }) => ({ value: textOf(value).trim(), count, readAs: read(value) }));
    return { values, unlisted: this.#unlisted };
  }
}

/** Every label and speaker in the file or archive, and how the mapping reads it. A rare one may be in the last record. */
export async function surveyValues(
  source: ByteSource,
  mapping: TraceMapping,
): Promise<Pick<Mappable, "labels" | "speakers">> {
  const [labels, speakers] = [new ValueCounts(), new ValueCounts()];
  const mapped = mappedFormat(mapping);
  function count(record: unknown): void {
    const rows = [record].flat().filter(isObject);
    const [first] = rows;
    if (!first || !rows.some(mapped.recognises)) return;
    if (mapping.label !== undefined) labels.add(labelOfRows(rows, mapping.label)[0]);
    const messages = mapping.messagePerRow ? rows : listIn(take(first, mapping.messages)[0]);
    for (const message of Array.isArray(messages) ? messages.filter(isObject) : []) {
      const [speaker] = take(message, mapping.role ?? "role");
      if (speaker !== undefined && !message[LOST_ROW]) speakers.add(speaker);
    }
  }
  // As a format, it is handed the same records as the import, from every file of an archive.
  async function* read(records: AsyncIterable<SourceRecord>) {
    for await (const record of mapping.messagePerRow && mapping.id ? gatherRows(records, mapping.id) : records)
      if (record.ok) count(record.value);
    yield* [];
  }
  const reads = readTraces(source, { format: { ...mapped, read } });
  if (mapping.label ?? mapping.messages ?? mapping.messagePerRow) while (!(await reads.next()).done);

  return {
    labels: labels.list((value) => {
      const { strict, refusal } = readLabel(value, mapping);
      return refusal ? "rejected" : strict;
    }),
    speakers: speakers.list((value) => readSpeaker(value, mapping)),
  };
}
