import { on } from "node:events";
import { availableParallelism } from "node:os";
import { MessageChannel, type MessagePort } from "node:worker_threads";
import { Piscina } from "piscina";
import { yieldToRequests } from "@/lib/platform/yield-to-requests";
import { HEAP_MB, PROCESS_FROM_BYTES, THREAD_FILE } from "./limits";
import type { Request } from "./serve";
import { OutOfMemory, valueOf, type Outcome, type Task } from "./task";

export const THREADS = Math.max(2, Math.min(4, availableParallelism() - 1));

const createPool = (maxThreads: number) =>
  new Piscina<Request, Outcome<unknown>>({
    filename: THREAD_FILE,
    minThreads: 0,
    maxThreads,
    idleTimeout: 2000,
    execArgv: [],
    // An idle thread that waits on its event loop can collect its garbage.
    atomics: "disabled",
    recordTiming: false,
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB, maxYoungGenerationSizeMb: 12 },
  });

// Neither starts a thread before it has work. Work that keeps a thread for minutes must not hold up work on one trace.
const pools = { short: createPool(THREADS), long: createPool(4) };

/** The signal ends the thread. What is in `transferList` is moved there, not copied. */
type Options = { signal?: AbortSignal; transferList?: (ArrayBuffer | MessagePort)[] };

async function send(pool: keyof typeof pools, request: Request, options: Options = {}): Promise<unknown> {
  try {
    return valueOf(await pools[pool].run(request, options));
  } catch (error) {
    options.signal?.throwIfAborted();
    throw (error as NodeJS.ErrnoException).code === "ERR_WORKER_OUT_OF_MEMORY" ? new OutOfMemory() : error;
  }
}

/** Runs a task on one trace of `bytes`: in place, in a thread or in a process, by that size. Call it outside any transaction. */
export async function runTask<Input, Output>(
  { name, run, threadFromBytes, urgent }: Task<Input, Output>,
  input: Input,
  bytes: number,
): Promise<Awaited<Output>> {
  if (!urgent) await yieldToRequests();
  if (bytes < threadFromBytes) return await run(input);
  return (await send("short", { name, input, ownProcess: bytes >= PROCESS_FROM_BYTES })) as Awaited<Output>;
}

/** Runs a generator in a thread, which makes each item only once that is asked for. */
export async function* streamTask<Input, Item>(
  { name }: Task<Input, AsyncIterable<Item>>,
  input: Input,
  { signal, transferList = [] }: Options = {},
): AsyncGenerator<Item> {
  const { port1: port, port2 } = new MessageChannel();
  const items = on(port, "message");
  const ended = send("long", { name, input, port: port2 }, { signal, transferList: [port2, ...transferList] });
  const end = () => void items.return?.();
  ended.then(end, end);
  try {
    port.postMessage("next");
    for await (const [item] of items) {
      yield item as Item;
      port.postMessage("next");
    }
    await ended;
  } finally {
    port.close();
  }
}

/** As `map`, with as many items under way as there are threads. After a failure, no more are started. */
export async function mapInParallel<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  // Shared by the loops. As it is a generator, the loop that fails closes it for all.
  const waiting = (function* () {
    yield* items.entries();
  })();
  await Promise.all(
    Array.from({ length: THREADS }, async () => {
      for (const [at, item] of waiting) results[at] = await work(item);
    }),
  );
  return results;
}
