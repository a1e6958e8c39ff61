import { traceImportQuerySchema } from "@/lib/core/contracts/imports";
import { AppError } from "@/lib/core/errors";
import type { ByteSource } from "@/lib/formats/io/bytes/source";
import { formatNamed } from "@/lib/formats/traces/registry";
import { streamTask } from "@/lib/platform/threads/pool";
import { KB, MB } from "@/lib/platform/threads/task";
import type { Access } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { planAnswerSources } from "./answer-sources";
import { chooseMapping, loadMappings } from "./mappings";
import type { Reading } from "./reading";
import { batchesOf, readUpload, type Batch, type Limits } from "./tasks";
import type { UploadedFile } from "./upload";

export type { Batch };

/** Refuses a wrong format or mapping before the file is sent. */
export async function planReading(access: Access | null, input: unknown) {
  const { file, dataset, format, mapping, replaceReferences, answer, dryRun, limit } = parseInput(
    traceImportQuerySchema,
    input,
  );
  if (format && mapping) throw new AppError("invalid", "Give a format or a mapping, not both.");
  if (format) formatNamed(format);
  const saved = access ? await loadMappings(access) : [];
  const reading: Reading = {
    file,
    dataset,
    format,
    saved,
    answers: planAnswerSources(access?.project ?? { questions: null }, answer),
    replaceReferences: replaceReferences === "true",
    chosen: mapping ? chooseMapping(mapping, saved) : undefined,
  };
  return { reading, dryRun: dryRun === "true", limit };
}

/** A trace that takes more of its file than this would hold up requests while it is parsed. */
const LONG_TRACE_BYTES = 512 * KB;
/** Before the first trace, the readers look at a megabyte of the file to tell its layout. */
const LONG_START_BYTES = 1280 * KB;

const LARGE_FILE_BYTES = 16 * MB;

/** Reads on the main thread. If it meets a trace that is too long for that, it stops, and returns what is left to read. */
async function* readShortTraces({ name, open, seek }: ByteSource, reading: Reading, limits: Limits) {
  const stop = new AbortController();
  let reads = 0;
  async function* watched(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    let [readsBefore, bytes] = [reads, 0];
    for await (const chunk of chunks) {
      if (reads > readsBefore) [readsBefore, bytes] = [reads, 0];
      if ((bytes += chunk.length) > (reads === 0 ? LONG_START_BYTES : LONG_TRACE_BYTES)) stop.abort();
      stop.signal.throwIfAborted();
      yield chunk;
    }
  }
  const source: ByteSource = {
    name,
    open: () => watched(open()),
    seek: seek && { size: seek.size, read: (start, end) => watched(seek.read(start, end)) },
  };
  let skip = limits.skip ?? 0;
  try {
    for await (const batch of batchesOf(source, reading, limits, () => reads++)) {
      // A reader may report the stop as damage to the file, so nothing that comes after it counts.
      if (stop.signal.aborted) break;
      skip += batch.traces.length + batch.rejected.length;
      yield batch;
    }
  } catch (error) {
    if (!stop.signal.aborted) throw error;
  }
  return stop.signal.aborted ? { ...limits, skip } : null;
}

/**
 * The file's traces and refusals in batches, from the read after the first `skip`. A thread reads a large file, so that
 * reading and storing each have a core. In a small one, it takes over at the first long trace.
 */
export async function* readBatches(file: UploadedFile, reading: Reading, limits: Limits = {}): AsyncGenerator<Batch> {
  const { upload, part } = file;
  const isLarge = part.size >= LARGE_FILE_BYTES && limits.size === undefined;
  const rest = isLarge ? limits : yield* readShortTraces(file, reading, limits);
  if (!rest) return;
  for await (const { batch, bytesRead } of streamTask(readUpload, { path: upload.path, part, reading, limits: rest })) {
    upload.bytesRead = bytesRead;
    yield batch;
  }
}
