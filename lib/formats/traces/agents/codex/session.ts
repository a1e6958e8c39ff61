import type { ImportedTrace } from "@/lib/core/imports/imported";
import { isObject, type JsonObject } from "@/lib/core/json";
import { tryParseJson } from "@/lib/formats/io/json/json-text";
import { idOf, pickFields, textOf } from "@/lib/formats/io/json/values";
import { addGap, readLineLog, sessionIdOf, type Line } from "@/lib/formats/traces/agents/common/line-log";
import { addPrompt as addMarkedPrompt, type HarnessMarks } from "@/lib/formats/traces/agents/common/prompts";
import {
  BOOKKEEPING,
  nameOf,
  objectOf,
  objectsOf,
  PARENT_AGENT,
  partsOf,
  plainText,
} from "@/lib/formats/traces/agents/common/steps";
import { Run, textOfPart, words } from "@/lib/formats/traces/agents/common/steps";
import { withFolder } from "@/lib/formats/traces/reader/folder";
import { timeOfRecord } from "@/lib/formats/traces/reader/times";
import { readTools } from "@/lib/formats/traces/reader/tools";
import type { TraceFormat } from "@/lib/formats/traces/reader/trace-format";
import { eventReader } from "./events";
import { spawnedAgents } from "./sub-agents";

const ENVELOPES = words("session_meta response_item event_msg turn_context compacted");
const QUIET = words(
  "turn_context world_state inter_agent_communication_metadata state ghost_snapshot token_usage_record additional_tools",
);
const ITEM_BOOKKEEPING = words("internal_chat_message_metadata_passthrough metadata phase end_turn");
const OPENINGS = [
  /<(user_shell_command|user_action|subagent_notification|user_instructions|skill|hook_prompt)[ >]/,
  /<(image( name=.{0,200})?|\/image)>$/,
  /# AGENTS\.md instructions/,
  /Another language model started to solve this problem/,
  /Warning: (apply_patch was requested via|The maximum number of unified exec)/,
];
const MARKS: HarnessMarks = {
  tags: words("environment_context turn_aborted goal_context codex_internal_context recommended_plugins"),
  opening: new RegExp(`^(${OPENINGS.map(({ source }) => source).join("|")})`),
};
/** An editor puts the open files and the selection before this heading. */
const REQUEST_HEADING = "## My request for Codex:";
const EDITOR_CONTEXT = /^\s*# (Context from my IDE setup|Files mentioned by the user):/;
const TIME_ORDERED_ID = /^[\da-f]{8}-[\da-f]{4}-7/;
const FAILED = /^(?:(?:Chunk ID|Wall time): .*\n){0,2}(?:Exit code:|Process exited with code) -?[1-9]/;

const isEarlyHeader = (line: JsonObject) =>
  typeof line.id === "string" &&
  "timestamp" in line &&
  ("instructions" in line || "git" in line) &&
  Object.keys(line).every((key) => ["id", "timestamp", "instructions", "git"].includes(key));

/** Early logs have no envelope. */
function unwrap(line: JsonObject): { type: string; payload: JsonObject } {
  if (isObject(line.payload)) return { type: textOf(line.type), payload: line.payload };
  if (isEarlyHeader(line)) return { type: "session_meta", payload: line };
  return { type: "record_type" in line ? textOf(line.record_type) : "response_item", payload: line };
}

const withoutCipher = (part: unknown) => (objectOf(part).type === "encrypted_content" ? "(encrypted)" : part);

function addOutput(run: Run, item: JsonObject, output: string): void {
  const wrapped = objectOf(output.startsWith('{"output"') ? tryParseJson(output) : null);
  const code = objectOf(wrapped.metadata).exit_code;
  const isError = typeof code === "number" ? code !== 0 : FAILED.test(output);
  const text = typeof code === "number" ? textOf(wrapped.output) : output;
  run.result({ text, callId: idOf(item.call_id) ?? undefined, isError: isError || undefined });
}

function addItem(run: Run, item: JsonObject, addPrompt: (text: string) => void): void {
  const type = textOf(item.type);
  const isOutput = type === "function_call_output" || type === "custom_tool_call_output";
  const output = objectOf(item.output).content ?? item.output;
  if (QUIET.has(type)) run.warnings.add(BOOKKEEPING);
  else if (type === "agent_message")
    run.context(`agent ${textOf(item.author)}`.trim(), partsOf(item.content).map(withoutCipher));
  else if (type === "compaction") run.harness("The context was compacted. Its summary is encrypted.");
  else if (isOutput && typeof output === "string") addOutput(run, item, output);
  else if (isOutput) run.message({ type, call_id: item.call_id, output: partsOf(output) });
  else if (item.role !== "user") run.message(pickFields(item, (key) => !ITEM_BOOKKEEPING.has(key)));
  else {
    for (const part of partsOf(item.content)) {
      const text = textOfPart(part);
      if (text === undefined) run.message({ role: "user", content: [part] });
      else addPrompt(text);
    }
  }
}

const isSubAgent = (header: JsonObject) => "subagent" in objectOf(header.source);

