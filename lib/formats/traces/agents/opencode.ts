import type { ImportedTrace } from "@/lib/core/imports/imported";
import { isObject, type JsonObject } from "@/lib/core/json";
import { idOf, isBlank, textOf } from "@/lib/formats/io/json/values";
import { addImage } from "@/lib/formats/traces/messages";
import { withFolder } from "@/lib/formats/traces/reader/folder";
import { readTime } from "@/lib/formats/traces/reader/times";
import type { TraceFormat } from "@/lib/formats/traces/reader/trace-format";
import { addGap, readLineLog, type Line } from "./common/line-log";
import { BOOKKEEPING, isoTime, listOf, nameOf, objectOf, objectsOf, PARENT_AGENT, Run, words } from "./common/steps";

const QUIET = words("step-start step-finish snapshot patch agent retry");
const REVERTED = "The user undid part of the session. The undone steps are shown too.";
/** The harness's whole prompt for a reply that only holds a command that the user ran. */
const USER_COMMAND = "The following tool was executed by the user";

/** `byUser` is set for a reply that holds the user's own command. */
type Scope = { info: JsonObject; isSubAgent: boolean; hasFiles: boolean; byUser: boolean };

const isMessage = (value: unknown) =>
  isObject(value) && typeof objectOf(value.info).role === "string" && Array.isArray(value.parts);
const isExport = (value: JsonObject) => isObject(value.info) && listOf(value.messages).some(isMessage);

function addFile(run: Run, { mime, url, filename }: JsonObject): void {
  if (textOf(mime).startsWith("image/")) addImage(run, textOf(url), textOf(mime));
  else run.attachedFile(nameOf(filename) ?? textOf(mime));
}

function addTool(run: Run, part: JsonObject, byUser: boolean): void {
  const state = objectOf(part.state);
  const { status, input, output, error } = state;
  if (!nameOf(part.tool) || !nameOf(status)) return run.unread("tool", part);
  const identity = { name: nameOf(part.tool), callId: idOf(part.callID) ?? undefined, byUser: byUser || undefined };
  const call = run.call({ ...identity, text: (isBlank(input) && nameOf(state.raw)) || textOf(input) });
  const { sessionId, exit, output: partial } = objectOf(state.metadata);
  if (part.tool === "task" && (status === "completed" || nameOf(sessionId)))
    run.absentSubAgent(call.index, status === "completed");
  if (status === "pending" || status === "running") return;
  const isError = status === "error" || (typeof exit === "number" && exit !== 0) || undefined;
  // A command that was interrupted keeps what it had printed.
  const texts = (status === "error" ? [partial, error] : [output]).filter((text) => text !== undefined);
  if (texts.length === 0) run.result({ ...identity, text: textOf(state), gap: "unread_result" });
  else run.result({ ...identity, text: texts.map(textOf).filter(Boolean).join("\n"), isError });
  for (const file of objectsOf(state.attachments)) addFile(run, file);
}

function addText(run: Run, part: JsonObject, { info, isSubAgent, hasFiles }: Scope): void {
  const text = textOf(part.text);
  if (part.synthetic === true && hasFiles) run.attachedFile(text);
  else if (part.synthetic === true || part.ignored === true || info.summary === true) run.harness(text);
  else if (info.role === "assistant") run.say("assistant", text);
  else if (info.role !== "user") run.unknownSpeaker(text);
  else if (isSubAgent) run.context(PARENT_AGENT, text);
  else run.say("user", text);
}

function addPart(run: Run, part: JsonObject, scope: Scope): void {
  const type = textOf(part.type);
  if (type === "text") addText(run, part, scope);
  else if (type === "reasoning") run.message({ role: "assistant", content: [{ type, text: part.text }] });
  else if (type === "tool") addTool(run, part, scope.byUser);
  else if (type === "file") addFile(run, part);
  else if (type === "subtask") addText(run, { text: part.prompt }, scope);
  else if (type === "compaction") run.harness("The context was compacted.");
  else if (QUIET.has(type)) run.warnings.add(BOOKKEEPING);
  else run.message({ role: "assistant", content: [part] });
}

function addMessages(run: Run, messages: unknown[], isSubAgent: boolean): void {
  let byUser = false;
  let system = "";
  for (const message of messages) {
    if (!isMessage(message)) {
      if (typeof message === "string") addGap(run, message);
      else run.unread("message", message);
      continue;
    }
    const info = objectOf(objectOf(message).info);
    const parts = objectsOf(objectOf(message).parts);
    if (typeof info.system === "string" && info.system !== system) run.say("system", (system = info.system));
    run.startTurn();
    const hasFiles = parts.some(({ type }) => type === "file");
    const scope = { info, isSubAgent, hasFiles, byUser };
    for (const part of parts) {
      const time = objectOf(objectOf(part.state).time ?? part.time).start ?? objectOf(info.time).created;
      run.atTime(readTime(time), () => addPart(run, part, scope));
    }
    const { name, data } = objectOf(info.error);
    run.harness([name, objectOf(data).message].flatMap((text) => nameOf(text) ?? []).join(": "));
    byUser =
      info.role === "user" &&
      parts.some(({ synthetic, text }) => synthetic === true && text === USER_COMMAND) &&
      !hasFiles;
  }
}

function readSession(lines: Line[]): ImportedTrace {
  const run = new Run();
  const whole = lines.filter(isObject).find(isExport);
  const session = objectOf(whole?.info);
  const messages = whole ? listOf(whole.messages) : lines;
  const infos = objectsOf(messages).map(({ info }) => objectOf(info));
  addMessages(run, messages, nameOf(session.parentID) !== undefined);
  if (isObject(session.revert)) run.warnings.add(REVERTED);
  return run.finish({
    externalId: idOf(session.id ?? infos[0]?.sessionID),
    conversation: idOf(session.id ?? infos[0]?.sessionID),
    metadata: {
      model: infos.map(({ modelID }) => nameOf(modelID)).find(Boolean),
      version: nameOf(session.version),
      cwd: nameOf(session.directory),
      started_at: isoTime(objectOf(session.time ?? infos[0]?.time).created),
      parent_session_id: nameOf(session.parentID),
    },
  });
}

/** An export is a session. The server's API gives the messages alone, each of which names its session. */
function sessionFinder() {
  let count = 0;
  return (line: JsonObject) => (isExport(line) ? `export ${++count}` : idOf(objectOf(line.info).sessionID));
}

export const opencode: TraceFormat = {
  name: "opencode",
  title: "OpenCode session",
  expects: `an object whose "messages" each have "info" and "parts"`,
  recognises: (record) => isMessage(record) || (isObject(record) && isExport(record)),
  read: (records, fileName) =>
    readLineLog("opencode", records, sessionFinder(), (lines) => withFolder(readSession(lines), fileName)),
};
