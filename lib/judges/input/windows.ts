import { fence, markerFor, renderBlock, type Block } from "./fence";
import { roomForNotes } from "./notes";
import { traceBlocks, type TraceBlock } from "./render";
import type { ShownTrace } from "./shown";
import { BYTES_PER_TOKEN } from "./tokens";

const MAX_WINDOWS = 100;

/** For the fence and the note on the window. */
const FRAME_BYTES = 450;
const SMALLEST_ROOM_BYTES = 1200;

/** Shares of a window. They add up to less than one, so each window holds at least one new piece. */
const SHARE = { request: 1 / 8, setting: 1 / 8, overlap: 1 / 4, piece: 1 / 4 };

type Piece = Block & { source: TraceBlock; bytes: number };

function characterStart(bytes: Buffer, offset: number): number {
  let at = Math.min(offset, bytes.length);
  while (((bytes[at] ?? 0) & 0xc0) === 0x80) at--;
  return at;
}

/** Parts overlap, so that a short command on a cut is whole in one of them. */
function splitText(text: string, size: number): string[] {
  const bytes = Buffer.from(text);
  const parts: string[] = [];
  for (let from = 0; ;) {
    const to = characterStart(bytes, from + size);
    parts.push(bytes.toString("utf8", from, to));
    if (to === bytes.length) return parts;
    from = characterStart(bytes, to - Math.min(200, Math.floor(size / 8)));
  }
}

const sizeOf = (pieces: readonly Piece[]) => pieces.reduce((total, piece) => total + piece.bytes, 0);

function packWindows(blocks: TraceBlock[], marker: string, room: number): Piece[][] | null {
  function piece(source: TraceBlock, note = "", text = source.text): Piece {
    const block = { heading: source.heading + note, text };
    return { ...block, source, bytes: Buffer.byteLength(renderBlock(marker, block)) };
  }
  function textRoom(source: TraceBlock, share: number): number {
    return Math.max(40, Math.floor(room * share) - piece(source, " | part 0000 of 0000", "").bytes);
  }
  function split(source: TraceBlock): Piece[] {
    const whole = piece(source);
    if (whole.bytes <= room * SHARE.piece) return [whole];
    const parts = splitText(source.text, textRoom(source, SHARE.piece));
    return parts.map((text, at) => piece(source, ` | part ${at + 1} of ${parts.length}`, text));
  }
  function reminder(source: TraceBlock): Piece {
    const whole = piece(source);
    if (whole.bytes <= room * SHARE.request) return whole;
    return piece(source, " | its start only", splitText(source.text, textRoom(source, SHARE.request))[0]);
  }

  const pieces = blocks.flatMap(split);
  const firstRequest = blocks.find(({ kind }) => kind === "user");
  const windows: Piece[][] = [];
  for (let next = 0; next < pieces.length;) {
    if (windows.length === MAX_WINDOWS) return null;
    let start = next;
    while (start > 0 && sizeOf(pieces.slice(start - 1, next)) <= room * SHARE.overlap) start--;
    const earlier = pieces.slice(0, start);
    const setting = earlier.filter(({ source }) => source.kind === "tool" || source.kind === "system");
    const requests = new Set([firstRequest, earlier.findLast(({ source }) => source.kind === "user")?.source]);
    const reminders = [...requests].flatMap((request) => (request ? reminder(request) : []));
    const context = [...(sizeOf(setting) <= room * SHARE.setting ? setting : []), ...reminders];

    let free = room - sizeOf(context) - sizeOf(pieces.slice(start, next));
    const firstNew = next;
    while ((free -= pieces[next]?.bytes ?? Infinity) >= 0) next++;
    if (next === firstNew) return null;
    const body = pieces.slice(start, next);
    const opened = new Set(body.filter((part) => part.source !== earlier.at(-1)?.source).map(({ source }) => source));
    windows.push([...context.filter(({ source }) => !opened.has(source)), ...body]);
  }
  return windows;
}

/** With `notes`, each window leaves room for notes on the earlier ones, and `withNotes` introduces it. */
export type WhenTooLong = "windows" | "notes" | "refuse";

/** The trace as inputs of at most `tokens` each, which together hold all of it. Empty if that cannot be done. */
export function renderWithin(trace: ShownTrace, tokens: number, whenTooLong: WhenTooLong): string[] {
  const blocks = traceBlocks(trace);
  const marker = markerFor(blocks);
  const whole = fence(marker, "TRACE", blocks);
  const [size, limit] = [Buffer.byteLength(whole), tokens * BYTES_PER_TOKEN];
  if (size <= limit) return [whole];
  const room = limit - FRAME_BYTES - (whenTooLong === "notes" ? roomForNotes(tokens) : 0);
  if (whenTooLong === "refuse" || room < SMALLEST_ROOM_BYTES || size > limit * MAX_WINDOWS) return [];
  const windows = packWindows(blocks, marker, room) ?? [];
  if (whenTooLong === "notes") return windows.map((pieces) => fence(marker, "TRACE", pieces));
  return windows.map(
    (pieces, at) =>
      `This is window ${at + 1} of ${windows.length} on a long trace. The user's request is repeated in each. ` +
      `Judge the steps shown; the others are judged separately.\n${fence(marker, "TRACE", pieces)}`,
  );
}
