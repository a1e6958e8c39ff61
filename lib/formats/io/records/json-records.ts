import { messageOf } from "@/lib/core/errors";
import { decodeUtf8, NOT_UTF8 } from "@/lib/formats/io/bytes/encoding";
import { UnreadableFile } from "@/lib/formats/io/bytes/unreadable-file";
import { readPieces, type Head } from "@/lib/formats/io/bytes/pieces";
import type { ByteSource } from "@/lib/formats/io/bytes/source";
import { JsonSplitter, type Piece } from "@/lib/formats/io/json/json-splitter";
import { parseJson, tryParseJson } from "@/lib/formats/io/json/json-text";
import { findWideObject, type WideObject } from "@/lib/formats/io/json/wide-object";
import { fileFault, type SourceRecord } from "./records";

const LINES_EXAMINED = 50;
/** A comment, or the fence around JSON that was copied from a chat. */
const REMARK = /^\s*(```[\w-]*\s*$|\/\/|#\s)/;

function firstLines({ text }: Head): string[] {
  const lines = [];
  for (const [line] of text.matchAll(/[^\r\n]+/g))
    if (line.trim() !== "" && !REMARK.test(line) && lines.push(line) === LINES_EXAMINED) break;
  return lines;
}

function isWholeValue(line: string): boolean {
  return /^\s*[{[]/.test(line) && tryParseJson(line) !== undefined;
}

/** JSONL has a line that is a whole value and that nothing continues; the first line may be the broken one. */
function isOneALine(head: Head): boolean {
  const lines = firstLines(head);
  const [first = ""] = lines;
  if (isWholeValue(first)) return true;
  if (/^\s*[{[]\s*$/.test(first)) return false;
  return lines.some((line, at) => {
    const next = lines[at + 1];
    if (next === undefined && (!head.complete || at === LINES_EXAMINED - 1)) return false;
    const continued =
      next === undefined ? /^\s*\[/.test(first) && lines[at - 1]?.trimEnd().endsWith(",") : /^\s*[\]},]/.test(next);
    return !continued && /^[{[]/.test(line) && isWholeValue(line);
  });
}

export function looksLikeJson(head: Head): boolean {
  const lines = firstLines(head);
  if (/^\s*(\{|\[\s*([[\]{"\d-]|null|$))/.test(lines[0] ?? "")) return true;
  // JSONL under a stray first line. A cell of a CSV file may hold such lines too, but with its quotes doubled.
  const rest = lines.slice(1);
  const whole = rest.filter((line) => line.includes('"') && isWholeValue(line));
  return whole.length > 0 && whole.length * 2 >= rest.length;
}

/** A record that does not parse still tends to show its id near its start. */
function glimpseId(bytes: Buffer): string | null {
  const start = bytes.toString("utf8", 0, 1024);
  const id =
    /"externalId"\s*:\s*"([^"\\]+)"/.exec(start) ??
    /^\{[^{[]*?"(?:id|trace_id)"\s*:\s*(?:"([^"\\]+)"|(\d+)\s*[,}])/.exec(start);
  return id?.[1] ?? id?.[2] ?? null;
}

function parsePiece({ line, array, bytes, fault }: Piece): SourceRecord {
  if (bytes === null) return { ...fileFault(`${fault}, before the end of its list`), array };
  const refuse = (reason: string): SourceRecord => ({
    ok: false,
    reason,
    id: glimpseId(bytes),
    isRecord: true,
    line,
    array,
  });
  if (fault !== null) return refuse(fault);
  const text = decodeUtf8(bytes);
  if (text === null) return refuse(NOT_UTF8);
  try {
    return { ok: true, value: parseJson(text), text, line, array };
  } catch (error) {
    // The engine's message may go on to quote the record, line breaks and all.
    const cause = messageOf(error)
      .replace(/, (\.\.\.)?"[^]*$/, "")
      .replace(/\s+/g, " ");
    return refuse(`the record is not valid JSON (${cause})`);
  }
}

/** One at a time, since telling a file's format takes only its first few. */
function* parsePieces(pieces: Piece[]): Generator<SourceRecord> {
  const isRemark = ({ array, bytes }: Piece) => array === null && REMARK.test(bytes?.toString("latin1", 0, 20) ?? "");
  for (const piece of pieces) if (!isRemark(piece)) yield parsePiece(piece);
}

async function* split(chunks: AsyncIterable<Buffer>, splitter: JsonSplitter): AsyncGenerator<SourceRecord> {
  try {
    for await (const chunk of chunks) yield* parsePieces(splitter.push(chunk));
    yield* parsePieces(splitter.end());
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    yield fileFault(error.message);
  }
}

async function* readWide(wide: WideObject): AsyncGenerator<SourceRecord> {
  const { key, header, line, cutAfter } = wide;
  for await (const record of split(wide.open(), new JsonSplitter(false, line))) {
    yield header && record.ok
      ? { ...record, value: { ...header, [key]: [record.value] }, text: null, array: null }
      : record;
  }
  if (cutAfter) yield fileFault(`the file is cut off after the end of its list "${key}"`);
}

/** The values of a JSON or JSONL file; a top-level array gives its elements. */
export async function* readJsonRecords(source: ByteSource, head: Head): AsyncGenerator<SourceRecord> {
  const oneALine = isOneALine(head);
  const wide = !oneALine && /^\s*\{/.test(head.text) ? await findWideObject(source) : null;
  yield* wide ? readWide(wide) : split(readPieces(source), new JsonSplitter(oneALine));
}
