import { AppError } from "@/lib/core/errors";
import { dataEntries, MAX_LAYERS, TOO_MANY_LAYERS, unpack } from "@/lib/formats/io/archives/unpack";
import { UnreadableFile } from "@/lib/formats/io/bytes/unreadable-file";
import type { ByteSource } from "@/lib/formats/io/bytes/source";
import { quoted } from "@/lib/formats/io/json/values";
import { sentence } from "@/lib/formats/io/records/records";
import { AGENT_FORMATS, joinSessionEntries, ZIP_FORMATS } from "./agents";
import { BENCHMARK_FORMATS } from "./benchmarks";
import { CHAT_FORMATS } from "./chat";
import { detectFormat, traceRecords } from "./detect";
import { humanJudge } from "./native/human-judge";
import { tribunal } from "./native/tribunal";
import { joinMessageLists } from "./reader/message-lists";
import type { TraceFormat, TraceRead } from "./reader/trace-format";
import { SPAN_FORMATS } from "./spans";

/** `entry` is the path inside the archive, where the file is one. */
export type FileRead = TraceRead & { entry?: string };

export type ReadOptions = {
  /** A format or its name; by default it is found from each file's content. */
  format?: string | TraceFormat;
  /** Tried where no format of ours fits. */
  fallbacks?: readonly TraceFormat[];
};

/** The most specific signature comes first, since many formats have `messages`. */
const FORMATS: readonly TraceFormat[] = [
  tribunal,
  ...BENCHMARK_FORMATS,
  humanJudge,
  ...AGENT_FORMATS,
  ...SPAN_FORMATS,
  ...CHAT_FORMATS,
];

export const TRACE_FORMATS: readonly { name: string; title: string }[] = FORMATS.map(({ name, title }) => ({
  name,
  title,
}));

export function formatNamed(name: string): TraceFormat {
  const wanted = name.trim().toLowerCase();
  const format = FORMATS.find((candidate) => candidate.name === wanted || candidate.aliases?.includes(wanted));
  if (format) return format;
  throw new AppError(
    "invalid",
    `There is no format ${quoted(name)}. Choose one of: ${FORMATS.map((known) => known.name).join(", ")}.`,
  );
}

async function* readFile(
  source: ByteSource,
  { format: chosen, fallbacks = [] }: ReadOptions,
): AsyncGenerator<TraceRead> {
  const given = typeof chosen === "string" ? formatNamed(chosen) : chosen;
  const formats = [...FORMATS, ...fallbacks, ...(given ? [given] : [])];
  const format = given ?? (await detectFormat(traceRecords(source, formats), formats));
  if (typeof format === "string") return yield { ok: false, record: null, reason: format };
  // Its own format comes first, which spares asking every other about each record.
  const records = traceRecords(source, [format, ...formats]);
  let empty = true;
  for await (const read of format.read(records, source.name)) {
    empty = false;
    yield read;
  }
  if (empty) yield { ok: false, record: null, reason: `The file holds no records. Expected ${format.expects}.` };
}

async function* readPacked(source: ByteSource, options: ReadOptions, layers: number): AsyncGenerator<FileRead> {
  try {
    const content = await unpack(source);
    if ("text" in content) return yield* readFile(content.text, options);
    const names = content.entries.map(({ name }) => name);
    const format = ZIP_FORMATS.find((candidate) => candidate.recognises(names));
    if (format) return yield* format.read(content.entries);

    const entries = dataEntries(content.entries).sort((a, b) => (a.name < b.name ? -1 : 1));
    if (entries.length === 0) throw new UnreadableFile("the archive holds no data file");
    if (layers === MAX_LAYERS) throw new UnreadableFile(TOO_MANY_LAYERS);
    for (const entry of await joinSessionEntries(entries)) {
      // A copy, so that what is remembered of a source is let go once it has been read.
      for await (const read of readPacked({ ...entry }, options, layers + 1)) {
        yield { ...read, entry: read.entry === undefined ? entry.name : `${entry.name}/${read.entry}` };
      }
    }
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    yield { ok: false, record: null, reason: sentence(error.message) };
  }
}

/** Streams the traces of a file or archive. Bad input gives rejections; only an unknown format name or a failing source throws. */
export function readTraces(source: ByteSource, options: ReadOptions = {}): AsyncGenerator<FileRead> {
  return readPacked(source, { ...options, format: options.format || undefined }, 0);
}

/** As `readTraces` on a file that holds one JSON list, given its elements as valid JSON texts. It is several times faster. */
export async function* readList(texts: readonly string[]): AsyncGenerator<TraceRead> {
  const elements = texts.map((text) => ({ ok: true, value: JSON.parse(text), text, line: null, array: 1 }) as const);
  const records = () => joinMessageLists(elements);
  const format = await detectFormat(records(), FORMATS);
  if (typeof format === "string") yield { ok: false, record: null, reason: format };
  else yield* format.read(records(), "");
}
