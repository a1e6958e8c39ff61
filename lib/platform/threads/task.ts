import { AppError, type ErrorCode } from "@/lib/core/errors";

/** A function that can run in a worker thread. It touches no database, and its input and output are plain data. */
export type Task<Input, Output> = {
  /** "GROUP/NAME". The thread's entry knows which file to load for each group. */
  name: string;
  run(input: Input): Output;
  /** On less text than this, the task takes a few milliseconds, and a thread would cost more than it saves. */
  threadFromBytes: number;
  /** A request waits for it. It must not give way to requests, since it would wait for its own. */
  urgent: boolean;
};

export const KB = 1024;
export const MB = 1024 * KB;

const defined = new Map<string, Task<unknown, unknown>>();

export function defineTask<Input, Output>(
  name: string,
  run: (input: Input) => Output,
  { threadFromBytes = 32 * KB, urgent = false } = {},
): Task<Input, Output> {
  const task = { name, run, threadFromBytes, urgent };
  defined.set(name, task);
  return task;
}

/** Its file must have been loaded. */
export function taskNamed(name: string): Task<unknown, unknown> {
  const task = defined.get(name);
  if (!task) throw new Error(`There is no task "${name}".`);
  return task;
}

export class OutOfMemory extends AppError {
  constructor() {
    super("too_large", "The work ran out of memory, because a trace is too large.");
  }
}

/** A refusal travels as data, since an error loses its class and its code on the way between threads. */
export type Outcome<Output> =
  { value: Output } | { refusal: { code: ErrorCode; message: string } } | { outOfMemory: true } | { fault: unknown };

export async function outcomeOf<Output>(work: () => Output | Promise<Output>): Promise<Outcome<Output>> {
  try {
    return { value: await work() };
  } catch (error) {
    return error instanceof AppError ? { refusal: { code: error.code, message: error.message } } : { fault: error };
  }
}

export function valueOf<Output>(outcome: Outcome<Output>): Output {
  if ("value" in outcome) return outcome.value;
  if ("refusal" in outcome) throw new AppError(outcome.refusal.code, outcome.refusal.message);
  throw "fault" in outcome ? outcome.fault : new OutOfMemory();
}
