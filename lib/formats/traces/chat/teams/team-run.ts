import type { ImportedTrace } from "@/lib/core/imports/imported";
import { isObject, type JsonObject } from "@/lib/core/json";
import { idOf, isBlank, pickFields, textOf } from "@/lib/formats/io/json/values";
import { readSurroundings } from "@/lib/formats/traces/chat/common/rollout";
import { objectOr, recordOf } from "@/lib/formats/traces/chat/common/run";
import { EXECUTION_REPORT } from "@/lib/formats/traces/messages/written";
import { isAutoGenMessage } from "@/lib/formats/traces/reader/message-lists";
import { StepList } from "@/lib/formats/traces/reader/step-list";
import { readTools } from "@/lib/formats/traces/reader/tools";
import { addHistory } from "./history";
import { ANNOTATED_ROLE, isTerminalName, PLAIN_ROLE, speakerOf } from "./speakers";

const LIST_FIELDS = ["messages", "history", "chat_history"];
const READ_FIELDS = [
  ...LIST_FIELDS,
  "task_result",
  "agent_states",
  "system",
  "system_prompt",
  "question",
  "tools",
  "functions",
];
const RESPONSE_FIELDS = ["choices", "response", "output"];
const WHO_AND_WHEN = "Who&When (ICML 2025, arXiv 2505.00212): people said which agent caused the failure, and when.";

/** A name alone shows no team: chats name their human users too. */
function showsTeam(messages: unknown[]): boolean {
  let rolesByName: Map<string, unknown> | undefined;
  let namedRoles: Set<string> | undefined;
  for (const message of messages) {
    if (!isObject(message)) continue;
    const { role, name, content } = message;
    if (typeof role !== "string") {
      if (isAutoGenMessage(message)) return true;
    } else if (role === "user" || role === "assistant") {
      if (role === "user" && typeof content === "string" && EXECUTION_REPORT.test(content)) return true;
      if (typeof name !== "string") continue;
      const other = (rolesByName ??= new Map()).get(name) ?? role;
      if (other !== role || isTerminalName(name) || /^user_?proxy/i.test(name)) return true;
      rolesByName.set(name, role);
    } else if (ANNOTATED_ROLE.test(role)) return true;
    else if (/^[A-Z]/.test(role) && !PLAIN_ROLE.test(role.toLowerCase())) (namedRoles ??= new Set()).add(role);
  }
  // Roles that are names are agents' only where the person has a role of their own, and none is a tool's.
  return (
    (namedRoles?.size ?? 0) > 1 &&
    messages.some((message) => /^(user|human)$/i.test(textOf(objectOr(message).role))) &&
    messages.every((message) => isBlank(objectOr(message).tool_calls))
  );
}

/** Under `history`, as in Who&When, it is enough that every message names its speaker. */
const namesAll = (messages: unknown[]) =>
  messages.length > 0 && messages.every((one) => isObject(one) && !isBlank(one.name) && !isBlank(one.role));

function historyIn(record: unknown): unknown[] | null {
  if (Array.isArray(record)) return showsTeam(record) ? record : null;
  if (!isObject(record)) return null;
  // A request with its response is one agent's view, and is read as any other exchange.
  if (Array.isArray(record.messages))
    return showsTeam(record.messages) && !RESPONSE_FIELDS.some((key) => key in record) ? record.messages : null;
  const threads = Object.values(objectOr(record.agent_states)).map((state) => objectOr(state).message_thread);
  const lists = [record.history, record.chat_history, objectOr(record.task_result).messages, ...threads];
  const fits = (list: unknown[]) => "mistake_agent" in record || showsTeam(list) || namesAll(list);
  return lists.filter((list) => Array.isArray(list)).find(fits) ?? null;
}

export const isTeamRun = (record: unknown) => historyIn(record) !== null;

/** Nearly every field of Who&When is an answer, so one that we do not know is kept from view too. */
function whoAndWhenFields(fields: JsonObject): Pick<ImportedTrace, "metadata" | "reference"> {
  const { mistake_reason: reason, question_ID: _id, level, ...details } = fields;
  return {
    metadata: isBlank(level) ? {} : { level },
    reference: { strict: null, lenient: null, description: textOf(reason) || null, credit: WHO_AND_WHEN, details },
  };
}

export function readTeamRun(record: unknown): ImportedTrace {
  const run = objectOr(record);
  const messages = (historyIn(record) ?? []).map((message, at) => recordOf(message, `message ${at + 1}`));
  const list = new StepList();
  list.say("system", textOf(run.system));
  if (!isObject(run.system_prompt)) list.say("system", textOf(run.system_prompt));
  for (const [agent, prompt] of Object.entries(objectOr(run.system_prompt)))
    list.say("system", textOf(prompt), { agent });
  const opener = messages.map(speakerOf).find(({ kind }) => kind !== "system")?.kind;
  const task = opener === "user" || opener === "proxy" ? "" : textOf(run.question);
  list.say("user", task);
  const preamble = list.steps.length;
  addHistory(list, messages, task !== "");
  if (list.steps.length === preamble) throw new Error("the history holds no messages");

  const fields = pickFields(run, (key) => !READ_FIELDS.includes(key));
  const around = readSurroundings(fields);
  return {
    ...around,
    ...("mistake_agent" in run && whoAndWhenFields(fields)),
    externalId: around.externalId ?? ("messages" in run ? null : idOf(run.question_ID ?? run.chat_id)),
    tools: readTools(run.tools ?? run.functions, "tools"),
    ...list.timedSteps,
    positions: list.positions,
  };
}
