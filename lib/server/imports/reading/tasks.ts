import type { Rejection, TraceImportResult } from "@/lib/core/contracts/imports";
import { defaultDataset } from "@/lib/core/imports/dataset";
import { traceTitle } from "@/lib/core/traces/trace";
import type { ByteSource } from "@/lib/formats/io/bytes/source";
import { mappedFormat } from "@/lib/formats/traces/mapped/mapped";
import { answerFieldsOf, withReferenceAnswers } from "@/lib/formats/traces/mapped/reference-answers";
import { readTraces } from "@/lib/formats/traces/registry";
import { defineTask } from "@/lib/platform/threads/task";
import { openSpooledAt } from "@/lib/platform/uploads/spool";
import { yieldToRequests } from "@/lib/platform/yield-to-requests";
import { createIdentifier, hashSource, namingProblem } from "./identity";
import { prepare, type Incoming, type Prepared } from "./prepare";
import { mappingOf, type Reading } from "./reading";
import { asSource, type Part } from "./upload";

// Small enough that a person who is labelling meanwhile does not notice a batch holding the connection.
const BATCH = { reads: 200, characters: 2_000_000 };

export const PREVIEW = { traces: 3, steps: 6, characters: 400, fields: 100 };

function toPreview({ externalId, trace }: Incoming): TraceImportResult["preview"][number] {
  return {
    externalId,
    title: traceTitle(trace.steps),
    stepCount: trace.steps.length,
    steps: trace.steps
      .slice(0, PREVIEW.steps)
      .map((step) => ({ ...step, text: step.text.slice(0, PREVIEW.characters), image: undefined })),
    reference: trace.reference?.strict ?? null,
    answers: trace.reference?.answers,
    fields: answerFieldsOf(trace).slice(0, PREVIEW.fields),
  };
}

/** `preview` shows the first few traces. */
export type Batch = { traces: Prepared[]; rejected: Rejection[]; preview: TraceImportResult["preview"] };
export type Limits = { skip?: number; size?: number };

/** The file's traces and refusals in batches, from the read after the first `skip`. */
export async function* batchesOf(
  source: ByteSource,
  reading: Reading,
  { skip = 0, size = BATCH.reads }: Limits,
  onRead?: () => void,
): AsyncGenerator<Batch> {
  const { chosen, saved } = reading;
  const identify = createIdentifier(defaultDataset(reading.file), reading.dataset);
  const reads = readTraces(source, {
    format: chosen ? mappedFormat(chosen.mapping, chosen.name) : reading.format,
    fallbacks: saved.map(({ name, mapping }) => mappedFormat(mapping, name)),
  });
  let batch: Batch = { traces: [], rejected: [], preview: [] };
  let characters = 0;
  let count = 0;
  for await (const read of reads) {
    onRead?.();
    const file = read.entry === undefined ? reading.file : `${reading.file}/${read.entry}`;
    // Skipped traces are identified too: one with no id is known by how many like it came before.
    const incoming = read.ok && {
      file,
      record: read.record,
      format: read.format,
      source: read.source,
      ...identify(
        withReferenceAnswers(read.trace, reading.answers ?? []),
        hashSource(read.source, mappingOf(reading, read.format)),
      ),
    };
    // Lets the batch before this one be stored meanwhile, and other requests be served.
    await yieldToRequests();
    if (++count <= skip) continue;
    const reason = read.ok ? incoming && namingProblem(incoming) : read.reason;
    if (incoming && !reason) {
      batch.traces.push(prepare(incoming));
      if (batch.preview.length < PREVIEW.traces) batch.preview.push(toPreview(incoming));
      characters += Math.max(incoming.size, incoming.source?.length ?? 0);
    } else batch.rejected.push({ file, record: read.record, reason: reason || "" });
    if (batch.traces.length + batch.rejected.length < Math.min(size, BATCH.reads) && characters < BATCH.characters)
      continue;
    yield batch;
    batch = { traces: [], rejected: [], preview: [] };
    characters = 0;
  }
  if (batch.traces.length + batch.rejected.length > 0) yield batch;
}

export const readUpload = defineTask(
  "imports/read",
  async function* ({ path, part, reading, limits }: { path: string; part: Part; reading: Reading; limits: Limits }) {
    const upload = await openSpooledAt(path);
    for await (const batch of batchesOf(asSource(part, upload), reading, limits))
      yield { batch, bytesRead: upload.bytesRead };
  },
);
