import { isObject, type JsonObject } from "@/lib/core/json";
import type { Tool } from "@/lib/core/traces/trace";
import { MAX_STEPS, TOO_MANY_STEPS } from "@/lib/formats/io/bytes/limits";
import { pickFields, quoted, textOf } from "@/lib/formats/io/json/values";
import {
  listOf,
  objectOf,
  objectsOf,
  PARENT_AGENT,
  plainText,
  Queues,
  words,
  type Run,
} from "@/lib/formats/traces/agents/common/steps";
import { readTools } from "@/lib/formats/traces/reader/tools";
import { findAsides, type Aside } from "./asides";
import { addAudit, isAudit } from "./audit";
import { scopeEvents, type Scope, type ScopedEvent } from "./events";
import { holdsReference, References } from "./references";
import { messageTimes } from "./times";

const GRADED = "The model calls of graders and monitors are only in the source record.";
const MESSAGE_BOOKKEEPING = words("source metadata internal");
const HARNESS_TEXT =
  /^\s*(Please proceed to the next step using your best judgement|Your submission was incorrect|The \S+ (agent has completed its work|exceeded its \w+ limit)|\[CONTEXT COMPACTION SUMMARY\])/;

function conversationOf(sample: JsonObject, references: References): JsonObject[] {
  const given = [...references.backwards(sample.messages, sample.message_refs)].reverse();
  if (given.length > MAX_STEPS) throw new Error(TOO_MANY_STEPS);
  // A sample that failed before it began has only its input.
  const input = typeof sample.input === "string" ? [{ role: "user", content: sample.input }] : listOf(sample.input);
  return (given.length > 0 ? given : input).map((message, at) => {
    if (!isObject(message)) throw new Error(`message ${at + 1} must be an object, not ${quoted(message)}`);
    return objectOf(references.resolve(message));
  });
}

function toolsOf(events: ScopedEvent[], references: References): Tool[] {
  const tools = new Map(events.flatMap(({ event }) => objectsOf(event.tools)).map((tool) => [tool.name, tool]));
  return readTools(references.resolve([...tools.values()]), "tools");
}

/** Adds a sample's conversation, with the work that only its events record, and gives its tools. */
function addConversation(run: Run, sample: JsonObject, references: References): Tool[] {
  const conversation = conversationOf(sample, references);
  const { events, calls, graded } = scopeEvents(sample.events ?? objectOf(sample.transcript).events);
  const asides = findAsides(events, conversation, references);
  const timeOf = messageTimes(events);
  const left = new Set(asides.all);
  const byScope = new Map(asides.all.map((aside) => [aside.scope, aside]));
  const scopes = new Queues<Scope>();
  for (const scope of calls) scopes.put(scope.callId ?? "", scope);
  if (graded) run.warnings.add(GRADED);

  function addAside(aside: Aside, parent?: number, tool?: string): void {
    if (!left.delete(aside)) return;
    run.nest({ agent: aside.name ?? tool ?? "model call", parent }, () => {
      for (const message of aside.messages) add(message, parent === undefined ? "harness" : PARENT_AGENT);
    });
  }

  /** Gives the handoffs that the message made. `writer` is who stands behind the role `user`, if no human does. */
  function add(message: JsonObject, writer?: string): Aside[] {
    if (message.role === "user") {
      const author = message.source !== "input" && HARNESS_TEXT.test(plainText(message.content)) ? "harness" : writer;
      // Images that a tool returned are passed to some models in a user message.
      if (author ?? message.tool_call_id) run.context(author ?? "harness", message.content);
      else run.message({ role: "user", content: message.content });
      return [];
    }
    const plain = pickFields(message, (key) => !MESSAGE_BOOKKEEPING.has(key));
    return run
      .atTime(timeOf(message), () => run.message(plain))
      .flatMap((call) => {
        const scope = scopes.take(call.callId ?? "");
        const aside = scope && byScope.get(scope);
        if (aside) addAside(aside, call.index, call.name);
        return aside && scope.isHandoff ? [aside] : [];
      });
  }

  // After a handoff, the conversation holds a copy of the sub-agent's work, with tool results recast as the user's.
  let copied = new Set<string>();
  let ownCalls = new Set<unknown>();
  for (const message of conversation) {
    for (const aside of asides.before.get(message) ?? []) addAside(aside);
    if (asides.replies.has(message)) copied = new Set();
    if (copied.size > 0 && !ownCalls.has(message.tool_call_id ?? null)) {
      if (message.role === "user" && !copied.has(plainText(message.content))) add(message, "harness");
      continue;
    }
    if (message.role === "assistant") ownCalls = new Set(objectsOf(message.tool_calls).map((call) => call.id));
    for (const handoff of add(message))
      for (const { content } of handoff.messages) copied.add(plainText(content)).add(textOf(content));
  }
  for (const aside of left) addAside(aside);
  return toolsOf(events, references);
}

/** Adds a sample's steps, and gives its tools. */
export function addSample(run: Run, sample: JsonObject): Tool[] {
  const references = new References(sample, run.warnings);
  const tools = (isAudit(sample) ? addAudit : addConversation)(run, sample, references);
  if (references.lacksAttachments)
    for (const step of run.steps) if (holdsReference(step.text)) step.gap = "not_recorded";
  return tools;
}
