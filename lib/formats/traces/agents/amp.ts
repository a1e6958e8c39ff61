import type { ImportedTrace } from "@/lib/core/imports/imported";
import { isObject, type JsonObject } from "@/lib/core/json";
import { idOf, isBlank, pickFields, textOf } from "@/lib/formats/io/json/values";
import { addImage } from "@/lib/formats/traces/messages";
import { blockText } from "@/lib/formats/traces/reader/blobs";
import { withFolder } from "@/lib/formats/traces/reader/folder";
import { readEach, type TraceFormat } from "@/lib/formats/traces/reader/trace-format";
import { readWrapperFields } from "@/lib/formats/traces/reader/wrapper-fields";
import {
  isoTime,
  listOf,
  nameOf,
  objectOf,
  objectsOf,
  PARENT_AGENT,
  partsOf,
  Run,
  textOfPart,
  words,
} from "./common/steps";

const UNFINISHED = words("in-progress queued blocked-on-user cancellation-requested");
/** The fields of a tool's result that say nothing beyond the call and the text. */
const BESIDE_TEXT = words("absolutePath isDirectory directoryEntries exitCode lineRange discoveredGuidanceFiles");
const SUB_AGENT_TOOLS = words("Task oracle librarian finder");
const THREAD_FIELDS = words("v messages nextMessageId meta env created ~debug queuedMessages draft relationships");

type Answer = { name?: string; callId?: string; byUser?: boolean };

/** A result that is a text and its circumstances is shown as the text; any other as JSON. */
function resultText(result: unknown): string {
  if (!isObject(result)) return textOf(result);
  const [only, ...others] = Object.values(pickFields(result, (key) => !BESIDE_TEXT.has(key)));
  return typeof only === "string" && others.length === 0 ? only : blockText(result);
}

/** The project's AGENTS.md files, which the harness sends along. */
function addGuidance(run: Run, holder: JsonObject): void {
  for (const { content } of objectsOf(holder.discoveredGuidanceFiles)) run.harness(textOf(content));
}

function addToolRun(run: Run, answer: Answer, toolRun: JsonObject): void {
  const { status, result, error, reason, progress } = toolRun;
  if (UNFINISHED.has(textOf(status)) && isBlank(progress)) return;
  const { exitCode, isImage, content, imageInfo } = objectOf(result);
  if (status !== "done") {
    const texts = [status, objectOf(error).message ?? error, reason, isBlank(progress) ? "" : resultText(progress)];
    const isError = !UNFINISHED.has(textOf(status)) || undefined;
    return run.result({ ...answer, text: texts.map(textOf).filter(Boolean).join("\n"), isError });
  }
  if (result === undefined) return run.result({ ...answer, text: blockText(toolRun), gap: "unread_result" });
  const isError = (typeof exitCode === "number" && exitCode !== 0) || undefined;
  run.result({ ...answer, text: isImage === true ? "" : resultText(result), isError });
  if (isImage === true) addImage(run, textOf(content), nameOf(objectOf(imageInfo).mimeType));
  addGuidance(run, objectOf(result));
}

/** Null for the human user. */
function writerOf(message: JsonObject, isSubAgent: boolean): string | null {
  const { fromAggman, fromExecutorThreadID } = objectOf(message.meta);
  if (message.role === "info" || isObject(message.source)) return "harness";
  return isSubAgent || message.role === "parent" || fromAggman || fromExecutorThreadID ? PARENT_AGENT : null;
}

function addIncoming(run: Run, message: JsonObject, writer: string | null): void {
  for (const part of partsOf(message.content)) {
    const block = objectOf(part);
    const text = textOfPart(part);
    if (block.type === "tool_result" && isObject(block.run))
      addToolRun(run, { callId: idOf(block.toolUseID) ?? undefined }, block.run);
    else if (block.type === "manual_bash_invocation") {
      const answer = { name: "Bash", byUser: true };
      run.call({ ...answer, text: textOf(block.args) });
      addToolRun(run, answer, objectOf(block.toolRun));
    } else if (block.type === "summary") run.harness(textOf(objectOf(block.summary).summary ?? block.summary));
    else if (text === undefined || block.type === "tool_result") run.message({ role: "user", content: [part] });
    else if (block.hidden === true) run.harness(text);
    else if (writer === null) run.say("user", text);
    else run.context(writer, text);
  }
  for (const { uri, content, isImage } of objectsOf(objectOf(message.fileMentions).files))
    run.attachedFile(isImage === true ? textOf(uri) : `${textOf(uri)}\n\n${textOf(content)}`);
  addGuidance(run, message);
}

function readThread(thread: JsonObject): ImportedTrace {
  const run = new Run();
  const messages = listOf(thread.messages);
  const blocks = objectsOf(messages).flatMap(({ content }) => objectsOf(content));
  const statuses = new Map(blocks.map((block) => [idOf(block.toolUseID), objectOf(block.run).status]));
  for (const message of messages) {
    if (!isObject(message) || !/^(user|assistant|info|parent)$/.test(textOf(message.role)))
      run.unread("message", message);
    else if (message.role !== "assistant") addIncoming(run, message, writerOf(message, !isBlank(thread.mainThreadID)));
    else {
      for (const call of run.message({ role: "assistant", content: message.content })) {
        const status = SUB_AGENT_TOOLS.has(call.name ?? "") ? statuses.get(call.callId ?? "") : undefined;
        if (status === "done" || status === "in-progress") run.absentSubAgent(call.index, status === "done");
      }
    }
  }
  const environment = objectOf(objectOf(thread.env).initial);
  const around = readWrapperFields(pickFields(thread, (key, value) => !THREAD_FIELDS.has(key) && !isBlank(value)));
  for (const warning of around.warnings ?? []) run.warnings.add(warning);
  return run.finish({
    ...around,
    conversation: around.externalId,
    metadata: {
      ...around.metadata,
      model: objectsOf(messages)
        .map(({ usage }) => nameOf(objectOf(usage).model))
        .find(Boolean),
      version: nameOf(objectOf(environment.platform).clientVersion),
      cwd: nameOf(objectsOf(environment.trees)[0]?.uri),
      started_at: isoTime(thread.created),
    },
  });
}

function isThread(record: unknown): boolean {
  if (!isObject(record) || !Array.isArray(record.messages)) return false;
  if (typeof record.v === "number" && textOf(record.id).startsWith("T-")) return true;
  return objectsOf(record.messages).some(({ content }) =>
    objectsOf(content).some((block) => "toolUseID" in block && "run" in block),
  );
}

export const amp: TraceFormat = {
  name: "amp",
  title: "Amp thread",
  expects: `an object with an "id" that begins with "T-", and "messages"`,
  recognises: isThread,
  read: (records, fileName) =>
    readEach("amp", records, ({ value, text }) => ({
      trace: withFolder(readThread(objectOf(value)), fileName),
      source: text ?? JSON.stringify(value),
    })),
};
