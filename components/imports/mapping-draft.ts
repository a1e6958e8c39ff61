import type { TraceImportResult } from "@/lib/core/contracts/imports";
import { traceMappingSchema, type Mappable, type TraceMapping } from "@/lib/core/contracts/mappings";
import { valueKey } from "@/lib/core/value-key";

export type MappingDraft = { shape: "messages" | "rows" | "exchange"; fields: TraceMapping };

export function toDraft(fields: TraceMapping): MappingDraft {
  if (fields.messagePerRow) return { shape: "rows", fields };
  return { shape: !fields.messages && (fields.prompt || fields.reply) ? "exchange" : "messages", fields };
}

/** Builds a mapping from the visible choices. Null while a required choice is missing. */
export function toMapping({ shape, fields }: MappingDraft): TraceMapping | null {
  const { id, messages, order, role, text, speakers, prompt, reply, label, labelValues, unsafeValue } = fields;
  const parts = {
    messages: { messages, role, text, speakers },
    rows: { messagePerRow: true, order, role, text, speakers },
    exchange: { prompt, reply },
  };
  const chosen = { id, ...parts[shape], ...(label && { label, labelValues, unsafeValue }) };
  return (
    traceMappingSchema.safeParse(Object.fromEntries(Object.entries(chosen).filter(([, name]) => name))).data ?? null
  );
}

/** Sets the meaning of one value, replacing any entry that differs from it only in letter case. */
export function withValue<T>(named: Record<string, T> | undefined, value: string, meaning: T): Record<string, T> {
  const others = Object.entries(named ?? {}).filter(([name]) => valueKey(name) !== valueKey(value));
  return Object.fromEntries([...others, [value, meaning]]);
}

/** Converts a mapping that names only the unsafe value into one that names every value, with the same effect. */
export function labelValuesOf(fields: TraceMapping, { labels }: Mappable): TraceMapping["labelValues"] {
  if (fields.unsafeValue === undefined) return fields.labelValues;
  const read = labels.values.flatMap(({ value, readAs }) =>
    readAs === "safe" || readAs === "unsafe" ? [[value, readAs] as const] : [],
  );
  return withValue(Object.fromEntries(read), fields.unsafeValue, "unsafe");
}

function addUp<Value extends { value: string; count: number }>(lists: { values: Value[]; unlisted: number }[]) {
  const values = new Map<string, Value>();
  for (const next of lists.flatMap((list) => list.values)) {
    const known = values.get(valueKey(next.value));
    values.set(valueKey(next.value), known ? { ...known, count: known.count + next.count } : next);
  }
  return { values: [...values.values()], unlisted: lists.reduce((sum, list) => sum + list.unlisted, 0) };
}

/** The fields of the first file that can be mapped, with the values of them all. */
export function joinMappables(previews: readonly (TraceImportResult | null)[]): Mappable | undefined {
  const all = previews.flatMap((result) => result?.mappable ?? []);
  const [labels, speakers] = [addUp(all.map((one) => one.labels)), addUp(all.map((one) => one.speakers))];
  return all[0] && { ...all[0], labels, speakers };
}

const quoted = (word: string) => (/^[\w.-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

export const mappingCommand = (project: string, name: string) =>
  `tribunal import FILE --project ${project} --mapping ${quoted(name)}`;
