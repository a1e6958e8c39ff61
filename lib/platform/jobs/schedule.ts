import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { log } from "@/lib/platform/observability/log";

export type PeriodicTask = {
  /** Completes the log line "Could not …". */
  name: string;
  /** The wait between the end of one round and the start of the next. */
  everyMs: number;
  /** The wait before the first round. None by default. */
  firstAfterMs?: number;
  /** Does one round. It may return another wait than `everyMs`, such as 0 while there is more to do. */
  run(shutdown: AbortSignal): Promise<{ nextInMs: number } | undefined> | Promise<void>;
};

async function repeat({ name, everyMs, firstAfterMs = 0, run }: PeriodicTask, signal: AbortSignal): Promise<void> {
  for (let wait = firstAfterMs; await sleep(wait, true, { signal }).catch(() => false);) {
    try {
      wait = (await run(signal))?.nextInMs ?? everyMs;
    } catch (error) {
      if (!signal.aborted) log.warn({ err: error }, `Could not ${name}.`);
      wait = everyMs;
    }
  }
}

/** Repeats each task in this process. Returns the way to stop, which waits for the rounds under way. */
export function startSchedule(tasks: PeriodicTask[]): () => Promise<void> {
  const shutdown = new AbortController();
  setMaxListeners(0, shutdown.signal);
  const loops = tasks.map((task) => repeat(task, shutdown.signal));
  return async () => {
    shutdown.abort();
    await Promise.all(loops);
  };
}

const REST_FACTOR = 9;
const LONGEST_REST_MS = 60_000;

/** For a task whose rounds grow with the projects: it then takes at most a tenth of the time, up to a limit on the wait. */
export const restAfter = (startedAt: number, everyMs: number) => ({
  nextInMs: Math.min(LONGEST_REST_MS, Math.max(everyMs, REST_FACTOR * (Date.now() - startedAt))),
});
