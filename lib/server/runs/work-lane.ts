import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { AppError } from "@/lib/core/errors";
import { costOf } from "@/lib/core/judging/judge-settings";
import type { Progress } from "@/lib/core/progress";
import { createPacer } from "@/lib/judges/calls/pacer";
import { FatalJudgeError } from "@/lib/judges/remote";
import { db } from "@/lib/platform/db";
import { log } from "@/lib/platform/observability/log";
import { yieldToRequests } from "@/lib/platform/yield-to-requests";
import { connectTo } from "@/lib/server/endpoints/endpoints";
import { firstSizedBatchOf } from "@/lib/server/shared/records/batches";
import { watchFailures } from "./failure-watch";
import { dropItems, record, reserve, type HeldLane } from "./lane-records";
import { requireRunnable, taskOf, type Call, type Done, type Result, type Task } from "./tasks";

const READ_AHEAD = 100;
const STORE_EVERY_MS = 250;
const RETRY_STORE_MS = 1000;
const STORE_ATTEMPTS = 10;
const PROBE_TRIES = 2;
/** How long replies that are on their way, and so paid for, are awaited once the lane is to stop. */
const GRACE_MS = 4000;

/** The lane's calls in order. The next batch is read while this one is worked. */
async function* pendingCalls(held: HeldLane, task: Task): AsyncGenerator<Call> {
  const { runId, lane } = held;
  async function read(after: number) {
    const items = await db().runItem.findMany({
      where: { runId, lane, outcome: null, traceKey: { gt: after } },
      orderBy: { traceKey: "asc" },
      take: READ_AHEAD,
    });
    const keys = await firstSizedBatchOf(items.map((item) => item.traceKey));
    const calls = keys.length > 0 ? await task.prepare(keys) : [];
    const needless = keys.filter((key) => !calls.some((call) => call.key === key));
    if (needless.length > 0) await dropItems(held, needless);
    return { calls, last: keys.at(-1) };
  }
  for (let batch = await read(0); batch.last !== undefined;) {
    const following = read(batch.last);
    // Awaited below, unless the lane stops first.
    following.catch(() => undefined);
    yield* batch.calls;
    batch = await following;
  }
}

/** Makes a lane's calls until none is left, the run stops or reaches its cap, or the signal fires. */
export async function callJudge(
  held: HeldLane,
  { signal, onProgress }: Required<Progress>,
): Promise<{ capped: boolean }> {
  const run = await db().run.findUniqueOrThrow({ where: { id: held.runId }, include: { judge: true } });
  const scorer = run.scorerId === null ? null : await db().judge.findUniqueOrThrow({ where: { id: run.scorerId } });
  requireRunnable(run.judge);
  const lanes = run.reserved.length;
  const width = Math.floor(run.concurrency / lanes) + Number(held.lane < run.concurrency % lanes);
  const pacer = createPacer(run.requestsPerMinute && run.requestsPerMinute / lanes);

  // `stopping` lets no request start; `cutOff` drops those that have.
  const [stopping, cutOff] = [new AbortController(), new AbortController()];
  setMaxListeners(0, stopping.signal, cutOff.signal);
  const stop = () => stopping.abort();
  stopping.signal.addEventListener("abort", () => setTimeout(() => cutOff.abort(), GRACE_MS).unref());
  signal.throwIfAborted();
  onProgress(run.valid + run.invalid + run.failed, run.total);
  signal.addEventListener("abort", stop, { signal: cutOff.signal });

  function fail(error: unknown): void {
    if (stopping.signal.aborted) return;
    stop();
    throw error instanceof FatalJudgeError ? new AppError("invalid", error.message) : error;
  }

  async function work(): Promise<{ capped: boolean }> {
    const task = await taskOf(run.judge, scorer);
    const { config, settings } = task.caller;
    const connection = await connectTo(config.endpointId, run.judge.projectId);
    const options = {
      timeoutMs: settings.timeoutSeconds * 1000,
      prices: settings.prices,
      signal: cutOff.signal,
      beforeRequest: () => pacer.wait(stopping.signal),
      onRetryAfter: pacer.pause,
    };
    const calls = pendingCalls(held, task);
    const unstored: (Done & { reserved: number })[] = [];

    /** What was set aside for the call, or null if the cap has been reached. */
    async function afford(call: Call): Promise<number | null> {
      if (run.cap === null) return 0;
      const { worstInput, worstOutput } = call.estimate();
      const amount = costOf(settings.prices, worstInput, worstOutput) ?? 0;
      for (;;) {
        const answer = await reserve(held, amount);
        if (answer !== "wait") return answer === "granted" ? amount : null;
        await sleep(STORE_EVERY_MS, undefined, { signal: stopping.signal });
      }
    }

    let capped = false;
    /** Null if the cap has been reached. */
    async function make(call: Call, tries?: number): Promise<Result | null> {
      const reserved = await afford(call);
      capped ||= reserved === null;
      if (reserved === null) return null;
      const result = await call.make(connection, { ...options, tries });
      unstored.push({ key: call.key, reserved, result });
      return result;
    }
    const watch = watchFailures(() => make(task.probe, PROBE_TRIES));

    async function makeCalls(): Promise<void> {
      for (;;) {
        await yieldToRequests();
        if (stopping.signal.aborted || capped) return;
        const next = await calls.next();
        if (next.done) return;
        const result = await make(next.value);
        if (result) await watch(result);
      }
    }

    let calling = true;
    const callers = Promise.allSettled(Array.from({ length: width }, () => makeCalls().catch(fail))).finally(
      () => (calling = false),
    );
    for (let failures = 0; calling || unstored.length > 0;) {
      await Promise.race([sleep(STORE_EVERY_MS), ...(failures > 0 ? [] : [callers])]);
      if (unstored.length === 0) continue;
      const batch = [...unstored];
      try {
        const released = batch.reduce((total, { reserved }) => total + reserved, 0);
        const counts = await record(held, task, batch, released);
        if (counts) onProgress(counts.done, counts.total);
        else stop();
        unstored.splice(0, batch.length);
        failures = 0;
      } catch (error) {
        // No more is paid for while nothing can be stored.
        stop();
        if (++failures === STORE_ATTEMPTS) throw error;
        log.warn({ err: error }, "Verdicts could not be stored; trying again.");
        await sleep(RETRY_STORE_MS);
      }
    }
    const crashed = (await callers).find((caller) => caller.status === "rejected");
    if (crashed) throw crashed.reason;
    return { capped };
  }

  return work().finally(() => cutOff.abort());
}
