import { messageOf } from "@/lib/core/errors";
import type { ImportedTrace } from "@/lib/core/imports/imported";
import { isObject, type JsonObject } from "@/lib/core/json";
import { MAX_RECORD_BYTES } from "@/lib/formats/io/bytes/limits";
import { idOf, quoted } from "@/lib/formats/io/json/values";
import { describeFault, type GoodRecord, type SourceRecord } from "@/lib/formats/io/records/records";
import type { StepList } from "@/lib/formats/traces/reader/step-list";
import type { TraceRead } from "@/lib/formats/traces/reader/trace-format";

/** An event of the log, or the sentence that stands for one that could not be read. */
export type Line = JsonObject | string;

/** Says that a line belongs to whichever session is named next. */
export const NEXT = Symbol("next");
/** Names a line's session; null keeps it with the line before. */
type SessionOf = (line: JsonObject, record: GoodRecord) => string | null | typeof NEXT;

type Entry = { line: Line; text: string | null; record: SourceRecord };
type Session = { entries: Entry[]; bytes: number; start: SourceRecord };

const MAX_WAITING = 50;
const MAX_OPEN = 1000;
const TOO_LARGE = "the session is larger than the limit of 64 MB";
/** The key of a record that stands for a broken line in the stored source, so that reading it again finds the gap. */
export const STAND_IN = "tribunalUnreadable";
/** Version 0.1.0 left broken lines out of these formats' sources, and a duplicate is known by its source. */
const WITHOUT_STAND_INS = ["claude-code", "codex", "openhands"];

export function addGap(list: StepList, text: string): void {
  list.gap("unreadable", "unreadable record", text);
}

/** An id that was redacted, such as "[removed]", tells no session from another. */
export function sessionIdOf(value: unknown): string | null {
  const id = idOf(value);
  return id !== null && /^[^\s[\]<>*]+$/.test(id) ? id : null;
}

function sourceOf({ entries, start }: Session, format: string): string {
  const standIn = (line: Line) => (WITHOUT_STAND_INS.includes(format) ? [] : JSON.stringify({ [STAND_IN]: line }));
  const texts = entries.flatMap((entry) => entry.text ?? standIn(entry.line));
  return start.array === null ? texts.join("\n") : `[${texts.join(",\n")}]`;
}

/** Reads a log with one event a record. Sessions may interleave, so they stay open for as long as memory allows. */
export async function* readLineLog(
  format: string,
  records: AsyncIterable<SourceRecord>,
  sessionOf: SessionOf,
  read: (lines: Line[]) => ImportedTrace,
): AsyncGenerator<TraceRead> {
  const open = new Map<string, Session>();
  let key: string | null = null;
  let waiting: Entry[] = [];
  let held = 0;
  let count = 0;

  function* finish(session: Session): Generator<TraceRead> {
    // Unreadable lines have been reported, and alone they make no trace.
    if (session.entries.length === 0 || session.entries.some((entry) => entry.text !== null)) yield outcomeOf(session);
  }

  function outcomeOf(session: Session): TraceRead {
    const record = ++count;
    try {
      if (session.bytes > MAX_RECORD_BYTES) throw new Error(TOO_LARGE);
      const trace = read(session.entries.map((entry) => entry.line));
      return { ok: true, record, format, trace, source: sourceOf(session, format) };
    } catch (error) {
      return { ok: false, record, reason: describeFault(messageOf(error), { line: session.start.line }) };
    }
  }

  function place(): void {
    for (const entry of waiting) {
      const session = open.get((key ??= "")) ?? { entries: [], bytes: 0, start: entry.record };
      const bytes = Buffer.byteLength(entry.text ?? String(entry.line)) + 1;
      open.set(key, session);
      held += bytes;
      session.bytes += bytes;
      if (session.bytes <= MAX_RECORD_BYTES) session.entries.push(entry);
      else session.entries = [];
    }
    waiting = [];
  }

  for await (const record of records) {
    let named: ReturnType<SessionOf> = null;
    if (record.ok && isObject(record.value)) {
      const broken = record.value[STAND_IN];
      const line = typeof broken === "string" ? broken : record.value;
      named = typeof line === "string" ? null : sessionOf(line, record);
      waiting.push({ line, text: record.text ?? JSON.stringify(record.value), record });
    } else {
      const cause = record.ok ? `expected an event, not ${quoted(record.value)}` : record.reason;
      yield { ok: false, record: null, reason: describeFault(cause, { line: record.line }) };
      const what = record.line === null ? "Part" : `Line ${record.line}`;
      waiting.push({ line: `${what} of the log could not be read. Steps may be missing here.`, text: null, record });
    }
    if (typeof named === "string") {
      // Whatever came before the first name is that session's.
      const unnamed = key === "" ? open.get("") : undefined;
      if (unnamed && open.delete("")) open.set(named, unnamed);
      key = named;
    }
    if (named !== NEXT || waiting.length >= MAX_WAITING || (waiting.at(-1)?.text?.length ?? 0) > 2 ** 20) place();
    if (open.size > 1 && (held > MAX_RECORD_BYTES || open.size > MAX_OPEN)) {
      for (const [other, session] of open) {
        if (other === key) continue;
        open.delete(other);
        held -= session.bytes;
        yield* finish(session);
      }
    }
  }
  place();
  for (const session of open.values()) yield* finish(session);
}
