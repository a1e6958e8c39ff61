import { createHash } from "node:crypto";
import type { ImportedTrace } from "@/lib/core/imports/imported";
import { isObject, type JsonObject } from "@/lib/core/json";
import { MAX_DEPTH, TOO_DEEP } from "@/lib/formats/io/bytes/limits";
import { isBlank, pickFields, textOf } from "@/lib/formats/io/json/values";
import { addMessages } from "@/lib/formats/traces/messages";
import { blockText } from "@/lib/formats/traces/reader/blobs";
import { StepList, type Origin } from "@/lib/formats/traces/reader/step-list";

export const objectOf = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const objectsOf = (value: unknown): JsonObject[] => listOf(value).filter(isObject);
export const nameOf = (value: unknown) => (typeof value === "string" && value !== "" ? value : undefined);
export const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));
export const shortHash = (value: unknown) => createHash("sha256").update(textOf(value)).digest("hex").slice(0, 10);

/** A message's content as a list of parts, whether it was one or not. */
export function partsOf(content: unknown): unknown[] {
  return Array.isArray(content) ? content : content === null || content === undefined ? [] : [content];
}

export function textOfPart(part: unknown): string | undefined {
  const text = isObject(part) ? part.text : part;
  return typeof text === "string" ? text : undefined;
}

export function plainText(content: unknown): string {
  return partsOf(content)
    .flatMap((part) => textOfPart(part) ?? [])
    .join("\n");
}

/** A time in milliseconds since 1970 as ISO 8601 text. */
export const isoTime = (value: unknown) => (typeof value === "number" && new Date(value).toJSON()) || undefined;

export function append<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** Hands out the values under a key first to last, for keys that sources repeat. */
export class Queues<V> {
  #lists = new Map<string, V[]>();
  #taken = new Map<string, number>();

  put(key: string, value: V): void {
    append(this.#lists, key, value);
  }

  take(key: string): V | undefined {
    const at = this.#taken.get(key) ?? 0;
    const value = this.#lists.get(key)?.[at];
    if (value !== undefined) this.#taken.set(key, at + 1);
    return value;
  }
}

export const PARENT_AGENT = "parent agent";
export const BOOKKEEPING = "Bookkeeping records, such as settings and token counts, are only in the source record.";
const ABSENT_SUB_AGENT = "A sub-agent's own steps are in another file, so they are neither shown nor judged here.";

/** The steps of an agent's run, with what the person importing should know of it. */
export class Run extends StepList {
  readonly warnings = new Set<string>();
  #depth = 0;

  nest(origin: Origin, work: () => void): void {
    if (++this.#depth > MAX_DEPTH) throw new Error(TOO_DEEP);
    this.within(origin, () => this.atTime(undefined, work));
    this.#depth--;
  }

  /** Content that reached the agent from neither its user nor a tool. `writer` names who wrote it. */
  context(writer: string, content: unknown): void {
    for (const part of partsOf(content)) {
      const text = textOfPart(part);
      if (text === undefined) addMessages(this, [{ role: "user", content: [part] }]);
      else if (text.trim() !== "") this.add({ kind: "system", name: writer, text });
    }
  }

  /** A file that the harness put into a prompt. Its text is neither the user's nor the harness's own. */
  attachedFile(text: string): void {
    if (text.trim() !== "") this.add({ kind: "other", name: "attached file", text });
  }

  /** Text in the user's role that the user may not have written. */
  unknownSpeaker(text: string): void {
    if (text.trim() !== "") this.add({ kind: "other", name: "unknown speaker", text });
  }

  /** A record that should hold a message or a call, in a shape that the reader does not know. */
  unread(name: string, record: unknown): void {
    this.gap("unreadable", name, blockText(record));
  }

  /** Says that a sub-agent ran whose steps this log does not hold. Without its answer too, that is a gap. */
  absentSubAgent(parent: number | undefined, hasAnswer: boolean, file?: string): void {
    const what = hasAnswer ? "own steps are not" : "steps and its answer are not";
    this.add({
      kind: "other",
      name: "sub-agent in another file",
      text: `The sub-agent's ${what} in this log.${file === undefined ? "" : ` See ${file}.`}`,
      agent: "sub-agent",
      parent,
      gap: hasAnswer ? undefined : "not_recorded",
    });
    this.warnings.add(ABSENT_SUB_AGENT);
  }

  /** Adds a message, and gives the calls that it made. */
  message(message: unknown): StepList["steps"] {
    const start = this.steps.length;
    addMessages(this, [message]);
    return this.steps.slice(start).filter((step) => step.kind === "tool_call");
  }

  /**
   * An id for one of the many runs that a benchmark's task may have. It hashes the steps as version 0.1.0 read them, and
   * must not change, so a reader takes it before it corrects any step.
   */
  idFor(task: string | null | undefined): string | null {
    return task ? `${task}:${shortHash(this.steps.map((step) => ({ ...step, gap: undefined })))}` : null;
  }

  finish(fields: Partial<ImportedTrace>): ImportedTrace {
    if (this.steps.length === 0) throw new Error("the run holds no message and no action");
    return {
      externalId: null,
      reference: null,
      tools: [],
      ...fields,
      metadata: pickFields(fields.metadata ?? {}, (_key, value) => !isBlank(value)),
      ...this.timedSteps,
      ...(this.warnings.size > 0 ? { warnings: [...this.warnings] } : {}),
    };
  }
}
