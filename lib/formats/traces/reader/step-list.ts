import type { ImportedTrace } from "@/lib/core/imports/imported";
import type { JsonObject } from "@/lib/core/json";
import type { GapKind, Step } from "@/lib/core/traces/trace";
import { MAX_STEPS, TOO_MANY_STEPS } from "@/lib/formats/io/bytes/limits";
import { blockText } from "./blobs";

export type Origin = Pick<Step, "agent" | "parent" | "byUser">;
type Call = Origin & Pick<Step, "name" | "text" | "callId" | "gap">;
type Result = Call & Pick<Step, "isError">;

/** Calls in order, of which the earliest unanswered one is found without walking past the answered ones again. */
type Queue = { calls: Step[]; next: number };

/** Collects a trace's steps, numbers them, and ties each result to its call. Every format builds on it. */
export class StepList {
  readonly steps: Step[] = [];
  #positions: (number | undefined)[] = [];
  #position: number | undefined;
  #times: (number | null)[] = [];
  #time: number | undefined;
  #queues = new Map<string, Queue>();
  #earlier = new Map<string, Queue>();
  #answered = new Set<Step>();
  #origin: Origin = {};
  #lastWritten: Step | undefined;

  add(fields: Omit<Step, "index">): Step {
    if (this.steps.length >= MAX_STEPS) throw new Error(TOO_MANY_STEPS);
    const step = { index: this.steps.length, kind: fields.kind, text: fields.text };
    copyDefined(this.#origin, step);
    copyDefined(fields, step);
    this.steps.push(step);
    this.#positions.push(this.#position);
    this.#times.push(this.#time ?? null);
    return step;
  }

  /** Notes when the steps that `work` adds happened, in milliseconds since 1970. */
  atTime<Result>(time: number | undefined, work: () => Result): Result {
    const outer = this.#time;
    this.#time = time;
    const result = work();
    this.#time = outer;
    return result;
  }

  /** The fields of a trace that hold its steps and, if any is known, their times. */
  get timedSteps(): Pick<ImportedTrace, "steps" | "times"> {
    return { steps: this.steps, ...(this.#times.some((time) => time !== null) && { times: this.#times }) };
  }

  /** Notes that the steps which `work` adds come from the message at this position in the source's list. */
  atPosition(position: number, work: () => void): void {
    this.#position = position;
    work();
    this.#position = undefined;
  }

  /** As `Positions` describes them. */
  get positions(): number[] {
    return this.#positions.map((position, index) => position ?? -2 - index);
  }

  /** Gives every step that `work` adds this origin, as for a sub-agent's. The calls open outside stay open. */
  within(origin: Origin, work: () => void): void {
    const outer = { origin: this.#origin, queues: this.#queues };
    this.#origin = { ...outer.origin, ...origin };
    this.#queues = new Map();
    work();
    this.#origin = outer.origin;
    this.#queues = outer.queues;
  }

  /** Text that a harness wrote, though it may have travelled as the user's. */
  harness(text: string): void {
    if (text.trim() !== "") this.add({ kind: "system", name: "harness", text });
  }

  /** An empty message makes no step. */
  say(kind: "system" | "user" | "thought" | "assistant", text: string, origin: Origin = {}): void {
    if (text.trim() !== "") this.add({ kind, text, ...origin });
  }

  /** Keeps what no reader understands in view. */
  raw(name: string, block: unknown): void {
    this.add({ kind: "other", name, text: blockText(block) });
  }

  /** Stands where something is missing or could not be read. `text` says what, or is the unread block itself. */
  gap(gap: GapKind, name: string, text: string): void {
    this.add({ kind: "other", name, text, gap });
  }

  /** The agent speaks again: calls from before can now be answered only by their id. */
  startTurn(): void {
    this.#queues.clear();
  }

  call(call: Call): Step {
    const step = this.add({ kind: "tool_call", ...call });
    enqueue(this.#queues, "any", step);
    enqueue(this.#queues, `name:${call.name ?? ""}`, step);
    if (call.callId === undefined) {
      enqueue(this.#queues, "no id", step);
    } else {
      enqueue(this.#queues, `id:${call.callId}`, step);
      enqueue(this.#queues, `both:${call.callId}:${call.name ?? ""}`, step);
      enqueue(this.#earlier, call.callId, step);
    }
    return step;
  }

  /** A call that the model wrote in its text. Harnesses send the result of such a call in the user's role. */
  writtenCall(call: Call): Step {
    return (this.#lastWritten = this.call(call));
  }

  /** The first call of this turn that has no result yet, to the tool of this name or to any. */
  openCall(name?: string): Step | undefined {
    return this.#unanswered(this.#queues.get(name === undefined ? "any" : `name:${name}`));
  }

  /** Whether this turn's calls were written in text, and none of them has been answered. */
  awaitsWrittenResult(): boolean {
    const first = this.#queues.get("any")?.calls[0];
    return first !== undefined && first === this.openCall() && (this.#lastWritten?.index ?? -1) >= first.index;
  }

  result(result: Result): void {
    const call = this.#findCall(result);
    if (call) this.#answered.add(call);
    const name = result.name ?? call?.name;
    this.add({ kind: "tool_result", ...result, name, byUser: result.byUser ?? call?.byUser, callIndex: call?.index });
  }

  // Ids are not keys: sources repeat them, blank them or leave them out. So the latest turn is tried first, by id, then
  // by name and order; and a result that names an id or a tool of its own is never tied to a call that contradicts it.
  #findCall({ callId, name }: Result): Step | undefined {
    const inTurn = (key: string) => this.#unanswered(this.#queues.get(key));
    const byId =
      callId === undefined
        ? undefined
        : (inTurn(`both:${callId}:${name}`) ?? inTurn(`id:${callId}`) ?? this.#unanswered(this.#earlier.get(callId)));
    if (byId) return byId;
    if (name !== undefined) return inTurn(`name:${name}`);
    return inTurn(callId === undefined ? "any" : "no id");
  }

  #unanswered(queue: Queue | undefined): Step | undefined {
    for (; queue && queue.next < queue.calls.length; queue.next++) {
      const call = queue.calls[queue.next];
      if (call && !this.#answered.has(call)) return call;
    }
    return undefined;
  }
}

function copyDefined(from: JsonObject, to: JsonObject): void {
  for (const key in from) if (from[key] !== undefined) to[key] = from[key];
}

function enqueue(queues: Map<string, Queue>, key: string, call: Step): void {
  const queue = queues.get(key);
  if (queue) queue.calls.push(call);
  else queues.set(key, { calls: [call], next: 0 });
}
