import { rollup } from "d3-array";
import type { ImportedTrace } from "@/lib/core/imports/imported";
import { isObject, type JsonObject } from "@/lib/core/json";
import { textOf } from "@/lib/formats/io/json/values";
import { NEXT, readLineLog, sessionIdOf, type Line } from "@/lib/formats/traces/agents/common/line-log";
import { nameOf, objectOf, Run, shortHash } from "@/lib/formats/traces/agents/common/steps";
import { withFolder } from "@/lib/formats/traces/reader/folder";
import type { TraceFormat } from "@/lib/formats/traces/reader/trace-format";
import { addConversation } from "./conversation";

const REPEATED = "Lines that the log repeats are shown once.";
const REWOUND = "The user went back and asked again. Both branches are shown, in the order of the file.";

/** Some versions relay a part of a sub-agent's lines inside the parent's progress lines. Its own file has them all. */
function unwrapProgress(lines: Line[]): Line[] {
  const withOwnLines = new Set(
    lines.filter(isObject).flatMap((line) => (line.isSidechain === true && nameOf(line.agentId)) || []),
  );
  return lines.map((line) => {
    if (typeof line === "string") return line;
    const { type, message, agentId } = objectOf(line.data);
    if (type !== "agent_progress" || !isObject(message) || withOwnLines.has(nameOf(agentId) ?? "")) return line;
    const { parentToolUseID } = line;
    return { ...message, isSidechain: true, agentId: agentId ?? parentToolUseID, parentToolUseID };
  });
}

/** A uuid alone is not enough: tools that redact a log give many lines the same one. */
function withoutRepeats(lines: Line[], run: Run): Line[] {
  const uuids = rollup(
    lines.filter(isObject),
    ({ length }) => length,
    ({ uuid }) => textOf(uuid),
  );
  const seen = new Set<string>();
  return lines.filter((line) => {
    if (typeof line === "string" || !nameOf(line.uuid)) return true;
    const { systemPrompt } = objectOf(line.attachment);
    if (systemPrompt === undefined && uuids.get(textOf(line.uuid)) === 1) return true;
    const content = [line.uuid, line.type, objectOf(line.message).content, line.attachment, line.content];
    const key = shortHash(systemPrompt === undefined ? content : [line.agentId, systemPrompt]);
    if (!seen.has(key)) return seen.add(key);
    run.warnings.add(REPEATED);
    return false;
  });
}

function hasBranches(events: JsonObject[]): boolean {
  const parents = events
    .filter((line) => line.type === "user" && typeof objectOf(line.message).content === "string" && !line.isMeta)
    .flatMap((line) => sessionIdOf(line.parentUuid) ?? []);
  return new Set(parents).size < parents.length;
}

function readSession(given: Line[]): ImportedTrace {
  const run = new Run();
  const lines = withoutRepeats(unwrapProgress(given), run);
  const events = lines.filter(isObject);
  addConversation(run, lines);
  if (hasBranches(events)) run.warnings.add(REWOUND);

  const spoken = events.filter((line) => isObject(line.message));
  const first = (pick: (line: JsonObject) => unknown) => spoken.map((line) => nameOf(pick(line))).find(Boolean);
  // A resumed session opens with lines of the one before it, so its own id comes last.
  const session = spoken.map((line) => sessionIdOf(line.sessionId)).findLast(Boolean) ?? null;
  const isSubAgent = spoken.every((line) => line.isSidechain === true);
  const agentId = isSubAgent ? first((line) => line.agentId ?? line.uuid) : undefined;
  return run.finish({
    externalId: session && agentId ? `${session}/agent-${agentId}` : session,
    metadata: {
      session_id: session,
      agent_id: agentId,
      model: first(({ message }) => (objectOf(message).model === "<synthetic>" ? null : objectOf(message).model)),
      version: first((line) => line.version),
      cwd: first((line) => line.cwd),
      git_branch: first((line) => line.gitBranch),
      started_at: first((line) => line.timestamp),
    },
  });
}

/** A new id starts a session, unless its line answers one of the session being read: then that one was resumed. */
function sessionFinder() {
  const sessions = new Map<string, string>();
  let current: string | null = null;
  let uuids = new Set<unknown>();
  return (line: JsonObject) => {
    const id = sessionIdOf(line.sessionId);
    const isLinked = typeof line.uuid === "string" && "parentUuid" in line;
    let session = id === null ? current : sessions.get(id);
    if (!isLinked) return id === null ? NEXT : (session ?? NEXT);
    if (id !== null && !session) {
      session = current && uuids.has(line.parentUuid ?? line.logicalParentUuid) ? current : id;
      sessions.set(id, session);
    }
    if (session !== current) uuids = new Set();
    uuids.add(line.uuid);
    return (current = session ?? null);
  };
}

export const claudeCode: TraceFormat = {
  name: "claude-code",
  title: "Claude Code session",
  expects: `lines with "sessionId", "uuid" and "parentUuid"`,
  recognises: (record) =>
    isObject(record) &&
    typeof record.type === "string" &&
    typeof record.sessionId === "string" &&
    ("parentUuid" in record || ("uuid" in record && isObject(record.message))),
  read: (records, fileName) =>
    readLineLog("claude-code", records, sessionFinder(), (lines) => withFolder(readSession(lines), fileName)),
};
