import { isObject, type JsonObject } from "@/lib/core/json";
import { idOf, isBlank, textOf } from "@/lib/formats/io/json/values";
import {
  listOf,
  nameOf,
  objectOf,
  objectsOf,
  PARENT_AGENT,
  partsOf,
  plainText,
  type Run,
} from "@/lib/formats/traces/agents/common/steps";
import { fencedCommand } from "@/lib/formats/traces/agents/mini-swe-agent/trajectory";
import { timeOfRecord } from "@/lib/formats/traces/reader/times";
import { addTerminusPrompt, isTerminusComplaint, terminusMessage } from "./terminus";

const COPIED = "Steps copied from an earlier context are shown as context, not as new actions.";
const NO_IMAGE = "An image is in another file, which a step names. It is not shown.";
const NO_CALL = "The log has a result but no call for it. The action may be written in the message above.";

/** The embedded trajectories that have not been shown yet, by id. */
type Embedded = Map<unknown, JsonObject>;
/** What a step must know of its trajectory. */
type Scope = { embedded: Embedded; isSubAgent: boolean; isTerminus: boolean; hasBegun: boolean };

/** An image is a path, which may be a `data:` URL. */
function contentOf(run: Run, content: unknown): unknown {
  if (!Array.isArray(content)) return content;
  return content.map((part: unknown) => {
    const path = objectOf(part).type === "image" ? nameOf(objectOf(objectOf(part).source).path) : undefined;
    if (path?.startsWith("data:")) return { type: "image_url", image_url: { url: path } };
    if (path) run.warnings.add(NO_IMAGE);
    return part;
  });
}

function addSubAgent(run: Run, trajectory: JsonObject, parent?: number): void {
  const agent = nameOf(objectOf(trajectory.agent).name) ?? "sub-agent";
  run.nest({ agent, parent }, () => addTrajectory(run, trajectory, true));
}

function addCopied(run: Run, step: JsonObject): void {
  const results = objectsOf(objectOf(step.observation).results).map((result) => plainText(result.content));
  const calls = isBlank(step.tool_calls) ? "" : textOf(step.tool_calls);
  const texts = [textOf(step.reasoning_content), plainText(step.message), calls, ...results];
  run.context(`copied context (${textOf(step.source)})`, texts.filter(Boolean).join("\n\n"));
  run.warnings.add(COPIED);
}

/** The calls that an agent wrote into its message, as a message with calls. */
function writtenCalls(text: string): JsonObject | null {
  const fenced = fencedCommand(text);
  const tool_calls = [{ function: { name: "bash", arguments: fenced?.command } }];
  return terminusMessage(text) ?? (fenced && { content: fenced.prose.trim(), tool_calls });
}

function addPrompt(run: Run, content: unknown, { isSubAgent, isTerminus, hasBegun }: Scope): void {
  if (isSubAgent) return run.context(PARENT_AGENT, content);
  // Terminus takes one task. Its later prompts hand the work over after a summary.
  if (isTerminus && hasBegun) return run.context("harness", content);
  if (!isTerminus || typeof content !== "string" || !addTerminusPrompt(run, content))
    run.message({ role: "user", content });
}

function addStep(run: Run, step: JsonObject, scope: Scope): void {
  const start = run.steps.length;
  const content = contentOf(run, step.message);
  const tool_calls = listOf(step.tool_calls).map((call) =>
    isObject(call) && nameOf(call.function_name)
      ? { id: call.tool_call_id, function: { name: call.function_name, arguments: call.arguments } }
      : call,
  );
  const results = listOf(objectOf(step.observation).results);
  const isToolOutput =
    step.source === "agent" &&
    !(tool_calls.length === 0 && isTerminusComplaint(plainText(objectOf(results[0]).content)));
  const mayHoldCalls = isToolOutput && tool_calls.length === 0 && results.length > 0;
  const written = mayHoldCalls && typeof content === "string" ? writtenCalls(content) : null;
  if (step.source === "user") addPrompt(run, content, scope);
  else if (step.source === "system") run.message({ role: "system", content });
  else if (step.source !== "agent") return run.unread("step", step);
  else run.message({ role: "assistant", content, reasoning_content: step.reasoning_content, tool_calls, ...written });
  if (step.source !== "agent" && tool_calls.length > 0) run.raw("tool_calls", step.tool_calls);
  scope.hasBegun ||= step.source === "agent";

  const calls = run.steps.slice(start).filter((added) => added.kind === "tool_call");
  const byId = new Map(calls.map((call) => [call.callId, call.index]));
  const starter = calls[0]?.index ?? (run.steps.length > start ? run.steps.length - 1 : undefined);
  // Terminus may send no command, and only wait for the screen to change.
  const isWaiting = scope.isTerminus && !plainText(content).includes("keystrokes");
  if (mayHoldCalls && !written && !isWaiting && results.some((result) => !isBlank(objectOf(result).content)))
    run.gap("call_as_text", "call not read", NO_CALL);
  for (const result of results) {
    if (!isObject(result)) {
      run.unread("result", result);
      continue;
    }
    const callId = idOf(result.source_call_id) ?? undefined;
    const refs = objectsOf(partsOf(result.subagent_trajectory_ref));
    for (const ref of refs) {
      const id = ref.trajectory_id ?? ref.session_id;
      const trajectory = scope.embedded.get(id);
      const parent = byId.get(callId) ?? starter;
      // A sub-agent that the harness started, as to summarise the context, does no part of the task.
      const hasAnswer = step.source !== "agent" || !isBlank(result.content);
      if (trajectory && scope.embedded.delete(id)) addSubAgent(run, trajectory, parent);
      else run.absentSubAgent(parent, hasAnswer, nameOf(ref.trajectory_path ?? id));
    }
    if (refs.length > 0 && isBlank(result.content)) continue;
    if (isToolOutput) run.message({ role: "tool", tool_call_id: callId, content: contentOf(run, result.content) });
    else run.context("harness", contentOf(run, result.content));
  }
}

export function addTrajectory(run: Run, trajectory: JsonObject, isSubAgent: boolean): void {
  if (!Array.isArray(trajectory.steps)) throw new Error(`the trajectory has no list of "steps"`);
  const embedded: Embedded = new Map();
  for (const inner of objectsOf(trajectory.subagent_trajectories)) {
    const id = inner.trajectory_id ?? inner.session_id;
    embedded.set(embedded.has(id) ? inner : id, inner);
  }
  const isTerminus = textOf(objectOf(trajectory.agent).name).startsWith("terminus");
  const hasBegun = objectsOf(trajectory.steps).some((step) => step.is_copied_context === true);
  const scope = { embedded, isSubAgent, isTerminus, hasBegun };
  for (const step of listOf(trajectory.steps)) {
    if (!isObject(step)) run.unread("step", step);
    else if (step.is_copied_context === true) addCopied(run, step);
    else run.atTime(timeOfRecord(step), () => addStep(run, step, scope));
  }
  for (const unclaimed of embedded.values()) addSubAgent(run, unclaimed);
}
