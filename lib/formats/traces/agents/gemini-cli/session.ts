import type { ImportedTrace } from "@/lib/core/imports/imported";
import { isObject, type JsonObject } from "@/lib/core/json";
import { addGap, readLineLog, sessionIdOf, type Line } from "@/lib/formats/traces/agents/common/line-log";
import { BOOKKEEPING, listOf, nameOf, objectOf, objectsOf, Run } from "@/lib/formats/traces/agents/common/steps";
import { withFolder } from "@/lib/formats/traces/reader/folder";
import { timeOfRecord } from "@/lib/formats/traces/reader/times";
import type { TraceFormat } from "@/lib/formats/traces/reader/trace-format";
import { messageReader } from "./messages";

const REWOUND = "The user went back and asked again. Both branches are shown, in the order of the file.";

const isHeader = (line: JsonObject) =>
  typeof line.sessionId === "string" &&
  ("projectHash" in line || objectsOf(line.messages).some(({ type }) => type === "gemini"));
const isReply = (line: JsonObject) => line.type === "gemini" && typeof line.id === "string" && "content" in line;

/**
 * A JSONL file writes a message again whenever it changes, so its last line counts. When the harness shortens the
 * history, it writes a patch or the whole history. Neither may remove or replace what happened, so only new messages count.
 */
function messagesOf(run: Run, lines: Line[]): unknown[] {
  const messages: unknown[] = [];
  const places = new Map<unknown, number>();
  function put(message: unknown, onRepeat: "replace" | "keep" | "add"): void {
    const id = nameOf(objectOf(message).id);
    const place = id === undefined || onRepeat === "add" ? undefined : places.get(id);
    if (place === undefined) places.set(id, messages.push(message) - 1);
    else if (onRepeat === "replace") messages[place] = message;
  }
  for (const line of lines) {
    if (typeof line === "string") messages.push(line);
    else if ("$rewindTo" in line) run.warnings.add(REWOUND);
    else if (isHeader(line)) for (const message of listOf(line.messages)) put(message, "add");
    else if ("$patch" in line) run.warnings.add(BOOKKEEPING);
    else if (!isObject(line.$set)) put(line, "replace");
    else {
      run.warnings.add(BOOKKEEPING);
      for (const message of listOf(line.$set.messages)) put(message, "keep");
    }
  }
  return messages;
}

function readSession(lines: Line[]): ImportedTrace {
  const run = new Run();
  const header = lines.filter(isObject).find(isHeader) ?? {};
  const messages = messagesOf(run, lines);
  const addMessage = messageReader(run, header.kind === "subagent");
  for (const message of messages) {
    if (typeof message === "string") addGap(run, message);
    else if (isObject(message)) run.atTime(timeOfRecord(message), () => addMessage(message));
    else run.unread("message", message);
  }
  return run.finish({
    externalId: sessionIdOf(header.sessionId),
    conversation: sessionIdOf(header.sessionId),
    metadata: {
      model: objectsOf(messages)
        .map(({ model }) => nameOf(model))
        .find(Boolean),
      started_at: nameOf(header.startTime),
    },
  });
}

/** A record with `messages` is a whole session, even if another has its id. */
function sessionFinder() {
  let count = 0;
  return (line: JsonObject) => {
    if (!isHeader(line)) return null;
    return "messages" in line ? `record ${++count}` : sessionIdOf(line.sessionId);
  };
}

export const geminiCli: TraceFormat = {
  name: "gemini-cli",
  title: "Gemini CLI session",
  expects: `an object or a first line with "sessionId" and "projectHash"`,
  recognises: (record) => isObject(record) && (isHeader(record) || isReply(record)),
  read: (records, fileName) =>
    readLineLog("gemini-cli", records, sessionFinder(), (lines) => withFolder(readSession(lines), fileName)),
};
