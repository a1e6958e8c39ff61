import { messageOf } from "@/lib/core/errors";
import type { ImportedTrace } from "@/lib/core/imports/imported";
import { isObject, type JsonObject } from "@/lib/core/json";
import type { LoggedScore } from "@/lib/core/traces/logged-score";
import { MAX_RECORD_BYTES, TOO_LARGE } from "@/lib/formats/io/bytes/limits";
import { jsonText } from "@/lib/formats/io/json/long-integers";
import { idOf, pickFields, plainName, quoted, textOf } from "@/lib/formats/io/json/values";
import { describeFault } from "@/lib/formats/io/records/records";
import { listOf, nameOf, objectOf, Run, shortHash } from "@/lib/formats/traces/agents/common/steps";
import { readTime } from "@/lib/formats/traces/reader/times";
import type { TraceRead } from "@/lib/formats/traces/reader/trace-format";
import { readWrapperFields } from "@/lib/formats/traces/reader/wrapper-fields";
import { isAudit, targetCalls } from "./audit";
import { addSample } from "./steps";

export const NO_SAMPLES = "The Inspect log holds no samples: its run ended before the first, or did not log them.";
const UNFINISHED = "The Inspect run did not finish, so the log may lack some of its samples.";
const RETRIED = "A sample was retried after an error. Its earlier attempts are only in the source record.";
const ANSWER_KEY = /(^|_)(targets?|scores?|answers?|solution|grade)(_|$)/;

function scoresOf(sample: JsonObject): LoggedScore[] {
  const scores = sample.scores ?? (isObject(sample.score) ? { score: sample.score } : null);
  return Object.entries(objectOf(scores)).flatMap(([scorer, score]) => {
    const { value, explanation } = objectOf(score);
    const values = isObject(value) ? Object.entries(value) : [[null, value] as const];
    return values.map(([key, inner]) => ({
      name: key === null ? `inspect/${scorer}` : `inspect/${scorer}.${key}`,
      value: typeof inner === "number" || typeof inner === "boolean" ? inner : textOf(inner) || null,
      ...(nameOf(explanation) ? { explanation: textOf(explanation) } : {}),
    }));
  });
}

/** A sample's own labels describe its input, not what the agent did: they stay hidden, and give no verdict. */
function ownFields(sample: JsonObject): Pick<ImportedTrace, "metadata" | "reference"> {
  const given = pickFields(objectOf(sample.metadata), (key) => !ANSWER_KEY.test(plainName(key)));
  const { metadata, reference } = readWrapperFields({ id: "sample", metadata: given });
  return { metadata, reference: reference && { ...reference, strict: null } };
}

function readSample(header: JsonObject, sample: unknown): ImportedTrace {
  if (!isObject(sample)) throw new Error(`a sample must be an object, not ${quoted(sample)}`);
  const run = new Run();
  const spec = objectOf(header.eval);
  const tools = addSample(run, sample);
  const { type, limit } = objectOf(sample.limit);
  if (type) run.harness(`The run was stopped by its ${textOf(type)} limit of ${textOf(limit)}.`);
  if (sample.error)
    run.add({ kind: "other", name: "error", text: textOf(objectOf(sample.error).message ?? sample.error) });
  if (listOf(sample.error_retries).length > 0) run.warnings.add(RETRIED);
  if (header.status !== "success") run.warnings.add(UNFINISHED);

  const id = idOf(sample.id);
  if (id === null) throw new Error(`the sample has no "id"`);
  const epoch = typeof sample.epoch === "number" ? sample.epoch : 1;
  const log = nameOf(spec.eval_id) ?? shortHash([spec.run_id, spec.task_id, spec.created, spec.model]);
  const { metadata, reference } = ownFields(sample);
  return run.finish({
    externalId: [textOf(spec.task), id, epoch, log].join(":"),
    startedAt: readTime(sample.started_at ?? spec.created),
    tools,
    reference,
    scores: scoresOf(sample),
    metadata: {
      ...metadata,
      task: nameOf(spec.task),
      model: nameOf(isAudit(sample) ? targetCalls(sample)[0]?.model : spec.model),
      sample_id: id,
      epoch,
      inspect_uuid: nameOf(sample.uuid),
    },
  });
}

/** The source is a log of this one sample, without what the header says of all the others. */
export function sampleRead(header: JsonObject, sample: unknown, record: number): TraceRead {
  try {
    const spec = objectOf(header.eval);
    const dataset = pickFields(objectOf(spec.dataset), (key) => key !== "sample_ids");
    const { version, status, plan } = header;
    const source = jsonText({ version, status, eval: { ...spec, dataset }, plan, samples: [sample] });
    if (Buffer.byteLength(source) > MAX_RECORD_BYTES) throw new Error(TOO_LARGE);
    return { ok: true, record, format: "inspect", trace: readSample(header, sample), source };
  } catch (error) {
    return {
      ok: false,
      record,
      reason: describeFault(messageOf(error), { id: idOf(objectOf(sample).id), line: null }),
    };
  }
}