/** A fork opens with copies of its ancestor's turns. Ids are ordered by time, so theirs are below the fork's own. */
function isInherited(turnId: unknown, header: JsonObject): boolean {
  const [turn, session] = [textOf(turnId), textOf(header.id)];
  return TIME_ORDERED_ID.test(turn) && TIME_ORDERED_ID.test(session) && turn.slice(0, 13) < session.slice(0, 13);
}

function readSession(given: Line[]): ImportedTrace {
  const run = new Run();
  const lines = given.map((line) => (typeof line === "string" ? line : { ...unwrap(line), time: timeOfRecord(line) }));
  const payloads = (type: string) =>
    lines.flatMap((line) => (typeof line !== "string" && line.type === type ? [line.payload] : []));
  const [header = {}, ...ancestors] = payloads("session_meta");
  const [context = {}] = payloads("turn_context");
  const isForkOfUser = ancestors.length > 0 && !ancestors.some(isSubAgent);
  let isCopy = false;

  function addPrompt(text: string): void {
    const heading = EDITOR_CONTEXT.test(text) ? text.lastIndexOf(REQUEST_HEADING) : -1;
    const start = heading < 0 ? 0 : heading + REQUEST_HEADING.length;
    run.harness(text.slice(0, start));
    addMarkedPrompt(run, start === 0 ? text : text.slice(start).trimStart(), MARKS, (typed) =>
      isSubAgent(header) && !(isCopy && isForkOfUser) ? run.context(PARENT_AGENT, typed) : run.say("user", typed),
    );
  }
  const items = payloads("response_item");
  const spawned = spawnedAgents(items);
  const addEvent = eventReader(run, items, addPrompt);

  const isAlsoSent = (text: string) => items.slice(0, 5).some((item) => plainText(item.content).includes(text.trim()));
  if (!isAlsoSent(plainText(header.base_instructions))) run.say("system", plainText(header.base_instructions));
  // These are the user's standing instructions, which later versions also send as a message.
  const standing = plainText(header.instructions).trim();
  if (!isAlsoSent(standing)) run.harness(standing);
  function addLine(line: ReturnType<typeof unwrap>): void {
    if (/^(task|turn)_started$/.test(textOf(line.payload.type))) isCopy = isInherited(line.payload.turn_id, header);
    if (line.type === "response_item") {
      addItem(run, line.payload, addPrompt);
      const last = run.steps.at(-1);
      const hasAnswer = last?.kind === "tool_call" ? spawned.get(line.payload.call_id) : undefined;
      // A copied turn's sub-agent answers to the ancestor, whose own log is the place to miss it.
      if (hasAnswer !== undefined) run.absentSubAgent(last?.index, hasAnswer || isCopy);
    } else if (line.type === "event_msg") addEvent(line.payload);
    else if (line.type === "compacted")
      run.harness(`The context was compacted.\n\n${textOf(line.payload.message)}`.trim());
    else if (line.type === "session_meta" || QUIET.has(line.type)) run.warnings.add(BOOKKEEPING);
    else run.raw(nameOf(line.type) ?? "record", line.payload);
  }
  for (const line of lines) {
    if (typeof line === "string") addGap(run, line);
    else run.atTime(line.time, () => addLine(line));
  }

  const added = items.flatMap((item) => (item.type === "additional_tools" ? partsOf(item.tools) : []));
  const tools = objectsOf([...partsOf(header.dynamic_tools), ...added]).flatMap((tool) =>
    objectsOf(tool.tools ?? [tool]),
  );
  return run.finish({
    externalId: sessionIdOf(header.id),
    conversation: sessionIdOf(header.id),
    tools: readTools(tools, "dynamic_tools"),
    metadata: {
      model: nameOf(context.model),
      version: nameOf(header.cli_version),
      cwd: nameOf(header.cwd),
      git_branch: nameOf(objectOf(header.git).branch),
      started_at: nameOf(header.timestamp),
      approval_policy: nameOf(context.approval_policy),
      sandbox: nameOf(objectOf(context.sandbox_policy).type ?? objectOf(context.sandbox_policy).mode),
      parent_session_id: nameOf(header.parent_thread_id ?? header.forked_from_id),
    },
  });
}

/** A header starts a session, but a fork repeats its ancestors' headers right after its own. */
function sessionFinder() {
  let afterHeader = false;
  return (line: JsonObject) => {
    const { type, payload } = unwrap(line);
    const starts = type === "session_meta" && !afterHeader;
    afterHeader = type === "session_meta";
    return starts ? sessionIdOf(payload.id) : null;
  };
}

export const codex: TraceFormat = {
  name: "codex",
  title: "Codex CLI session",
  expects: `lines of {"type", "payload"} that open with "session_meta"`,
  recognises: (record) =>
    isObject(record) &&
    ((isObject(record.payload) && ENVELOPES.has(textOf(record.type))) ||
      record.record_type === "state" ||
      isEarlyHeader(record)),
  read: (records, fileName) =>
    readLineLog("codex", records, sessionFinder(), (lines) => withFolder(readSession(lines), fileName)),
};
