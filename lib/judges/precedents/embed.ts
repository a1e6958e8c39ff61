import { createRequire } from "node:module";
import { resolve } from "node:path";
import { z } from "zod";
import { AppError, messageOf } from "@/lib/core/errors";
import { maybeJson } from "@/lib/core/json";
import type { Step } from "@/lib/core/traces/trace";
import { baseOf, withQuery } from "@/lib/judges/calls/address";
import { Caller } from "@/lib/judges/calls/caller";
import type { CallOptions, Connection } from "@/lib/judges/calls/connection";
import { abridge } from "./abridge";
import { DIMENSIONS, fromDense, type Vector } from "./vector";

/** One vector for each trace's steps, in their order. */
export type Embed = (traces: readonly (readonly Step[])[]) => Promise<Vector[]>;

/** About what the 512 tokens of a small model hold. */
const READ_LENGTH = 1500;
const READ_STEPS = 12;
const LONGEST_NAME = 60;

function textOf(steps: readonly Step[]): string {
  const lines = abridge(steps, READ_LENGTH, READ_STEPS).map(
    ({ kind, name, text }) => `${name?.slice(0, LONGEST_NAME) ?? kind}: ${text}`,
  );
  return lines.join("\n").toWellFormed() || "(empty)";
}

const replySchema = z.object({
  data: z.array(z.object({ index: z.number().default(0), embedding: z.array(z.number()).min(1).max(DIMENSIONS) })),
});

export function endpointEmbedder(connection: Connection, model: string, options: CallOptions): Embed {
  const { url, key } = connection;
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  return async (traces) => {
    const body = JSON.stringify({ model, input: traces.map(textOf), encoding_format: "float" });
    const reply = await new Caller(connection, options)
      .send(withQuery(`${baseOf(url)}/embeddings`, url), headers, body)
      .catch((error) => {
        options.signal.throwIfAborted();
        throw new AppError("unavailable", `The embeddings endpoint failed: ${messageOf(error)}`);
      });
    const data = replySchema.safeParse(maybeJson(reply)).data?.data;
    if (data?.length !== traces.length)
      throw new AppError("unavailable", "The embeddings endpoint did not answer with one vector for each text.");
    return data.toSorted((a, b) => a.index - b.index).map(({ embedding }) => fromDense(embedding));
  };
}

export const LOCAL_PACKAGE = "@huggingface/transformers";

type Extractor = (text: string, options: { pooling: "mean" }) => Promise<{ data: Float32Array }>;
type Transformers = {
  pipeline(
    task: "feature-extraction",
    model: string,
    options: { dtype: "fp32"; cache_dir: string },
  ): Promise<Extractor>;
};

function loadPackage(folder: string): Transformers {
  try {
    return createRequire(resolve(folder, "package.json"))(LOCAL_PACKAGE) as Transformers;
  } catch (error) {
    const [cause] = messageOf(error).split("\n");
    throw new AppError(
      "unavailable",
      `A local model needs an optional package (${cause}). On the server, run: npm install --prefix ${folder} --ignore-scripts ${LOCAL_PACKAGE}@4`,
    );
  }
}

/** `model` is a Hugging Face name or a folder. `folder` has the optional package, and keeps what is downloaded. */
export async function localEmbedder(model: string, folder: string): Promise<Embed> {
  const extract = await loadPackage(folder)
    .pipeline("feature-extraction", model, { dtype: "fp32", cache_dir: resolve(folder, "models") })
    .catch((error) => {
      throw new AppError("unavailable", `The local model "${model}" cannot be loaded: ${messageOf(error)}`);
    });
  return async (traces) => {
    const vectors: Vector[] = [];
    // One at a time: a batch is padded to its longest text, which is slower on a CPU.
    for (const steps of traces) vectors.push(fromDense((await extract(textOf(steps), { pooling: "mean" })).data));
    return vectors;
  };
}
